package collector

import (
	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// evacuator is breadth-first copying (Cheney, 1970). The first pointer to reach an object
// copies it and leaves a forwarding address, which later pointers follow. Garbage is never
// visited, so the cost follows the live objects alone.
//
// With an old space it also promotes, which makes it a minor collection.
type evacuator struct {
	*VM
	to  *heap.Space
	old *heap.Space // nil in a semispace heap

	copied, promoted worklist
	found            discovered

	stuck    []*heap.Object // fit nowhere, and wait to be scanned
	failed   bool
	scanning bool // the stuck objects
}

func (e *evacuator) evacuateRoots() {
	for root := range e.Heap.AllRoots() {
		e.evacuate(&root.Field, heap.Via{Root: root})
	}
}

// drain scans the copies, which may copy more, until the scan catches up.
func (e *evacuator) drain() {
	for !e.copied.empty() || !e.promoted.empty() {
		for !e.copied.empty() {
			e.scan(e.copied.pop(&e.crew))
		}
		for !e.promoted.empty() {
			e.scan(e.promoted.pop(&e.crew))
		}
	}
	e.processReferences(e.found, e.unreached, func(reference *heap.Object) {
		e.Heap.Fix(&reference.Fields()[heap.Referent], heap.Via{Holder: reference})
	})
}

func (e *evacuator) scan(o *heap.Object) {
	e.scanFields(o, o.Fields())
	e.Heap.Blacken(o)
}

func (e *evacuator) scanFields(holder *heap.Object, fields []heap.Field) {
	for i := range fields {
		field := &fields[i]
		if holder.Type.IsReference() && e.unreached(field.Target) {
			if holder.Space == e.old {
				e.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.ReferenceOld, Object: holder.ID})
			} else if e.discover(holder, &e.found) {
				continue
			}
		}
		e.evacuate(field, heap.Via{Holder: holder})
		if holder.Space == e.old && field.Target.Young() {
			e.Heap.DirtyCard(holder, e.Heap.FieldAddr(holder, field.Index), trace.StillYoung)
		}
	}
}

// evacuate saves the target of a pointer, unless another pointer already has, and follows it there.
func (e *evacuator) evacuate(field *heap.Field, via heap.Via) {
	if !field.Target.Present() {
		return
	}
	e.crew.nextTask()
	if e.unreached(field.Target) {
		e.save(field.Target, via)
	}
	e.Heap.Fix(field, via)
}

// unreached reports whether an object is among those being collected, and not yet saved.
func (e *evacuator) unreached(o *heap.Object) bool {
	return o.Present() && o.Colour == trace.White && (o.Young() || e.old == nil)
}

func (e *evacuator) save(o *heap.Object, via heap.Via) {
	if o.Space == e.Heap.MethodArea { // classes are traced, but stay where they are
		e.Heap.Shade(o, via)
		e.copied.push(o)
		return
	}
	age, stillYoung := o.Age, true
	if e.old != nil {
		age, stillYoung = o.Age+1, int(o.Age) < e.Heap.Threshold
	}
	via.Reason = trace.Survived
	if stillYoung && e.Heap.Move(o, e.to, age, via) {
		e.copied.push(o)
		return
	}
	if via.Reason = trace.Tenured; stillYoung {
		via.Reason = trace.Overflow
	}
	if e.Heap.Move(o, e.old, o.Age, via) {
		e.promoted.push(o)
		return
	}
	e.leaveInPlace(o, via)
}

// leaveInPlace is a promotion failure. Copying goes on, so that every pointer stays good.
func (e *evacuator) leaveInPlace(o *heap.Object, via heap.Via) {
	e.failed = true
	e.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.PromotionFailed, Object: o.ID, Size: o.Size})
	via.Reason = trace.InPlace
	e.Heap.Shade(o, via)
	e.stuck = append(e.stuck, o)
	if e.scanning {
		return
	}
	for e.scanning = true; len(e.stuck) > 0; {
		last := e.stuck[len(e.stuck)-1]
		e.stuck = e.stuck[:len(e.stuck)-1]
		e.scan(last)
	}
	e.scanning = false
}
