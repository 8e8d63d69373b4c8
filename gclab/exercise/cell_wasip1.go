package exercise

import (
	"github.com/heaplab/gclab/gclab"
	"github.com/heaplab/gclab/gclab/exercise/guest"
)

// In the grading sandbox, the calls of cell.go judge nothing and show nothing.
// They hand the one answer that is wanted to the judge outside.

func Construct(id string, build func(lab *gclab.Lab)) {
	var start gclab.Program
	if isWanted(id) && start.UnmarshalText([]byte(guest.StartingLab())) == nil {
		text, _ := carryOn(start, build).MarshalText()
		guest.Send(string(text))
	}
}

func Implement(id string, collect func(h *Heap)) {
	if isWanted(id) {
		guest.Offer(collect)
	}
}

func Predict(string, quotedText) {}
func Tune(string, quotedText)    {}
func Hint(string, int)           {}
func Solution(string)            {}
func Include(string, float64)    {}

func isWanted(id string) bool {
	plain, _ := SplitVariant(id)
	return plain == guest.Wanted()
}
