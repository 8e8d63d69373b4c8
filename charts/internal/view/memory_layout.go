package view

import (
	"slices"

	"github.com/heaplab/gclab/charts/internal/layout"
	"github.com/heaplab/gclab/charts/internal/scene"
	"github.com/heaplab/gclab/gclab/trace"
)

// The parts of a row of spaces, in pixels from top to bottom.
const (
	headerHeight = 21
	barHeight    = 38
	cardsHeight  = 9
	footerHeight = 24
	laneHeight   = 24 // for a request that does not fit, or what was there before
)

// bar is where a space is drawn.
type bar struct {
	scene.Box
	ruler  layout.Ruler
	footer float64 // the y at which the room for the pointer and the addresses starts
}

// box gives the place of an extent, never too thin to see.
func (v *memory) box(size scene.Size, e extent) scene.Box {
	const thinnest = 2
	b := v.bars[size][e.space]
	left, right := b.ruler.At(e.Addr), b.ruler.At(e.End())
	return scene.Box{X: b.X + min(left, b.W-thinnest), Y: b.Y, W: max(right-left, thinnest), H: b.H}
}

// rows puts the spaces that copying empties and fills side by side, and gives every other a row of its own.
func (v *memory) rows() (rows [][]int) {
	for i, space := range v.spaces {
		if i == 0 || !space.Role.IsYoung() || !v.spaces[i-1].Role.IsYoung() {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], i)
	}
	return rows
}

func (v *memory) rowOf(space int) []int {
	rows := v.rows()
	return rows[slices.IndexFunc(rows, func(row []int) bool { return slices.Contains(row, space) })]
}

// lane gives the place of an extent in the lane under its space.
func (v *memory) lane(size scene.Size, e extent) scene.Box {
	box := v.box(size, e)
	box.Y, box.H = v.bars[size][e.space].footer+footerHeight, laneHeight-8
	return box
}

func (v *memory) arrange(size scene.Size) []bar {
	const side, gap = 5.0, 12.0
	things, hasLane := make([][]layout.Range, len(v.spaces)), make([]bool, len(v.spaces))
	widestLabel := make([]float64, len(v.spaces))
	for _, b := range v.blocks.All() {
		things[b.space] = append(things[b.space], layout.Range{Start: b.Addr, End: b.End()})
		if !b.crowded && b.kind.IsPrograms() {
			widestLabel[b.space] = max(widestLabel[b.space], scene.Tiny.Measure(b.name)+7, 14)
		}
		if !b.crowded && b.age > 0 {
			widestLabel[b.space] = max(widestLabel[b.space], scene.Tiny.Measure(v.say(ageText, b.age))+7)
		}
	}
	for r := range v.requests.All() {
		hasLane[r.space] = true
	}
	for r, lowered := range v.remains.All() {
		hasLane[r.space] = hasLane[r.space] || lowered
	}

	bars, y := make([]bar, len(v.spaces)), 0.0
	for _, row := range v.rows() {
		// Survivor spaces get more than their eighth of Eden's width, or nothing in them could be read.
		weight := func(i int) float64 {
			if v.spaces[i].Role == trace.Eden {
				return scene.PerSize[float64]{1.7, 2.4, 3}[size]
			}
			return 1
		}
		total := 0.0
		for _, i := range row {
			total += weight(i)
		}
		x, bottom := side, y
		for _, i := range row {
			space := v.spaces[i]
			width := (size.Width() - 2*side - gap*float64(len(row)-1)) * weight(i) / total
			b := bar{Box: scene.Box{X: x, Y: y + headerHeight, W: width, H: barHeight}}
			b.ruler = layout.NewRuler(layout.Range{Start: space.Addr, End: space.End()}, width, things[i], max(min(widestLabel[i], 56), 4), 3)
			if b.ruler.Stretched {
				v.note(t("small objects are enlarged", "小对象已放大显示"))
			}
			if b.footer = b.Bottom(); v.cards && space.Role == trace.Old {
				b.footer += cardsHeight
			}
			if bottom = max(bottom, b.footer+footerHeight); hasLane[i] {
				bottom = b.footer + footerHeight + laneHeight
			}
			bars[i], x = b, x+width+gap
		}
		y = bottom
	}
	v.panel.Heights[size] = y + 4
	return bars
}
