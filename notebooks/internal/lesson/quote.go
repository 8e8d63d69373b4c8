package lesson

import (
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"

	"github.com/heaplab/gclab"
)

// quote is a function of the library as it is today, so that a lesson cannot show code that is not what runs.
func quote(file, function string) (string, error) {
	source, err := gclab.Sources.ReadFile(file)
	if err != nil {
		return "", err
	}
	positions := token.NewFileSet()
	parsed, err := goparser.ParseFile(positions, file, source, goparser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	for _, declaration := range parsed.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.Name == function {
			return fmt.Sprintf("// %s\n%s", file, source[positions.Position(f.Pos()).Offset:positions.Position(f.End()).Offset]), nil
		}
	}
	return "", fmt.Errorf("%s has no function %s", file, function)
}
