// Package assist completes and explains the names in a cell that is still being typed.
//
// It cuts the cell off at the cursor, closes its brackets, and type-checks the
// program that would result. There is no language server to start.
package assist

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/heaplab/gclab/kernel/catalog"
	"github.com/heaplab/gclab/kernel/cell"
)

// Assistant answers questions about one notebook. Cursors are offsets in bytes.
type Assistant struct {
	Catalog     *catalog.Catalog
	Definitions cell.Definitions
	Commands    []string
}

// cursorMark stands before the name in question throughout the making of a program.
const cursorMark = "/*gclab:cursor*/"

// draft is the program for a cell that was cut off after a name.
type draft struct {
	Assistant
	file     *ast.File
	name     *ast.Ident
	receiver ast.Expr // what the name is selected from, if anything
}

// finish makes a cell of code that stops short, mending as much as it can.
func finish(code string) *cell.Cell {
	closers := ""
	for _, bracket := range slices.Backward(openBrackets(code)) {
		closers += map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}[bracket.Kind]
	}
	c, err := cell.Parse(code + closers)
	if err == nil {
		return c
	}
	// The cursor may be in the head of an if, a for or a case, inside any number of brackets.
	inner := len(closers) - len(strings.TrimLeft(closers, ")]"))
	for _, filler := range []string{" {}", ";; {}", "; {}", ":"} {
		if mended, err := cell.Parse(code + closers[:inner] + filler + closers[inner:]); err == nil {
			return mended
		}
	}
	return c
}

// withoutMistakes finishes code, leaving out the first few earlier lines that have syntax errors.
func withoutMistakes(code string) *cell.Cell {
	const maxMistakes = 3
	lines, c := strings.Split(code, "\n"), finish(code)
	for range maxMistakes {
		_, err := cell.Parse(c.Source)
		problem, ok := errors.AsType[*cell.Problem](err)
		if !ok || problem.Line >= len(lines) {
			break
		}
		lines[problem.Line-1] = ""
		c = finish(strings.Join(lines, "\n"))
	}
	return c
}

// newDraft fails if before does not end in a name that is part of Go code.
func (a Assistant) newDraft(before, whole string) (*draft, bool) {
	start := len(strings.TrimRightFunc(before, isWordChar))
	c := withoutMistakes(before[:start] + cursorMark + before[start:])
	if rest, _ := cell.Parse(whole); !rest.IsMagic { // it may declare things below the cursor
		a.Definitions = a.Definitions.With(rest)
	}
	a.Definitions = a.Definitions.With(c)

	d := &draft{Assistant: a}
	source := a.Definitions.Program(c, a.Catalog.Resolve).Source
	d.file, _ = parser.ParseFile(a.Catalog.FileSet(), "main.go", source, parser.AllErrors)
	head, _, _ := strings.Cut(source, cursorMark)
	at := d.file.FileStart + token.Pos(len(head)+len(cursorMark))
	for node := range ast.Preorder(d.file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Pos() == at {
			d.receiver = selector.X
		} else if ident, ok := node.(*ast.Ident); ok && ident.Pos() == at && start < len(before) {
			d.name = ident
		}
	}
	return d, d.name != nil
}

// release lets the catalog forget the draft.
func (d *draft) release() {
	fset := d.Catalog.FileSet()
	fset.RemoveFile(fset.File(d.file.FileStart))
}

// importPath is that of the package that an expression names, or "".
func (d *draft) importPath(e ast.Expr, members ...string) string {
	ident, ok := e.(*ast.Ident)
	if !ok || ident.Obj != nil {
		return ""
	}
	if decl, found := d.Definitions.Find(ident.Name); found {
		return decl.Path
	}
	return d.Catalog.Resolve(ident.Name, members)
}

// check type-checks the draft. Without imports it is quicker, and still knows every scope.
func (d *draft) check(withImports bool) (*types.Package, *types.Info) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	return d.Catalog.Check("main", []*ast.File{d.file}, info, func(string) bool { return withImports }), info
}

func isWordChar(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// openBrackets lists those that code does not close, outermost first.
func openBrackets(code string) (open []cell.Token) {
	for t := range cell.Tokens([]byte(code)) {
		open = open[:t.Depth]
		if t.Kind == token.LPAREN || t.Kind == token.LBRACK || t.Kind == token.LBRACE {
			open = append(open, t)
		}
	}
	return open
}

// Unfinished reports whether code stops in the middle of something, and inside how many brackets.
func Unfinished(code string) (depth int, unfinished bool) {
	for t := range cell.Tokens([]byte(code)) {
		switch {
		case t.Kind == token.COMMENT:
			unfinished = unfinished || strings.HasPrefix(t.Text, "/*") && !strings.HasSuffix(t.Text, "*/")
		case t.Kind == token.STRING && t.Text[0] == '`' && strings.Count(t.Text, "`") == 1:
			return 0, true
		default:
			unfinished = t.Kind != token.SEMICOLON && t.Kind != token.ILLEGAL
		}
	}
	depth = len(openBrackets(code))
	return depth, unfinished || depth > 0
}
