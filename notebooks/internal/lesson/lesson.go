// Package lesson reads the sources of the course and makes its notebooks. notebooks/README.md describes the format.
//
//   - parse.go reads a source into blocks, and quote.go fetches the library's code that it quotes.
//   - notebook.go turns blocks into cells, and prose.go expands the shorthand in their text.
//   - generate.go runs the cells.
package lesson

import (
	"fmt"
	"io/fs"
	"strings"
)

// Languages are the languages of the course, named as their folders are.
var Languages = []string{"en", "zh"}

// Text is one thing in each of the [Languages].
type Text map[string]string

// Course is all the lessons, in order.
type Course []Lesson

// Lesson is one source file.
type Lesson struct {
	Name   string // such as "03-full-gc"
	Blocks []Block
}

// Block is prose, a code cell or an exercise.
type Block struct {
	Line int // in the source

	Prose   Text
	Listing string   // fenced code that follows the prose in both languages
	Teaches []string // the corrections that this block's section makes
	Given   string   // numbers that the prose takes from elsewhere, not from a cell

	Code    string
	RealJVM bool    // the output depends on the machine's JDK
	Trials  []Trial // what the prose claims about the code

	Exercise string // an id in the catalogue
}

// Trial is one run of a cell: as it stands, or with a change that the prose invites.
type Trial struct {
	Old, New string // "" for no change
	Claims   []Claim
}

// Claim says that an expression has a value when the cell ends. Without one, it says that the cell shows the value.
type Claim struct{ Expression, Value string }

const extension = ".lesson"

// Read reads the lessons in a folder.
func Read(folder fs.FS) (Course, error) {
	files, err := fs.Glob(folder, "*"+extension)
	if err != nil {
		return nil, err
	}
	course := make(Course, len(files))
	for i, file := range files {
		source, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		course[i].Name = strings.TrimSuffix(file, extension)
		if course[i].Blocks, err = parse(string(source)); err != nil {
			return nil, fmt.Errorf("%s:%w", file, err)
		}
	}
	return course, nil
}

// File is the name of the lesson's notebook in each language's folder.
func (l Lesson) File() string { return l.Name + ".ipynb" }

// Number is the digits that the lesson's name starts with.
func (l Lesson) Number() string {
	number, _, _ := strings.Cut(l.Name, "-")
	return number
}

// Sections splits the lesson at its headings.
func (l Lesson) Sections() [][]Block {
	var sections [][]Block
	for _, block := range l.Blocks {
		if sections == nil || block.Heading("en") != "" {
			sections = append(sections, nil)
		}
		last := &sections[len(sections)-1]
		*last = append(*last, block)
	}
	return sections
}

// Heading is the heading that the block starts with, or "".
func (b Block) Heading(language string) string {
	first, _, _ := strings.Cut(b.Prose[language], "\n")
	if !strings.HasPrefix(first, "#") {
		return ""
	}
	return strings.TrimLeft(first, "# ")
}
