// Package guest is the inside of the grading sandbox. An answer that "gclab grade"
// builds for WebAssembly uses it to hand out data, and a notebook never needs it.
package guest

import "os"

// StepBudget is how many loop turns and function calls an answer's own code may make.
// It is counted, not timed, so that marks do not depend on the machine.
const StepBudget = 2_000_000

// Exit codes with a meaning. An answer that forges one only fails in another way.
const (
	OutOfSteps = 70 + iota
	Started    // the module has initialised, and was asked for nothing more
)

var steps int

// Step is called at the top of every loop and function in an answer.
func Step() {
	if steps++; steps > StepBudget {
		os.Exit(OutOfSteps)
	}
}
