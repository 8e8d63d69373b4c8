package assignment

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/notebook"
)

var (
	// marker also matches nbgrader's spellings, so that one notebook can serve both.
	marker = regexp.MustCompile(`(?i)^(\s*)(?://|<!--)?[\s#=]*(BEGIN|END)[\s_-]*(SOLUTIONS?|HIDDEN)(?:\s+(?:TESTS?|CHECKS?))?[\s#=]*(?:-->)?\s*$`)
	// strayMarker would be taken for ordinary text, and what it was meant to hide handed out.
	strayMarker = regexp.MustCompile(`(BEGIN|END)[\s_-]*(SOLUTION|HIDDEN)|(?i:(//|/\*|<!--)\s*(BEGIN|END)[\s_-]*(SOLUTION|HIDDEN))`)

	msgMoreAtGrading = lang.T("// The rest is added when this is graded.", "// 其余部分在评分时才会加上。")
)

// strip removes a cell's solutions and hidden parts. In code, a comment says what is missing.
func strip(c notebook.Cell) (string, error) {
	var out strings.Builder
	open, openedAt, number := "", 0, 0
	for line := range strings.Lines(c.Source) {
		number++
		m := marker.FindStringSubmatch(line)
		if m == nil {
			if open == "" && strayMarker.MatchString(line) {
				return "", fmt.Errorf("line %d: a marker such as // BEGIN SOLUTION must be alone on its line", number)
			}
			if open == "" {
				out.WriteString(line)
			}
			continue
		}
		indent, edge, region := m[1], strings.ToUpper(m[2]), strings.TrimSuffix(strings.ToUpper(m[3]), "S")
		switch {
		case edge == "BEGIN" && open == "":
			open, openedAt = region, number
			if c.Type == notebook.Code {
				out.WriteString(indent + standIn(region) + "\n")
			}
		case edge == "END" && open == region:
			open = ""
		case open == "":
			return "", fmt.Errorf("line %d: END %s has no BEGIN %[2]s", number, region)
		default:
			return "", fmt.Errorf("line %d: BEGIN %s needs its END %[2]s before line %d", openedAt, open, number)
		}
	}
	if open != "" {
		return "", fmt.Errorf("line %d: BEGIN %s has no END %[2]s in the same cell", openedAt, open)
	}
	source := strings.TrimRight(out.String(), " \r\n")
	if strings.TrimSpace(source) == standIn("HIDDEN") {
		return "", nil
	}
	return source, nil
}

func standIn(region string) string {
	if region == "HIDDEN" {
		return msgMoreAtGrading.In(lang.Current())
	}
	return exercise.Placeholder.In(lang.Current())
}
