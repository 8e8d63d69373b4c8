package miniheap

import (
	"iter"
	"slices"
)

// shrink makes a failing program simpler for as long as it still fails. What is left
// has no step, object or field that the failure can do without.
func shrink(steps program, fails func(program) bool) program {
	for progress := true; progress; {
		progress = false
		for simpler := range simplifications(steps) {
			if fails(simpler) {
				steps, progress = simpler, true
				break
			}
		}
	}
	return steps
}

// simplifications yields the programs that are one move simpler, boldest first.
func simplifications(steps program) iter.Seq[program] {
	return func(yield func(program) bool) {
		for _, moves := range []iter.Seq[program]{withoutSteps(steps), withObjectsMerged(steps), withFewerFields(steps)} {
			for simpler := range moves {
				if !yield(simpler) {
					return
				}
			}
		}
	}
}

func withoutSteps(steps program) iter.Seq[program] {
	return func(yield func(program) bool) {
		for length := len(steps) / 2; length > 0; length /= 2 {
			for start := 0; start+length <= len(steps); start += length {
				if !yield(slices.Concat(steps[:start], steps[start+length:])) {
					return
				}
			}
		}
	}
}

// withObjectsMerged lets one object play two parts, which shortens chains and cycles
// that no deletion could.
func withObjectsMerged(steps program) iter.Seq[program] {
	return func(yield func(program) bool) {
		for i, gone := range steps {
			for _, kept := range steps[:i] {
				if gone.action != allocate || kept.action != allocate {
					continue
				}
				merged := slices.Concat(steps[:i], steps[i+1:])
				for j := range merged {
					s := &merged[j]
					if s.action == allocate && s.object == kept.object && !s.weak {
						s.fields = max(s.fields, gone.fields)
					}
					if s.object == gone.object {
						s.object = kept.object
					}
					if s.target == gone.object {
						s.target = kept.object
					}
				}
				if !yield(merged) {
					return
				}
			}
		}
	}
}

// withFewerFields takes one field out of one object, and closes up the fields after it.
func withFewerFields(steps program) iter.Seq[program] {
	return func(yield func(program) bool) {
		for i, born := range steps {
			for field := 0; field < born.fields && !born.weak; field++ {
				narrower := slices.Clone(steps)
				narrower[i].fields--
				for j, s := range narrower {
					if s.action == setField && s.object == born.object && s.index > field {
						narrower[j].index--
					}
				}
				if !yield(narrower) {
					return
				}
			}
		}
	}
}
