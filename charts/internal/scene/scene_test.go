package scene

import (
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestFramesHoldOnlyWhatChanged(t *testing.T) {
	var panel Panel
	layer := NewLayer(&panel, func(_ Size, _ int, x float64) Look { return Look{X: x, Z: 1} })
	for _, places := range [][]float64{{1, 2}, {1, 2}, {1, 3}, {1}, {1, 2}} {
		for key, x := range places {
			layer.Put(key, x)
		}
		panel.EndStep()
	}
	want := [][]int{{0, 1, 1, 1}, {}, {1, 2}, {1, 0}, {1, 1}}
	if got := panel.frames.encode(); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the frames are %v, want %v", got, want)
	}
}

func TestTextKeepsWithinItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("iW a#对象，。é😀"))).Draw(t, "text")
		width := rapid.Float64Range(40, 200).Draw(t, "width")
		if fitted := Strong.Fit(text, width); Strong.Measure(fitted) > width+0.01 || fitted != text && !strings.Contains(fitted, "…") {
			t.Fatalf("fitted to %q", fitted)
		}
		lines := Strong.Wrap(text, width)
		for _, line := range lines {
			if Strong.Measure(strings.TrimSpace(line)) > width+Strong.Size {
				t.Fatalf("%q is too long", line)
			}
		}
		if squeeze := strings.NewReplacer(" ", "").Replace; squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Fatalf("wrapped to %q", lines)
		}
	})
}

// luminance is WCAG's relative luminance of a colour such as #abc or #aabbcc.
func luminance(t *testing.T, css string) (sum float64) {
	digits := (len(css) - 1) / 3
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		level, err := strconv.ParseUint(strings.Repeat(css[1+i*digits:][:digits], 2/digits), 16, 8)
		if err != nil {
			t.Fatal(err)
		}
		if c := float64(level) / 255; c <= 0.04045 {
			sum += weight * c / 12.92
		} else {
			sum += weight * math.Pow((c+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func TestContrastInBothThemes(t *testing.T) {
	check := func(least float64, front Colour, backs ...Colour) {
		for _, back := range backs {
			for _, pair := range [][2]string{{palette[front].light, palette[back].light}, {palette[front].dark, palette[back].dark}} {
				a, b := luminance(t, pair[0])+0.05, luminance(t, pair[1])+0.05
				if ratio := max(a/b, b/a); ratio < least {
					t.Errorf("%s on %s %v has a contrast of %.1f, want %.1f", front, back, pair, ratio, least)
				}
			}
		}
	}
	const text, lines = 4.5, 3
	check(text, Text1, Paper, Wash, Rule, BlueTint, GreenTint, AmberTint, PurpleTint, DangerTint)
	check(text, Text2, Paper, Wash)
	check(text, OnLight, White, Grey)
	check(text, OnDark, Black)
	check(text, Paper, Accent, Blue, Green, Purple, Danger)
	check(lines, Frame, Paper)
	check(2, Grey, White, Black)
}
