package gclab

import (
	"math"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/narrate"
	"github.com/heaplab/gclab/gclab/trace"
)

const (
	minJVMHeap = 2 * MB
	maxThreads = 64
)

// flagReport says what became of each flag.
type flagReport struct {
	modelled  []string
	ignored   []string
	late      []string
	note      lang.Text // about the size of the heap
	announced bool
}

// heapSize is what -Xmx asks for, or 0, and a note if that needed interpreting.
func (list flagList) heapSize() (size int64, note lang.Text) {
	var initial int64
	for _, f := range list.flags {
		switch f.name {
		case "xmx", "maxheapsize":
			if size = f.number(0, heap.MaxHeap); size < minJVMHeap {
				fail(t("%s is below a JVM's smallest heap, 2M. Is an M missing? For a toy heap, use gclab.HeapSize(%d).",
					"%s 小于 JVM 允许的最小堆 2M，是不是漏写了 M？想要玩具堆，请用 gclab.HeapSize(%d)。"), f.text, max(size, minToyHeap))
			}
		case "xms", "initialheapsize":
			initial = f.number(MB, heap.MaxHeap)
		}
	}
	switch {
	case size == 0 && initial > 0:
		return initial, t("The heap is fixed: -Xmx is taken to be the same as -Xms.", "堆大小固定：-Xmx 按与 -Xms 相同处理。")
	case initial > size:
		fail(t("-Xms (%s) is larger than -Xmx (%s), which a JVM refuses too.", "-Xms（%s）大于 -Xmx（%s），真实的 JVM 也会拒绝启动。"), narrate.Size(initial), narrate.Size(size))
	case initial < size:
		note = t("The heap is fixed: -Xms is taken to be the same as -Xmx.", "堆大小固定：-Xms 按与 -Xmx 相同处理。")
	}
	return size, note
}

func (list flagList) tune(s *heap.Settings, c Collector) flagReport {
	report := flagReport{late: list.late}
	for _, f := range list.flags {
		if f.tuneHeap(s, c) || f.name == "newsize" && c.generational() && list.fixesYoung(f) || c.generational() && f.tuneGenerations(s, c) {
			report.modelled = append(report.modelled, f.text)
		} else {
			report.ignored = append(report.ignored, f.text)
		}
	}
	return report
}

// fixesYoung reports whether -XX:NewSize only repeats the young generation's largest size.
func (list flagList) fixesYoung(newSize flag) bool {
	return slices.ContainsFunc(list.flags, func(f flag) bool {
		return (f.name == "xmn" || f.name == "maxnewsize") && f.number(1, heap.MaxHeap) == newSize.number(1, heap.MaxHeap)
	})
}

// tuneHeap applies a flag that any collector heeds, and reports whether it is one.
func (f flag) tuneHeap(s *heap.Settings, c Collector) bool {
	switch f.name {
	case "xmx", "maxheapsize", "xms", "initialheapsize":
	case "maxmetaspacesize":
		s.MethodAreaRole, s.MethodAreaSize = trace.Metaspace, min(f.number(heap.Alignment, math.MaxInt64), heap.MaxMethodArea)
	case "maxpermsize":
		s.MethodAreaRole, s.MethodAreaSize = trace.PermGen, f.number(heap.Alignment, heap.MaxMethodArea)
	case "softreflrupolicymspermb":
		s.SoftMillisPerUnit = f.number(0, math.MaxInt32)
	case "disableexplicitgc":
		s.IgnoreSystemGC = f.value == "+"
		return f.value == "+" || f.value == "-"
	case "useserialgc":
		return f.value == "+" && c == Serial
	case "useparallelgc", "useparalleloldgc":
		return f.value == "+" && c == Parallel
	case "useconcmarksweepgc", "useparnewgc":
		return f.value == "+" && c == CMS
	case "useepsilongc":
		return f.value == "+" && c == None
	case "usetlab":
		return f.value == "-"
	default:
		return false
	}
	return true
}

// tuneGenerations applies a flag that needs generations, and reports whether c heeds it.
func (f flag) tuneGenerations(s *heap.Settings, c Collector) bool {
	switch {
	case f.name == "xmn", f.name == "maxnewsize":
		s.YoungSize = f.number(1, heap.MaxHeap)
	case f.name == "newratio":
		s.NewRatio = f.number(1, math.MaxInt32)
	case f.name == "survivorratio":
		s.SurvivorRatio = f.number(1, math.MaxInt32)
	case f.name == "maxtenuringthreshold":
		s.MaxTenuring = int(f.number(0, 15))
	case f.name == "targetsurvivorratio":
		s.TargetSurvivor = f.number(0, 100)
	case f.name == "pretenuresizethreshold" && c != Parallel:
		s.Pretenure = f.number(0, math.MaxInt64) / heap.Alignment * heap.Alignment // HotSpot counts in words
	case f.name == "marksweepdeadratio" && c != CMS:
		s.DeadRatio = f.number(0, 100)
	case f.name == "parallelgcthreads" && c != Serial:
		s.Threads = int(f.number(1, maxThreads))
	case f.name == "cmsinitiatingoccupancyfraction" && c == CMS:
		s.CMSOccupancy = f.number(0, 100)
	default:
		return false
	}
	return true
}

// warnings names the flags that have no effect.
func (r *flagReport) warnings() (lines []string) {
	if len(r.ignored) > 0 {
		lines = append(lines, t("Not modelled for this collector, so without effect: %s", "以下参数在此回收器中没有建模，不起作用：%s").In(lang.Current(), strings.Join(r.ignored, " ")))
	}
	if len(r.late) > 0 {
		lines = append(lines, t("After the main class or jar, so a JVM would hand them to the program: %s", "以下参数位于主类或 jar 之后，JVM 会把它们当作程序参数：%s").In(lang.Current(), strings.Join(r.late, " ")))
	}
	return lines
}

// announce shows the warnings at once, because the lab may never be shown.
func (r *flagReport) announce() {
	if lines := r.warnings(); len(lines) > 0 {
		r.announced = true
		show(trace.Figure{Notice: &trace.Notice{Tone: trace.Info, Title: t("Some flags have no effect", "部分参数不起作用").String(), Lines: lines}})
	}
}
