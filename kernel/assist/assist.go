// Package assist completes and explains the names in a cell that is still being typed.
//
// It cuts the cell off at the cursor, closes its brackets, and type-checks the
// program that would result. There is no language server to start.
package assist

import (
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

// cursorMark follows the name in question through the making of a program.
const cursorMark = "/*gclab:cursor*/"

// draft is the program for a cell that was cut off after a name.
type draft struct {
	Assistant
	file     *ast.File
	name     *ast.Ident
	receiver ast.Expr // what the name is selected from, if anything
}

// newDraft fails if before does not end in a name that is part of Go code.
func (a Assistant) newDraft(before, whole string) (*draft, bool) {
	closers := ""
	for _, bracket := range slices.Backward(openBrackets(before)) {
		closers += map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}[bracket.Kind]
	}
	// The cursor may be in the head of an if, a for or a case, inside any number of brackets.
	inner := len(closers) - len(strings.TrimLeft(closers, ")]"))
	var c *cell.Cell
	for _, filler := range []string{"", " {}", ";; {}", "; {}", ":"} {
		attempt, err := cell.Parse(before + cursorMark + closers[:inner] + filler + closers[inner:])
		if c == nil || err == nil {
			c = attempt
		}
		if err == nil {
			break
		}
	}
	if rest, _ := cell.Parse(whole); !rest.IsMagic { // it may declare things below the cursor
		a.Definitions = a.Definitions.With(rest)
	}
	a.Definitions = a.Definitions.With(c)

	d := &draft{Assistant: a}
	source := a.Definitions.Program(c, a.Catalog.Resolve).Source
	d.file, _ = parser.ParseFile(a.Catalog.FileSet(), "main.go", source, parser.AllErrors)
	end := d.file.FileStart + token.Pos(strings.Index(source, cursorMark))
	for node := range ast.Preorder(d.file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.End() == end {
			d.receiver = selector.X
		} else if ident, ok := node.(*ast.Ident); ok && ident.End() == end {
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
