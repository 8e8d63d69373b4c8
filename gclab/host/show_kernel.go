//go:build gclabkernel

package host

import (
	"encoding/json"

	"github.com/heaplab/gclab/gclab/host/inband"
	"github.com/heaplab/gclab/gclab/trace"
)

func show(figure trace.Figure) {
	data, _ := json.Marshal(figure)
	inband.Send(inband.Figure, data)
}
