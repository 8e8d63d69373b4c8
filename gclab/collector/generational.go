package collector

import (
	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// Generational is generation scavenging (Ungar, 1984), by the exact rules of HotSpot's Serial
// collector in JDK 17 and 21.
//
// Most objects die young, so the young generation is copied, which costs nothing for the dead.
// The few that last are promoted to Old, which is compacted, and rarely.
//
//  1. New objects go to Eden.
//  2. When one does not fit, a minor collection copies the survivors (minor.go).
//  3. When that is unsafe, fails or is not enough, a Full GC compacts the whole heap.
//  4. When that is not enough, a last Full GC clears soft references too.
//  5. After that comes OutOfMemoryError.
//
// With -Xmx20M -Xmn10M, Eden has 8M, each survivor space 1M, and Old 10M.
type Generational struct {
	*VM
	eden, from, to, old *heap.Space
	forecast            forecast
	minorThreads        int
	fullThreads         int
	filler              heap.Label
	// tight says that the last Full GC left Eden occupied and a minor collection unsafe.
	tight bool

	// CMS has a say in what enters Old, and in why a Full GC is needed.
	adopt      func(*heap.Object)
	beforeFull func(cause trace.Reason) trace.Reason
}

// NewSerial makes the collector of -XX:+UseSerialGC, which works on one thread.
func NewSerial(vm *VM) *Generational { return newGenerational(vm, heap.BumpPointer) }

// NewParallel is a teaching model of -XX:+UseParallelGC: Serial's policy, with the copying
// and compacting shared among threads. The real one also resizes its spaces as it goes.
func NewParallel(vm *VM) *Generational {
	c := NewSerial(vm)
	c.minorThreads, c.fullThreads = vm.Heap.Threads, vm.Heap.Threads
	return c
}

func newGenerational(vm *VM, oldStyle heap.Style) *Generational {
	eden, survivor, old := vm.Heap.Generations()
	c := &Generational{VM: vm, minorThreads: 1, fullThreads: 1, filler: heap.Label{Text: "(dead space)"}}
	c.eden = vm.Heap.AddSpace("Eden", trace.Eden, eden, heap.BumpPointer)
	c.from = vm.Heap.AddSpace("S0", trace.From, survivor, heap.BumpPointer)
	c.to = vm.Heap.AddSpace("S1", trace.To, survivor, heap.BumpPointer)
	c.old = vm.Heap.AddSpace("Old", trace.Old, old, oldStyle)
	vm.Heap.AddCards(c.old)
	for range vm.Heap.WarmUpGCs {
		c.forecast.sample(0)
	}
	c.adopt = vm.Heap.Whiten
	c.beforeFull = func(cause trace.Reason) trace.Reason { return cause }
	return c
}

// Allocate follows the five steps above.
func (c *Generational) Allocate(o *heap.Object) bool {
	pretenured := c.pretenures(o)
	if c.place(o, pretenured || c.tight || o.Size > c.eden.Size) {
		return true
	}
	homes := []*heap.Space{c.eden, c.old}
	if pretenured {
		homes = homes[1:]
	}
	c.Heap.NoRoom(o, homes[0])

	if c.tight || pretenured || !c.minor(trace.AllocationFailure) || o.Size > c.eden.Free() || c.oldNearlyFull() {
		c.Collect(trace.AllocationFailure)
	}
	if c.place(o, true) {
		return true
	}
	c.Collect(trace.LastResort)
	if c.place(o, true) {
		return true
	}
	c.Heap.Refuse(o, homes...)
	return false
}

func (c *Generational) pretenures(o *heap.Object) bool {
	return c.Heap.Pretenure > 0 && o.Size >= c.Heap.Pretenure
}

// place tries Eden, then From in a tight heap, and then Old if that is allowed.
func (c *Generational) place(o *heap.Object, allowOld bool) bool {
	why := trace.EdenFull
	switch {
	case c.pretenures(o):
		why = trace.Pretenured
	case c.Heap.Place(o, c.eden, ""), c.tight && c.Heap.Place(o, c.from, why):
		return true
	case o.Size > c.eden.Size:
		why = trace.LargerThanEden
	}
	if !allowOld || !c.Heap.Place(o, c.old, why) {
		return false
	}
	c.adopt(o)
	return true
}

func (c *Generational) oldNearlyFull() bool {
	nearlyFull := c.old.Free() < c.Heap.OldReserve
	if nearlyFull {
		c.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.OldNearlyFull, Size: c.old.Free()})
	}
	return nearlyFull
}

// CollectYoung runs a minor collection, and a Full GC if that cannot finish.
func (c *Generational) CollectYoung(cause trace.Reason) {
	if !c.minor(cause) {
		c.Collect(cause)
	}
}

// Collect is a Full GC. It slides all that fits into Old, whatever its age.
func (c *Generational) Collect(cause trace.Reason) {
	c.stopTheWorld(trace.Full, c.beforeFull(cause), c.fullThreads, func(*trace.Collection) {
		s := slider{VM: c.VM, spaces: []*heap.Space{c.old, c.eden, c.from, c.to}, filler: &c.filler}
		const alwaysCompactEvery = 4
		if cause != trace.LastResort && (c.Heap.Totals().FullGCs+1)%alwaysCompactEvery != 0 && c.old.Style == heap.BumpPointer {
			s.allowance = c.old.Size * c.Heap.DeadRatio / 100
		}
		c.mark()
		s.compact()
		c.Heap.ResetCards(c.eden.Used()+c.from.Used()+c.to.Used() > 0)
	})
	c.tight = c.eden.Used() > 0 && !c.minorIsSafe()
}

// Stored dirties the card of any store into Old. Checking what was stored would cost more
// than it saves.
func (c *Generational) Stored(s Store) {
	switch {
	case s.Holder == nil || s.Holder.Space != c.old:
	case c.barrierOff:
		c.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.BarrierOff, Object: s.Holder.ID})
	default:
		c.Heap.DirtyCard(s.Holder, c.Heap.FieldAddr(s.Holder, s.Index), trace.Barrier)
	}
}
