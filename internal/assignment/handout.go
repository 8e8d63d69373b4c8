package assignment

import (
	"context"
	"fmt"
	"go/token"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/exercise/judge"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/submission"
	"github.com/heaplab/gclab/kernel/cell"
)

// An edit says which tokens of a call to replace, and with what. No tokens means no change.
type edit func(Call) (tokens []cell.Token, replacement string)

func rewriteCalls(source string, change edit) string {
	for _, call := range slices.Backward(findCalls(codeTokens(source), 0)) {
		if tokens, replacement := change(call); len(tokens) > 0 {
			last := tokens[len(tokens)-1]
			source = source[:tokens[0].Offset] + replacement + source[last.Offset+len(last.Text):]
		}
	}
	return source
}

// blankAnswer empties the quotes of a prediction or tuning, which need no markers.
func blankAnswer(call Call) ([]cell.Token, string) {
	if (call.Kind == exercise.Prediction || call.Kind == exercise.Tuning) && hasShape(call.answer, token.STRING) {
		return call.answer, `""`
	}
	return nil, ""
}

// Handouts makes a notebook for each student. The zero Student stands for anyone.
func (m *Master) Handouts(ctx context.Context, students []roster.Student) ([]*notebook.Notebook, error) {
	questions, err := m.questions(ctx, students)
	if err != nil {
		return nil, err
	}
	handouts := make([]*notebook.Notebook, len(students))
	for i, student := range students {
		nb := notebook.New()
		if kernel, ok := m.metadata["kernelspec"]; ok {
			nb.Metadata["kernelspec"] = kernel
		}
		if student.ID != "" {
			submission.Stamp(nb, student.ID)
		}
		for _, p := range m.pages {
			if p.stripped != "" {
				nb.Cells = append(nb.Cells, m.personalise(p, student, func(id string) judge.Description { return questions[id][i] })...)
			}
		}
		afterTitle := 0
		if nb.Cells[0].Type == notebook.Markdown {
			afterTitle = 1
		}
		nb.Cells = slices.Insert(nb.Cells, afterTitle, notebook.Cell{Type: notebook.Code, Source: "%env " + exercise.SolutionsVariable + " off"})
		handouts[i] = nb
	}
	return handouts, nil
}

// questions describes every task for every student. It sees that what a student's own copy
// of the definitions asks is what the teacher's copy will grade.
func (m *Master) questions(ctx context.Context, students []roster.Student) (map[string][]judge.Description, error) {
	public, err := m.newJudge(ctx, m.Unsolved)
	if err != nil {
		return nil, fmt.Errorf("once the hidden parts are removed, %w", err)
	}
	questions := map[string][]judge.Description{}
	for _, task := range m.Tasks {
		variants := []uint64{0}
		if task.Kind == exercise.Prediction {
			variants = variants[:0]
			for _, student := range students {
				variants = append(variants, task.Variant(student))
			}
		}
		graded, err := m.Judge.describe(ctx, task, variants...)
		if err != nil {
			return nil, fmt.Errorf("%q fails for some student's variant: %w", task.ID, err)
		}
		seen, err := public.describe(ctx, task, variants...)
		if err != nil {
			return nil, fmt.Errorf("%q fails once the hidden parts are removed: %w", task.ID, err)
		}
		if !slices.EqualFunc(graded, seen, func(a, b judge.Description) bool {
			return a.Kind == b.Kind && a.Start == b.Start && a.Listing == b.Listing && strings.HasPrefix(a.Question, b.Question)
		}) {
			return nil, fmt.Errorf("%q poses another problem once the hidden parts are removed; hide only its key and checks, and draw random numbers only from the Question", task.ID)
		}
		questions[task.ID] = graded
	}
	return questions, nil
}

// personalise gives a student's cell, after the question of any prediction in it.
func (m *Master) personalise(p page, student roster.Student, question func(id string) judge.Description) (cells []notebook.Cell) {
	c := notebook.Cell{Type: p.Type, Source: p.stripped}
	if tags, ok := p.Metadata["tags"]; ok {
		c.Metadata = map[string]any{"tags": tags}
	}
	if p.Type != notebook.Code {
		// A picture that only a solution used goes with the solution.
		c.Attachments = maps.Clone(p.Attachments)
		maps.DeleteFunc(c.Attachments, func(name string, _ notebook.Bundle) bool {
			return !strings.Contains(c.Source, "attachment:"+name) && !strings.Contains(c.Source, "attachment:"+url.PathEscape(name))
		})
		return []notebook.Cell{c}
	}
	c.Source = rewriteCalls(c.Source, func(call Call) ([]cell.Token, string) {
		i := slices.IndexFunc(m.Tasks, func(t Task) bool { return t.ID == call.ID && t.Kind == exercise.Prediction })
		if i < 0 {
			return nil, ""
		}
		cells = slices.Insert(cells, 0, notebook.Cell{Type: notebook.Markdown, Source: asMarkdown(question(call.ID))})
		if variant := m.Tasks[i].Variant(student); variant != 0 {
			return []cell.Token{call.id}, fmt.Sprintf(`"%s#%d"`, call.ID, variant)
		}
		return nil, ""
	})
	return append(cells, c)
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", "&lt;", "`", "\\`", "$", `\$`)

func asMarkdown(d judge.Description) string {
	if d.Listing == "" {
		return markdownEscaper.Replace(d.Question)
	}
	return "```go\n" + d.Listing + "\n```\n\n" + markdownEscaper.Replace(d.Question)
}
