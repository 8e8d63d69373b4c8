package grading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/sandbox"
	"github.com/heaplab/gclab/internal/submission"
)

// Status says whether a result can be taken as it stands.
type Status string

// The statuses. Only the first two come with a total.
const (
	Graded     Status = "graded"
	Review     Status = "review" // graded, but the notes give a reason to look
	Missing    Status = "missing"
	Unreadable Status = "unreadable"
	Unknown    Status = "unknown" // a file that is no student's
)

// Result is one row of the grade sheet.
type Result struct {
	Student roster.Student
	Status  Status
	File    string   // the notebook that counts
	Marks   []Mark   // nil unless it was graded
	Notes   []string // for the teacher

	files []*submission.File
}

// Total is the sum of the marks.
func (r *Result) Total() float64 { return total(r.Marks) }

func total(marks []Mark) (points float64) {
	for _, mark := range marks {
		points += mark.Points()
	}
	return points
}

func (r *Result) note(text lang.Text, args ...any) {
	r.Notes = append(r.Notes, text.In(lang.Current(), args...))
}

// Class is a batch of submissions.
type Class struct {
	Master  *assignment.Master
	Results []*Result // in the roster's order, and then the files that are nobody's
	// SameForAll says that everyone was handed variant 0.
	SameForAll bool
}

// NewClass sorts files among students. Without a roster, each file or folder is a student.
func NewClass(master *assignment.Master, files []*submission.File, students []roster.Student) *Class {
	return &Class{Master: master, Results: identify(files, students), SameForAll: students == nil}
}

// Grade fills in the results on all cores, and passes each to done as it is ready.
func (c *Class) Grade(ctx context.Context, done func(*Result) error) error {
	queue := make(chan *Result, len(c.Results))
	for _, result := range c.Results {
		queue <- result
	}
	close(queue)
	// Each worker may hold a compiler and a sandbox at their limits of memory.
	const mostWorkers = 8
	workers, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(c.Results)) {
		workers.Go(func() error {
			workshop, err := sandbox.NewWorkshop(ctx)
			if err != nil {
				return err
			}
			defer workshop.Close()
			for result := range queue {
				if err := c.grade(ctx, workshop, result); err != nil {
					return fmt.Errorf("while grading %s: %w", result.Student.ID, err)
				}
				if err := done(result); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

var (
	msgMissing  = lang.T("nothing was handed in", "没有提交")
	msgSecond   = lang.T("a second submission, %s, scores %s; the higher counts", "另有一份提交 %s，得 %s 分；以较高者为准")
	msgTripped  = lang.T("gclab failed on this submission: %.300v", "gclab 处理这份提交时出错：%.300v")
	msgTooMany  = lang.T("%d more notebooks were not looked at", "另有 %d 个笔记本没有查看")
	msgIssuedTo = lang.T("the notebook was issued to %.80s", "这个笔记本原本是发给 %.80s 的")
)

// mostNotebooks bounds the work that one student can cause.
const mostNotebooks = 5

func (c *Class) grade(ctx context.Context, workshop *sandbox.Workshop, r *Result) error {
	defer func() {
		// If one odd notebook trips gclab up, the rest of the class must still get their marks.
		if cause := recover(); cause != nil {
			r.Status, r.Marks = Unreadable, nil
			r.note(msgTripped, cause)
		}
	}()
	if r.Status == Unknown {
		return nil
	}
	variantOwner := r.Student
	if c.SameForAll {
		variantOwner = roster.Student{}
	}
	type attempt struct {
		*submission.File
		marks []Mark
	}
	var attempts []attempt
	for _, file := range r.readable() {
		code, err := assignment.ReadCode(file.Cells)
		if err != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %v", file.Path, err))
			continue
		}
		marks, err := marker{c.Master, workshop, code}.markAll(ctx, variantOwner)
		if err != nil {
			return err
		}
		attempts = append(attempts, attempt{file, marks})
	}
	switch {
	case len(r.files) == 0:
		r.Status = Missing
		r.note(msgMissing)
		return nil
	case len(attempts) == 0:
		r.Status, r.File = Unreadable, r.files[0].Path
		return nil
	}

	slices.SortStableFunc(attempts, func(a, b attempt) int { return cmp.Compare(total(b.marks), total(a.marks)) })
	best := attempts[0]
	r.File, r.Marks = best.Path, best.marks
	for _, other := range attempts[1:] {
		r.note(msgSecond, other.Path, formatPoints(total(other.marks)))
	}
	if issued := (roster.Student{ID: best.IssuedTo}); issued.ID != "" && issued.Key() != variantOwner.Key() {
		r.note(msgIssuedTo, issued.ID)
	}
	for _, mark := range r.Marks {
		for _, doubt := range mark.Doubts {
			r.Notes = append(r.Notes, mark.Task.ID+": "+doubt)
		}
	}
	if r.Status = Graded; len(r.Notes) > 0 {
		r.Status = Review
	}
	return nil
}

// readable lists the student's notebooks, and notes the files that could not be read.
// A PDF beside a notebook is not worth a note.
func (r *Result) readable() []*submission.File {
	notebooks := slices.DeleteFunc(slices.Clone(r.files), func(file *submission.File) bool { return file.Err != nil })
	for _, file := range r.files {
		if file.Err != nil && len(r.Notes) < mostNotebooks && (len(notebooks) == 0 || !errors.Is(file.Err, submission.ErrNotNotebook)) {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %.300v", file.Path, file.Err))
		}
	}
	if len(notebooks) > mostNotebooks {
		r.note(msgTooMany, len(notebooks)-mostNotebooks)
	}
	return notebooks[:min(len(notebooks), mostNotebooks)]
}

// VariantsAreAllWrong reports whether no prediction in the class was asked in the variant
// that it was graded on. Then the fault is in how grading was started.
func (c *Class) VariantsAreAllWrong() (wrong bool) {
	for _, r := range c.Results {
		for _, mark := range r.Marks {
			if mark.Task.Kind == exercise.Prediction && mark.Answer != "" {
				if wrong = mark.otherVariant; !wrong {
					return false
				}
			}
		}
	}
	return wrong
}
