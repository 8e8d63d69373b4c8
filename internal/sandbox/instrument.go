package sandbox

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

const guestPackage = "github.com/heaplab/gclab/gclab/exercise/guest"

func entryName(number int) string { return fmt.Sprint("mainOfCell", number) }

// instrument makes a cell's program count its steps, disarms its compiler directives, and
// renames its main so that it can share a module. Every line stays where it was.
func instrument(program string, number int) (string, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", program, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	type insertion struct {
		at   token.Pos
		text string
	}
	const step = "gclabGuest.Step();"
	insertions := []insertion{{file.Name.End(), `; import gclabGuest "` + guestPackage + `"`}}
	countIn := func(body *ast.BlockStmt) {
		if body != nil {
			insertions = append(insertions, insertion{body.Lbrace + 1, step})
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil && node.Name.Name == "main" {
				insertions = append(insertions, insertion{node.Name.End(), fmt.Sprint("OfCell", number)})
			}
			countIn(node.Body)
		case *ast.FuncLit:
			countIn(node.Body)
		case *ast.ForStmt:
			countIn(node.Body)
		case *ast.RangeStmt:
			countIn(node.Body)
		case *ast.BranchStmt:
			if node.Tok == token.GOTO {
				insertions = append(insertions, insertion{node.Pos(), step})
			}
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:") {
				insertions = append(insertions, insertion{comment.Pos() + token.Pos(len("//")), " "})
			}
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })

	var out strings.Builder
	done := 0
	for _, insert := range insertions {
		at := int(insert.at - file.FileStart)
		out.WriteString(program[done:at] + insert.text)
		done = at
	}
	return out.String() + program[done:], nil
}
