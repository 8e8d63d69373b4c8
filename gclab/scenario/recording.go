package scenario

import (
	"fmt"
	"reflect"
	"strings"
)

// Recording is every collection of a scenario, exact to the byte.
type Recording struct {
	Java        string       `json:"java,omitempty"` // the JDK's version; "" from the simulator
	Flags       []string     `json:"flags"`
	Capacity    Capacity     `json:"capacity"`
	Baseline    int64        `json:"baseline"`         // bytes in Old before the first operation
	WarmUpGCs   int          `json:"warmup_young_gcs"` // young collections before it, which promoted nothing
	Collections []Collection `json:"collections"`
	Probes      []Probed     `json:"probes"`
	OOM         *Position    `json:"oom"` // the first OutOfMemoryError ends a scenario
	Final       State        `json:"final"`
}

// Capacity is the size of Eden, of one survivor space, and of Old.
type Capacity struct {
	Eden     int64 `json:"eden"`
	Survivor int64 `json:"survivor"`
	Old      int64 `json:"old"`
}

// State is the used bytes of each space. To is 0, except around a promotion failure.
type State struct {
	Eden int64 `json:"eden"`
	From int64 `json:"from"`
	To   int64 `json:"to"`
	Old  int64 `json:"old"`
}

// Position names an operation: by its number from 0, and by its line from 1.
type Position struct {
	Op   int `json:"op"`
	Line int `json:"line"`
}

// Collection is one collection. Kind is "young" or "full".
type Collection struct {
	Position
	Kind   string `json:"kind"`
	Cause  string `json:"cause"`
	Before State  `json:"before"`
	After  State  `json:"after"`
	*Young
}

// Young is what only a young collection has.
type Young struct {
	PromotionFailed bool          `json:"promotion_failed"`
	Skipped         bool          `json:"skipped"`   // logged, but judged unsafe and not run
	Threshold       *int          `json:"threshold"` // nil in those two cases
	Ages            map[int]int64 `json:"ages"`      // survivor bytes by age
}

// Probed is what a probe saw.
type Probed struct {
	Position
	Slot     string `json:"slot"`
	Cleared  *bool  `json:"cleared"` // nil for a phantom reference
	Enqueued bool   `json:"enqueued"`
}

// NewRecording starts a recording whose lists are empty rather than missing.
func NewRecording(s Scenario) Recording {
	return Recording{Flags: append([]string{}, s.Flags...), Collections: []Collection{}, Probes: []Probed{}}
}

// Differences lists where a prediction departs from what really happened. Only the first of
// the collections is named, because all after it follow from it.
func (r Recording) Differences(actual Recording) (found []string) {
	differs := func(what string, predicted, actual any) bool {
		if reflect.DeepEqual(predicted, actual) {
			return false
		}
		found = append(found, fmt.Sprintf("%s: %+v ≠ %+v", what, predicted, actual))
		return true
	}
	differs("capacity", r.Capacity, actual.Capacity)
	differs("baseline", r.Baseline, actual.Baseline)
	differs("warm-up", r.WarmUpGCs, actual.WarmUpGCs)
	for i := range min(len(r.Collections), len(actual.Collections)) {
		if differs(fmt.Sprintf("collection #%d", i+1), r.Collections[i], actual.Collections[i]) {
			break
		}
	}
	differs("collections", len(r.Collections), len(actual.Collections))
	for i := range min(len(r.Probes), len(actual.Probes)) {
		if differs(fmt.Sprintf("probe #%d", i+1), r.Probes[i], actual.Probes[i]) {
			break
		}
	}
	differs("probes", len(r.Probes), len(actual.Probes))
	differs("OutOfMemoryError", r.OOM, actual.OOM)
	differs("final", r.Final, actual.Final)
	return found
}

func (c Collection) String() string {
	text := fmt.Sprintf("line %d, %s (%s) %+v → %+v", c.Line, c.Kind, c.Cause, c.Before, c.After)
	if c.Young != nil {
		text += ", " + c.outcome()
	}
	return text
}

func (y *Young) outcome() string {
	switch {
	case y.PromotionFailed:
		return "Promotion failed"
	case y.Threshold == nil:
		return "Skipped: Old cannot guarantee the promotion"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "New threshold %d", *y.Threshold)
	for age := range 17 {
		if y.Ages[age] > 0 {
			fmt.Fprintf(&text, "; age %d: %d bytes", age, y.Ages[age])
		}
	}
	return text.String()
}

func (p Probed) String() string {
	cleared := "get() is always null"
	if p.Cleared != nil {
		cleared = fmt.Sprintf("cleared: %t", *p.Cleared)
	}
	return fmt.Sprintf("%s %s, enqueued: %t", p.Slot, cleared, p.Enqueued)
}
