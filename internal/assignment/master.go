// Package assignment reads a teacher's notebook, the master, and makes students' notebooks from it.
package assignment

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/exercise/judge"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/sandbox"
	"github.com/heaplab/gclab/internal/submission"
	"github.com/heaplab/gclab/kernel/cell"
)

// Master is an assignment, ready to hand out and to grade.
type Master struct {
	Title    string
	Tasks    []Task
	Judge    *Judge
	Solved   *Code // the teacher's own answers
	Unsolved *Code // what students get

	metadata map[string]any
	pages    []page
	workshop *sandbox.Workshop
}

// A page is one cell, as the teacher and as a student has it.
type page struct {
	notebook.Cell
	stripped string
	origin   int // the number of the master's cell that it came from, counted from 1
}

// Task is one exercise of an assignment.
type Task struct {
	judge.Description
	ID     string
	Points float64

	stub []cell.Token // of its cell, as handed out
}

// Variant is the variant of a task that a student gets. It depends on nothing but the two ids,
// so that a master can be corrected after it is handed out. The zero Student gets variant 0.
func (t Task) Variant(s roster.Student) uint64 {
	if t.Kind != exercise.Prediction || s.ID == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(s.Key() + "\n" + t.ID))
	return 100_000 + binary.BigEndian.Uint64(sum[:])%900_000
}

var languageLine = regexp.MustCompile(`(?m)^\s*(?://gonb:)?%env\s+` + lang.Variable + `[\s=]+"?(?i:zh)`)

// Language is the language that a notebook sets for itself with %env.
func Language(nb *notebook.Notebook) lang.Lang {
	if slices.ContainsFunc(submission.Code(nb), languageLine.MatchString) {
		return lang.Chinese
	}
	return lang.English
}

// Load reads a master in the current language, and builds its judge. Close it when done.
func Load(ctx context.Context, nb *notebook.Notebook) (*Master, error) {
	m := &Master{Title: title(nb), metadata: nb.Metadata}
	for i, c := range nb.Cells {
		if err := m.addPages(c, i+1); err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	var err error
	if m.Solved, err = m.code(func(p page) string { return p.Source }); err != nil {
		return nil, err
	}
	if m.Unsolved, err = m.code(func(p page) string { return p.stripped }); err != nil {
		return nil, err
	}
	if err := m.findTasks(); err != nil {
		return nil, err
	}
	if m.workshop, err = sandbox.NewWorkshop(ctx); err != nil {
		return nil, err
	}
	if err := m.describeTasks(ctx); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close removes the judge.
func (m *Master) Close() error { return m.workshop.Close() }

// Points is the most that a student can score.
func (m *Master) Points() (total float64) {
	for _, task := range m.Tasks {
		total += task.Points
	}
	return total
}

var heading = regexp.MustCompile(`(?m)^# +(.*\S)`)

func title(nb *notebook.Notebook) string {
	for _, c := range nb.Cells {
		if public, _ := strip(c); c.Type == notebook.Markdown && heading.MatchString(public) {
			return heading.FindStringSubmatch(public)[1]
		}
	}
	return "gclab"
}

func (m *Master) code(source func(page) string) (*Code, error) {
	sources := make([]string, len(m.pages))
	for i, p := range m.pages {
		if p.Type == notebook.Code {
			sources[i] = source(p)
		}
	}
	code, err := ReadCode(sources)
	if err == nil {
		for i, p := range m.pages {
			code.places[i] = p.origin
		}
	}
	return code, err
}

func (m *Master) addPages(c notebook.Cell, origin int) error {
	c.Source = strings.ReplaceAll(c.Source, "\r\n", "\n")
	if tokens := codeTokens(c.Source); c.Type == notebook.Code {
		if calls := findCalls(tokens, 0); slices.ContainsFunc(calls, func(call Call) bool { return call.Kind == include }) {
			return m.addIncluded(calls, tokens, origin)
		}
	}
	stripped, err := strip(c)
	if c.Type == notebook.Code {
		stripped = rewriteCalls(stripped, blankAnswer)
	}
	m.pages = append(m.pages, page{c, stripped, origin})
	return err
}

var msgPoints = lang.T("## %s\n\n*Points: %s*\n\n%s", "## %s\n\n*分值：%s*\n\n%s")

// addIncluded puts built-in exercises in the place of a cell of exercise.Include calls.
func (m *Master) addIncluded(calls []Call, tokens []cell.Token, origin int) error {
	const tokensPerCall = 8 // exercise . Include ( id , points )
	if code := slices.DeleteFunc(slices.Clone(tokens), func(t cell.Token) bool { return t.Kind == token.REM }); len(code) != tokensPerCall*len(calls) {
		return errors.New(`a cell with exercise.Include is replaced whole, so it may hold only lines such as exercise.Include("who-survives", 2)`)
	}
	for _, call := range calls {
		entry, found := exercise.Lookup(lang.Current(), call.ID)
		if !found || call.Kind != include || len(call.answer) != 1 {
			return fmt.Errorf(`%q is not a built-in exercise to include; "gclab assign --list" names them`, call.ID)
		}
		points := call.answer[0].Text
		statement := msgPoints.In(lang.Current(), entry.Title, points, entry.Statement)
		m.pages = append(m.pages,
			page{notebook.Cell{Type: notebook.Markdown, Source: statement}, statement, origin},
			page{notebook.Cell{Type: notebook.Code, Source: entry.Solved + "\n// points: " + points}, entry.Stub, origin})
	}
	return nil
}

var pointsComment = regexp.MustCompile(`(?im)//\s*(?:points?|分值)\s*[:：=]\s*(\S*)`)

func (m *Master) findTasks() error {
	for _, call := range m.Solved.Calls {
		p := m.pages[call.Cell]
		task := Task{ID: call.ID, Points: 1, stub: m.Unsolved.tokens[call.Cell]}
		task.Kind = call.Kind
		comments := pointsComment.FindAllStringSubmatch(p.Source, -1)
		if len(comments) > 0 {
			task.Points, _ = strconv.ParseFloat(comments[0][1], 64)
		}
		switch {
		case len(comments) > 1:
			return fmt.Errorf("cell %d gives its points twice; give each exercise a cell of its own", p.origin)
		case !(task.Points > 0 && task.Points <= 1e6):
			return fmt.Errorf("cell %d: the points for %q must be a number above 0, as in // points: 2.5", p.origin, task.ID)
		case call.Variant != 0:
			return fmt.Errorf("cell %d: leave the # off %q; each student gets a variant of their own", p.origin, task.ID)
		case slices.ContainsFunc(m.Tasks, func(other Task) bool { return other.ID == task.ID }):
			return fmt.Errorf("cell %d: %q is in the assignment twice", p.origin, task.ID)
		case len(m.Unsolved.Attempts(task)) == 0:
			return fmt.Errorf("cell %d: the call exercise.%s(%q, …) is itself between markers, so students would not get it", p.origin, task.Kind, task.ID)
		}
		m.Tasks = append(m.Tasks, task)
	}
	if len(m.Tasks) == 0 {
		return errors.New(`it has no exercises; add a cell such as exercise.Include("who-survives", 2)`)
	}
	return nil
}

func (m *Master) describeTasks(ctx context.Context) (err error) {
	if m.Judge, err = m.newJudge(ctx, m.Solved); err != nil {
		return err
	}
	for i, task := range m.Tasks {
		described, err := m.Judge.describe(ctx, task, 0)
		if err != nil {
			return fmt.Errorf("%q: %w\n(an exercise of your own is declared above any %%%%, as: var aNameOfItsOwn = exercise.Define(…))", task.ID, err)
		}
		if described[0].Kind != task.Kind {
			return fmt.Errorf("%q is answered with exercise.%s, not exercise.%s", task.ID, described[0].Kind, task.Kind)
		}
		m.Tasks[i].Description = described[0]
	}
	return nil
}
