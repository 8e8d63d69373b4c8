package trace

import (
	"iter"
	"slices"
)

// Strength is how firmly the roots hold an object: the weakest link of its best chain.
type Strength uint8

// The strengths, firmest first.
const (
	Strongly Strength = iota
	Softly
	Weakly
	Phantomly
	Unreached
)

// Holds is the strength with which an object of this type holds what it points to.
func (t Type) Holds() Strength {
	if t.IsReference() {
		return Softly + Strength(t-SoftRef)
	}
	return Strongly
}

// Explanation is why an object is alive, or why it is not.
type Explanation struct {
	Life
	Role     Role // of its space
	Strength Strength
	Root     Root     // where its chain starts
	Chain    []string // from the root's target to the object, with "…" for the middle of a long one
	Length   int      // objects in the whole chain
	HeldBy   *Life    // for garbage: another piece of garbage that points to it, in Old if there is one
	HeldIn   Role     // the role of HeldBy's space
}

// Graph is a read-only view of a heap whose objects are of type N.
// Both the simulator's heap and a [State] are graphs, so both give the same explanations.
type Graph[N comparable] interface {
	Population() int // at least as many objects as it has
	EachRoot() iter.Seq2[Root, N]
	EachObject() iter.Seq[N]
	Targets(N) iter.Seq[N] // only those still in the heap
	TypeOf(N) Type
	Describe(N) (Life, Role)
}

// Reach knows the firmest, and then shortest, chain from a root to every object.
type Reach[N comparable] struct {
	graph   Graph[N]
	links   map[N]link[N]
	roots   []Root
	holders map[N]N // among garbage; found when first needed
}

type link[N any] struct {
	parent   N
	root     int32 // index into roots
	length   int32
	strength Strength
}

// NewReach searches breadth first, following a weaker kind of reference only when the firmer ones run out.
func NewReach[N comparable](g Graph[N]) *Reach[N] {
	r := &Reach[N]{graph: g, links: make(map[N]link[N], g.Population())}
	var waiting [Unreached][]N // objects whose pointers are followed at each strength
	reach := func(o N, l link[N]) {
		if _, seen := r.links[o]; !seen {
			r.links[o] = l
			onward := max(l.strength, g.TypeOf(o).Holds())
			waiting[onward] = append(waiting[onward], o)
		}
	}
	for root, target := range g.EachRoot() {
		reach(target, link[N]{root: int32(len(r.roots)), length: 1})
		r.roots = append(r.roots, root)
	}
	for strength := range Unreached {
		for ; len(waiting[strength]) > 0; waiting[strength] = waiting[strength][1:] {
			parent := waiting[strength][0]
			from := r.links[parent]
			for target := range g.Targets(parent) {
				reach(target, link[N]{parent, from.root, from.length + 1, strength})
			}
		}
	}
	return r
}

// Strength tells how firmly the roots hold an object.
func (r *Reach[N]) Strength(o N) Strength {
	if l, reached := r.links[o]; reached {
		return l.strength
	}
	return Unreached
}

// Explain tells why an object is alive, is garbage or has died.
func (r *Reach[N]) Explain(o N) Explanation {
	e := Explanation{Strength: r.Strength(o)}
	e.Life, e.Role = r.graph.Describe(o)
	if l, reached := r.links[o]; reached {
		e.Root, e.Chain, e.Length = r.roots[l.root], r.chain(o), int(l.length)
	} else if holder, held := r.holder(o); held {
		life, role := r.graph.Describe(holder)
		e.HeldBy, e.HeldIn = &life, role
	}
	return e
}

func (r *Reach[N]) chain(o N) []string {
	const ends = 5 // objects named at each end of a long chain
	var names []string
	for length, left := r.links[o].length, r.links[o].length; left > 0; left-- {
		if left <= ends || length-left < ends || length == 2*ends+1 {
			life, _ := r.graph.Describe(o)
			names = append(names, life.Name)
		} else if left == ends+1 {
			names = append(names, "…")
		}
		o = r.links[o].parent
	}
	slices.Reverse(names)
	return names
}

func (r *Reach[N]) holder(o N) (N, bool) {
	if r.holders == nil {
		r.holders = map[N]N{}
		for garbage := range r.graph.EachObject() { // Old comes last, so its holders win
			if r.Strength(garbage) == Unreached && !r.graph.TypeOf(garbage).IsReference() {
				for target := range r.graph.Targets(garbage) {
					r.holders[target] = garbage
				}
			}
		}
	}
	holder, held := r.holders[o]
	return holder, held
}

// Reach finds the chains of the state as it is now. Applying an event outdates them.
func (s *State) Reach() *Reach[ID] { return NewReach(stateGraph{s}) }

type stateGraph struct{ state *State }

func (g stateGraph) present(id ID) bool { return g.state.lives[id] != nil && !g.state.lives[id].Dead }

func (g stateGraph) Population() int { return len(g.state.lives) }

func (g stateGraph) EachRoot() iter.Seq2[Root, ID] {
	return func(yield func(Root, ID) bool) {
		for _, root := range g.state.Roots {
			if g.present(root.Target) && !yield(root, root.Target) {
				return
			}
		}
	}
}

func (g stateGraph) EachObject() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for _, o := range g.state.Objects() {
			if !yield(o.ID) {
				return
			}
		}
	}
}

func (g stateGraph) Targets(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for _, field := range g.state.lives[id].Fields {
			if g.present(field.Target) && !yield(field.Target) {
				return
			}
		}
	}
}

func (g stateGraph) TypeOf(id ID) Type { return g.state.lives[id].Type }

func (g stateGraph) Describe(id ID) (Life, Role) {
	o := g.state.lives[id]
	return *o, g.state.Spaces[o.Space].Role
}
