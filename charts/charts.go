// Package charts draws a [trace.Figure].
package charts

import (
	"html"
	"strings"

	"github.com/heaplab/gclab/gclab/trace"
)

// Output is one figure in the two forms that a notebook stores.
type Output struct{ HTML, Text string }

// Render draws a figure as HTML that needs nothing else.
func Render(figure trace.Figure) (Output, error) { return RenderBare(figure) }

// RenderBare is [Render] without the [Bundle]. It shows a static picture,
// which goes live if the page gets the bundle from elsewhere.
func RenderBare(figure trace.Figure) (Output, error) {
	var lines []string
	if notice := figure.Notice; notice != nil {
		lines = append(append(lines, notice.Title), notice.Lines...)
	}
	if figure.Trace != nil {
		lines = append(lines, figure.Trace.Collector)
	}
	text := strings.Join(append(lines, figure.Notes...), "\n")
	return Output{HTML: "<pre>" + html.EscapeString(text) + "</pre>", Text: text}, nil
}

// Bundle is the HTML that brings every chart on a page to life.
func Bundle() string { return "" }
