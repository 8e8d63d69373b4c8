package collector

import (
	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/trace"
)

// marker is tri-colour marking (Dijkstra et al., 1978). White objects have not been reached,
// grey ones wait to have their fields scanned, and black ones are done. When no grey object
// is left, the white ones are garbage: marking never visits them.
//
// The grey objects wait in a list, not on the call stack, so a chain can be of any length.
type marker struct {
	*VM
	oldOnly bool // CMS leaves young objects to minor collections
	grey    worklist
	found   discovered
}

// mark colours every live object black.
func (vm *VM) mark() {
	m := marker{VM: vm, grey: worklist{all: make([]*heap.Object, 0, vm.Heap.Population())}}
	vm.softKept = false
	vm.Heap.Phase(trace.Marking)
	m.shadeRoots()
	m.drain()
	m.processReferences()
}

func (m *marker) shadeRoots() {
	for root := range m.Heap.AllRoots() {
		m.shade(root.Target, heap.Via{Root: root})
	}
	for _, reference := range m.Heap.JustCleared {
		m.shade(reference, heap.Via{Reason: trace.JustCleared})
	}
}

func (m *marker) drain() {
	for !m.grey.empty() {
		m.scanNext()
	}
}

func (m *marker) scanNext() {
	o := m.grey.pop(&m.crew)
	for _, field := range o.Fields() {
		if m.unreached(field.Target) && (!o.Type.IsReference() || !m.discover(o, &m.found)) {
			m.shade(field.Target, heap.Via{Holder: o})
		}
	}
	m.Heap.Blacken(o)
}

func (m *marker) shade(o *heap.Object, via heap.Via) {
	if m.unreached(o) {
		m.crew.nextTask()
		m.Heap.Shade(o, via)
		m.grey.push(o)
	}
}

func (m *marker) unreached(o *heap.Object) bool {
	return o.Present() && o.Colour == trace.White && (!m.oldOnly || !o.Young())
}

func (m *marker) processReferences() {
	m.VM.processReferences(m.found, m.unreached, func(*heap.Object) {})
}
