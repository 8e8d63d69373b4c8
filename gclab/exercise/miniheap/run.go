package miniheap

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

// Collector runs one collection through a port. Its error is the learner's panic, or wraps
// [ErrStuck] or [ErrGone], after which it is not run again.
type Collector func(Port) error

// The ways in which a collector can be lost for good.
var (
	ErrStuck = errors.New("the collector does not return")
	ErrGone  = errors.New("the collector's program has ended")
)

// Run calls a learner's function once, and turns its panic into an error.
func Run(collect func(*Heap), port Port) (err error) {
	defer func() {
		if cause := recover(); cause != nil && cause != (halted{}) {
			err = fmt.Errorf("%v", cause)
		}
	}()
	collect(&Heap{port})
	return nil
}

// Patience is counted in ticks, so that a machine that stalls for a second loses only one.
const (
	tick          = 10 * time.Millisecond
	patienceTicks = 50
)

// Local is a collector that runs in this process. The heap ends any loop that keeps
// calling it; Local gives up on one that does not.
func Local(collect func(*Heap)) Collector {
	return func(port Port) error {
		var gate sync.Mutex
		open := true
		defer func() {
			gate.Lock()
			defer gate.Unlock()
			open = false
		}()
		done := make(chan error, 1)
		go func() {
			done <- Run(collect, func(call Call) (int, bool) {
				gate.Lock()
				defer gate.Unlock()
				if !open {
					return 0, false
				}
				return port(call)
			})
		}()
		for range patienceTicks {
			select {
			case err := <-done:
				return err
			case <-time.After(tick):
			}
		}
		return ErrStuck
	}
}
