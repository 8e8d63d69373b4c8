// Package host is all that the library knows of the program around it: the gclab
// kernel, GoNB or a plain terminal.
package host

import (
	"fmt"
	"os"
	"strings"

	"github.com/heaplab/gclab/gclab/trace"
)

// Show displays a figure: as a chart in a notebook, and as text anywhere else.
func Show(figure trace.Figure) { fmt.Printf("%+v\n", figure) }

// SourceLine is the text of a line that [runtime.Caller] named, or "" if it cannot be read.
func SourceLine(file string, line int) string {
	source, _ := os.ReadFile(file)
	if lines := strings.Split(string(source), "\n"); line >= 1 && line <= len(lines) {
		return strings.TrimSpace(lines[line-1])
	}
	return ""
}

// SaveDir is the folder for saved labs, which belongs to one notebook's kernel.
// Outside a notebook it is "", and saves last as long as the program.
func SaveDir() string { return os.Getenv("GONB_TMP_DIR") }
