package view

import (
	"slices"

	"github.com/heaplab/gclab/charts/internal/scene"
	"github.com/heaplab/gclab/gclab/trace"
)

// poster finds the most telling step, for the static picture. In order of preference:
//
//  1. The first mistake of a learner's collector.
//  2. An OutOfMemoryError, or else the aftermath of the last collection, if all that follows is more of the same loop.
//  3. The last step, since then the cell went on to do something new, and wants that seen.
type poster struct {
	mistake, climax candidate
	recap           []string // why the latest collection began, and how it ended
	statements      map[int]bool
}

type candidate struct {
	step  int // 0 for none
	recap []string
}

func (p *poster) watch(m *moment, sentence string) {
	e := m.event
	here := candidate{m.step, p.recap}
	switch {
	case e.Kind == trace.Note && e.Reason == trace.Mistake:
		if p.mistake.step == 0 {
			p.mistake = candidate{step: m.step}
		}
	case e.Kind == trace.OutOfMemory:
		p.climax = here
	case e.Kind == trace.Free && e.Reason == trace.CountZero:
		p.climax, p.recap = candidate{step: m.step}, nil
	case e.Kind == trace.NoRoom && !m.settling:
		p.recap = []string{sentence}
	case e.Kind == trace.Begin && m.request == nil:
		p.recap = []string{sentence}
	case e.Kind == trace.End:
		cause := slices.Clip(p.recap[:min(1, len(p.recap))])
		p.climax, p.recap = candidate{m.step, cause}, append(cause, sentence)
	case m.settling:
		p.climax = here
	case !p.statements[e.Statement] || e.Statement == 0:
		p.climax = candidate{}
	}
	if p.statements == nil {
		p.statements = map[int]bool{}
	}
	p.statements[e.Statement] = true
}

func (p *poster) choose(show *scene.Show) {
	best := candidate{step: len(show.Steps) - 1}
	if p.mistake.step > 0 {
		best = p.mistake
	} else if p.climax.step > 0 {
		best = p.climax
	}
	show.Poster, show.Recap = best.step, best.recap
}
