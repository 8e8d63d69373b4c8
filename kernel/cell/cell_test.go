package cell

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func noImports(string, []string) string { return "" }

func mustParse(t rapid.TB, source string) *Cell {
	t.Helper()
	c, err := Parse(source)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return c
}

func typeCheck(t rapid.TB, p Program) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", p.Source, 0)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, p.Source)
	}
	checked, err := new(types.Config).Check("main", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, p.Source)
	}
	return checked
}

func TestCellAsPeopleSaveIt(t *testing.T) {
	const clean = "%env A \\\n  b\nconst s = `\n%x\n!y`\n!ls\n%% -v\nprintln(s)\n"
	want := mustParse(t, clean)
	commands := []Command{{Name: "%env", Rest: "A    b", Line: 1}, {Name: "!", Rest: "ls", Line: 6}, {Name: "%%", Rest: "-v", Line: 7}}
	if diff := cmp.Diff(commands, want.Commands); diff != "" || want.Decls[0].Source != "const s = `\n%x\n!y`" || want.Main.Source != "println(s)" {
		t.Fatalf("%s\n%+v\n%+v", diff, want.Decls, want.Main)
	}
	for _, source := range []string{strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean} {
		if diff := cmp.Diff(want, mustParse(t, source), cmp.AllowUnexported(Decl{})); diff != "" {
			t.Errorf("%q: %s", source, diff)
		}
	}
	if c := mustParse(t, "\n  %%bash  \r\necho\r\n"); !c.IsMagic || c.Commands[0].Body != "echo\n" {
		t.Errorf("%+v", c)
	}
	if c := mustParse(t, "\t%%\nvar x = 1"); len(c.Decls) > 0 || c.Main == nil {
		t.Errorf("an indented %%%% gave %+v", c)
	}
}

func TestArgs(t *testing.T) {
	for rest, want := range map[string][]string{
		``:                   nil,
		`a  "b c"d ""`:       {"a", "b cd", ""},
		`C:\temp "a\t\"\\b"`: {`C:\temp`, "a\t\"\\b"},
		`"""`:                {""},
	} {
		if got := (Command{Rest: rest}).Args(); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", rest, got, want)
		}
	}
}

func TestOversizedCell(t *testing.T) {
	if _, err := Parse(strings.Repeat("x", MaxSize+1)); err == nil || !strings.Contains(err.Error(), "4 MB") {
		t.Error(err)
	}
}

func TestProgramDoesNotGrowWithTheNotebook(t *testing.T) {
	first, last := mustParse(t, "func used() {}"), mustParse(t, "used()")
	defs := Definitions{}.With(first)
	early := defs.Program(last, noImports)
	for i := range 200 {
		defs = defs.With(mustParse(t, fmt.Sprintf("type T%d int\nfunc (T%[1]d) used() {}\nvar v%[1]d = T%[1]d.used", i)))
	}
	if diff := cmp.Diff(early.Source, defs.Program(last, noImports).Source); diff != "" {
		t.Error(diff)
	}
}

// Whatever is defined and redefined, the program compiles, and each name is what it was last made.
func TestLastDefinitionWins(t *testing.T) {
	forms := []struct{ code, first, second string }{
		{"func %s() {}; func %s() int { unused := 1; return 2 }", "func()", "func() int"},
		{"var %s, %s = func() (int8, int16) { x := 0; return 1, 2 }()", "int8", "int16"},
		{"var (\n\t%s uint8\n\t%s = 1.5\n)", "uint8", "float64"},
		{"const %s, %s = true, \"s\"", "untyped bool", "untyped string"},
		{"// 注释\ntype (\n\t%s = []int\n\t%s = error\n)", "[]int", "error"},
	}
	rapid.Check(t, func(t *rapid.T) {
		var defs Definitions
		want := map[string]string{}
		for range rapid.IntRange(1, 8).Draw(t, "cells") {
			form := rapid.SampledFrom(forms).Draw(t, "form")
			names := rapid.Permutation([]string{"a", "bb", "堆", "dddd"}).Draw(t, "names")
			defs = defs.With(mustParse(t, fmt.Sprintf(form.code, names[0], names[1])))
			want[names[0]], want[names[1]] = form.first, form.second
		}
		for name, typeName := range want {
			use := "_ = " + name
			if d, _ := defs.Find(name); d.Kind == Type {
				use = "var _ " + name
			}
			object := typeCheck(t, defs.Program(mustParse(t, "%%\n"+use), noImports)).Scope().Lookup(name)
			if got := types.Unalias(object.Type()).String(); got != typeName {
				t.Fatalf("%s is %s, want %s", name, got, typeName)
			}
		}
	})
}

// Half-typed code gives an error inside the cell, or else a program that parses.
func TestAnyTextIsHandled(t *testing.T) {
	pieces := strings.Split("func|f|x|(|)|{|}|[|]|\n|\n| |;|,|:=|=|var |const |type |import |if |for |switch |case |select|:|range |.|1|\"|\"fmt\"|`|/*|*/|//|%%|%exec |!|\\|//gonb:|iota|（|\x00|\xff|package ", "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "")
			c, err := Parse(source)
			p := Definitions{}.With(c).With(c).Program(c, noImports)
			if problem, ok := errors.AsType[*Problem](err); ok {
				if problem.File != c.File || problem.Line < 1 || problem.Line > 1+strings.Count(source, "\n") {
					t.Fatalf("%q: %v", source, err)
				}
			} else if _, err := parser.ParseFile(token.NewFileSet(), "", p.Source, 0); err != nil {
				t.Fatalf("%q: %v in:\n%s", source, err, p.Source)
			}
		}
	})
}

// BenchmarkLongCell should take the same time for each declaration at every size.
func BenchmarkLongCell(b *testing.B) {
	for _, size := range []int{100, 10_000} {
		var source strings.Builder
		for i := range size {
			fmt.Fprintf(&source, "%%args %d\nfunc f%[1]d() { x := v%[1]d }\nvar v%[1]d = 1\ny%[1]d := 2\n", i)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				c := mustParse(b, source.String())
				Definitions{}.With(c).With(c).Program(c, noImports)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/declaration")
		})
	}
}
