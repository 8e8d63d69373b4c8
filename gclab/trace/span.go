package trace

// Span is a range of addresses.
type Span struct{ Addr, Size int64 }

// End is the first address after the span.
func (s Span) End() int64 { return s.Addr + s.Size }

// Holds reports whether an address is in the span.
func (s Span) Holds(addr int64) bool { return s.Addr <= addr && addr < s.End() }

// Paint adds a span to ascending runs, joining those it touches, or cuts it out of them.
func Paint(runs []Span, span Span, add bool) []Span {
	var below, above []Span
	for _, run := range runs {
		if run.Addr < span.Addr {
			below = append(below, Span{run.Addr, min(run.End(), span.Addr) - run.Addr})
		}
		if run.End() > span.End() {
			start := max(run.Addr, span.End())
			above = append(above, Span{start, run.End() - start})
		}
	}
	if add {
		below = Extend(below, span)
	}
	for _, run := range above {
		below = Extend(below, run)
	}
	return below
}

// Extend appends a span to ascending runs, lengthening the last if the two touch.
func Extend(runs []Span, span Span) []Span {
	if last := len(runs) - 1; last >= 0 && runs[last].End() >= span.Addr {
		runs[last].Size = max(runs[last].End(), span.End()) - runs[last].Addr
		return runs
	}
	return append(runs, span)
}
