package heap

import "github.com/heaplab/gclab/gclab/trace"

// Begin opens a collection. The collector may add to its summary until it calls End.
func (h *Heap) Begin(kind trace.CollectionKind, cause trace.Reason) *trace.Collection {
	h.totals.Work, h.Work = h.totals.Work.Plus(h.Work), trace.Work{}
	h.totals.Collections++
	if kind != trace.Minor {
		h.phase = ""
	}
	h.collecting = &trace.Collection{
		Number: h.totals.Collections, Kind: kind, Cause: cause,
		Allocated: h.allocated, Before: h.Usage(), Statement: h.Statement,
	}
	h.Summarise(h.collecting)
	h.Add(trace.Event{Kind: trace.Begin, N: h.collecting.Number, Name: string(kind), Reason: cause})
	return h.collecting
}

// End closes the collection, for which the program stood still during pause units of work.
func (h *Heap) End(pause int64) {
	c := h.collecting
	c.After, c.Work, c.Pause = h.Usage(), h.Work, pause
	switch c.Kind {
	case trace.Minor:
		h.totals.MinorGCs++
	case trace.Full:
		h.totals.FullGCs++
	}
	h.totals.Paused += pause
	h.totals.LongestPause = max(h.totals.LongestPause, pause)
	h.totals.Promoted += c.Promoted
	h.collecting, h.Thread = nil, 0
	h.Add(trace.Event{Kind: trace.End, N: c.Number, Name: string(c.Kind), Size: c.Before.Heap() - c.After.Heap()})
}

// Phase names what the collector does next.
func (h *Heap) Phase(phase trace.Reason) {
	if h.collecting == nil {
		h.phase = phase
	}
	h.Thread = 0
	h.Add(trace.Event{Kind: trace.Phase, Reason: phase})
}

// Via is how a collector came to an object: through a holder, through a root, or for a reason of its own.
type Via struct {
	Holder *Object
	Root   *Root
	Reason trace.Reason
}

// Shade turns an object grey.
func (h *Heap) Shade(o *Object, via Via) {
	o.Colour = trace.Grey
	h.Work.Marked++
	if h.On {
		h.Add(trace.Event{Kind: trace.Shade, Object: o.ID, Other: via.Holder.id(), Root: via.Root.traced(), Reason: via.Reason})
	}
}

// Blacken turns an object black.
func (h *Heap) Blacken(o *Object) {
	o.Colour = trace.Black
	if h.On {
		h.Add(trace.Event{Kind: trace.Blacken, Object: o.ID})
	}
}

// Whiten clears the mark of one object.
func (h *Heap) Whiten(o *Object) {
	if o.Colour != trace.White {
		o.Colour = trace.White
		h.Add(trace.Event{Kind: trace.Unmark, Object: o.ID})
	}
}

// Unmark clears the marks in some spaces.
func (h *Heap) Unmark(spaces ...*Space) {
	for _, space := range spaces {
		objects := space.Objects()
		for _, o := range objects {
			o.Colour = trace.White
		}
		if len(objects) > 0 {
			h.Add(trace.Event{Kind: trace.Unmark, Space: space.Index})
		}
	}
}

// Recount adds to an object's reference count.
func (h *Heap) Recount(o *Object, change int32) {
	o.Count += change
	h.Work.Counts++
	if h.On {
		h.Add(trace.Event{Kind: trace.Count, Object: o.ID, N: int(o.Count)})
	}
}

// Free ends an object's life. Its bytes stay used until they are released, or slid over.
func (h *Heap) Free(o *Object, why trace.Reason) {
	if h.On {
		h.Add(trace.Event{Kind: trace.Free, Object: o.ID, Reason: why})
	}
	h.kill(o, h.fate(why))
}

func (h *Heap) kill(o *Object, fate *trace.Fate) {
	h.objects--
	h.pointers -= len(o.Fields())
	o.Space.left++
	o.Space, o.fields, o.fate, o.Colour = nil, nil, fate, trace.White
}

// Release puts the bytes of one or more freed objects on a space's free list.
func (h *Heap) Release(space *Space, span trace.Span, objects int) {
	var merged trace.Span
	space.holes, merged = space.holes.give(span)
	space.used -= span.Size
	if h.On && (objects > 1 || merged != span) {
		h.Add(trace.Event{Kind: trace.Coalesce, Space: space.Index, Addr: merged.Addr, Size: merged.Size})
	}
}

// Fill makes a dummy object out of freed bytes that are to stay in use.
func (h *Heap) Fill(space *Space, span trace.Span, label *Label) *Object {
	filler := &Object{Span: span, Space: space, Label: label, Type: trace.Filler, forward: compress(span.Addr)}
	h.register(filler, trace.DeadSpace)
	return filler
}

// Promise gives an object the address that it will slide to.
func (h *Heap) Promise(o *Object, space *Space, addr int64) {
	o.forward = compress(addr)
	if h.On && addr != o.Addr {
		h.Add(trace.Event{Kind: trace.Forward, Object: o.ID, Space: space.Index, Addr: addr})
	}
}

// Move puts an object at the next free address of a space, if it fits. A copy turns grey.
// Pointers to it are stale until they are fixed.
func (h *Heap) Move(o *Object, space *Space, age uint8, via Via) bool {
	addr, ok := space.Reserve(o.Size)
	if !ok {
		return false
	}
	if h.On && (addr != o.Addr || age != o.Age) {
		h.Add(trace.Event{Kind: trace.Move, Object: o.ID, Space: space.Index, Addr: addr, N: int(age), Reason: via.Reason, Other: via.Holder.id(), Root: via.Root.traced()})
	}
	if addr != o.Addr {
		h.Work.Copied += o.Size
	}
	if via.Reason.IsCopy() {
		o.Space.left++
		o.Colour = trace.Grey
		h.Work.Marked++
	}
	if via.Reason.IsPromotion() {
		o.fate = h.fate(via.Reason)
		h.collecting.Promoted += o.Size
	}
	space.admit(o, addr)
	o.Age = age
	return true
}

// Fix rewrites a pointer whose target has moved, or is about to.
func (h *Heap) Fix(field *Field, via Via) {
	if !field.Target.Present() || field.addr == field.Target.forward {
		return
	}
	field.addr = field.Target.forward
	h.Work.Fixed++
	if h.On {
		h.Add(trace.Event{Kind: trace.Fix, Object: via.Holder.id(), Root: via.Root.traced(), N: int(field.Index), Other: field.Target.ID})
	}
}

// Empty frees a whole space. That is no work for a real collector, which only resets a pointer.
func (h *Heap) Empty(space *Space) {
	if space.used == 0 {
		return
	}
	event, fate := trace.Event{Kind: trace.Empty, Space: space.Index}, h.fate(trace.Unreachable)
	for _, o := range space.objects {
		if o.Space == space {
			event.N++
			event.Size += o.Size
			h.kill(o, fate)
		}
	}
	space.Reset()
	h.Add(event)
}

// Swap makes From and To trade roles.
func (h *Heap) Swap(from, to *Space) (newFrom, newTo *Space) {
	from.Role, to.Role = trace.To, trace.From
	h.Add(trace.Event{Kind: trace.Swap})
	return to, from
}

// ClearReference makes a reference object let go of its referent, and sends it to the queue.
func (h *Heap) ClearReference(reference *Object, why trace.Reason) (referent *Object) {
	field, _ := reference.find(Referent)
	referent = field.point(nil)
	reference.rarely().cleared = h.fate(why)
	referent.rarely().cleared = h.fate(why)
	h.JustCleared = append(h.JustCleared, reference)
	h.Add(trace.Event{Kind: trace.ClearRef, Object: reference.ID, Other: referent.ID, Reason: why})
	return referent
}

// fate shares one record among all the objects that meet the same fate in a collection.
func (h *Heap) fate(why trace.Reason) *trace.Fate {
	want := trace.Fate{Reason: why}
	if h.collecting != nil {
		want.Collection = h.collecting.Number
	}
	if len(h.fates) > 0 && h.fates[0].Collection != want.Collection {
		h.fates = h.fates[:0]
	}
	for _, fate := range h.fates {
		if fate.Reason == why {
			return fate
		}
	}
	fate := want
	h.fates = append(h.fates, &fate)
	return &fate
}
