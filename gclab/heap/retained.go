package heap

import (
	"cmp"
	"slices"

	"github.com/heaplab/gclab/gclab/trace"
)

// Dominators tells what each object retains: all that the roots can reach only through it.
// Reference objects retain nothing but themselves.
//
// This is Lengauer and Tarjan's algorithm (1979), which heap analysers use too. Objects are
// numbered in depth-first order from 1, and 0 is the root set as a whole.
type Dominators struct {
	number    map[*Object]int32
	objects   []*Object
	dominator []int32
	bytes     []int64
	count     []int32
	rootOf    []*Root // the first that led to each object
}

type edge struct{ from, to int32 }

// Dominators analyses the heap as it is now.
func (h *Heap) Dominators() *Dominators {
	d := &Dominators{number: make(map[*Object]int32, h.objects), objects: []*Object{nil}, rootOf: []*Root{nil}}
	parent, edges := d.search(h)
	d.dominator = dominate(parent, edges)
	d.bytes, d.count = make([]int64, len(parent)), make([]int32, len(parent))
	for n := len(parent) - 1; n > 0; n-- { // a dominator has a lower number than all it dominates
		d.bytes[n] += d.objects[n].Size
		d.count[n]++
		d.bytes[d.dominator[n]] += d.bytes[n]
		d.count[d.dominator[n]] += d.count[n]
	}
	return d
}

// Retained is what would become garbage with o, itself included. Garbage retains nothing.
func (d *Dominators) Retained(o *Object) trace.Retainer {
	n, reached := d.number[o]
	if !reached {
		return trace.Retainer{Name: o.Name()}
	}
	return trace.Retainer{Name: o.Name(), Root: d.rootOf[n].Name, Bytes: d.bytes[n], Objects: int(d.count[n])}
}

// Largest lists the program's objects that retain most, leaving out those that another retains.
func (d *Dominators) Largest(limit int) []trace.Retainer {
	var top []int
	for n := 1; n < len(d.objects); n++ {
		if d.dominator[n] == 0 && d.objects[n].Type != trace.JVMOwn {
			top = append(top, n)
		}
	}
	slices.SortStableFunc(top, func(a, b int) int { return cmp.Compare(d.bytes[b], d.bytes[a]) })
	var retainers []trace.Retainer
	for _, n := range top[:max(0, min(limit, len(top)))] {
		retainers = append(retainers, d.Retained(d.objects[n]))
	}
	return retainers
}

// search numbers the strongly reachable objects, and returns each one's parent and every edge.
func (d *Dominators) search(h *Heap) (parent []int32, edges []edge) {
	type step struct {
		from int32
		to   *Object
	}
	parent = []int32{0}
	for root := range h.AllRoots() {
		for todo := []step{{0, root.Target}}; len(todo) > 0; {
			next := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if !next.to.Present() {
				continue
			}
			n, seen := d.number[next.to]
			if !seen {
				n = int32(len(d.objects))
				d.number[next.to], d.objects = n, append(d.objects, next.to)
				parent, d.rootOf = append(parent, next.from), append(d.rootOf, root)
				for _, field := range next.to.Fields() {
					if !next.to.Type.IsReference() {
						todo = append(todo, step{n, field.Target})
					}
				}
			}
			edges = append(edges, edge{next.from, n})
		}
	}
	return parent, edges
}

// dominate finds the immediate dominator of each node of a depth-first tree.
func dominate(parent []int32, edges []edge) []int32 {
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(b.to, a.to) })
	f := newForest(len(parent))
	dominator := make([]int32, len(parent))
	// The nodes whose semidominator is n form a list: first[n], then next[that], until 0.
	first, next := make([]int32, len(parent)), make([]int32, len(parent))
	for n := int32(len(parent) - 1); n > 0; n-- {
		for ; len(edges) > 0 && edges[0].to == n; edges = edges[1:] {
			f.semi[n] = min(f.semi[n], f.semi[f.lowest(edges[0].from)])
		}
		next[n], first[f.semi[n]] = first[f.semi[n]], n
		f.ancestor[n] = parent[n]
		for m := first[parent[n]]; m != 0; m = next[m] {
			if dominator[m] = f.lowest(m); f.semi[dominator[m]] == f.semi[m] {
				dominator[m] = parent[n]
			}
		}
		first[parent[n]] = 0
	}
	for n := range dominator {
		if dominator[n] != f.semi[n] {
			dominator[n] = dominator[dominator[n]]
		}
	}
	return dominator
}

// forest is the part of the tree that has been processed, with its paths compressed.
type forest struct{ semi, ancestor, best, path []int32 }

const unlinked = -1

func newForest(size int) *forest {
	f := &forest{semi: make([]int32, size), ancestor: make([]int32, size), best: make([]int32, size)}
	for n := range int32(size) {
		f.semi[n], f.ancestor[n], f.best[n] = n, unlinked, n
	}
	return f
}

// lowest is the node with the lowest semidominator on the path from n up to its tree's root.
func (f *forest) lowest(n int32) int32 {
	f.path = f.path[:0]
	for m := n; f.ancestor[m] != unlinked && f.ancestor[f.ancestor[m]] != unlinked; m = f.ancestor[m] {
		f.path = append(f.path, m)
	}
	for _, m := range slices.Backward(f.path) {
		above := f.ancestor[m]
		if f.semi[f.best[above]] < f.semi[f.best[m]] {
			f.best[m] = f.best[above]
		}
		f.ancestor[m] = f.ancestor[above]
	}
	return f.best[n]
}
