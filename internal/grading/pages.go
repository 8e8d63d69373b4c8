package grading

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"net/url"
	"slices"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
	"github.com/heaplab/gclab/internal/assignment"
)

//go:embed pages.html
var pagesSource string

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"say": func(english, chinese string, args ...any) string {
		return lang.T(english, chinese).In(lang.Current(), args...)
	},
	"lang":    lang.Current,
	"points":  formatPoints,
	"percent": func(part, whole int) int { return 100 * part / max(whole, 1) },
	"draw":    draw,
	"bundle":  func() template.HTML { return template.HTML(charts.Bundle()) },
	"link":    func(r *Result) string { return FeedbackFolder + "/" + url.PathEscape(r.FeedbackName()) },
}).Parse(pagesSource))

// draw gives a verdict's picture without its notice, which the page sets as text.
// Package charts escapes every name in it.
func draw(figure trace.Figure) template.HTML {
	figure.Notice = nil
	output, err := charts.RenderBare(figure)
	if err != nil { // a picture is not worth stopping the batch for
		return template.HTML(template.HTMLEscapeString(err.Error()))
	}
	return template.HTML(output.HTML)
}

func render(name string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := pages.ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// FeedbackFolder is where the class page expects the students' pages.
const FeedbackFolder = "feedback"

// FeedbackName is the file name of the student's page.
func (r *Result) FeedbackName() string { return r.Student.FileName() + ".html" }

// Feedback is a page for one student. It has no key, no solution and nothing of anyone else's.
func (c *Class) Feedback(r *Result) ([]byte, error) {
	return render("feedback", struct {
		*Result
		Master      *assignment.Master
		HasPictures bool
	}{r, c.Master, slices.ContainsFunc(r.Marks, Mark.HasPicture)})
}

// HasPicture reports whether feedback draws the heap on which the answer went wrong.
func (m Mark) HasPicture() bool { return m.Outcome == exercise.Wrong && m.Figure.Trace != nil }

// A tally is how the class did on one task.
type tally struct {
	assignment.Task
	Passed, Wrong, Unanswered int
	Mistakes                  []mistake
}

type mistake struct {
	Task, Text string
	Count      int
}

func byCount(a, b mistake) int { return cmp.Compare(b.Count, a.Count) }

func (t *tally) add(mark Mark) {
	switch mark.Outcome {
	case exercise.Passed:
		t.Passed++
	case exercise.Unanswered:
		t.Unanswered++
	default:
		t.Wrong++
		i := slices.IndexFunc(t.Mistakes, func(m mistake) bool { return m.Text == mark.Mistake })
		if i < 0 {
			i, t.Mistakes = len(t.Mistakes), append(t.Mistakes, mistake{Task: t.Title, Text: mark.Mistake})
		}
		t.Mistakes[i].Count++
	}
}

// Overview is the teacher's page: what went wrong most, and who needs a look.
func (c *Class) Overview() ([]byte, error) {
	graded := slices.DeleteFunc(slices.Clone(c.Results), func(r *Result) bool { return r.Marks == nil })
	tallies := make([]tally, len(c.Master.Tasks))
	for i, task := range c.Master.Tasks {
		tallies[i].Task = task
		for _, r := range graded {
			tallies[i].add(r.Marks[i])
		}
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(a.Passed, b.Passed) })
	var mistakes []mistake
	for _, t := range tallies {
		mistakes = append(mistakes, t.Mistakes...)
	}
	slices.SortStableFunc(mistakes, byCount)
	const mostMistakes = 12
	return render("class", map[string]any{
		"Class": c, "Graded": len(graded), "Tallies": tallies, "Mistakes": mistakes[:min(len(mistakes), mostMistakes)],
	})
}
