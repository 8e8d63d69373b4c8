// Package collector holds the garbage collectors, one to a file.
//
// The simple ones come first, and the rest are built from their parts:
//
//	none.go          never collects
//	refcount.go      reference counting
//	marksweep.go     mark.go + sweep.go
//	semispace.go     evacuate.go
//	markcompact.go   mark.go + slide.go
//	generational.go  evacuate.go for the young (minor.go), mark.go + slide.go for the whole heap
//	cms.go           generational.go, with mark.go + sweep.go running beside the program
//
// Every tracing collector shares references.go for soft, weak and phantom references,
// and crew.go to turn work into pauses.
package collector

import (
	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// Collector manages a heap.
type Collector interface {
	// Allocate places a new object, collecting if it must. False means OutOfMemoryError.
	Allocate(o *heap.Object) bool
	// Collect collects the whole heap.
	Collect(cause trace.Reason)
	// Stored is the write barrier. It runs after each write to a field or a root.
	Stored(Store)
}

// Store is one write of a pointer.
type Store struct {
	Holder   *heap.Object // nil for a root
	Index    int32
	Old, New *heap.Object
}

// VM is what all collectors share: a heap, and the state that outlasts a collection.
type VM struct {
	Heap *heap.Heap // not embedded: every collector would get a copy of its methods, and cells would link slower
	references
	crew crew

	barrierOff    bool
	barrierWasOff bool
}

// NewVM makes a VM for exactly one collector, which lays out its heap.
func NewVM(settings heap.Settings) *VM {
	vm := &VM{Heap: heap.New(settings)}
	vm.crew = crew{heap: vm.Heap, busy: make([]int64, 1)}
	vm.usedAfterFull = settings.JVMOwn
	return vm
}

// SetBarrier switches the write barrier of a generational collector on or off.
func (vm *VM) SetBarrier(on bool) {
	vm.barrierOff = !on
	vm.barrierWasOff = vm.barrierWasOff || !on
}

// LoadClass places class metadata in the method area. False means OutOfMemoryError.
func (vm *VM) LoadClass(c Collector, class *heap.Object) bool {
	loaded := vm.allocate(c, class, trace.MetadataFull, func() *heap.Space { return vm.Heap.MethodArea })
	if cms, ok := c.(*CMS); ok && loaded {
		cms.adopt(class)
	}
	return loaded
}

// allocate is the policy of a heap with one place for new objects: try, collect, try again.
func (vm *VM) allocate(c Collector, o *heap.Object, cause trace.Reason, space func() *heap.Space) bool {
	if vm.Heap.Place(o, space(), "") {
		return true
	}
	vm.Heap.NoRoom(o, space())
	c.Collect(cause)
	if o.Size > space().LargestHole() && vm.softKept {
		c.Collect(trace.LastResort)
	}
	if vm.Heap.Place(o, space(), "") {
		return true
	}
	vm.Heap.Refuse(o, space())
	return false
}

// stopTheWorld runs a collection on some threads while the program stands still.
func (vm *VM) stopTheWorld(kind trace.CollectionKind, cause trace.Reason, threads int, collect func(*trace.Collection)) {
	summary := vm.Heap.Begin(kind, cause)
	vm.lastResort = cause == trace.LastResort
	vm.crew.start(threads)
	collect(summary)
	vm.Heap.End(vm.crew.finish())
	if kind == trace.Full {
		vm.usedAfterFull = summary.After.Heap() - summary.After[trace.To]
	}
}

// noBarrier is for the collectors that need not know about stores.
type noBarrier struct{}

func (noBarrier) Stored(Store) {}
