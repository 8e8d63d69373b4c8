package layout

import "github.com/heaplab/gclab/charts/internal/scene"

// InOrder places the nodes in reading order, so that their places say nothing of what leads to what.
func (g Graph) InOrder(grid Grid) Placement {
	blind := Graph{Lives: g.Lives}
	for _, anchor := range g.Anchors {
		blind.Anchors = append(blind.Anchors, Anchor{Leads: anchor.Leads})
	}
	return blind.Pack(grid)
}

// Ring is as blind as [Graph.InOrder], but bends the nodes into two arcs that face each other, which edges cross freely.
// It may use more columns than the grid has.
func (g Graph) Ring(grid Grid) Placement {
	p := g.InOrder(grid)
	across := (len(g.Lives) + 1) / 2
	height := max(4*grid.Pitch, g.AnchorsHeight())
	for i := range p.Nodes {
		column := i / 2
		aside := float64(2*column+1-across) / float64(across) // from -1 to 1
		y := grid.Pitch * (0.5 + aside*aside)
		if i%2 == 1 {
			y = height - y
		}
		p.Nodes[i] = scene.Point{X: float64(column), Y: y}
	}
	for i := range p.Anchors {
		p.Anchors[i] += (height - g.AnchorsHeight()) / 2
	}
	p.Columns, p.Height = float64(across), height
	return p
}
