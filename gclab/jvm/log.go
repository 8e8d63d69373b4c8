package jvm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/heaplab/gclab/gclab/scenario"
)

// baseline must equal Replay.BASELINE.
const baseline = 1 << 20

// readLog turns Replay's output into a recording. Its own lines start with "@" and share a
// stream with the GC log, so their places tell which operation caused which collection.
func readLog(log string, s scenario.Scenario) (scenario.Recording, error) {
	r := scenario.NewRecording(s)
	warmUp, rest, _ := strings.Cut(log, "@start\n")
	body, end, _ := strings.Cut(rest, "@end\n")
	if err := readWarmUp(&r, collections(warmUp, scenario.Position{})); err != nil {
		return r, err
	}
	var capacity scenario.State
	r.Final, capacity = spaces(between(end, "Heap before GC", "Heap after GC"))
	r.Capacity = scenario.Capacity{Eden: capacity.Eden, Survivor: capacity.From, Old: capacity.Old}

	phantom := s.ProbesPhantom()
	for i, text := range strings.Split(body, "@op\n")[1:] {
		at := scenario.Position{Op: i, Line: s.Ops[i].Line}
		r.Collections = append(r.Collections, collections(text, at)...)
		if seen := between(text, "@probe ", "\n"); seen != "" {
			probed := scenario.Probed{Position: at, Slot: s.Ops[i].Slot, Enqueued: strings.HasSuffix(seen, "1")}
			if !phantom[i] {
				probed.Cleared = new(strings.HasPrefix(seen, "1"))
			}
			r.Probes = append(r.Probes, probed)
		}
		if strings.Contains(text, "@oom") {
			r.OOM = &at
		}
	}
	return r, nil
}

func readWarmUp(r *scenario.Recording, warmUp []scenario.Collection) error {
	young := slices.DeleteFunc(slices.Clone(warmUp), func(c scenario.Collection) bool { return c.Young == nil })
	if len(young) > 1 || len(young) == 1 && young[0].Before.Old == 0 {
		return t("Eden is too small for a JVM to start without collecting. It needs about 2 MB: raise -Xmn or -Xmx.",
			"Eden 区太小，JVM 还没启动完就得回收。它至少需要 2 MB 左右：请调大 -Xmn 或 -Xmx。").Err()
	}
	if len(warmUp) == 0 || warmUp[len(warmUp)-1].After != (scenario.State{Old: baseline}) {
		return t("The JVM could not fit its own objects and the script into 1 MB of Old. Shorten the script, or make Old larger.",
			"JVM 无法把自身对象和脚本放进老年代的 1 MB 里。请缩短脚本，或调大老年代。").Err()
	}
	r.Baseline, r.WarmUpGCs = baseline, len(young)
	return nil
}

// collections reads a stretch of log. Each collection starts with a line such as
// "GC(3) Pause Young (Allocation Failure)", and then the heap before it.
func collections(log string, at scenario.Position) (found []scenario.Collection) {
	parts := strings.Split(log, "Heap before GC")
	for i, text := range parts[1:] {
		heading := parts[i][max(0, strings.LastIndex(parts[i], "Pause ")):]
		during, after, _ := strings.Cut(text, "Heap after GC")
		c := scenario.Collection{Position: at, Kind: strings.ToLower(between(heading, "Pause ", " ")), Cause: between(heading, " (", ")\n")}
		c.Before, _ = spaces(during)
		c.After, _ = spaces(after)
		if c.Kind == "young" {
			c.Young = readYoung(during)
		}
		found = append(found, c)
	}
	return found
}

func readYoung(log string) *scenario.Young {
	y := &scenario.Young{PromotionFailed: strings.Contains(strings.ToLower(log), "promotion failed"), Ages: map[int]int64{}}
	if threshold, err := strconv.Atoi(between(log, "new threshold ", " ")); err == nil {
		y.Threshold = &threshold
	}
	y.Skipped = y.Threshold == nil && !y.PromotionFailed
	for _, row := range strings.Split(log, "- age")[1:] { // "   1:     262160 bytes, …"
		age, _ := strconv.Atoi(strings.TrimSpace(between(row, "", ":")))
		y.Ages[age], _ = strconv.ParseInt(strings.TrimSpace(between(row, ":", "bytes")), 10, 64)
	}
	return y
}

// spaces reads lines such as "eden space 8192K, 25% used [0xfec00000, 0xfee00010, 0xff400000)",
// whose addresses are the bottom, the top of what is used, and last of all the end.
func spaces(log string) (used, capacity scenario.State) {
	read := func(name string) (used, capacity int64) {
		_, line, _ := strings.Cut(log, name)
		var addresses []int64
		for word := range strings.SplitSeq(between(line, "[", ")"), ",") {
			address, _ := strconv.ParseInt(strings.TrimSpace(word), 0, 64)
			addresses = append(addresses, address)
		}
		last := len(addresses) - 1
		return addresses[min(1, last)] - addresses[0], addresses[last] - addresses[0]
	}
	used.Eden, capacity.Eden = read(" eden space ")
	used.From, capacity.From = read(" from space ")
	used.To, capacity.To = read(" to   space ")
	used.Old, capacity.Old = read(" the space ")
	return used, capacity
}

// between is the text from the first opening to the next closing, or "".
func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, closed := strings.Cut(rest, closing)
	if !closed {
		return ""
	}
	return inside
}
