package charts

import (
	"fmt"
	"html"
	"strings"

	"github.com/heaplab/gclab/charts/internal/scene"
	"github.com/heaplab/gclab/gclab/trace"
)

// Notices and notes are plain HTML in the page's own text colour, so they need no script and suit any theme.
// The class keeps MathJax from reading a learner's dollar signs as mathematics.
const plainText = `class="tex2jax_ignore mathjax_ignore" style="max-width:986px;box-sizing:border-box;font-family:sans-serif;line-height:1.5;` +
	`white-space:pre-wrap;overflow-wrap:anywhere;text-align:left;`

func noticeHTML(notice *trace.Notice) string {
	if notice == nil {
		return ""
	}
	sign, colour := "i", scene.Blue
	switch notice.Tone {
	case trace.Passed:
		sign, colour = "✓", scene.Green
	case trace.Failed:
		sign, colour = "✗", scene.Danger
	case trace.Info:
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<div %sfont-size:14px;margin:4px 0 8px;padding:8px 12px;border-left:4px solid %s;background-color:rgba(128,140,155,0.12)">`, plainText, colour.Light())
	fmt.Fprintf(&b, `<div style="font-weight:bold"><span style="display:inline-block;width:20px;margin-right:8px;border-radius:10px;line-height:20px;`+
		`text-align:center;color:#fff;background-color:%s">%s</span>%s</div>`, colour.Light(), sign, html.EscapeString(notice.Title))
	for _, line := range notice.Lines {
		fmt.Fprintf(&b, `<div style="margin-top:3px">%s</div>`, html.EscapeString(line))
	}
	if notice.Code != "" {
		fmt.Fprintf(&b, `<div style="margin-top:6px;padding:6px 8px;font-family:monospace;font-size:13px;background-color:rgba(128,140,155,0.14)">%s</div>`,
			html.EscapeString(notice.Code))
	}
	return b.String() + "</div>"
}

func notesHTML(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return `<div ` + plainText + `font-size:12px;margin:4px 2px">` + html.EscapeString(strings.Join(notes, "\n")) + "</div>"
}
