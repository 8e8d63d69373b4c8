//go:build gclabkernel

package host

import (
	"github.com/heaplab/gclab/gclab/host/inband"
	"github.com/heaplab/gclab/gclab/trace"
)

func show(figure trace.Figure) { inband.Send(inband.Figure, inband.AppendJSON(nil, figure)) }
