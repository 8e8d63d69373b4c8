package scenario

import (
	"fmt"
	"strings"
	"testing"
)

func TestScriptsAsPeopleTypeThem(t *testing.T) {
	const want = "flags -Xmx20M\nnode n 2048\nlink n 0 null\ngc\n"
	for _, text := range []string{want, "# title\r\n\r\nFLAGS\t-Xmx20M\r\n Node n 2k # two\r\nlink\u00a0n 0 NULL\rGC"} {
		if s, err := Parse(text); err != nil || s.String() != want {
			t.Errorf("%q gives %q, %v", text, s, err)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	var crowd strings.Builder
	for i := range MaxSlots {
		fmt.Fprintf(&crowd, "drop s%d\n", i)
	}
	for last, want := range map[string]string{
		"free a":               `line 4: "free" is no operation`,
		"alloc b":              `line 4: alloc takes 2 words after it, as in "alloc a 1"`,
		"alloc b 1.5M":         `line 4: "1.5M" is not a whole number`,
		"alloc b 2048M":        `line 4: "2048M" is not a whole number from 0 to`,
		"link a 0 a":           `line 4: "a" holds no node`,
		"copy b c":             `line 4: "c" holds no object`,
		"weak w null":          `line 4: "null" holds no object`,
		"probe a":              `line 4: "a" holds no soft`,
		"drop null":            "line 4: null cannot",
		"flags":                "line 4: there is already a flags line, line 2",
		"node n 1\nlink n 1 a": `line 5: "n" has no field 1`,
		crowd.String():         `line 35: "s31" is one slot more`,
	} {
		if _, err := Parse("# title\nflags -Xmx20M\nalloc a 1\n" + last); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
