package gclab

import (
	"fmt"

	"github.com/heaplab/gclab/gclab/heap"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/narrate"
	"github.com/heaplab/gclab/gclab/trace"
)

// Why prints why each object is alive, is garbage or has died, and why it was promoted or cleared.
func (l *Lab) Why(objects ...string) {
	for _, name := range objects {
		fmt.Println(narrate.Why(lang.Current(), l.Explain(name)))
	}
}

// Explain is what Why prints, as data.
func (l *Lab) Explain(object string) trace.Explanation {
	return l.reach().Explain(l.known(object))
}

// Retained is the bytes that would become garbage if an object died, its own included.
func (l *Lab) Retained(object string) int {
	return int(l.dominators().Retained(l.known(object)).Bytes)
}

// Retainers prints the n objects that retain most, which is where to look for a leak.
func (l *Lab) Retainers(n int) {
	for _, retainer := range l.dominators().Largest(n) {
		fmt.Println(narrate.Retainer(lang.Current(), retainer))
	}
}

// analysis keeps the searches of the whole heap until it next changes, so that asking about
// every object in turn costs one search.
type analysis struct {
	reach      *trace.Reach[*heap.Object]
	dominators *heap.Dominators
}

func (l *Lab) reach() *trace.Reach[*heap.Object] {
	if l.settle(); l.analysis.reach == nil {
		l.analysis.reach = l.heap.Reach()
	}
	return l.analysis.reach
}

func (l *Lab) dominators() *heap.Dominators {
	if l.settle(); l.analysis.dominators == nil {
		l.analysis.dominators = l.heap.Dominators()
	}
	return l.analysis.dominators
}
