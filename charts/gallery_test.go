package charts_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
)

var update = flag.Bool("update", false, "rewrite the gallery in docs")

const galleryHeading = `<!-- Generated from charts/examples_test.go by "go generate ./charts". -->
# Gallery

Each picture is the static form of a chart, made by the code above it. In a notebook the same chart is a player; see [Charts](charts.md).
`

func TestGalleryIsCurrent(t *testing.T) {
	files := map[string][]byte{}
	draw := func(name string, figure trace.Figure, step string) {
		picture, err := charts.Picture(figure, step)
		if err != nil {
			t.Fatal(err)
		}
		files["gallery/"+name+".svg"] = picture
	}
	page := galleryHeading
	for _, e := range examples {
		if e.title != "" {
			draw(e.name, e.in(t, lang.English), "")
			page += fmt.Sprintf("\n## %s\n\n```go\n%s\n```\n\n![%[1]s](gallery/%[3]s.svg)\n", e.title, e.cell(t), e.name)
		}
	}
	// The READMEs show the first example in the middle of marking.
	draw("marking", examples[0].in(t, lang.English), "field of B")
	draw("marking.zh", examples[0].in(t, lang.Chinese), "B 的字段")
	files["gallery.md"] = []byte(page)

	for name, want := range files {
		path := filepath.Join("..", "docs", name)
		if *update {
			if err := os.WriteFile(path, want, 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("docs/%s is stale: run go test ./charts -run TestGallery -update", name)
		}
	}
}

// cell is the body of the example's function, as a learner would write it.
func (e example) cell(t *testing.T) string {
	source, err := os.ReadFile("examples_test.go")
	if err != nil {
		t.Fatal(err)
	}
	name := strings.TrimPrefix(filepath.Ext(runtime.FuncForPC(reflect.ValueOf(e.figure).Pointer()).Name()), ".")
	_, body, found := strings.Cut(string(source), "func "+name+"() trace.Figure {")
	if !found {
		t.Fatalf("the source of %s is missing", name)
	}
	body, _, _ = strings.Cut(body, "\n}\n")
	body = strings.NewReplacer("return lab.Figure", "lab.Show", "return gclab.Comparison", "gclab.SideBySide").Replace(body)
	return strings.TrimSpace(strings.ReplaceAll(body, "\n\t", "\n"))
}
