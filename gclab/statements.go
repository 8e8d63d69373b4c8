package gclab

import (
	"runtime"
	"strings"

	"github.com/heaplab/gclab/gclab/host"
	"github.com/heaplab/gclab/gclab/trace"
)

const (
	libraryPath        = "github.com/heaplab/gclab/"
	maxStatementLength = 200
)

// statements numbers the source lines that operations come from, starting at 1.
type statements struct {
	texts  []string
	byText map[string]int
	byCall map[uintptr]int // 0 for a call from inside the library
}

// callersStatement finds the line that called a method of Lab. When that is the library's
// own code, the operation speaks for itself.
func (s *statements) callersStatement(op Op, spellOut bool) int {
	const skip = 4 // Callers, this function, do, and the method of Lab
	var call [1]uintptr
	runtime.Callers(skip, call[:])
	n, known := s.byCall[call[0]]
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{call[0]}).Next()
		if !isLibrary(frame) {
			n = s.intern(host.SourceLine(frame.File, frame.Line))
		}
		if s.byCall == nil {
			s.byCall = map[uintptr]int{}
		}
		s.byCall[call[0]] = n
	}
	if n == 0 && spellOut {
		return s.intern(op.String())
	}
	return n
}

func (s *statements) intern(text string) int {
	if text = shorten(text); text != "" && s.byText[text] == 0 {
		if s.byText == nil {
			s.byText = map[string]int{}
		}
		s.texts = append(s.texts, text)
		s.byText[text] = len(s.texts)
	}
	return s.byText[text]
}

func (s *statements) statementText(n int) string {
	if n == 0 {
		return ""
	}
	return s.texts[n-1]
}

// attachTo gives a trace the statements that it mentions, and no others.
func (s *statements) attachTo(tr *trace.Trace) {
	var used statements
	renumber := func(n *int) { *n = used.intern(s.statementText(*n)) }
	for i := range tr.Events {
		renumber(&tr.Events[i].Statement)
	}
	for i := range tr.Collections {
		renumber(&tr.Collections[i].Statement)
	}
	for i := range tr.Failures {
		renumber(&tr.Failures[i].Statement)
	}
	tr.Statements = used.texts
}

// learnersStatement is the innermost line on the call stack that is not the library's.
func learnersStatement() string {
	calls := make([]uintptr, 64)
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !isLibrary(frame) {
			return shorten(host.SourceLine(frame.File, frame.Line))
		}
	}
	return ""
}

func isLibrary(frame runtime.Frame) bool {
	return strings.HasPrefix(frame.Function, "runtime.") ||
		strings.HasPrefix(frame.Function, libraryPath) && !strings.HasSuffix(frame.File, "_test.go")
}

func shorten(text string) string {
	if len(text) <= maxStatementLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxStatementLength-len("…")], "") + "…"
}
