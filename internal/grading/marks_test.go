package grading

import (
	"fmt"
	"strings"
	"testing"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/internal/roster"
)

func TestAnswersAreFoundWhereverTheyAre(t *testing.T) {
	d := newDesk(t, including("write-mark", "write-mark-sweep", "shape-the-heap"))
	mark, collector, tune := entry("write-mark"), entry("write-mark-sweep"), entry("shape-the-heap")
	markOnly, rest, _ := strings.Cut(mark.Solved, "func markFrom")
	helper, call, _ := strings.Cut("func markFrom"+rest, "%%")
	borrower := strings.Replace(collector.Solved, helper, "", 1)
	for name, cells := range map[string][]string{
		"moved, with blank copies left behind": {tune.Solved, collector.Solved, mark.Solved, mark.Stub, collector.Stub, tune.Stub},
		"retyped": {
			strings.ReplaceAll(strings.Replace(mark.Solved, "%%\n", "", 1), "\n", "\r\n"), collector.Solved,
			"// exercise.Tune(\"shape-the-heap\", \"-Xmn1m\")\nexercise . Tune(\n`shape-the-heap`,\n\"-Xmn10m \" +\n\"-XX:SurvivorRatio=3\",\n)",
		},
		"spread over cells": {
			`const flags = "-Xmn10m -XX:SurvivorRatio=3"`, markOnly, "%%" + call, borrower, helper, "%%\nexercise.Tune(\"shape-the-heap\", flags)",
		},
		"merged into one cell": {markOnly + strings.Replace(collector.Solved, "%%", "%%"+call+"\n"+tune.Solved[len("%%"):], 1)},
		"among broken cells": {
			"var unrelated = gclab.Load(\"gone\")\nfunc init_x() { panic(1) }", mark.Solved, "func markFrom(h *exercise.Heap, obj int) { return 1 }",
			"func markFrom( {", borrower, tune.Solved,
		},
	} {
		t.Run(name, func(t *testing.T) { d.expect(t, cells, "passed", "passed", "passed") })
	}
	t.Run("absent", func(t *testing.T) {
		computed := "%%\nflags := strings.ToLower(\"-XMN10M\")\nexercise.Tune(\"shape-the-heap\", flags)"
		marks := d.expect(t, []string{mark.Stub, computed}, "unanswered", "not found", "not plain text")
		if len(marks[1].Doubts) == 0 {
			t.Error("the teacher is not told of the missing cell")
		}
	})
	t.Run("several tries", func(t *testing.T) {
		marks := d.expect(t, []string{tune.Solved, `exercise.Tune("shape-the-heap", "-Xmn4m")`}, "not found", "not found", "✗ Eden")
		if got := fmt.Sprint(marks[2].Doubts); !strings.Contains(got, "the last (cell 2) counts") {
			t.Errorf("doubts = %s", got)
		}
	})
}

func TestAPredictionIsGradedOnTheStudentsOwnVariant(t *testing.T) {
	d := newDesk(t, including("who-survives"))
	d.student = roster.Student{ID: "007"}
	own := d.Tasks[0].Variant(d.student)
	if own == d.Tasks[0].Variant(roster.Student{ID: "8"}) || own != d.Tasks[0].Variant(roster.Student{ID: "7"}) || own != 702678 {
		t.Errorf("the variant is %d; it must depend on the student, and never change", own)
	}
	answer := func(id string, variant uint64) []string {
		return []string{fmt.Sprintf("exercise.Predict(%q, %q)", id, exercise.Find(id).Pose(variant).Key())}
	}
	d.expect(t, append(answer(fmt.Sprint("who-survives#", own), own), answer("who-survives#5", 5)...), "passed")
	marks := d.expect(t, answer("who-survives#5", 5), "wrong")
	if got := fmt.Sprint(marks[0].Doubts); !strings.Contains(got, "asks variant 5") {
		t.Errorf("doubts = %s", got)
	}
	if notice := fmt.Sprint(marks[0].Figure.Notice); strings.Contains(notice, exercise.Find("who-survives").Pose(own).Key()) {
		t.Errorf("the feedback has the key: %s", notice)
	}
}

func TestAFaultyCollectorIsShrunkFromOutsideTheSandbox(t *testing.T) {
	d := newDesk(t, including("write-mark", "write-copying"))
	marks := d.expect(t, []string{
		strings.Replace(entry("write-mark").Solved, " || h.Marked(obj)", "", 1),
		strings.Replace(entry("write-copying").Solved, "h.Forwarding(obj) == exercise.Null", "true", 1),
	}, "keeps coming back to A", "A was copied again")
	for _, mark := range marks {
		if objects := mark.Figure.Trace.Start.Objects; len(objects) != 1 {
			t.Errorf("%s is shown on %d objects", mark.Task.ID, len(objects))
		}
	}
}

func TestACheckThatPanicsIsReportedToTheTeacherOnly(t *testing.T) {
	d := newDesk(t, `var own = exercise.Define(exercise.Exercise{
		ID: "own", Lab: func() *gclab.Lab { return gclab.New(gclab.MarkSweep) },
		Check: func(lab *gclab.Lab, goal *exercise.Goal) { fmt.Print("noise"); goal.Require(lab.Objects()[1] == "b", "b is second") }})`,
		`exercise.Construct("own", func(lab *gclab.Lab) {})`)
	marks := d.expect(t, []string{`exercise.Construct("own", func(lab *gclab.Lab) { lab.Graph("a") })`}, "check itself failed")
	if got := fmt.Sprint(marks[0].Doubts); !strings.Contains(got, "index out of range") {
		t.Errorf("doubts = %s", got)
	}
	d.expect(t, []string{`exercise.Construct("own", func(lab *gclab.Lab) { lab.Graph("a; b") })`}, "passed")
}
