package scene

import (
	"cmp"
	"slices"
)

// Legend explains the signs that a panel really uses, and no others.
type Legend struct{ keys []key }

type key struct {
	rank   int
	label  string
	swatch func(Box) []Part
}

// Add lists a sign, unless it is listed. Lower ranks come first. The swatch, which may be nil, draws it in a box.
func (l *Legend) Add(rank int, label string, swatch func(Box) []Part) {
	if !slices.ContainsFunc(l.keys, func(k key) bool { return k.label == label }) {
		l.keys = append(l.keys, key{rank, label, swatch})
	}
}

// Patch is the swatch of an area.
func Patch(ink Ink) func(Box) []Part {
	return func(b Box) []Part { return []Part{Rect(ink, b, 3)} }
}

// Stroke is the swatch of a line.
func Stroke(ink Ink) func(Box) []Part {
	return func(b Box) []Part { return []Part{Line(ink, b.X-3, b.Middle().Y, b.Right()+2, b.Middle().Y)} }
}

// draw flows the panel's name and then the keys into lines, and returns their height.
func (l *Legend) draw(name string, width float64) (Look, float64) {
	const pitch, gap, swatchWidth = 18, 14, 18
	slices.SortStableFunc(l.keys, func(a, b key) int { return cmp.Compare(a.rank, b.rank) })
	name = Heading.Fit(name, width-4)
	x, y := Heading.Measure(name)+gap+4, 17.0
	look := Look{Parts: []Part{Text(Heading, 2, y, name)}}
	for _, key := range l.keys {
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
