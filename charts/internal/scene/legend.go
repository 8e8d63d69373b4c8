package scene

import (
	"cmp"
	"math/bits"
	"slices"
)

// Legend explains the signs that are in sight, and no others.
// A key that is added while a look is being drawn belongs to that look; any other is always shown.
type Legend struct {
	keys  []key
	added keySet // since it was last reset
}

type key struct {
	rank   int
	label  string
	swatch func(Box) []Part
}

// keySet has a bit for each of a legend's keys.
type keySet uint64

// Add lists a sign. Lower ranks come first. The swatch, which may be nil, draws it in a box.
func (l *Legend) Add(rank int, label string, swatch func(Box) []Part) {
	i := slices.IndexFunc(l.keys, func(k key) bool { return k.label == label })
	if i < 0 {
		i, l.keys = len(l.keys), append(l.keys, key{rank, label, swatch})
	}
	l.added |= 1 << i
}

// Patch is the swatch of an area.
func Patch(ink Ink) func(Box) []Part {
	return func(b Box) []Part { return []Part{Rect(ink, b, 3)} }
}

// Stroke is the swatch of a line.
func Stroke(ink Ink) func(Box) []Part {
	return func(b Box) []Part { return []Part{Line(ink, b.X-3, b.Middle().Y, b.Right()+2, b.Middle().Y)} }
}

// draw flows the panel's name and then some keys into lines, and returns their height.
func (l *Legend) draw(name string, set keySet, width float64) (Look, float64) {
	const pitch, gap, swatchWidth = 18, 14, 18
	var keys []key
	for ; set != 0; set &= set - 1 {
		keys = append(keys, l.keys[bits.TrailingZeros64(uint64(set))])
	}
	slices.SortStableFunc(keys, func(a, b key) int { return cmp.Compare(a.rank, b.rank) })
	name = Heading.Fit(name, width-4)
	x, y := Heading.Measure(name)+gap+4, 17.0
	look := Look{Parts: []Part{Text(Heading, 2, y, name)}}
	for _, key := range keys {
		indent := 0.0
		if key.swatch != nil {
			indent = swatchWidth + 5
		}
		label := Small.Fit(key.label, width-indent-6)
		if x+indent+Small.Measure(label) > width {
			x, y = 4, y+pitch
		}
		if key.swatch != nil {
			look.Add(key.swatch(Box{x, y - 6, swatchWidth, 12})...)
		}
		look.Add(Text(Small, x+indent, y, label))
		x += indent + Small.Measure(label) + gap
	}
	return look, y + 13
}

// keysInSight gives, for each step, the keys of the looks that are visible at any time in its stretch of steps.
// A legend that changed at every step would be hard to read.
func (p *Panel) keysInSight(keys []PerSize[keySet], startsStretch []bool) []PerSize[keySet] {
	sets := make([]PerSize[keySet], len(startsStretch))
	visible := make([]int, p.slots)
	start := 0
	for step := range sets {
		var frame []int
		if step < len(p.frames) {
			frame = p.frames[step]
		}
		var news []int
		for i := 0; i < len(frame); i += 2 {
			visible[frame[i]], news = frame[i+1], append(news, frame[i+1])
		}
		if step == 0 || startsStretch[step] {
			start, news = step, visible
		}
		for _, look := range news {
			for size, set := range keys[look] {
				sets[start][size] |= set
			}
		}
	}
	for step := 1; step < len(sets); step++ {
		if !startsStretch[step] {
			sets[step] = sets[step-1]
		}
	}
	return sets
}
