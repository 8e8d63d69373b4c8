package docker_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/heaplab/gclab/internal/site"
	"github.com/heaplab/gclab/notebooks"
)

func TestTheBinderLinksOpenTheFirstLesson(t *testing.T) {
	page, err := os.ReadFile("../docs/deployment.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range []string{"en", "zh"} {
		link := path.Join("urlpath=lab/tree/gclab-course", language, path.Base(site.Find(notebooks.FS)[0]))
		if !strings.Contains(string(page), link) {
			t.Errorf("no link has %s", link)
		}
	}
}
