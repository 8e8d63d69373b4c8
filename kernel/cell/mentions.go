package cell

import "go/ast"

// mentions are the names that some code takes from outside itself, each with the
// names selected from it: "fmt" with "Println", or "helper" with none.
type mentions map[string][]string

func findMentions(file *ast.File, root ast.Node) mentions {
	// The parser's own scopes are all that can be had before the imports are known.
	outside := func(ident *ast.Ident) bool {
		return ident.Obj == nil || file.Scope.Lookup(ident.Name) == ident.Obj
	}
	found := mentions{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if ident, ok := node.X.(*ast.Ident); ok && outside(ident) {
				found[ident.Name] = append(found[ident.Name], node.Sel.Name)
			}
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			if _, seen := found[node.Name]; !seen && outside(node) {
				found[node.Name] = nil
			}
		}
		return true
	}
	ast.Inspect(root, visit)
	return found
}

// Mentions reports whether the declaration may depend on a name from outside it.
func (d Decl) Mentions(name string) bool {
	_, ok := d.mentions[name]
	return ok
}
