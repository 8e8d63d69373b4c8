// Package lesson reads the source of a lesson and makes its notebooks. notebooks/README.md describes the format.
package lesson

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// Languages are the languages of the course, named as their folders are.
var Languages = []string{"en", "zh"}

// Lesson is one source file.
type Lesson struct {
	Name   string // the file's, less ".lesson"
	Blocks []Block
}

// Block becomes one cell. It holds either prose or code.
type Block struct {
	Line  int
	Prose map[string]string // by language
	Code  string
}

// ReadAll reads the lessons in a folder, in name order.
func ReadAll(folder fs.FS) ([]Lesson, error) {
	files, err := fs.Glob(folder, "*.lesson")
	if err != nil {
		return nil, err
	}
	lessons := make([]Lesson, len(files))
	for i, file := range files {
		source, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		if lessons[i], err = Parse(strings.TrimSuffix(file, path.Ext(file)), string(source)); err != nil {
			return nil, err
		}
	}
	return lessons, nil
}

// Parse reads one lesson.
func Parse(name, source string) (Lesson, error) {
	l := Lesson{Name: name}
	line := 1
	for _, part := range strings.Split("\n"+source, "\n@")[1:] {
		directive, body, _ := strings.Cut(part, "\n")
		body = strings.TrimSpace(body)
		switch directive {
		case "en":
			l.Blocks = append(l.Blocks, Block{Line: line, Prose: map[string]string{"en": body}})
		case "zh":
			l.Blocks[len(l.Blocks)-1].Prose["zh"] = body
		case "go":
			l.Blocks = append(l.Blocks, Block{Line: line, Code: "%%\n" + body})
		default:
			return l, fmt.Errorf("%s:%d: unknown directive @%s", name, line, directive)
		}
		line += strings.Count(part, "\n") + 1
	}
	return l, nil
}
