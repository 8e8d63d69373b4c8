package collector

import (
	"time"

	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// references is the one reference processor, after HotSpot's.
//
//  1. Discover: when tracing meets a reference object, it does not follow the referent but
//     notes the reference. A soft reference that is still fresh is followed like any field.
//  2. Process: once tracing is done, each noted reference whose referent was never reached
//     is cleared and enqueued.
type references struct {
	// Queue lists the names of the references that have been enqueued, oldest first.
	Queue []string

	now time.Duration
	// lastCollection is the only clock that soft references see. HotSpot stamps them with it
	// and measures their idleness up to it, so time counts only once a collection has passed.
	lastCollection time.Duration
	usedAfterFull  int64
	lastResort     bool
	softKept       bool // by the latest collection
}

// Advance moves the simulated clock.
func (vm *VM) Advance(d time.Duration) {
	vm.now += d
	vm.Heap.Add(trace.Event{Kind: trace.Tick, N: int(d.Milliseconds())})
}

// Now is the time on the simulated clock.
func (vm *VM) Now() time.Duration { return vm.now }

// Touch marks a soft reference as just made or just read.
func (vm *VM) Touch(reference *heap.Object) {
	if reference.Type == trace.SoftRef {
		reference.Stamp(int64(vm.lastCollection))
	}
}

// discovered lists the references whose referents one trace has not followed.
type discovered []*heap.Object

// discover reports whether a trace should leave the unreached referent of a reference alone.
func (vm *VM) discover(reference *heap.Object, found *discovered) bool {
	if reference.Type == trace.SoftRef && !vm.lastResort && !vm.expired(reference) {
		vm.softKept = true
		vm.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.SoftKept, Object: reference.ID})
		return false
	}
	*found = append(*found, reference)
	return true
}

// expired is HotSpot's rule: the emptier the heap, the longer an unread referent may stay.
func (vm *VM) expired(soft *heap.Object) bool {
	idle := vm.lastCollection - time.Duration(soft.LastRead())
	idleMillis := int64((idle + time.Millisecond - 1) / time.Millisecond)
	return idleMillis > (vm.Heap.Usable()-vm.usedAfterFull)/vm.Heap.SoftUnit*vm.Heap.SoftMillisPerUnit
}

// processReferences clears the references whose referents are dead, and hands the others to keep.
func (vm *VM) processReferences(found discovered, dead func(*heap.Object) bool, keep func(*heap.Object)) {
	if len(found) > 0 {
		vm.Heap.Phase(trace.References)
	}
	for _, reference := range found {
		switch {
		case !dead(reference.Get(heap.Referent)):
			keep(reference)
		case reference.Type != trace.SoftRef:
			vm.enqueue(reference, trace.OnlyWeak)
		case vm.lastResort:
			vm.enqueue(reference, trace.LastResort)
		default:
			vm.enqueue(reference, trace.Expired)
		}
	}
	vm.now++ // a collection takes no simulated time to speak of, but two never share an instant
	vm.lastCollection = vm.now
}

// DeliverReferences is the JVM's Reference Handler thread, which runs once the program does.
// It writes to each reference that it puts on the queue, and so trips the write barrier.
func (vm *VM) DeliverReferences() {
	for _, reference := range vm.Heap.JustCleared {
		if reference.Present() && reference.Space.Role == trace.Old && !vm.barrierOff {
			vm.Heap.DirtyCard(reference, reference.Addr, trace.Enqueued)
		}
	}
	vm.Heap.JustCleared = nil
}

func (vm *VM) enqueue(reference *heap.Object, why trace.Reason) (referent *heap.Object) {
	vm.Queue = append(vm.Queue, reference.Name())
	return vm.Heap.ClearReference(reference, why)
}
