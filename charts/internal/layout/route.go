package layout

import (
	"math"

	"github.com/heaplab/gclab/charts/internal/scene"
)

// Shape is a node as it is drawn.
type Shape struct {
	scene.Box
	Radius float64
	Life   Life
}

// distance is how far a point is outside the shape; it is negative inside.
func (s Shape) distance(p scene.Point) float64 {
	middle := s.Middle()
	dx, dy := math.Abs(p.X-middle.X)-s.W/2+s.Radius, math.Abs(p.Y-middle.Y)-s.H/2+s.Radius
	x, y := max(dx, 0), max(dy, 0)
	return math.Sqrt(x*x+y*y) + min(max(dx, dy), 0) - s.Radius
}

// Curve is a quadratic Bézier curve.
type Curve struct{ From, Control, To scene.Point }

// Bow is the curve between two points whose middle lies some pixels to the left of the straight way.
func Bow(from, to scene.Point, by float64) Curve {
	dx, dy := to.X-from.X, to.Y-from.Y
	k := 2 * by / max(math.Hypot(dx, dy), 0.01)
	return Curve{from, scene.Point{X: from.X + dx/2 + dy*k, Y: from.Y + dy/2 - dx*k}, to}
}

// blossom is the point at t when both arguments are t, and otherwise the control point of the part between them.
func (c Curve) blossom(s, t float64) scene.Point {
	a, b, d := (1-s)*(1-t), s*(1-t)+t*(1-s), s*t
	return scene.Point{X: a*c.From.X + b*c.Control.X + d*c.To.X, Y: a*c.From.Y + b*c.Control.Y + d*c.To.Y}
}

// Arrow draws the curve with a head at its end.
func (c Curve) Arrow(ink scene.Ink) []scene.Part { return scene.Arrow(ink, c.From, c.Control, c.To) }

// Route finds the least bent edge between two shapes that misses the obstacles and stays within bounds.
// An edge that has a twin going the other way is always bent, so that both can be seen.
func Route(from, to Shape, twin bool, obstacles []Shape, bounds scene.Box) Curve {
	if from == to {
		x, top := from.Middle().X, from.Y
		return Curve{scene.Point{X: x - 9, Y: top + 2}, scene.Point{X: x - 2, Y: top - 32}, scene.Point{X: x + 8, Y: top}}
	}
	bends := []float64{0, 14, -14, 28, -28, 40, -40, 56, -56}
	if twin {
		bends = []float64{9, 28, 40, 56}
	}
	var best Curve
	fewest := math.MaxInt
	for _, bend := range bends {
		curve := Bow(from.Middle(), to.Middle(), bend)
		if hits := curve.hits(from, to, obstacles, bounds); hits < fewest {
			best, fewest = curve, hits
		}
		if fewest == 0 {
			break
		}
	}
	const clearance = 1.5
	start, end := best.exit(from, 0, 1, 0), best.exit(to, 1, 0, clearance)
	return Curve{best.blossom(start, start), best.blossom(start, end), best.blossom(end, end)}
}

func (c Curve) hits(from, to Shape, obstacles []Shape, bounds scene.Box) int {
	const spacing, margin = 12, 4
	hits := 0
	samples := int(math.Hypot(c.To.X-c.From.X, c.To.Y-c.From.Y)/spacing) + 2
	for i := 1; i < samples; i++ {
		t := float64(i) / float64(samples)
		point := c.blossom(t, t)
		if (Shape{Box: bounds}).distance(point) > 0 {
			hits += 100
		}
		for j := range obstacles {
			o := &obstacles[j]
			near := point.X > o.X-margin && point.X < o.Right()+margin && point.Y > o.Y-margin && point.Y < o.Bottom()+margin
			if near && *o != from && *o != to && o.Life.overlaps(from.Life) && o.Life.overlaps(to.Life) && o.distance(point) < margin {
				hits++
			}
		}
	}
	return hits
}

// exit finds where the curve is a gap away from a shape, between a t inside it and one outside.
func (c Curve) exit(shape Shape, inside, outside, gap float64) float64 {
	for range 11 {
		if t := (inside + outside) / 2; shape.distance(c.blossom(t, t)) < gap {
			inside = t
		} else {
			outside = t
		}
	}
	return outside
}

// Middle is the point halfway along.
func (c Curve) Middle() scene.Point { return c.blossom(0.5, 0.5) }

// Relative gives the curve's start, and the curve as seen from there.
func (c Curve) Relative() (scene.Point, Curve) {
	from := func(p scene.Point) scene.Point { return scene.Point{X: p.X - c.From.X, Y: p.Y - c.From.Y} }
	return c.From, Curve{Control: from(c.Control), To: from(c.To)}
}
