package gclab

import (
	"cmp"
	"fmt"
	"math/rand/v2"
)

// Workload is a seeded program: so many allocations, in one of five patterns. The same workload
// on heaps of the same size makes the same objects, whatever the collector.
//
// Its objects scale with the heap, so that it tells a story at any size. To compare heaps of
// different sizes, fix them with [Workload.Size] and [Workload.Keep].
type Workload struct {
	pattern                           string
	count, seed, size, keep, survival int // survival is one more than the percentage; 0 is "not set"
}

// ShortLived is a typical program: nearly every object dies at once, and 5% last a little longer.
func ShortLived(allocations int) Workload { return Workload{pattern: "ShortLived", count: allocations} }

// Cache puts 30% of its objects in a table of fixed size, where each stays until it is replaced.
func Cache(allocations int) Workload { return Workload{pattern: "Cache", count: allocations} }

// Leak adds 20% of its objects to a list, "registry", and never takes one out.
func Leak(allocations int) Workload { return Workload{pattern: "Leak", count: allocations} }

// Fragmenter leaves small, long-lived objects between buffers that grow ever larger.
func Fragmenter(allocations int) Workload { return Workload{pattern: "Fragmenter", count: allocations} }

// LiveSet first fills a third of the heap with objects that stay, and then makes only garbage.
func LiveSet(allocations int) Workload { return Workload{pattern: "LiveSet", count: allocations} }

// Seed picks another run of the same pattern.
func (w Workload) Seed(seed int) Workload { w.seed = seed; return w }

// Size sets the average bytes of data in an object. The default is 1/256 of the heap, and at least 16.
func (w Workload) Size(bytes int) Workload {
	w.size = inRange("Size", bytes, 1, 128*MB)
	return w
}

// Keep sets how many objects are held at a time. A leak has no such bound.
func (w Workload) Keep(objects int) Workload {
	w.keep = inRange("Keep", objects, 1, MaxObjects)
	return w
}

// Survival sets the percentage of objects that are held at all.
func (w Workload) Survival(percent int) Workload {
	w.survival = 1 + inRange("Survival", percent, 0, 100)
	return w
}

func inRange(what string, n, least, most int) int {
	if n < least || n > most {
		fail(t("%s cannot be %d. It can be from %d to %d.", "%s 不能是 %d，取值应在 %d 到 %d 之间。"), what, n, least, most)
	}
	return n
}

// String is the Go expression that makes the workload, less "gclab.".
func (w Workload) String() string {
	text := fmt.Sprintf("%s(%d)", w.pattern, w.count)
	if w.size != 0 {
		text += fmt.Sprintf(".Size(%s)", sizeInGo(w.size))
	}
	if w.keep != 0 {
		text += fmt.Sprintf(".Keep(%d)", w.keep)
	}
	if w.survival != 0 {
		text += fmt.Sprintf(".Survival(%d)", w.survival-1)
	}
	if w.seed != 0 {
		text += fmt.Sprintf(".Seed(%d)", w.seed)
	}
	return text
}

// Run runs a workload, up to its end or the first OutOfMemoryError. Its variables stay
// afterwards, and replace any of the same names.
func (l *Lab) Run(workload Workload) { l.do(Op{Code: OpRun, Workload: &workload}) }

func (l *Lab) run(w Workload) {
	defer func() { l.unwatched = false }()
	// A workload that was read from text has not been through the checks of its methods.
	inRange(t("The number of allocations", "分配次数").String(), w.count, 0, MaxAllocations)
	inRange("Size", w.size, 0, 128*MB)
	inRange("Keep", w.keep, 0, MaxObjects)
	p := player{Workload: w, lab: l, left: w.count, random: rand.New(rand.NewPCG(uint64(w.seed), 0))}
	p.size = cmp.Or(w.size, max(16, int(l.heap.HeapSize)/256))
	if w.count > watchedAllocations {
		l.heap.Suspend()
	}
	switch w.pattern {
	case "ShortLived":
		p.churn("recent", p.slots(1), p.survivalOr(5))
	case "Cache":
		p.churn("cache", p.slots(15), p.survivalOr(30))
	case "Leak":
		p.leak()
	case "Fragmenter":
		p.fragment()
	case "LiveSet":
		p.liveSet()
	default:
		fail(t("Make a workload with gclab.ShortLived, Cache, Leak, Fragmenter or LiveSet.", "请用 gclab.ShortLived、Cache、Leak、Fragmenter 或 LiveSet 创建负载。"))
	}
}
