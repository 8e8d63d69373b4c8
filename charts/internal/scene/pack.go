package scene

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
)

// compressors saves setting up a megabyte of tables for each chart.
var compressors = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, 3) // a valid level gives no error
	return writer
}}

// Pack gives the show as the player reads it: JSON, gzipped, in base64.
func (s *Show) Pack() (string, error) {
	var packed bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	if err := json.NewEncoder(compressor).Encode(s.data()); err != nil {
		return "", fmt.Errorf("encoding a chart: %w", err)
	}
	if err := compressor.Close(); err != nil {
		return "", fmt.Errorf("compressing a chart: %w", err)
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes()), nil
}

type object = map[string]any

func (s *Show) data() object {
	colours := map[string][2]string{}
	for _, colour := range palette {
		colours[colour.name] = [2]string{colour.light, colour.dark}
	}
	var inks inkList
	panels := make([]object, len(s.Panels))
	for i, panel := range s.Panels {
		layouts := EachSize(func(size Size) object {
			return object{"height": int(panel.Heights[size]), "grids": panel.grids(size), "looks": inks.encode(panel.looks[size])}
		})
		panels[i] = object{"name": panel.Name, "option": panel.option(), "layouts": layouts, "frames": panel.frames}
	}
	return object{
		"lang": s.Lang, "title": s.Title, "words": s.Words, "palette": colours, "font": Font, "inks": inks.all,
		"widths": Widths, "panels": panels, "steps": s.Steps, "poster": s.Poster,
		"subjects": orEmpty(s.Subjects), "remarks": orEmpty(s.Remarks.texts), "remarkFrames": orEmpty(s.Remarks.frames),
	}
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// inkList numbers inks in order of first use.
type inkList struct {
	all     []Ink
	numbers map[Ink]int
}

func (l *inkList) number(ink Ink) int {
	number, known := l.numbers[ink]
	if !known {
		if l.numbers == nil {
			l.numbers = map[Ink]int{}
		}
		number, l.all = len(l.all), append(l.all, ink)
		l.numbers[ink] = number
	}
	return number
}

// encode writes looks as nested arrays. They are the bulk of a chart, so it does not leave them to reflection.
func (l *inkList) encode(looks []Look) json.RawMessage {
	out := append(make([]byte, 0, 128*len(looks)), '[')
	numbers := func(values ...float64) {
		for _, value := range values {
			out = appendNumber(append(out, ','), value)
		}
	}
	for i, look := range looks {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendNumber(append(out, '['), look.X)
		numbers(look.Y, float64(look.Z), float64(look.Subject))
		for _, part := range look.Parts {
			out = append(out, ',', '[', '"', byte(part.Kind), '"', ',')
			out = strconv.AppendInt(out, int64(l.number(part.Ink)), 10)
			switch part.Kind {
			case RectPart:
				numbers(part.X, part.Y, part.W, part.H, part.Radius)
			case PathPart:
				out = append(append(append(out, ',', '"'), part.Text...), '"')
			case TextPart:
				numbers(part.X, part.Y)
				quoted, _ := json.Marshal(part.Text) // a string always encodes
				out = append(append(out, ','), quoted...)
			}
			out = append(out, ']')
		}
		out = append(out, ']')
	}
	return append(out, ']')
}
