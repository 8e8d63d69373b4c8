//go:build !wasip1

package exercise

import (
	"os"
	"strings"

	"github.com/heaplab/gclab/gclab"
	"github.com/heaplab/gclab/gclab/exercise/miniheap"
	"github.com/heaplab/gclab/gclab/host"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
)

// Predict checks a prediction. With "" for the answer, it shows the question.
// For the same question on another heap, add a number to the id: "who-survives#2".
func Predict(id string, answer quotedText) {
	e := find(id, Prediction, predictions)
	_, variant := SplitVariant(id)
	e.report(e.JudgePrediction(variant, string(answer)))
}

// Construct gives build the exercise's lab, and checks what it has done to it.
func Construct(id string, build func(lab *gclab.Lab)) {
	e := find(id, Construction, constructions)
	var program gclab.Program
	if err := gclab.Try(func() { program = carryOn(e.Lab().Program(), build) }); err != nil {
		e.report(e.refused(err))
		return
	}
	e.report(e.JudgeConstruction(program))
}

// Tune runs the exercise's program with some JVM flags, and checks the result.
// With "" for the flags, it shows how things stand.
func Tune(id string, flags quotedText) {
	e := find(id, Tuning, tunings)
	e.report(e.JudgeTuning(string(flags)))
}

// Implement tries a collector on many random programs. It animates the collector if it is
// right, and otherwise shows the smallest heap on which it goes wrong.
// What the collector prints is shown for that one heap only.
func Implement(id string, collect func(h *Heap)) {
	e := find(id, Implementation, implementations)
	collector := miniheap.Local(collect)
	stdout := os.Stdout
	os.Stdout = nil
	result := miniheap.Check(e.Contract, e.Seed, collector)
	os.Stdout = stdout
	result.Again(collector)
	e.report(e.judgeResult(result))
}

func (e Exercise) report(v Verdict) {
	if v.Outcome == Wrong && len(e.Hints) > 0 {
		v.Figure.Notice.Lines = append(v.Figure.Notice.Lines,
			say("Stuck? Add the line exercise.Hint(%q, 1)", "没有思路？加一行 exercise.Hint(%q, 1)", e.ID))
	}
	host.Show(v.Figure)
}

// Hint shows an exercise's first n hints.
func Hint(id string, n int) {
	e := Find(id)
	n = min(max(n, 1), len(e.Hints))
	var lines []string
	for i, hint := range e.Hints[:n] {
		lines = append(lines, say("%d. %s", "%d. %s", i+1, hint))
	}
	switch {
	case n < len(e.Hints):
		lines = append(lines, say("For more: exercise.Hint(%q, %d)", "更多提示：exercise.Hint(%q, %d)", e.ID, n+1))
	case e.hasSolution():
		lines = append(lines, say("For the worked solution: exercise.Solution(%q)", "查看完整解答：exercise.Solution(%q)", e.ID))
	case n == 0:
		lines = append(lines, say("This exercise has no hints.", "本练习没有提示。"))
	}
	inform(say("Hints: %s", "提示：%s", e.Title), lines, "")
}

func (e Exercise) hasSolution() bool { return e.topic != "" && os.Getenv(SolutionsVariable) != "off" }

// Solution shows the worked solution of a built-in exercise; for a prediction, that of its plain id.
func Solution(id string) {
	e := Find(id)
	title := say("Solution: %s", "解答：%s", e.Title)
	if !e.hasSolution() {
		inform(title, []string{say("Your teacher has the solution.", "解答在老师手里。")}, "")
		return
	}
	lines := []string{e.Explanation}
	if _, variant := SplitVariant(id); variant != 0 && e.Kind() == Prediction {
		lines = append(lines, say("The answer below is for the plain exercise, whose heap is not yours.", "下面是原题的答案，它的堆与你的不同。"))
	}
	inform(title, lines, e.entry(in(lang.Current())).Solved)
}

// Include stands for a built-in exercise, worth so many points, in a teacher's notebook.
// "gclab assign" puts the exercise in place of the cell. Running it shows a preview.
func Include(id string, points float64) {
	entry := Find(id).entry(in(lang.Current()))
	lines := strings.Split(entry.Statement, "\n\n")
	inform(say("Included: %s (points: %v)", "已选入：%s（%v 分）", entry.Title, points), lines, entry.Stub)
}

func inform(title string, lines []string, code string) {
	host.Show(trace.Figure{Lang: string(lang.Current()), Notice: &trace.Notice{Tone: trace.Info, Title: title, Lines: lines, Code: code}})
}
