package exercise

import (
	"fmt"
	"strings"
	"testing"

	"github.com/heaplab/gclab/gclab"
)

func TestAnswersAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		expect       func(*Question)
		right, wrong string // separated by |
	}{
		{func(q *Question) { q.ExpectNames([]string{"B", "A"}) }, "A B|b,a|A, B.|Ａ，Ｂ|A、B|A和B|A and B|[A B]|A A B", "A|A B C|AB|none"},
		{func(q *Question) { q.ExpectNames(nil) }, "none|None.|无", "A"},
		{func(q *Question) { q.ExpectNumber(34) }, "34| 34 |３４|34th|第 34 次|34.0", "3, 4|3 4|35|34 MB|-34|x|."},
		{func(q *Question) { q.ExpectSize(1536) }, "1536|1,536 bytes|1.5k|1.5 KB|1536字节", "1.5|1536 KB|1.5 apples"},
		{func(q *Question) { q.ExpectChoice("Old", "Eden", "Old") }, "old|OLD ", "Eden|Eden Old|tenured"},
	} {
		for want, answers := range map[Outcome]string{Passed: c.right, Wrong: c.wrong, Unanswered: "|  "} {
			for answer := range strings.SplitSeq(answers, "|") {
				if got := (Exercise{Ask: c.expect}).JudgePrediction(0, answer).Outcome; got != want {
					t.Errorf("%q is %s, want %s", answer, got, want)
				}
			}
		}
	}
}

func construct(id string, build func(*gclab.Lab)) Verdict {
	e := Find(id)
	return e.JudgeConstruction(carryOn(e.Lab().Program(), build))
}

func TestNearMissesAreToldWhatIsUnmet(t *testing.T) {
	for _, c := range []struct {
		id, unmet string
		build     func(*gclab.Lab)
	}{
		{"one-cut", "found: B, C, G", func(l *gclab.Lab) { l.Unlink("A", "B") }},
		{"one-cut", "Uses only", func(l *gclab.Lab) { l.Unlink("B", "C"); l.Alloc("x", 8) }},
		{"second-chain", "D and E survive", func(l *gclab.Lab) { l.Link("X", "D") }},
		{"second-chain", "B and C die", func(l *gclab.Lab) { l.Link("A", "C") }},
		{"unload-a-class", "is unloaded", func(l *gclab.Lab) { l.Drop("plugin", "loader") }},
		{"unload-a-class", "registry survives", func(l *gclab.Lab) { l.Drop("plugin", "loader", "registry") }},
		{"cache-that-yields", "image survives", func(l *gclab.Lab) { l.Weak("w", "image"); l.Drop("image") }},
		{"cache-that-yields", "600 more", func(l *gclab.Lab) { l.Soft("s", "image") }},
		{"leak-a-cycle", "found: 0 B", func(l *gclab.Lab) { l.Graph("A(512) -> B") }},
		{"leak-a-cycle", "found: 0 B", func(l *gclab.Lab) { l.Graph("A(512) <-> B"); l.Root("A", gclab.StackLocal) }},
		{"lose-an-object", "frees a reachable", func(l *gclab.Lab) { l.Graph("parent -> child"); l.MinorGC() }},
		{"plug-the-leak", "at least 600", func(l *gclab.Lab) { l.Unlink("window", "canvas") }},
		{"plug-the-leak", "theme survive", func(l *gclab.Lab) { l.Unlink("bus", "listeners") }},
		{"promote-early", "reached the threshold", func(l *gclab.Lab) { l.Alloc("a", 200); l.MinorGC() }},
		{"promote-early", "reached the threshold", func(l *gclab.Lab) { l.Alloc("a", 64); l.MinorGC(); l.MinorGC() }},
		{"run-out-of-memory", "larger than 256", func(l *gclab.Lab) { l.Alloc("a", gclab.MB) }},
		{"worst-case-slide", "moves at least", func(l *gclab.Lab) { l.Alloc("a", 1000); l.Alloc("b", 8); l.Drop("b"); l.GC() }},
		{"fragment-the-heap", "900 bytes are free", func(l *gclab.Lab) { l.Alloc("a", 800) }},
		{"break-the-guarantee", "promotion failure", func(l *gclab.Lab) { l.Alloc("a", 200); l.MinorGC() }},
	} {
		v := construct(c.id, c.build)
		found := false
		for _, line := range v.Figure.Notice.Lines {
			found = found || strings.HasPrefix(line, "✗") && strings.Contains(line, c.unmet)
		}
		if v.Outcome != Wrong || !found {
			t.Errorf("%s should be wrong about %q: %q", c.id, c.unmet, v.Figure.Notice.Lines)
		}
	}
}

func TestAConstructionCannotBringItsOwnHeap(t *testing.T) {
	tiny := gclab.New(gclab.Serial, gclab.HeapSize(256))
	tiny.Alloc("a", 256)
	if v := Find("run-out-of-memory").JudgeConstruction(tiny.Program()); !tiny.OutOfMemory() || v.Outcome != Wrong {
		t.Errorf("got %s", v.Outcome)
	}
}

func TestAConstructionThatNeverEndsIsStopped(t *testing.T) {
	e := Find("leak-a-cycle")
	err := gclab.Try(func() {
		carryOn(e.Lab().Program(), func(lab *gclab.Lab) {
			for {
				lab.Alloc("a", 8)
			}
		})
	})
	forged := e.JudgeConstruction(gclab.Program{Ops: []gclab.Op{{Code: gclab.OpRun, Workload: new(gclab.ShortLived(90_000_000))}}})
	if got := fmt.Sprint(err, forged.Figure.Notice.Lines); strings.Count(got, "limit of") != 2 {
		t.Errorf("got %s", got)
	}
}

func TestWithEveryCheckHiddenNothingPasses(t *testing.T) {
	tuning := Exercise{Lab: emptyLab(gclab.Serial), Tunable: []string{"-Xmn"}, Check: func(*gclab.Lab, *Goal) {}}
	prediction := Exercise{Ask: func(q *Question) { q.Ask("How full, in %?") }}
	if a, b := tuning.JudgeTuning("-Xmn512"), prediction.JudgePrediction(0, "3"); a.Outcome != Unjudged || b.Outcome != Unjudged {
		t.Errorf("got %s and %s", a.Outcome, b.Outcome)
	}
}

func TestBadDefinitionsAndIDsAreExplained(t *testing.T) {
	for want, call := range map[string]func(){
		"cannot be an exercise's ID": func() { Define(Exercise{ID: "a b", Contract: Marking}) },
		"needs exactly one of":       func() { Define(Exercise{ID: "a", Lab: emptyLab(gclab.Serial)}) },
		"Built in are: who-survives": func() { Predict("who-survived", "") },
		"with exercise.Implement":    func() { Define(Exercise{ID: "mine", Contract: Marking}); Tune("mine", "") },
	} {
		if err := gclab.Try(call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
