package grading

import (
	"fmt"
	"strings"
	"testing"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/sandbox"
)

const example = "../../notebooks/example-assignment/"

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func notebookOf(sources ...string) *notebook.Notebook {
	nb := notebook.New()
	for _, source := range sources {
		nb.Cells = append(nb.Cells, notebook.Cell{Type: notebook.Code, Source: source})
	}
	return nb
}

func load(t testing.TB, nb *notebook.Notebook) *assignment.Master {
	master := must(assignment.Load(t.Context(), nb))(t)
	t.Cleanup(func() { _ = master.Close() })
	return master
}

func including(ids ...string) string {
	cell := "%%"
	for _, id := range ids {
		cell += fmt.Sprintf("\nexercise.Include(%q, 1)", id)
	}
	return cell
}

func entry(id string) exercise.Entry {
	found, _ := exercise.Lookup(lang.English, id)
	return found
}

// A desk marks cells against one master.
type desk struct {
	*assignment.Master
	*sandbox.Workshop
	student roster.Student
}

func newDesk(t *testing.T, master ...string) desk {
	workshop := must(sandbox.NewWorkshop(t.Context()))(t)
	t.Cleanup(func() { _ = workshop.Close() })
	return desk{Master: load(t, notebookOf(master...)), Workshop: workshop}
}

// expect marks some cells. Each want is "passed", or some of the text of that task's feedback.
func (d desk) expect(t *testing.T, cells []string, want ...string) []Mark {
	t.Helper()
	code := must(assignment.ReadCode(cells))(t)
	marks := must(marker{d.Master, d.Workshop, code}.markAll(t.Context(), d.student))(t)
	for i, mark := range marks {
		notice := mark.Figure.Notice
		feedback := strings.Join(append([]string{string(mark.Outcome), notice.Code}, notice.Lines...), "\n")
		if !strings.Contains(feedback, want[i]) || (want[i] == "passed") != (mark.Points() > 0) {
			t.Errorf("%s: want %q, got %s", mark.Task.ID, want[i], feedback)
		}
	}
	return marks
}
