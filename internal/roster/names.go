package roster

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Key identifies a student however a spreadsheet has treated the id: it ignores letter
// case and leading zeros.
func (s Student) Key() string {
	key := cases.Fold().String(norm.NFKC.String(s.ID))
	if trimmed := strings.TrimLeft(key, "0"); trimmed != "" {
		return trimmed
	}
	return key
}

var (
	unsafeInFileName = regexp.MustCompile(`[^\pL\pN_@.-]+|^[.-]+|\.+$`)
	windowsDevice    = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)($|\.)`)
)

// FileName is a name for the student's files, without extension, that is safe on any
// system. An id that had to be changed gains a checksum, so that no two collide.
func (s Student) FileName() string {
	const longest = 50
	id := norm.NFC.String(s.ID)
	name := []rune(unsafeInFileName.ReplaceAllString(id, "_"))
	if string(name) == id && len(name) <= longest && !windowsDevice.MatchString(id) {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%x", strings.ReplaceAll(string(name[:min(len(name), longest)]), ".", "_"), sum[:3])
}

// word matches one Chinese character, or a run of other letters and digits.
var word = regexp.MustCompile(`\p{Han}|(?:[^\p{Han}\PL]|\pN)+`)

// words splits text, without case or accents, since platforms drop both from file names.
func words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	return word.FindAllString(cases.Fold().String(plain), -1)
}

func squash(text string) string { return strings.Join(words(text), "") }

// Index finds students by what a file is called.
type Index struct {
	students []Student
	exact    map[string]int
	known    map[string][]int // each squashed id, name or address, and who has it
}

// NewIndex indexes a class.
func NewIndex(students []Student) *Index {
	index := &Index{students: students, exact: map[string]int{}, known: map[string][]int{}}
	for i, s := range students {
		index.exact[s.FileName()] = i
		mailbox, _, _ := strings.Cut(s.Email, "@")
		aliases := []string{squash(s.ID), squash(s.Key()), squash(mailbox)}
		for _, name := range []string{s.Name, s.ID} {
			// Platforms differ on whether the family name comes first.
			for parts, turn := strings.Fields(name), 0; turn < len(parts); turn++ {
				aliases = append(aliases, squash(strings.Join(slices.Concat(parts[turn:], parts[:turn]), " ")))
			}
		}
		for _, alias := range aliases {
			if alias != "" && !slices.Contains(index.known[alias], i) {
				index.known[alias] = append(index.known[alias], i)
			}
		}
	}
	return index
}

// fileEnding is an extension, with the number that a browser gives to a second download.
var fileEnding = regexp.MustCompile(`(?i)(\s*\(\d+\)|-Copy\d+)?(\.(ipynb|zip|txt|json))+$`)

// Find lists the students that a path may belong to: none, one, or several if it is ambiguous.
// The outermost folder that settles it wins, because a platform names the folders and a
// student names the file.
func (x *Index) Find(path []string) []Student {
	var found []int
	for _, part := range path {
		here := x.named(fileEnding.ReplaceAllString(part, ""))
		if len(found) == 0 {
			found = here
		} else if both := common(found, here); len(both) > 0 {
			found = both
		}
		if len(found) == 1 {
			break
		}
	}
	students := make([]Student, len(found))
	for i, position := range found {
		students[i] = x.students[position]
	}
	return students
}

// named lists who is named in one part of a path. Mentions that agree narrow it down,
// as an id does for two students with one name, and mentions that disagree leave it open.
func (x *Index) named(part string) []int {
	if i, ok := x.exact[norm.NFC.String(part)]; ok {
		return []int{i}
	}
	const longestName = 12 // in words
	var everyone, agreed []int
	parts := words(part)
	for start, covered := 0, 0; start < len(parts); start++ {
		for end := min(len(parts), start+longestName); end > max(start, covered); end-- {
			if these := x.known[strings.Join(parts[start:end], "")]; these != nil {
				if everyone == nil {
					agreed = these
				}
				everyone, agreed, covered = append(everyone, these...), common(agreed, these), end
			}
		}
	}
	if len(agreed) > 0 {
		return agreed
	}
	slices.Sort(everyone)
	return slices.Compact(everyone)
}

func common(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(i int) bool { return !slices.Contains(b, i) })
}
