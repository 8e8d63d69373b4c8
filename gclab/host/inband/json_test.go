package inband

import (
	"bytes"
	"encoding/json"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/heaplab/gclab/gclab/trace"
)

// This also fails if Figure gains a kind of field that AppendJSON does not know.
func TestAnyFigureSurvivesTheTrip(t *testing.T) {
	figures := rapid.Make[trace.Figure]()
	for seed := range 40 {
		sent := figures.Example(seed)
		data := AppendJSON(nil, sent)
		var received trace.Figure
		if err := json.Unmarshal(data, &received); err != nil || bytes.ContainsAny(data, "\n\x00") {
			t.Fatalf("%v in %.300q", err, data)
		}
		if diff := cmp.Diff(sent, received, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%.2000s", diff)
		}
	}
}

func TestValuesThatJSONLacks(t *testing.T) {
	if got := string(AppendJSON(nil, []float64{math.NaN(), math.Inf(1), 0.5})); got != "[null,null,0.5]" {
		t.Error(got)
	}
}
