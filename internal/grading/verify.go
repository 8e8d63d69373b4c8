package grading

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/sandbox"
)

// VerifySolutions grades the master as if a student had handed it in, and wants full marks.
func VerifySolutions(ctx context.Context, master *assignment.Master) error {
	return verify(ctx, master, master.Solved, func(mark Mark) string {
		switch mark.Outcome {
		case exercise.Passed:
			return ""
		case exercise.Unjudged:
			return "it has no key and no requirement, so no answer could pass"
		}
		return "your own solution does not pass"
	})
}

// VerifyHandout grades what students get. It must earn nothing, and must not stop their Run All.
func VerifyHandout(ctx context.Context, master *assignment.Master) error {
	return verify(ctx, master, master.Unsolved, func(mark Mark) string {
		switch {
		case mark.Outcome == exercise.Passed:
			return "students would get it already solved; put the solution between // BEGIN SOLUTION and // END SOLUTION"
		case mark.broken || mark.Mistake == msgStopped.String():
			return "the cell that students get fails before they have touched it"
		}
		return ""
	})
}

func verify(ctx context.Context, master *assignment.Master, code *assignment.Code, complain func(Mark) string) error {
	workshop, err := sandbox.NewWorkshop(ctx)
	if err != nil {
		return err
	}
	defer workshop.Close()
	marks, err := marker{master, workshop, code}.markAll(ctx, roster.Student{})
	for _, mark := range marks {
		complaint := complain(mark)
		if complaint == "" {
			continue
		}
		details := mark.Doubts
		if notice := mark.Figure.Notice; mark.Outcome != exercise.Passed {
			details = append(append(details, notice.Lines...), notice.Code)
		}
		text := strings.TrimSpace(complaint + "\n" + strings.Join(details, "\n"))
		err = errors.Join(err, fmt.Errorf("cell %d, %q: %s", code.Place(mark.call.Cell), mark.Task.ID, strings.ReplaceAll(text, "\n", "\n    ")))
	}
	return err
}
