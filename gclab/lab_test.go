package gclab

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/narrate"
	"github.com/heaplab/gclab/gclab/trace"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func why(l *Lab, name string) string { return narrate.Why(lang.English, l.Explain(name)) }

func objects(l *Lab, spaces ...Space) string { return strings.Join(l.Objects(spaces...), " ") }

func TestEveryKindOfRootHoldsUntilItGoes(t *testing.T) {
	for kind := range Callback + 1 {
		l := New(MarkSweep)
		l.Graph("A -> B; J")
		l.Root("A", kind)
		l.GC()
		equal(t, objects(l), "A B")
		equal(t, l.Explain("B").Root.Kind, kind)
		l.Unroot("A")
		l.GC()
		equal(t, objects(l), "")
	}
}

func TestFramesAndLocks(t *testing.T) {
	l := New(MarkCompact)
	l.Alloc("x", 8)
	l.Alloc("monitor", 8)
	l.Lock("monitor")
	l.Lock("monitor")
	l.Drop("monitor")
	l.Call("f")
	l.Alloc("x", 8)
	l.Alloc("result", 8)
	l.Lock("x")
	l.GC()
	equal(t, objects(l), "x monitor x#2 result")
	l.Return("result")
	l.Unlock("monitor")
	l.GC()
	equal(t, objects(l), "x monitor result")
	l.Unlock("monitor")
	l.GC()
	equal(t, objects(l), "x result")
}

func TestBuilderHoldsAGraphThroughACollection(t *testing.T) {
	l := New(MarkSweep, HeapSize(128))
	l.Alloc("junk", 64)
	l.Drop("junk")
	l.Graph("A -> B; C; D")
	equal(t, l.Collections()[0].Cause, trace.AllocationFailure)
	l.Root("A", StackLocal)
	equal(t, l.Garbage(), []string{"C", "D"})
}

func TestCountingCascadesAndLeaksCycles(t *testing.T) {
	for c, left := range map[Collector]string{RefCount: "J K", MarkSweep: ""} {
		l := New(c)
		l.Graph("A -> B -> C; A -> J <-> K")
		l.Root("A", StackLocal)
		l.Drop("A")
		l.GC()
		equal(t, objects(l), left)
		if c == RefCount {
			contains(t, why(l, "J"), "leaked", "K points to it", "count at 1")
			contains(t, why(l, "C"), "count fell to 0")
		}
	}
}

func fragment(c Collector) *Lab {
	l := New(c, HeapSize(256))
	l.Graph("A(64); x(64); B(64); y(64)")
	l.Root("A", StackLocal)
	l.Root("B", StackLocal)
	l.Alloc("big", 128)
	return l
}

func TestOnlyCompactionMakesRoomInAFragmentedHeap(t *testing.T) {
	swept, compacted := fragment(MarkSweep), fragment(MarkCompact)
	equal(t, []int{swept.Free(), swept.LargestHole()}, []int{128, 64})
	equal(t, swept.Fragmentation(), 0.5)
	equal(t, swept.Failures()[0].Diagnosis, trace.Fragmented)
	equal(t, []int{compacted.Address("B"), compacted.Address("big")}, []int{64, 128})
	equal(t, compacted.Collections()[0].Work, trace.Work{Marked: 2, Swept: 4, Copied: 64, Fixed: 1})
}

func TestCopyingIsBreadthFirstAndCopiesASharedObjectOnce(t *testing.T) {
	l := New(Copying)
	l.Graph("junk; D; A -> B, C -> D")
	l.Root("A", StackLocal)
	l.GC()
	equal(t, objects(l, From), "A B C D")
	equal(t, l.Address("A"), 512)
	equal(t, l.Collections()[0].Work, trace.Work{Marked: 4, Copied: 128, Fixed: 5})
}

func TestPostMortems(t *testing.T) {
	for _, c := range allCollectors[1:] {
		for _, size := range []Option{Flags("-Xmx20M"), HeapSize(4096)} {
			l := New(c, size)
			l.Run(Leak(100_000))
			failure := l.Failures()[0]
			equal(t, []string{string(failure.Diagnosis), failure.Retainers[0].Name}, []string{"leak", "registry"})

			l = New(c, size)
			equal(t, l.Alloc("huge", l.Capacity()+8), false)
			equal(t, l.Failures()[0].Diagnosis, trace.TooLarge)
		}
	}
	l := New(RefCount)
	for l.Node("a", 2) && l.Node("b", 2) {
		l.Link("a", "b")
		l.Link("b", "a")
	}
	equal(t, l.Failures()[0].Diagnosis, trace.Uncollected)
}

func TestWhyTellsEachWayIntoOld(t *testing.T) {
	l := New(Serial, Flags("-XX:MaxTenuringThreshold=1"))
	l.Alloc("aged", 32)
	l.Alloc("wide", 200)
	l.Alloc("huge", 1100)
	l.MinorGC()
	contains(t, why(l, "aged"), "in From, at age 1")
	l.MinorGC()
	l.Alloc("late", 8)
	l.GC()
	contains(t, why(l, "wide"), "collection #1", "To had no room")
	contains(t, why(l, "aged"), "collection #2", "tenuring threshold")
	contains(t, why(l, "late"), "collection #3", "Full GC")
	contains(t, why(l, "huge"), "larger than Eden")
}

func TestWithoutTheBarrierALiveObjectIsLost(t *testing.T) {
	for _, barrier := range []bool{true, false} {
		l := New(Serial)
		l.Node("old", 1)
		l.GC()
		l.WriteBarrier(barrier)
		l.Alloc("young", 16)
		l.Link("old", "young")
		l.Drop("young")
		l.MinorGC()
		equal(t, l.Freed("young"), !barrier)
		equal(t, l.Verify() == nil, barrier)
		if !barrier {
			contains(t, why(l, "young"), "it was reachable")
			contains(t, l.Verify().Error(), "old points to address 0, where young no longer is")
		}
		l.GC()
		checkTrace(t, l)
	}
}

func TestReferencesOnEveryCollector(t *testing.T) {
	for _, c := range allCollectors[1:] {
		l, overHalf := New(c, HeapSize(1024)), 600
		if c == Copying {
			overHalf = 300
		}
		l.Alloc("cached", overHalf)
		l.Alloc("target", 16)
		l.Soft("s", "cached")
		l.Weak("w", "target")
		l.Phantom("p", "target")
		equal(t, []string{l.Get("w"), l.Get("p")}, []string{"target", Null})
		l.Drop("cached", "target")
		l.GC()
		equal(t, []string{l.Get("s"), l.Get("w"), l.Poll(), l.Poll(), l.Poll()}, []string{"cached", Null, "w", "p", Null})
		contains(t, why(l, "cached"), "only softly reachable")
		equal(t, l.Alloc("big", overHalf), true)
		contains(t, why(l, "cached"), "memory was about to run out")
	}
}

func TestSoftReferencesExpireSoonerInAFullerHeap(t *testing.T) {
	for ballast, expired := range map[int]bool{0: false, 15 * MB: true} {
		l := New(MarkSweep, Flags("-Xmx20M"))
		l.Alloc("ballast", ballast)
		for _, name := range []string{"read", "idle"} {
			l.Alloc(name, KB)
			l.Soft(name, name)
		}
		l.Advance(10 * time.Second)
		l.GC()
		l.Get("read")
		l.GC()
		equal(t, []bool{l.Cleared("read"), l.Cleared("idle")}, []bool{false, expired})
	}
}

func TestClassesGoWithTheirLoader(t *testing.T) {
	for _, c := range allCollectors[2:] {
		l := New(c, Flags("-XX:MaxPermSize=1K"))
		l.LoadClass("String", 256)
		l.Loader("app")
		l.LoadClass("Plugin", 512, "app")
		l.Instance("plugin", "Plugin")
		l.Alloc("data", 64)
		l.Static("Plugin.cache", "data")
		l.Drop("app", "data")
		equal(t, l.LoadClass("Other", 512), false)
		equal(t, l.Failures()[0].Area, trace.PermGen)
		contains(t, why(l, "data"), "plugin → Plugin → data")
		l.Drop("plugin")
		equal(t, l.LoadClass("Other", 512), true)
		equal(t, objects(l, Heap, PermGen), "String Other")
		checkTrace(t, l)
	}
}

func TestThreadsShortenWidePausesButNotChains(t *testing.T) {
	pause := func(c Collector, graph string) int64 {
		l := New(c, HeapSize(64*KB))
		l.Graph(graph)
		l.Root("n0", StackLocal)
		l.MinorGC()
		return l.Totals().LongestPause
	}
	var names []string
	for i := range 40 {
		names = append(names, fmt.Sprint("n", i))
	}
	chain, wide := strings.Join(names, "->"), "n0 -> "+strings.Join(names[1:], ",")
	equal(t, pause(Parallel, chain), pause(Serial, chain))
	if serial, parallel := pause(Serial, wide), pause(Parallel, wide); parallel*3 > serial || parallel*4 < serial {
		t.Errorf("four threads pause for %d, and one for %d", parallel, serial)
	}
}

func TestRemarkFindsWhatTheProgramHid(t *testing.T) {
	for _, barrier := range []bool{true, false} {
		l := New(CMS)
		l.Graph("A -> B -> C; A -> F")
		l.Root("A", StackLocal)
		l.GC()
		l.WriteBarrier(barrier)
		l.StartCycle()
		l.Step(1)
		l.Link("A", "C")
		l.Unlink("B", "C")
		l.Unlink("A", "F")
		l.FinishCycle()
		equal(t, l.Freed("C"), !barrier)
		equal(t, l.Garbage(), []string{"F"})
		contains(t, narrate.Text(l.Figure()), "F is floating garbage")
		l.StartCycle()
		l.FinishCycle()
		equal(t, l.Freed("F"), true)
	}
}

func TestCMSCompactsWhenHolesAreTooSmall(t *testing.T) {
	l := New(CMS, Flags("-XX:PretenureSizeThreshold=64 -XX:CMSInitiatingOccupancyFraction=100"))
	for i := range 8 {
		l.Alloc(fmt.Sprint("b", i), 320)
	}
	l.Drop("b0", "b2", "b4", "b6")
	l.StartCycle()
	l.FinishCycle()
	equal(t, l.Fragmentation(), 0.75)
	l.Alloc("big", 640)
	equal(t, l.Collections()[3].Cause, trace.Fragmented)
	equal(t, l.Fragmentation(), 0)
}

func TestExplicitGCCanBeDisabled(t *testing.T) {
	l := New(Serial, Flags("-XX:+DisableExplicitGC"))
	l.GC()
	equal(t, l.Totals().Collections, 0)
}

func TestEventsCarryTheirStatement(t *testing.T) {
	l := New(MarkSweep)
	l.Alloc("a", 8) // first
	l.Drop("a")
	equal(t, l.Figure().Trace.Statements, []string{`l.Alloc("a", 8) // first`, `l.Drop("a")`})
}

func TestSavesAreCopies(t *testing.T) {
	for _, folder := range []string{"", t.TempDir()} {
		t.Setenv("GONB_TMP_DIR", folder)
		l := New(Serial)
		l.Graph("列表 -> List<String>")
		l.Root("列表", Constant)
		l.Run(Cache(500).Seed(3).Survival(0))
		l.Save("../满")
		Load("../满").GC()
		equal(t, Load("../满").Figure(), l.Figure())
	}
}
