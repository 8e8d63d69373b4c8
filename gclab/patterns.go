package gclab

import (
	"cmp"
	"math/rand/v2"
)

// watchedAllocations is how many of a long workload's last allocations are recorded step by step.
const watchedAllocations = 120

// player runs one workload.
type player struct {
	Workload
	lab    *Lab
	random *rand.Rand
	left   int // allocations; an OutOfMemoryError leaves none
}

// slots is how many objects to keep: by default, as many as fill a percentage of the heap.
func (p *player) slots(percent int) int {
	const overhead = 16 // about what a slot, a header and padding add
	return max(1, min(p.count, cmp.Or(p.keep, int(p.lab.heap.HeapSize)*percent/100/(p.size+overhead))))
}

func (p *player) survivalOr(percent int) int { return cmp.Or(p.survival, percent+1) - 1 }

func (p *player) chance(percent int) bool { return p.random.IntN(100) < percent }

// next reports whether another allocation is due.
func (p *player) next() bool {
	if p.left == 0 {
		return false
	}
	p.lab.unwatched = p.left > watchedAllocations
	p.left--
	return true
}

func (p *player) succeeded(ok bool) bool {
	if !ok {
		p.left = 0
	}
	return ok
}

func (p *player) table(name string, slots int) bool {
	return p.next() && p.succeeded(p.lab.node(name, slots))
}

// data allocates from half to one and a half times size.
func (p *player) data(name string, size int) bool {
	return p.next() && p.succeeded(p.lab.alloc(name, min(size/2+p.random.IntN(size+1), maxArray)))
}

func (p *player) garbage() {
	if p.data("tmp", p.size) {
		p.lab.drop("tmp")
	}
}

// kept allocates an object that only a slot of a table holds.
func (p *player) kept(name string, size int, table string, slot int) {
	if p.data(name, size) {
		p.lab.linkAt(table, slot, name)
		p.lab.drop(name)
	}
}

// churn fills a table, and then replaces its entries at random, amid garbage.
func (p *player) churn(table string, slots, survival int) {
	p.table(table, slots)
	for filled := 0; p.left > 0; {
		switch {
		case !p.chance(survival):
			p.garbage()
		case filled < slots:
			p.kept("entry", p.size, table, filled)
			filled++
		default:
			p.kept("entry", p.size, table, p.random.IntN(slots))
		}
	}
}

func (p *player) leak() {
	if !p.table("registry", 1) {
		return
	}
	p.lab.assign("last", "registry")
	for p.left > 0 {
		if !p.chance(p.survivalOr(20)) {
			p.garbage()
		} else if p.table("listener", 2) {
			p.lab.linkAt("last", 0, "listener")
			p.lab.assign("last", "listener")
			p.lab.drop("listener")
			p.kept("payload", p.size, "last", 1)
		}
	}
	p.lab.drop("last")
}

func (p *player) fragment() {
	const buffers, growth = 4, 16
	pins := p.slots(20)
	p.table("pins", pins)
	p.table("buffers", buffers)
	for i := 0; p.left > 0; i++ {
		if p.chance(p.survivalOr(50)) {
			p.kept("pin", max(1, p.size/4), "pins", p.random.IntN(pins))
		} else {
			p.kept("buffer", p.size+p.size*growth*(p.count-p.left)/p.count, "buffers", i%buffers)
		}
	}
}

func (p *player) liveSet() {
	slots := p.slots(33)
	p.table("table", slots)
	for filled := 0; p.left > 0; {
		if filled < slots && p.chance(p.survivalOr(100)) {
			p.kept("data", p.size, "table", filled)
			filled++
		} else {
			p.garbage()
		}
	}
}
