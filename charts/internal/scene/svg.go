package scene

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
)

const svgMargin = 14

// SVG draws one step as a static picture, with its sentences on top. It brings its own light background.
func (s *Show) SVG(step int) []byte {
	w := svgWriter{uses: map[string]int{}}
	caption, y := s.caption(step)
	w.look(caption, svgMargin)
	y += svgMargin
	for _, panel := range s.Panels {
		for _, plot := range panel.Plots {
			for _, series := range plot.Series {
				w.look(Look{Parts: []Part{plot.draw(Wide, series)}}, y)
			}
		}
		for _, look := range panel.LooksAt(step, Wide) {
			w.look(look, y)
		}
		y += panel.Heights[Wide]
	}

	var out bytes.Buffer
	width, height := int(Wide.Width())+2*svgMargin, int(y)+svgMargin/2
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="%s" fill="none" stroke-linejoin="round"><style>`, width, height, Font)
	for number, ink := range w.inks.all {
		fmt.Fprintf(&out, ".i%d{%s}", number, ink.css())
	}
	fmt.Fprintf(&out, `</style><rect x=".5" y=".5" width="%d" height="%d" rx="8" fill="%s" stroke="%s"/>`, width-1, height-1, Paper.Light(), Rule.Light())
	w.writeTo(&out)
	out.WriteString("</svg>\n")
	return out.Bytes()
}

// caption stands in for the player's header and narration. It returns its height too.
func (s *Show) caption(index int) (Look, float64) {
	const padding = 10
	step, width := s.Steps[index], Wide.Width()
	title, counter := Ink{Fill: Text1, Size: 15, Bold: true}, ""
	if len(s.Steps) > 1 {
		counter = fmt.Sprintf("%s %d / %d", s.Words["step"], index+1, len(s.Steps))
	}
	var look, words Look
	top := look.Paragraph(title, 2, 0, width-Small.Measure(counter)-20, s.Title) + 6
	look.Add(Text(Small.Aligned(Right), width-2, 10, counter))

	y := top + padding/2
	y = words.Paragraph(Ink{Fill: Text1, Size: 14}, padding, y, width-2*padding, step.Text)
	y = words.Paragraph(Plain, padding, y, width-2*padding, step.Recap)
	context := step.Heading + step.Code
	if step.Heading != "" && step.Code != "" {
		context = step.Heading + " · " + step.Code
	}
	y = words.Paragraph(Small, padding, y, width, Small.Fit(context, width-2*padding)) + padding/2
	look.Add(Rect(Ink{Fill: Wash}, Box{0, top, width, y - top}, 6))
	look.Add(words.Parts...)
	return look, y
}

func (i Ink) css() string {
	var css []byte
	if i.Fill != None {
		css = append(css, "fill:"+i.Fill.Light()+";"...)
	}
	if i.Stroke != None {
		css = append(css, "stroke:"+i.Stroke.Light()+";"...)
	}
	if i.Stroke != None && i.Width != 1 {
		css = fmt.Appendf(css, "stroke-width:%g;", i.Width)
	}
	if i.Dash != Solid {
		css = append(css, "stroke-dasharray:"+i.Dash.lengths()+";"...)
	}
	if i.Size > 0 {
		css = fmt.Appendf(css, "font-size:%gpx;", i.Size)
	}
	if i.Bold {
		css = append(css, "font-weight:700;"...)
	}
	return string(css) + [...]string{Centre: "text-anchor:middle", Right: "text-anchor:end"}[i.Align]
}

type svgWriter struct {
	body   []byte
	inks   inkList
	placed []placedBody
	uses   map[string]int
}

type placedBody struct {
	Point
	body string
}

// look writes a look of a panel whose top is at y.
func (w *svgWriter) look(look Look, y float64) {
	w.body = w.body[:0]
	for _, part := range look.Parts {
		switch {
		case part.Kind == RectPart:
			w.open("rect", part.Ink).number("x", part.X).number("y", part.Y).number("width", part.W).number("height", part.H).number("rx", part.Radius).write("/>")
		case part.Text == "":
		case part.Kind == PathPart:
			w.open("path", part.Ink).write(` d="`).write(part.Text).write(`"/>`)
		case part.Kind == TextPart:
			const baseline = 0.35 // how far below the middle of a line it lies
			w.open("text", part.Ink).number("x", Whole(part.X)).number("y", Whole(part.Y+baseline*part.Ink.Size)).write(">")
			_ = xml.EscapeText(w, []byte(part.Text)) // Write never fails
			w.write("</text>")
		}
	}
	if body := string(w.body); body != "" {
		w.placed = append(w.placed, placedBody{Point{look.X + svgMargin, look.Y + y}, body})
		w.uses[body]++
	}
}

// writeTo spells out each body once, and joins neighbours that have one origin.
func (w *svgWriter) writeTo(out *bytes.Buffer) {
	ids := map[string]int{}
	w.body = w.body[:0]
	for i := 0; i < len(w.placed); i++ {
		p := w.placed[i]
		if w.uses[p.body] > 1 {
			if ids[p.body] == 0 {
				ids[p.body] = len(ids) + 1
				fmt.Fprintf(out, `<defs><g id="b%d">%s</g></defs>`, len(ids), p.body)
			}
			w.write(`<use href="#b`).write(strconv.Itoa(ids[p.body])).write(`"`).number("x", p.X).number("y", p.Y).write("/>")
			continue
		}
		w.body = appendNumber(w.write(`<g transform="translate(`).body, p.X)
		w.body = appendNumber(w.write(" ").body, p.Y)
		for w.write(`)">`).write(p.body); i+1 < len(w.placed) && w.placed[i+1].Point == p.Point; i++ {
			w.write(w.placed[i+1].body)
		}
		w.write("</g>")
	}
	out.Write(w.body)
}

func (w *svgWriter) open(tag string, ink Ink) *svgWriter {
	return w.write("<").write(tag).write(` class="i`).write(strconv.Itoa(w.inks.number(ink))).write(`"`)
}

// number writes an attribute, unless it is 0, which is the default of all that are used here.
func (w *svgWriter) number(name string, value float64) *svgWriter {
	if tenths(value) == 0 {
		return w
	}
	w.body = appendNumber(w.write(" ").write(name).write(`="`).body, value)
	return w.write(`"`)
}

func (w *svgWriter) write(text string) *svgWriter {
	w.body = append(w.body, text...)
	return w
}

func (w *svgWriter) Write(text []byte) (int, error) {
	w.body = append(w.body, text...)
	return len(text), nil
}
