// Package heap is a simulated Java heap: spaces, objects at byte addresses, roots and cards.
//
// It has no policy. A collector decides what to mark, move and free, and the heap
// carries that out, counts the work and records it in the trace.
//
//   - settings.go: every size and ratio, for textbook heaps and for HotSpot's.
//   - object.go, fields.go: objects and the pointers in them.
//   - space.go, holes.go: allocation by pointer bumping, and from a free list.
//   - roots.go, cards.go: where tracing starts.
//   - mutate.go, collect.go: what a program, and a collector, can do to the heap.
//   - snapshot.go, graph.go, retained.go, postmortem.go: read-only questions.
//   - verify.go: an independent check that the heap is sound.
//
// An object's bytes are only a number, so a heap of gigabytes costs no real memory.
package heap

import (
	"slices"

	"github.com/heaplab/gclab/gclab/trace"
)

// Heap is the memory of one simulated JVM.
type Heap struct {
	Settings
	trace.Recorder
	Roots

	Spaces     []*Space // the Java heap, in address order
	MethodArea *Space
	Cards      *Cards     // nil in a heap without generations
	Threshold  int        // the tenuring threshold
	Work       trace.Work // done since the last collection began

	// JustCleared are the reference objects on their way to the queue, which keeps them
	// alive until the current operation ends.
	JustCleared []*Object

	allocated  int64
	objects    int // now in the heap
	pointers   int // now in its objects
	lastID     trace.ID
	totals     trace.Totals
	collecting *trace.Collection
	phase      trace.Reason // a concurrent one
	fates      []*trace.Fate
	failures   []trace.Failure
}

// New makes a heap whose only space is the method area. A collector adds the others.
func New(s Settings) *Heap {
	h := &Heap{Settings: s, Threshold: s.MaxTenuring}
	name := "Metaspace"
	if s.MethodAreaRole == trace.PermGen {
		name = "PermGen"
	}
	h.MethodArea = newSpace(name, s.MethodAreaRole, trace.Span{Addr: s.HeapSize, Size: s.MethodAreaSize}, FreeList)
	return h
}

// AddSpace puts a new space after the last one.
func (h *Heap) AddSpace(name string, role trace.Role, size int64, style Style) *Space {
	span := trace.Span{Size: size}
	if len(h.Spaces) > 0 {
		span.Addr = h.Spaces[len(h.Spaces)-1].End()
	}
	space := newSpace(name, role, span, style)
	space.Index = len(h.Spaces)
	h.Spaces = append(h.Spaces, space)
	h.MethodArea.Index = len(h.Spaces)
	return space
}

// AllSpaces is the Java heap and then the method area.
func (h *Heap) AllSpaces() []*Space { return append(slices.Clip(h.Spaces), h.MethodArea) }

// Usage is the used bytes of each space.
func (h *Heap) Usage() (used trace.Usage) {
	for _, s := range h.Spaces {
		used[s.Role] = s.used
	}
	used[h.MethodArea.Role] = h.MethodArea.used
	return used
}

// Usable is the capacity of the Java heap, less To, which must stay empty.
func (h *Heap) Usable() (bytes int64) {
	for _, s := range h.Spaces {
		if s.Role != trace.To {
			bytes += s.Size
		}
	}
	return bytes
}

// LongLived is the space where long-lived objects end up.
func (h *Heap) LongLived() *Space {
	last := h.Spaces[len(h.Spaces)-1]
	if last.Role == trace.To {
		return h.Spaces[0]
	}
	return last
}

// Population counts the objects in the heap, garbage included.
func (h *Heap) Population() int { return h.objects }

// Pointers counts the fields that have been written to in those objects, and the roots.
func (h *Heap) Pointers() int { return h.pointers + h.rootCount }

// Allocations counts the objects that the program has ever made.
func (h *Heap) Allocations() int64 { return h.totals.Objects }

// Allocated is their bytes.
func (h *Heap) Allocated() int64 { return h.allocated }

// Totals sums up the run so far.
func (h *Heap) Totals() trace.Totals {
	t := h.totals
	t.Work = t.Work.Plus(h.Work)
	t.Capacity, t.Usable, t.Fragmentation = h.HeapSize, h.Usable(), h.LongLived().Fragmentation()
	return t
}
