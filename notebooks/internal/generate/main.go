// Generate runs the lessons in ./lessons and writes them, with their outputs, to ./en and ./zh.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/internal/runner"
	"github.com/heaplab/gclab/notebooks/internal/lesson"
)

func main() {
	lessons, err := lesson.ReadAll(os.DirFS("lessons"))
	if err != nil {
		log.Fatal(err)
	}
	for _, l := range lessons {
		for _, language := range lesson.Languages {
			nb := l.Notebook(language)
			if err := runner.Run(context.Background(), nb, runner.Options{Draw: charts.RenderBare}); err != nil {
				log.Fatal(err)
			}
			if err := nb.WriteFile(filepath.Join(language, l.Name+".ipynb")); err != nil {
				log.Fatal(err)
			}
		}
	}
}
