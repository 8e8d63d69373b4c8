package launch_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/heaplab/gclab/internal/launch"
)

// Whatever the order of upgrades, edits and deletions, an edit survives and an untouched lesson is the newest.
func TestLessonsFollowTheCourseUnlessEdited(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(parent, "学员 ")
		path := filepath.Join(dir, "en", "1.ipynb")
		lesson, edit, editedFrom := "v", "", ""
		for _, action := range rapid.SliceOfN(rapid.SampledFrom([]string{"upgrade", "edit", "delete", "nothing"}), 1, 12).Draw(t, "actions") {
			copied, err := launch.CopyLessons(fstest.MapFS{"en/1.ipynb": {Data: []byte(lesson)}}, dir)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := os.ReadFile(path)
			if want := cmp.Or(edit, lesson); string(got) != want {
				t.Fatalf("the file holds %q, want %q", got, want)
			}
			if told := slices.Contains(copied.Kept, path); told != (edit != "" && editedFrom != lesson) {
				t.Fatalf("told of a newer version: %v", told)
			}
			switch action {
			case "upgrade":
				lesson += "+"
			case "edit":
				edit, editedFrom = edit+"mine", cmp.Or(editedFrom, lesson)
				err = os.WriteFile(path, []byte(edit), 0o666)
			case "delete":
				edit, editedFrom = "", ""
				err = os.Remove(path)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestWithoutALedgerEveryFileIsTheLearners(t *testing.T) {
	for _, ledger := range []string{"", "null", "{broken", `{"1.ipynb": 7}`} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"1.ipynb": {Data: []byte("mine")}, ".gclab-lessons.json": {Data: []byte(ledger)}}); err != nil {
			t.Fatal(err)
		}
		_, err := launch.CopyLessons(fstest.MapFS{"1.ipynb": {Data: []byte("new")}}, dir)
		if got, _ := os.ReadFile(filepath.Join(dir, "1.ipynb")); err != nil || string(got) != "mine" {
			t.Errorf("ledger %q: the file holds %q (%v)", ledger, got, err)
		}
	}
}
