// Package grading marks notebooks against a master, and reports on a whole class.
//
// Nothing that a student wrote is run natively. A prediction or a tuning is read as text;
// other answers run in package sandbox; and the verdict is the teacher's judge's.
package grading

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/exercise/miniheap"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/sandbox"
	"github.com/heaplab/gclab/kernel/cell"
)

// Mark is the result of one task.
type Mark struct {
	exercise.Verdict
	Task   assignment.Task
	Answer string   // the cell that was graded
	Doubts []string // reasons for the teacher to look

	call         assignment.Call
	skip         []int // cells whose declarations turned out not to compile
	broken       bool  // the cell does not compile
	otherVariant bool  // the cell asks another question than the one that was graded
}

// Points is all of the task's points, or none.
func (m Mark) Points() float64 {
	if m.Outcome == exercise.Passed {
		return m.Task.Points
	}
	return 0
}

var (
	msgNoCell     = lang.T("The exercise's cell was not found", "没有找到这道题的单元格")
	msgNotQuoted  = lang.T("The answer is not plain text in quotes", "答案不是写在引号里的文本")
	msgNotBuilt   = lang.T("The cell does not compile", "单元格无法通过编译")
	msgStopped    = lang.T("The cell stopped before it gave an answer", "单元格还没给出答案就停止了")
	msgCheckBroke = lang.T("The check itself failed on this answer", "检查程序在这个答案上出错了")
	msgRepeated   = lang.T("it is answered %d times, and the last (cell %d) counts", "作答了 %d 次，以最后一次（第 %d 个单元格）为准")
	msgVariant    = lang.T("the cell asks variant %d, but was graded on variant %d", "单元格里是第 %d 号变体，但评分依据的是第 %d 号变体")
)

// hiddenSeed makes grading try a collector on other random programs than its author could see.
const hiddenSeed = 0x9e3779b97f4a7c15

// A marker marks one notebook.
type marker struct {
	*assignment.Master
	workshop *sandbox.Workshop
	code     *assignment.Code
}

// markAll marks every task. The variants are the student's, whatever the notebook says.
// An error is the machine's fault, never the student's.
func (m marker) markAll(ctx context.Context, student roster.Student) ([]Mark, error) {
	marks := make([]Mark, len(m.Tasks))
	var toRun []*Mark
	for i, task := range m.Tasks {
		mark := &marks[i]
		mark.Task = task
		attempts := m.code.Attempts(task)
		if len(attempts) == 0 {
			mark.fail(msgNoCell, fmt.Sprintf("exercise.%s(%q, …)", task.Kind, task.ID))
			mark.doubt(msgNoCell)
			continue
		}
		// Practice on other variants is no attempt, if the student's own is answered too.
		isPractice := func(call assignment.Call) bool { return call.Variant != task.Variant(student) }
		if own := slices.DeleteFunc(slices.Clone(attempts), isPractice); len(own) > 0 {
			attempts = own
		}
		mark.call = attempts[len(attempts)-1]
		mark.Answer = m.code.Source(mark.call.Cell)
		if len(attempts) > 1 {
			mark.doubt(msgRepeated, len(attempts), m.code.Place(mark.call.Cell))
		}
		if task.Kind == exercise.Prediction || task.Kind == exercise.Tuning {
			m.markText(ctx, mark, task.Variant(student))
		} else {
			toRun = append(toRun, mark)
		}
	}
	// Each round leaves out more cells that do not compile, as a kernel would have.
	const rounds = 3
	for range rounds {
		var err error
		if toRun, err = m.markCode(ctx, toRun); err != nil {
			return nil, err
		}
	}
	return marks, context.Cause(ctx)
}

func (m marker) markText(ctx context.Context, mark *Mark, variant uint64) {
	if mark.Task.Kind == exercise.Prediction && mark.call.Variant != variant {
		mark.otherVariant = true
		mark.doubt(msgVariant, mark.call.Variant, variant)
	}
	if text, ok := m.code.Text(mark.call); ok {
		m.askJudge(ctx, mark, variant, text)
	} else {
		mark.fail(msgNotQuoted, "")
	}
}

func (m marker) askJudge(ctx context.Context, mark *Mark, variant uint64, answer string) {
	var err error
	if mark.Verdict, err = m.Judge.Verdict(ctx, mark.Task, variant, answer); err != nil {
		// The details may tell of a hidden check, so only the teacher gets them.
		mark.fail(msgCheckBroke, "")
		mark.Doubts = append(mark.Doubts, fmt.Sprintf("%s: %.300s", mark.Mistake, err))
	}
}

// markCode builds and runs some answers. It returns those that failed for another cell's fault.
func (m marker) markCode(ctx context.Context, marks []*Mark) (again []*Mark, err error) {
	var programs []cell.Program
	marks = slices.DeleteFunc(slices.Clone(marks), func(mark *Mark) bool {
		program, err := m.code.Program(mark.call.Cell, mark.skip, m.workshop.Resolve)
		if err != nil {
			m.failToBuild(mark, err)
		} else {
			programs = append(programs, program)
		}
		return err != nil
	})
	cells, err := m.workshop.Build(ctx, programs)
	if err != nil {
		return nil, err
	}
	for i, mark := range marks {
		switch built := cells[i]; {
		case errors.Is(built.Err, sandbox.ErrCompile):
			if culprits := m.failToBuild(mark, built.Err); len(culprits) > 0 {
				mark.skip, again = append(mark.skip, culprits...), append(again, mark)
			}
		case built.Err != nil:
			mark.failToRun(built.Err)
		case mark.Task.Kind == exercise.Construction:
			m.markConstruction(ctx, mark, built)
		default:
			markCollector(ctx, mark, built)
		}
	}
	return again, nil
}

// failToBuild keeps the first complaint about an answer, and lists the other cells that this one names.
func (m marker) failToBuild(mark *Mark, err error) (culprits []int) {
	complaint, cells := m.code.Locate(err.Error(), mark.call.Cell)
	if !mark.broken {
		mark.fail(msgNotBuilt, complaint)
		mark.broken = true
	}
	return slices.DeleteFunc(cells, func(number int) bool { return number == mark.call.Cell })
}

func (m marker) markConstruction(ctx context.Context, mark *Mark, built sandbox.Cell) {
	if program, err := built.Construct(ctx, mark.Task.ID, mark.Task.Start); err != nil {
		mark.failToRun(err)
	} else {
		m.askJudge(ctx, mark, 0, program)
	}
}

func markCollector(ctx context.Context, mark *Mark, built sandbox.Cell) {
	collector, stop := built.Collector(ctx, mark.Task.ID)
	defer stop()
	mark.Verdict = mark.exercise().JudgeCollector(func(port miniheap.Port) error {
		err := collector(port)
		mark.doubtIfUncertain(err)
		return err
	})
}

func (m *Mark) exercise() exercise.Exercise {
	t := m.Task
	return exercise.Exercise{ID: t.ID, Title: t.Title, Explanation: t.Explanation, Contract: t.Contract, Seed: t.Seed ^ hiddenSeed}
}

func (m *Mark) fail(mistake lang.Text, detail string) {
	m.Verdict = m.exercise().Fail(mistake.In(lang.Current()), detail)
}

func (m *Mark) failToRun(err error) {
	m.fail(msgStopped, err.Error())
	m.doubtIfUncertain(err)
}

func (m *Mark) doubtIfUncertain(err error) {
	if errors.Is(err, sandbox.ErrUncertain) {
		m.Doubts = append(m.Doubts, fmt.Sprintf("%.300s", err))
	}
}

func (m *Mark) doubt(reason lang.Text, args ...any) {
	m.Doubts = append(m.Doubts, reason.In(lang.Current(), args...))
}
