package assist

import (
	"go/doc/comment"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/heaplab/gclab/kernel/cell"
)

// Inspect explains the name at the cursor or, failing that, the function whose
// arguments the cursor is among. It returns "" if it knows neither.
func (a Assistant) Inspect(source string, cursor int) string {
	ends := []int{len(source) - len(strings.TrimLeftFunc(source[cursor:], isWordChar))}
	for _, bracket := range slices.Backward(openBrackets(source[:cursor])) {
		if bracket.Kind == token.LPAREN {
			ends = append(ends, bracket.Offset)
			break
		}
	}
	if strings.HasSuffix(source[:cursor], "()") {
		ends = append(ends, cursor-len("()"))
	}
	for _, end := range ends {
		if d, ok := a.newDraft(source[:end], source); ok {
			defer d.release()
			if help := d.explain(); help != "" {
				return strings.TrimSpace(help)
			}
		}
	}
	return ""
}

func (d *draft) explain() string {
	if importPath := d.importPath(d.receiver, d.name.Name); importPath != "" {
		return d.memberHelp(importPath, d.name.Name)
	}
	main, info := d.check(true)
	object := info.ObjectOf(d.name)
	if _, isPackage := object.(*types.PkgName); object == nil || isPackage {
		if importPath := d.importPath(d.name); importPath != "" && d.receiver == nil {
			return withDoc("import \""+importPath+"\"", d.Catalog.Package(importPath).Doc)
		}
		return ""
	}
	name := object.Name()
	if d.receiver != nil {
		name = ownerName(object, info.TypeOf(d.receiver)) + "." + name
	}
	declaration := types.ObjectString(object, func(p *types.Package) string {
		if p == main {
			return ""
		}
		return p.Name()
	})
	switch decl, found := d.Definitions.Find(name); {
	case object.Pkg() == nil && d.receiver == nil:
		return d.memberHelp("builtin", name)
	case object.Pkg() != nil && object.Pkg() != main:
		return withDoc(declaration, d.Catalog.Package(object.Pkg().Path()).Members[name].Doc)
	case found && decl.Kind != cell.Import && (d.receiver != nil || object.Parent() == main.Scope()):
		return strings.ReplaceAll(decl.Source, cursorMark, "")
	default:
		return declaration
	}
}

func (d *draft) memberHelp(importPath, name string) string {
	member, ok := d.Catalog.Package(importPath).Members[name]
	if !ok {
		return ""
	}
	return withDoc(d.Catalog.Declaration(member), member.Doc)
}

// withDoc leaves the breaking of lines to the tooltip, whose width varies.
func withDoc(declaration, doc string) string {
	printer := comment.Printer{TextWidth: -1, TextCodePrefix: "    "}
	return declaration + "\n\n" + string(printer.Text(new(comment.Parser).Parse(doc)))
}

// ownerName names the type that declares a method, or else the one that a field was selected from.
func ownerName(member types.Object, selectedFrom types.Type) string {
	if method, ok := member.(*types.Func); ok && method.Signature().Recv() != nil {
		selectedFrom = method.Signature().Recv().Type()
	}
	if pointer, ok := selectedFrom.(*types.Pointer); ok {
		selectedFrom = pointer.Elem()
	}
	if named, ok := types.Unalias(selectedFrom).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}
