package collector

import (
	"slices"

	"github.com/heaplab/gclab/gclab/heap"
)

// crew shares a pause's work among simulated threads. It is a model, not HotSpot's scheduler.
//
// Each task goes to the least busy thread. Tracing proceeds in waves, because an object cannot
// be scanned before it is found, and a wave lasts as long as its busiest thread. So a wide
// graph gains from threads, and a linked list does not.
type crew struct {
	heap    *heap.Heap
	busy    []int64 // work units of each thread in this wave
	current int
	charged int64 // work units given to threads so far
	elapsed int64
}

func (c *crew) start(threads int) {
	*c = crew{heap: c.heap, busy: append(c.busy[:0], make([]int64, threads)...)}
}

// nextTask hands whatever is done next to the least busy thread.
func (c *crew) nextTask() {
	if len(c.busy) > 1 {
		c.charge()
		c.current = slices.Index(c.busy, slices.Min(c.busy))
		c.heap.Thread = c.current + 1
	}
}

// endWave waits for every thread.
func (c *crew) endWave() {
	c.charge()
	c.elapsed += slices.Max(c.busy)
	clear(c.busy)
}

// finish returns the length of the pause, and sends all threads but one home.
func (c *crew) finish() int64 {
	c.endWave()
	c.busy, c.current = c.busy[:1], 0
	return c.elapsed
}

func (c *crew) charge() {
	units := c.heap.Work.Units()
	c.busy[c.current] += units - c.charged
	c.charged = units
}

// worklist holds grey objects, first in, first out.
type worklist struct {
	all           []*heap.Object // every object ever pushed
	next, waveEnd int
}

func (w *worklist) push(o *heap.Object) { w.all = append(w.all, o) }

func (w *worklist) empty() bool { return w.next == len(w.all) }

func (w *worklist) pop(c *crew) *heap.Object {
	if w.next == w.waveEnd {
		w.waveEnd = len(w.all)
		c.endWave()
	}
	w.next++
	return w.all[w.next-1]
}
