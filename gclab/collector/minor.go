package collector

import (
	"slices"

	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// minor collects the young generation, and reports whether it ran to the end.
//
//  1. Check the promotion guarantee: is Old likely to have room for what overflows?
//  2. Copy what the roots and Old's dirty cards lead to, into To or Old.
//  3. Clear Eden and From.
//  4. Swap From and To, and set the tenuring threshold for next time.
func (c *Generational) minor(cause trace.Reason) (finished bool) {
	c.stopTheWorld(trace.Minor, cause, c.minorThreads, func(summary *trace.Collection) {
		if summary.Skipped = !c.minorIsSafe(); summary.Skipped {
			c.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.Unsafe, Addr: c.old.Free(), Size: c.promotionFeared()})
		} else {
			c.scavenge(summary)
		}
		c.forecast.sample(summary.Promoted)
		finished = !summary.Skipped && !summary.PromotionFailed
	})
	c.tight = c.tight && !finished
	return finished
}

func (c *Generational) minorIsSafe() bool {
	return c.to.Used() == 0 && c.old.Free() >= c.promotionFeared()
}

// promotionFeared is the forecast, unless the young generation does not even hold that much.
func (c *Generational) promotionFeared() int64 {
	return min(c.forecast.padded(), c.eden.Used()+c.from.Used())
}

func (c *Generational) scavenge(summary *trace.Collection) {
	e := evacuator{VM: c.VM, to: c.to, old: c.old}
	c.copySurvivors(&e)
	for _, o := range e.promoted.all {
		c.adopt(o)
	}
	if summary.PromotionFailed = e.failed; e.failed { // live objects remain, so nothing can be cleared
		c.from, c.to = c.Heap.Swap(c.from, c.to)
		c.Heap.Unmark(c.eden, c.from, c.to)
		return
	}

	c.Heap.Phase(trace.Clearing)
	c.freeLost()
	c.Heap.Empty(c.eden)
	c.Heap.Empty(c.from)
	c.from, c.to = c.Heap.Swap(c.from, c.to)
	c.Heap.Unmark(c.from)
	summary.Ages = ageTable(c.from)
	c.setThreshold(summary.Ages)
	summary.Threshold = c.Heap.Threshold
}

// copySurvivors keeps to HotSpot's order, which decides who gets To and who overflows.
func (c *Generational) copySurvivors(e *evacuator) {
	// Objects that are about to be promoted must not be mistaken for what is on the cards.
	runs := c.Heap.DirtyRuns()
	holders := make([][]*heap.Object, len(runs))
	for i, run := range runs {
		holders[i] = c.old.Overlapping(run)
	}

	c.Heap.Phase(trace.Copying)
	e.evacuateRoots()
	for _, class := range c.Heap.MethodArea.Objects() {
		e.scanFields(class, class.Fields())
	}
	if len(runs) > 0 {
		c.Heap.Phase(trace.ScanningCards)
		for i, run := range slices.Backward(runs) {
			c.crew.nextTask()
			c.Heap.ScanCards(run)
			for _, holder := range holders[i] { // dead ones too: nobody knows yet that they are
				e.scanFields(holder, c.Heap.FieldsWithin(holder, run))
			}
		}
		if !e.copied.empty() || !e.promoted.empty() {
			c.Heap.Phase(trace.Copying)
		}
	}
	e.drain()
}

// freeLost names the objects that die only because the write barrier was off.
func (c *Generational) freeLost() {
	if !c.barrierWasOff {
		return
	}
	cause := c.causeOfDeath()
	for _, o := range slices.Concat(c.eden.Objects(), c.from.Objects()) {
		if cause(o) == trace.Lost {
			c.Heap.Free(o, trace.Lost)
		}
	}
}

// causeOfDeath tells, of the objects that tracing has just missed, which it should have found.
// No real collector could know: it is here for the story.
func (vm *VM) causeOfDeath() func(*heap.Object) trace.Reason {
	if !vm.barrierWasOff {
		return func(*heap.Object) trace.Reason { return trace.Unreachable }
	}
	reach := vm.Heap.Reach()
	return func(o *heap.Object) trace.Reason {
		if reach.Strength(o) == trace.Strongly {
			return trace.Lost
		}
		return trace.Unreachable
	}
}

// ageTable is the bytes of each age in a survivor space, from age 1.
func ageTable(survivors *heap.Space) (bytes []int64) {
	for _, o := range survivors.Objects() {
		for len(bytes) < int(o.Age) {
			bytes = append(bytes, 0)
		}
		bytes[o.Age-1] += o.Size
	}
	return bytes
}

// setThreshold finds the first age at which the survivors of that age and younger exceed the target.
func (c *Generational) setThreshold(ages []int64) {
	target, total := c.from.Size*c.Heap.TargetSurvivor/100, int64(0)
	c.Heap.Threshold = c.Heap.MaxTenuring
	for i, bytes := range ages {
		if total += bytes; total > target {
			c.Heap.Threshold = min(i+1, c.Heap.MaxTenuring)
			break
		}
	}
	c.Heap.Add(trace.Event{Kind: trace.Threshold, N: c.Heap.Threshold, Size: total, Addr: target})
}
