package grading

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/internal/notebook"
)

var students = flag.Int("students", 100, "size of the class in the grading benchmarks")

var tenExercises = []string{
	"who-survives", "promotion-day", "largest-hole", "shape-the-heap", "no-full-gc",
	"leak-a-cycle", "fragment-the-heap", "write-mark", "write-sweep", "write-copying",
}

// slips are what students get wrong. The last two do not compile, and never end.
var slips = [][2]string{
	{"h.Unmark(obj)", ""}, {" || h.Marked(obj)", ""}, {"slot.Set(h.Forwarding(obj))", ""}, {`lab.Link("b", "a")`, ""},
	{"-Xmn20m", "-Xmn8m"}, {`survives = "`, `survives = "Z `}, {"lab.Drop(\"gap0\"", "lab.drop(\"gap0\""}, {"scan += h.Size(scan)", "h.Size(scan)"},
}

// fill hands in notebooks that no cache has seen, each with a saved chart under every answer.
// Two students in three make a slip.
func (c *course) fill(b *testing.B) {
	chart := must(charts.Render(exercise.Find("no-full-gc").JudgeTuning("-Xmn8m").Figure))(b)
	outputs := []notebook.Output{{Type: notebook.DisplayData, Data: notebook.Bundle{"text/html": chart.HTML, "text/plain": chart.Text}}}
	for student := range *students {
		var answers []string
		for _, answer := range c.solved {
			if slip := slips[student%len(slips)]; student%3 != 0 {
				answer = strings.Replace(answer, slip[0], slip[1], 1)
			}
			answers = append(answers, strings.Replace(answer, "{\n", fmt.Sprintf("{\n\t_ = %d\n", time.Now().UnixNano()), 1))
		}
		c.submit(b, fmt.Sprint("s", student), answers, outputs)
	}
}

// measure reports the elapsed and processor seconds of a command, its children included.
func measure(b *testing.B, name string, run func(testing.TB) *os.ProcessState) (seconds float64) {
	start := time.Now()
	state := run(b)
	seconds = time.Since(start).Seconds()
	b.ReportMetric(seconds, name+"-s")
	b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), name+"-cpu-s")
	return seconds
}

// BenchmarkGradeAgainstNbgrader gives both tools the very same files, and wants the same marks.
func BenchmarkGradeAgainstNbgrader(b *testing.B) {
	c := newCourse(b, tenExercises...)
	c.submit(b, "s0", c.solved, nil)
	c.grade(b) // both start with Go's own packages compiled
	c.autograde(b)
	for b.Loop() {
		c.fill(b)
		ours, theirs := measure(b, "gclab", c.grade), measure(b, "nbgrader", c.autograde)
		b.ReportMetric(theirs/ours, "times-faster")
		if diff := cmp.Diff(c.nbgraderTotals(b), c.gclabTotals(b)); diff != "" {
			b.Fatal(diff)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSelfCheck is the time from running an edited cell to having its chart, in the gclab kernel.
func BenchmarkSelfCheck(b *testing.B) {
	session := newSession(b)
	for _, c := range []struct{ name, id, right, wrong string }{
		{"predict", "who-survives", "", ""},
		{"construct", "fragment-the-heap", "", ""},
		{"tune", "no-full-gc", "", ""},
		{"implement", "write-compaction", "", ""},
		{"shrink-a-cycle", "write-mark", " || h.Marked(obj)", ""},
		{"shrink-a-slide", "write-compaction", "h.Unmark(obj)", ""},
		{"stuck-loop", "write-sweep", "h.Unmark(obj)", "for {}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			cell := strings.Replace(entry(c.id).Solved, c.right, c.wrong, 1)
			must(session.Run(b.Context(), cell))(b)
			for b.Loop() {
				outputs := must(session.Run(b.Context(), fmt.Sprintf("%s\n_ = %d", cell, time.Now().UnixNano())))(b)
				must(charts.Render(*outputs[0].Figure))(b)
			}
		})
	}
}
