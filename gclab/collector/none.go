package collector

import (
	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// None allocates and never collects, like HotSpot's Epsilon. Memory just runs out.
type None struct {
	*VM
	noBarrier
	space *heap.Space
}

// NewNone lays the heap out as one space.
func NewNone(vm *VM) *None {
	return &None{VM: vm, space: vm.Heap.AddSpace("Heap", trace.Whole, vm.Heap.HeapSize, heap.BumpPointer)}
}

// Allocate bumps a pointer.
func (c *None) Allocate(o *heap.Object) bool {
	return c.allocate(c, o, trace.AllocationFailure, func() *heap.Space { return c.space })
}

// Collect does nothing.
func (c *None) Collect(trace.Reason) {
	c.Heap.Add(trace.Event{Kind: trace.Note, Reason: trace.NoCollector})
}
