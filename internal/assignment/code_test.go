package assignment

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/heaplab/gclab/internal/notebook"
)

// What a master and a submission do together is tested in internal/grading.

func TestAnyCodeCanBeRead(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"exercise.Predict(", "exercise.Construct(", `"a#1"`, `"`, "`", ",", "+", "(", ")", "{", "}", "\n", "\r\n", "%%", "!", "/*", "//",
		"a", "f", " = ", "const ", "var ", "func ", "type ", "import ", "(a) ", ".", "_", "init",
	})
	source := rapid.Map(rapid.SliceOfN(piece, 0, 30), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		sources := rapid.SliceOfN(source, 1, 4).Draw(t, "cells")
		code, err := ReadCode(sources)
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range code.Calls {
			if text, ok := code.Text(call); ok && strings.Trim(text, "\r") != "" && !strings.ContainsAny(strings.Join(sources, ""), text) {
				t.Fatalf("the answer %q is not in the notebook", text)
			}
		}
		for number := range sources {
			if program, err := code.Program(number, nil, func(string, []string) string { return "" }); err == nil && program.Source == "" {
				t.Fatal("a cell has neither a program nor an error")
			}
		}
	})
}

func TestCodeThatWouldTakeForEverIsRefused(t *testing.T) {
	for _, sources := range [][]string{
		make([]string, maxCells+1), slices.Repeat([]string{"var a, b int"}, maxNames), {strings.Repeat("exercise.Tune(\"a\", b)\n", maxCalls+1)},
	} {
		if _, err := ReadCode(sources); err == nil {
			t.Errorf("%d cells like %.30q were accepted", len(sources), sources[0])
		}
	}
	code, _ := ReadCode([]string{"const a = a + a\nexercise.Predict(\"x\", a)", "x := " + strings.Repeat("(", 200_000)})
	if _, ok := code.Text(code.Calls[0]); ok {
		t.Error("an endless constant has a value")
	}
	if _, err := code.Program(1, nil, nil); err == nil {
		t.Error("endless nesting was accepted")
	}
}

func TestNothingBetweenMarkersSurvives(t *testing.T) {
	marker := func(t *rapid.T, words string) string {
		spelt := rapid.SampledFrom([]string{"// %s", "\t//%s  ", "### %s", "<!-- %s -->", "=== %s ===", "// ### %s\r", "x := 1 // %s", "/* %s */"}).Draw(t, "marker")
		return strings.Replace(spelt, "%s", words, 1)
	}
	rapid.Check(t, func(t *rapid.T) {
		region := rapid.SampledFrom([]string{"SOLUTION", "HIDDEN", "HIDDEN TESTS"}).Draw(t, "region")
		source := "kept\n" + marker(t, "BEGIN "+region) + "\nsecret\n" + marker(t, "END "+region) + "\nlast"
		got, err := strip(notebook.Cell{Type: notebook.Code, Source: source})
		if err == nil && (strings.Contains(got, "secret") || !strings.HasPrefix(got, "kept\n") || !strings.HasSuffix(got, "\nlast")) {
			t.Fatalf("got %q", got)
		}
	})
}
