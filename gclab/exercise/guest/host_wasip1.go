package guest

import (
	"os"
	"strconv"

	"github.com/heaplab/gclab/gclab/exercise/miniheap"
)

//go:wasmimport gclab answer
func answer(data string)

//go:wasmimport gclab await
func await()

//go:wasmimport gclab call
func call(op, a, b int64) (result int64)

//go:wasmimport gclab halted
func halted() bool

var offered func(*miniheap.Heap)

// Main runs the cell that the grader asks for. The arguments are its number, the id of
// the exercise, and the lab to start from.
func Main(cells []func()) {
	if len(os.Args) < 4 {
		os.Exit(Started)
	}
	number, _ := strconv.Atoi(os.Args[1])
	steps = 0
	defer serve() // even if the cell panics after it has given its answer
	cells[number]()
}

// Wanted is the id of the exercise being graded.
func Wanted() string { return os.Args[2] }

// StartingLab is the program that a construction carries on.
func StartingLab() string { return os.Args[3] }

// Send hands a lab's program to the grader. The last one counts.
func Send(program string) { answer(program) }

// Offer names the collector to try once the cell has run. The last one counts.
func Offer(collect func(*miniheap.Heap)) { offered = collect }

// serve runs the collector each time that the grader asks, and answers with its panic, if any.
func serve() {
	port := func(c miniheap.Call) (int, bool) {
		result := int(call(int64(c.Op), int64(c.A), int64(c.B)))
		return result, result != 0 || !halted()
	}
	for offered != nil {
		await()
		outcome := ""
		if err := miniheap.Run(offered, port); err != nil {
			outcome = "panic: " + err.Error()
		}
		answer(outcome)
	}
}
