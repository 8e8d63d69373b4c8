// Generate runs the lessons in ./lessons and writes them, with their outputs, to ./en and ./zh.
//
//	go run ./internal/generate [-jvm] [lesson number ...]
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/notebooks/internal/lesson"
)

var askJVM = flag.Bool("jvm", false, "also replace the stored outputs of the cells that ask a real JVM")

func main() {
	log.SetFlags(0)
	flag.Parse()
	course, err := lesson.Read(os.DirFS("lessons"))
	if err != nil {
		log.Fatal(err)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range course {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), l.Number()) {
			continue
		}
		for _, language := range lesson.Languages {
			group.Go(func() error { return write(course, i, language) })
		}
	}
	if err := group.Wait(); err != nil {
		log.Fatal(err)
	}
}

func write(course lesson.Course, index int, language string) error {
	path := filepath.Join(language, course[index].File())
	var previous *notebook.Notebook
	if !*askJVM {
		previous, _ = notebook.ReadFile(path) // without one, the JVM's answer is stored
	}
	data, err := course.Generate(context.Background(), index, language, previous)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
