//go:build !gclabkernel

package host

import (
	"fmt"
	"os"
	"strings"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/host/gonb"
	"github.com/heaplab/gclab/gclab/narrate"
	"github.com/heaplab/gclab/gclab/trace"
)

func show(figure trace.Figure) {
	if gonb.Present() {
		output, err := charts.Render(figure)
		if err == nil {
			err = gonb.Display(output.HTML, output.Text)
		}
		if err == nil {
			return
		}
		fmt.Fprintln(os.Stderr, "gclab:", err)
	}
	fmt.Println(strings.TrimRight(narrate.Text(figure), "\n"))
}
