package view

import (
	"cmp"
	"math"
	"strconv"

	"github.com/heaplab/gclab/charts/internal/scene"
	"github.com/heaplab/gclab/gclab/narrate"
	"github.com/heaplab/gclab/gclab/trace"
)

var (
	trailInk = scene.Ink{Stroke: scene.Accent, Width: 1.5}
	dirtyInk = scene.Ink{Fill: scene.Danger}
	roleTag  = scene.Ink{Size: 10.5, Bold: true, Align: scene.Centre}
)

const roleTagWidth = 38

func (v *memory) drawSpaces(size scene.Size) scene.Look {
	look := scene.Look{Z: zGround}
	for i, b := range v.bars[size] {
		look.Add(scene.Rect(scene.Ink{Fill: scene.Wash, Stroke: scene.Frame, Width: 1}, b.Box, 2))
		if b.footer > b.Bottom() {
			look.Add(scene.Rect(scene.Ink{Fill: scene.Rule}, v.cardsBox(size, extent{i, v.spaces[i].Span}), 0))
			v.legend.Add(rankSign+2, v.say(t("card table", "卡表")), cardSwatch(scene.Ink{Fill: scene.Rule}))
		}
	}
	return look
}

func cardSwatch(ink scene.Ink) func(scene.Box) []scene.Part {
	return func(b scene.Box) []scene.Part {
		return []scene.Part{scene.Rect(ink, scene.Around(b.Middle().X, b.Middle().Y, b.W, 6), 0)}
	}
}

func (v *memory) swaps(space int) bool {
	return v.spaces[space].Role == trace.From || v.spaces[space].Role == trace.To
}

// drawCaption writes a space's name above it and its addresses below.
func (v *memory) drawCaption(size scene.Size, i int, c caption) scene.Look {
	space, b := v.spaces[i], v.bars[size][i]
	look := scene.Look{Z: zLabel}
	if c.unnamed {
		return look
	}
	look.Add(scene.Backed(v.title(size, i))...)
	if !v.gaugeFitsAbove(size, i) {
		return look
	}
	start := scene.Text(scene.Tiny, b.X, b.footer+14, strconv.FormatInt(space.Addr, 10))
	end := scene.Text(scene.Tiny.Aligned(scene.Right), b.Right(), start.Y, strconv.FormatInt(space.End(), 10))
	row := v.rowOf(i)
	if i == row[0] || !c.crossed {
		look.Add(scene.Backed(start)...)
	}
	if i == row[len(row)-1] && !space.Grows && end.Bounds().X > start.Bounds().Right()+10 {
		look.Add(scene.Backed(end)...)
	}
	return look
}

func (v *memory) title(size scene.Size, i int) scene.Part {
	b := v.bars[size][i]
	title := scene.Text(scene.Strong, b.X, b.Y-12, v.say(roleName(v.spaces[i].Role)))
	if v.swaps(i) {
		if title.X, title.Text = b.X+roleTagWidth+5, v.spaces[i].Name; !narrate.Generational(v.spaces) {
			title.Text = v.say(t("half %d", "半区 %d"), i+1) // a letter would be taken for an object's name
		}
	}
	return title
}

// roomAbove is what a space's name leaves for its gauge.
func (v *memory) roomAbove(size scene.Size, i int) float64 {
	return v.bars[size][i].Right() - v.title(size, i).Bounds().Right() - 6
}

func (v *memory) gaugeFitsAbove(size scene.Size, i int) bool {
	const widestUse = "999.9 KB / "
	return v.roomAbove(size, i) >= scene.Small.Measure(widestUse+narrate.Size(v.spaces[i].Size))
}

// drawGauge writes how much of a space is in use: above it, or for a narrow space in place of its addresses.
func (v *memory) drawGauge(size scene.Size, i int, g gauge) scene.Look {
	space, b := v.spaces[i], v.bars[size][i]
	used := narrate.Size(g.used)
	use := used + " / " + narrate.Size(space.Size)
	if space.Grows {
		use = v.say(t("%s, no limit", "%s，不设上限"), used)
	}
	full := use
	if g.largestHole > 0 {
		full = dotted(use, v.say(t("largest hole %s", "最大空洞 %s"), narrate.Size(g.largestHole)))
	}
	ink, room, y := scene.Small, v.roomAbove(size, i), b.Y-12
	if !v.gaugeFitsAbove(size, i) {
		ink, room, y = scene.Tiny, b.W, b.footer+14
	}
	text := scene.Text(ink.Aligned(scene.Right), 0, 0, ink.First(room, full, use, used))
	look := scene.Look{X: b.Right(), Y: y, Z: zLabel, Parts: []scene.Part{text}}
	if g.crossed {
		look.Parts = scene.Backed(text)
	}
	return look
}

// drawRole draws the tag that From and To carry with them when they swap.
func (v *memory) drawRole(size scene.Size, role trace.Role, space int) scene.Look {
	b := v.bars[size][space]
	body, label := scene.Ink{Fill: scene.Purple, Stroke: scene.Purple, Width: 1}, scene.Paper
	if role == trace.To {
		body.Fill, label = scene.Paper, scene.Purple
	}
	return scene.Look{X: b.X + roleTagWidth/2, Y: b.Y - 12, Z: zLabel, Parts: []scene.Part{
		scene.Rect(body, scene.Around(0, 0, roleTagWidth, 15), 7.5), scene.Text(roleTag.Filled(label), 0, 0, v.say(roleName(role))),
	}}
}

// drawTop draws the allocation pointer.
func (v *memory) drawTop(size scene.Size, i int, used int64) scene.Look {
	b := v.bars[size][i]
	pointer := func(x, y float64) scene.Part {
		return scene.Path{}.Move(x, y).Line(x+4, y+7).Line(x-4, y+7).Close().In(scene.Ink{Fill: scene.Text1})
	}
	v.legend.Add(rankSign+1, v.say(t("allocation pointer", "分配指针")), func(b scene.Box) []scene.Part {
		return []scene.Part{pointer(b.Middle().X+3, b.Y+2)}
	})
	return scene.Look{X: b.X + b.ruler.At(v.spaces[i].Addr+used), Y: b.footer + 1, Z: zObject, Parts: []scene.Part{pointer(0, 0)}}
}

// inset starts the look of something that lies in a bar. It returns the thing's box within the look.
func (v *memory) inset(size scene.Size, e extent, z int) (scene.Look, scene.Box) {
	place := v.box(size, e)
	place.W = math.Floor(place.W + 1e-4) // so that objects of one size share one drawing
	gap := min(1, math.Floor(place.W/3)/2)
	return scene.Look{X: place.X, Y: place.Y, Z: z}, scene.Box{X: gap, Y: 3, W: place.W - 2*gap, H: place.H - 6}
}

// label writes a name and a detail in the middle of a box, as far as they fit.
func label(look *scene.Look, box scene.Box, colour scene.Colour, name string, details ...string) {
	bold, small := scene.Ink{Fill: colour, Size: 11.5, Bold: true, Align: scene.Centre}, scene.Tiny.Filled(colour).Aligned(scene.Centre)
	middle, room := box.Middle(), box.W-3
	if bold.Measure(name) > room {
		if bold = small; room < 34 { // a stump of a name would say nothing
			name = small.First(room, name)
		}
	}
	name, detail := bold.Fit(name, room), small.First(room, details...)
	switch {
	case name == "":
	case detail == "":
		look.Add(scene.Text(bold, middle.X, middle.Y, name))
	default:
		look.Add(scene.Text(bold, middle.X, middle.Y-6, name), scene.Text(small, middle.X, middle.Y+7, detail))
	}
}

func (v *memory) drawBlock(size scene.Size, _ trace.ID, b block) scene.Look {
	look, box := v.inset(size, b.extent, zObject)
	body, name := roleInk(v.spaces[b.space].Role), displayName(v.lang, b.name, b.kind)
	details := []string{narrate.Size(b.Size)}
	switch {
	case b.kind == trace.JVMOwn:
		body = scene.Ink{Fill: scene.Rule, Stroke: scene.Frame, Width: 1}
		name = cmp.Or(scene.Strong.First(box.W-6, v.say(t("JVM's own", "JVM 自身"))), name)
	case b.garbage:
		body = red
	}
	if b.age > 0 {
		age := v.say(ageText, b.age)
		details = []string{dotted(details[0], age), age}
	}
	body, colour := v.inks(b.standing, body, scene.Text1)
	if box.W < 6 { // too thin for an outline, so height tells garbage apart
		if b.colour == trace.White {
			body.Fill = body.Stroke
		}
		if body.Stroke, body.Width, body.Dash = scene.None, 0, scene.Solid; b.colour == trace.Black {
			body.Fill = scene.Text1
		}
		if b.garbage {
			box.Y, box.H = box.Middle().Y, box.H/2
			v.note(t("thin garbage is drawn at half height", "很窄的垃圾对象画成半高"))
		}
	}
	look.Subject = b.subject
	look.Add(scene.Rect(body, box, math.Floor(min(2, box.W/3))))
	label(&look, box, colour, name, details...)
	return look
}

func (v *memory) drawRemains(size scene.Size, r remains, lowered bool) scene.Look {
	e := r.extent
	look, box := v.inset(size, e, zGhost)
	look.Subject = r.subject
	if lowered {
		look.Y, box.Y, box.H = v.lane(size, e).Y, 0, v.lane(size, e).H
		v.note(t("below a space: what was there before", "区域下方：回收前的内容"))
	}
	body := scene.Ink{Fill: scene.Wash, Stroke: scene.Accent, Width: 1, Dash: scene.Dotted}
	if r.dead {
		body, _ = v.inks(standing{dead: true}, body, scene.Text2)
	}
	if box.W < 6 {
		body = scene.Ink{Fill: scene.Rule}
	}
	look.Add(scene.Rect(body, box, math.Floor(min(2, box.W/3))))

	// The name goes above the cross, or in the lane beside it.
	words, sign := box, box.Middle()
	if r.dead && lowered {
		words.W -= 11
	} else if r.dead {
		words.H -= 12
	}
	if r.objects > 0 {
		r.name = scene.Strong.First(words.W-3, v.say(narrate.Objects(r.objects)), strconv.Itoa(r.objects))
	}
	if label(&look, words, scene.Text2, r.name); len(look.Parts) > 1 && lowered {
		sign.X = look.Parts[1].Bounds().Right() + 7
	} else if len(look.Parts) > 1 {
		sign.Y += 8
	}
	if side := min(7, box.W-2); r.dead && side >= 3 {
		look.Add(scene.Cross(crossInk, scene.Around(sign.X, sign.Y, side, side)))
	}
	return look
}

// drawCrowd fills a crowd's place to the height at which objects fill its addresses.
func (v *memory) drawCrowd(size scene.Size, e extent, c crowd) scene.Look {
	look, box := v.inset(size, e, zEdge)
	stacked := func(ink scene.Ink, b scene.Box) []scene.Part {
		return []scene.Part{scene.Rect(ink, b, 0), scene.Rect(scene.Ink{Fill: ink.Stroke}, scene.Box{X: b.X, Y: b.Bottom() - 3, W: b.W, H: 3}, 0)}
	}
	v.legend.Add(rankSpace, v.say(t("many objects, summed up", "多个对象，合并显示")), func(b scene.Box) []scene.Part {
		return stacked(tinted(scene.Text2, scene.Rule), b)
	})
	ink := roleInk(v.spaces[e.space].Role)
	if c.garbage {
		ink, _ = v.inks(standing{garbage: true}, red, scene.Text1)
		ink.Width = min(ink.Width, box.W/8)
	}
	if c.bytes < e.Size {
		filled := max(3, box.H*float64(c.bytes)/float64(e.Size))
		box.Y, box.H = box.Bottom()-filled, filled
		v.note(t("a lower block has more holes", "块越矮，其中空洞越多"))
	}
	look.Add(stacked(ink, box)...)
	if count := grouped(int64(c.objects)); c.bytes == e.Size && c.objects > 1 {
		label(&look, box, scene.Text1, scene.Strong.First(box.W-3, v.say(t("%s objects", "%s 个对象"), count), "×"+count), narrate.Size(c.bytes))
	}
	return look
}

func (v *memory) drawHole(size scene.Size, e extent, _ struct{}) scene.Look {
	box, ink, bytes := v.box(size, e), scene.Tiny.Aligned(scene.Centre), narrate.Size(e.Size)
	look := scene.Look{X: box.Middle().X, Y: box.Middle().Y, Z: zGhost}
	if text := ink.First(box.W-4, v.say(t("%s free", "空闲 %s"), bytes), bytes); text != "" {
		look.Add(scene.Text(ink, 0, 0, text))
	}
	return look
}

func (v *memory) drawHalo(size scene.Size, e extent, _ struct{}) scene.Look {
	// It goes round its object rather than behind it, where the neighbours would hide it.
	look, box := v.inset(size, e, zTrail)
	look.Add(scene.Rect(scene.Ink{Stroke: scene.Change, Width: 4}, box.Grow(3), 4))
	v.listHalo()
	return look
}

func (v *memory) cardsBox(size scene.Size, e extent) scene.Box {
	box := v.box(size, e)
	return scene.Box{X: box.X, Y: box.Bottom() + 3, W: max(box.W, 6), H: cardsHeight - 3}
}

func (v *memory) drawCards(size scene.Size, e extent, state cardState) scene.Look {
	box := v.cardsBox(size, e)
	look := scene.Look{Z: zObject}
	if state.active {
		look.Add(v.halo(box.Grow(3), 3))
	}
	ink := scene.Ink{Fill: scene.Rule}
	if state.dirty {
		ink = dirtyInk
		v.legend.Add(rankSign+3, v.say(t("dirty card", "脏卡")), cardSwatch(ink))
	}
	look.Add(scene.Rect(ink, box, 0))
	return look
}

func (v *memory) drawTrail(size scene.Size, tr trail, active bool) scene.Look {
	source, goal := v.box(size, tr.from), v.box(size, tr.to)
	if tr.lowered {
		source = v.lane(size, tr.from)
	}
	from, to := scene.Point{X: source.Middle().X, Y: source.Bottom() - 3}, scene.Point{X: goal.Middle().X, Y: goal.Bottom() - 3}
	if tr.lowered {
		from.Y = source.Bottom()
	}
	switch {
	case goal.Y > source.Y:
		to.Y = goal.Y + 3
	case goal.Y < source.Y:
		from.Y = source.Y
	}
	origin := from
	from, to = scene.Point{}, scene.Point{X: scene.Whole(to.X - origin.X), Y: to.Y - origin.Y}
	y1, y2 := scene.Whole(0.6*to.Y), scene.Whole(0.2*to.Y)
	if goal.Y == source.Y { // longer ways dip deeper, so that they can be told apart
		y1 = scene.Whole(min(36, 22+math.Abs(to.X)/30))
		y2 = y1
	}
	ink, meaning := trailInk, t("moved", "已移动")
	if tr.planned {
		ink.Dash, meaning = scene.Dashed, t("will move", "转发地址")
	}
	v.legend.Add(rankPointer, v.say(meaning), func(b scene.Box) []scene.Part {
		y := b.Middle().Y
		return scene.Arrow(ink, scene.Point{X: b.X - 2, Y: y}, b.Middle(), scene.Point{X: b.Right() + 1, Y: y})
	})
	look, bold := scene.Look{X: origin.X, Y: origin.Y, Z: zTrail}, ink
	if active || tr.objects > 1 {
		bold.Width = 2.6
	}
	if tr.objects > 1 {
		v.note(t("a thick arrow may stand for many objects", "粗箭头可代表多个对象"))
	}
	look.Add(scene.Swoop(bold, from, y1, y2, to)...)
	return look
}

// drawRequest draws an allocation that does not fit, to scale, under the largest hole.
func (v *memory) drawRequest(size scene.Size, r request, _ struct{}) scene.Look {
	b := v.bars[size][r.space]
	width := max(b.W*float64(r.bytes)/float64(max(1, v.spaces[r.space].Size)), b.ruler.At(r.addr+r.bytes)-b.ruler.At(r.addr), 4)
	box := scene.Box{Y: b.footer + footerHeight, W: min(width, size.Width()-10), H: laneHeight - 8}
	box.X = min(b.X+b.ruler.At(r.addr), size.Width()-5-box.W)
	format := t("%s needs %s", "%s 需要 %s")
	if r.refused {
		format = t("no room for %s (%s)", "放不下 %s（%s）")
	}
	text := scene.Text(alarm.Aligned(scene.Centre), box.Middle().X, box.Middle().Y, v.say(format, alarm.Fit(r.name, 70), narrate.Size(r.bytes)))
	if needed := text.Bounds().W + 6; needed > box.W && needed < box.X {
		text.Ink, text.X = alarm.Aligned(scene.Right), box.X-5
	} else if needed > box.W && box.Right()+needed < size.Width() {
		text.Ink, text.X = alarm, box.Right()+5
	} else {
		text.X = min(max(text.X, needed/2), size.Width()-needed/2)
	}
	return scene.Look{Z: zLabel, Parts: []scene.Part{scene.Rect(red, box, 2.5), text}}
}
