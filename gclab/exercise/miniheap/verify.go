package miniheap

import (
	"strings"

	"github.com/heaplab/gclab/gclab/lang"
)

// decideWhoStays works out the right result from the program's own graph, before the
// collector has touched anything.
func (m *machine) decideWhoStays() {
	if m.contract != Counting {
		chains := m.chains()
		for _, c := range m.cells {
			c.keep = chains[c.object] != nil
		}
		return
	}
	for _, c := range m.cells {
		c.keep = true
	}
	for changed := true; changed; {
		changed = false
		for _, c := range m.cells {
			if c.keep && m.pointersTo(c.object, isKept) == 0 {
				c.keep, changed = false, true
			}
		}
	}
}

func isKept(o *object) bool { return o.keep }

// chains gives each strongly reachable object the shortest way to it from a root.
func (m *machine) chains() map[*object][]string {
	chains := map[*object][]string{}
	var queue []*object
	reach := func(o *object, from []string) {
		if o != nil && chains[o] == nil {
			chains[o] = append(from[:len(from):len(from)], o.name)
			queue = append(queue, o)
		}
	}
	for _, v := range m.roots {
		reach(v.target, []string{v.name})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if o := queue[0]; !o.weak {
			for _, target := range o.fields {
				reach(target, chains[o])
			}
		}
	}
	return chains
}

// pointers lists the roots, and the fields of the objects that count.
func (m *machine) pointers(counts func(*object) bool) []pointer {
	var all []pointer
	for _, v := range m.roots {
		all = append(all, pointer{variable: v})
	}
	for _, c := range m.cells {
		if c.cell == c && counts(c.object) {
			for i := range c.slots {
				all = append(all, pointer{cell: c, index: i})
			}
		}
	}
	return all
}

func (m *machine) pointersTo(o *object, counts func(*object) bool) int {
	n := 0
	for _, p := range m.pointers(counts) {
		n += bit(p.meant() == o)
	}
	return n
}

func (m *machine) whyKept(o *object) lang.Text {
	if chain := m.chains()[o]; chain != nil {
		return reachableText.With(strings.Join(chain, " → "))
	}
	return stillCountedText
}

// verify runs once the collector has returned. The first fault is the one reported,
// so the gravest kinds come first.
func (m *machine) verify() {
	for _, c := range m.cells {
		if c.keep {
			m.verifyLive(c)
		}
	}
	for _, p := range m.pointers(isKept) {
		m.verifyPointer(p)
	}
	for _, c := range m.cells {
		if !c.keep {
			m.verifyGarbage(c)
		}
	}
	if m.contract == Counting {
		m.verifyCounts()
	}
	if m.contract.moves() {
		m.verifyPacked()
	}
}

func (m *machine) verifyLive(c *cell) {
	switch {
	case m.contract == Marking && !c.marked:
		m.fail(losesLive, c.object, unmarkedText.With(c.name, m.whyKept(c.object)))
	case m.contract == Copying && m.spaceOf(c.cell.addr) == m.from:
		m.fail(losesLive, c.object, uncopiedText.With(c.name, m.whyKept(c.object)))
	}
}

func (m *machine) verifyPointer(p pointer) {
	target, holds := p.meant(), *p.memory()
	switch {
	case target != nil && !target.keep:
		// Only a weak reference can point from the living to the dead.
		if holds != Null {
			m.fail(staleWeak, p.cell.object, unclearedText.With(p.cell.name, target.name))
		}
		p.cell.fields[p.index] = nil
	case holds == addrOf(target):
	case target == nil || holds == Null || !m.contract.moves():
		m.fail(changesGraph, target, changedText.With(p.String(), nameOf(target), holds))
	case p.variable != nil:
		m.fail(staleRoot, target, staleText.With(p.String(), holds, target.name, addrOf(target)))
	default:
		m.fail(staleField, p.cell.object, staleText.With(p.String(), holds, target.name, addrOf(target)))
	}
}

func (m *machine) verifyGarbage(c *cell) {
	switch m.contract {
	case Marking:
		if c.marked {
			m.fail(keepsGarbage, c.object, markedGarbageText.With(c.name))
		}
	case Copying:
		if c.cell != c {
			m.fail(keepsGarbage, c.object, copiedGarbageText.With(c.name))
		}
	case Counting:
		m.fail(keepsGarbage, c.object, keptUncountedText.With(c.name))
	default:
		m.fail(keepsGarbage, c.object, keptGarbageText.With(c.name))
	}
}

func (m *machine) verifyCounts() {
	for _, c := range m.cells {
		if want := m.pointersTo(c.object, isKept); c.count != want {
			m.fail(wrongCount, c.object, wrongCountText.With(c.name, c.count, want))
		}
	}
}

func (m *machine) verifyPacked() {
	next := m.bottomOf(m.from)
	if m.contract == Copying {
		next = m.bottomOf(1 - m.from)
	}
	for _, c := range m.cells {
		if c.cell != c || !c.keep {
			continue
		}
		if c.addr != next {
			m.fail(leavesGaps, c.object, gapText.With(c.addr-next, c.name))
		}
		next = c.end()
	}
}
