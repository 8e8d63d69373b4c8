package gclab

import (
	"fmt"

	"github.com/heaplab/gclab/gclab/lang"
)

// Misuse is what a lab panics with when it is asked for something that cannot be.
type Misuse struct {
	Problem   lang.Text // what was asked, why it cannot be, and what to try
	Statement string    // the learner's line, if it is known
}

func (m *Misuse) Error() string {
	if m.Statement == "" {
		return m.Problem.String()
	}
	return fmt.Sprintf("%s\n    %s", m.Problem.String(), m.Statement)
}

// Try runs f, and returns the [Misuse] that stops it, if one does.
func Try(f func()) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			m, isMisuse := problem.(*Misuse)
			if !isMisuse {
				panic(problem)
			}
			err = m
		}
	}()
	f()
	return nil
}

func misuse(format lang.Text, args ...any) *Misuse {
	return &Misuse{Problem: format.With(args...), Statement: learnersStatement()}
}

func fail(format lang.Text, args ...any) { panic(misuse(format, args...)) }
