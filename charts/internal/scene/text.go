package scene

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Measure estimates a text's width. Go cannot ask the reader's browser, so it errs on the wide side.
func (i Ink) Measure(text string) float64 {
	width := 0.0
	for _, r := range text {
		width += i.advance(r)
	}
	return width
}

// ems holds the widths of ASCII's characters in classes, as fractions of the font size.
var ems = func() (ems [utf8.RuneSelf]float64) {
	for r := range ems {
		ems[r] = 0.56
	}
	for characters, em := range map[string]float64{
		"ijl'|": 0.24, " !,./:;[\\]ftI": 0.29, "()-r`{}\"": 0.35, "cksvxyzJ": 0.51, "+<=>~FTZ": 0.61,
		"&ABEKPSVXY": 0.68, "CDHNRUw": 0.73, "GOQ": 0.78, "Mm%": 0.87, "W@": 1,
	} {
		for _, r := range characters {
			ems[r] = em
		}
	}
	return ems
}()

func (i Ink) advance(r rune) float64 {
	em := 1.0
	switch {
	case r < utf8.RuneSelf:
		em = ems[r]
	case r == '·':
		em = 0.35
	case r < 0x530: // the rest of Latin, Greek and Cyrillic
		em = 0.72
	case isWide(r):
		return i.Size
	case unicode.Is(unicode.So, r): // emoji
		em = 1.3
	}
	if i.Bold {
		em += 0.05
	}
	return em * i.Size
}

func isWide(r rune) bool { return r >= 0x2E80 && r <= 0xFFEF }

// Fit shortens a text to a width by leaving out its middle, since names often differ only at the end.
// It gives "" if not even one character fits.
func (i Ink) Fit(text string, width float64) string {
	if i.Measure(text) <= width+0.01 {
		return text
	}
	runes := []rune(text)
	room := width - i.advance('…')
	head, tail := 0, len(runes)
	for head < tail {
		fromHead := head <= 2*(len(runes)-tail)
		next := runes[tail-1]
		if fromHead {
			next = runes[head]
		}
		if room -= i.advance(next); room < 0 {
			break
		}
		if fromHead {
			head++
		} else {
			tail--
		}
	}
	if head == 0 {
		return ""
	}
	return string(runes[:head]) + "…" + string(runes[tail:])
}

// First gives the first of the texts that fits a width, or else "".
func (i Ink) First(width float64, texts ...string) string {
	for _, text := range texts {
		if i.Measure(text) <= width {
			return text
		}
	}
	return ""
}

// Wrap breaks a text into lines: at spaces, between Chinese characters, or anywhere in a word too long for a line.
func (i Ink) Wrap(text string, width float64) []string {
	var lines []string
	start, lastBreak, used := 0, 0, 0.0
	previous := ' '
	for at, r := range text {
		if (previous == ' ' || isWide(previous) || isWide(r)) && !strings.ContainsRune("，。、：；！？）”", r) && !strings.ContainsRune("（“", previous) {
			lastBreak = at
		}
		if used += i.advance(r); used > width && r != ' ' && at > start {
			if lastBreak <= start {
				lastBreak = at
			}
			lines = append(lines, strings.TrimSpace(text[start:lastBreak]))
			start = lastBreak
			used = i.Measure(text[start:at]) + i.advance(r)
		}
		previous = r
	}
	if start < len(text) {
		lines = append(lines, text[start:])
	}
	return lines
}

// Paragraph adds wrapped text whose top is at y, and returns the y below it.
func (l *Look) Paragraph(ink Ink, x, y, width float64, text string) float64 {
	pitch := ink.Size + 5
	for _, line := range ink.Wrap(text, width) {
		l.Add(Text(ink, x, y+pitch/2, line))
		y += pitch
	}
	return y
}
