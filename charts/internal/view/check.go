package view

import (
	"slices"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
)

// needsObject lists the events that make no sense without one.
var needsObject = []trace.Kind{trace.Link, trace.Shade, trace.Blacken, trace.Count, trace.Free, trace.Forward, trace.Move, trace.ClearRef}

// check refuses a trace that cannot be replayed, such as one put together by hand.
func check(tr *trace.Trace) error {
	refuse := func(what lang.Text) error {
		return t("this trace cannot be drawn: it uses %s that it does not describe", "无法绘制这段记录：它用到了没有描述的%s").Err(what)
	}
	spaces := len(tr.Start.Spaces)
	outside := func(space int) bool { return space < 0 || space >= spaces }
	stray := func(o trace.Object) bool { return outside(o.Space) }
	if spaces == 0 || slices.ContainsFunc(tr.Start.Objects, stray) ||
		slices.ContainsFunc(tr.Events, func(e trace.Event) bool { return outside(e.Space) }) ||
		tr.End != nil && (len(tr.End.Spaces) != spaces || slices.ContainsFunc(tr.End.Objects, stray)) {
		return refuse(t("a space", "内存区域"))
	}
	known := map[trace.ID]bool{}
	for _, o := range tr.Start.Objects {
		known[o.ID] = true
	}
	for _, e := range tr.Events {
		switch {
		case e.Kind == trace.Alloc:
			known[e.Object] = true
		case !known[e.Object] && slices.Contains(needsObject, e.Kind):
			return refuse(t("an object", "对象"))
		case e.Root == nil && (e.Kind == trace.SetRoot || e.Kind == trace.RemoveRoot):
			return refuse(t("a root", "根"))
		}
	}
	return nil
}
