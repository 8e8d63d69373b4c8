package catalog

import (
	"go/ast"
	gobuild "go/build"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/kernel/build"
	"github.com/heaplab/gclab/kernel/cell"
)

// Package is the part of a package that its users see.
type Package struct {
	Doc     string
	Members map[string]Member // exported names; a method or field is "Type.Name"

	allPublic bool        // as in package builtin
	files     []*ast.File // without function bodies
	types     *types.Package
}

// Member is one exported name.
type Member struct {
	Kind cell.Kind
	Doc  string
	node ast.Node
}

// Declaration is a member's source, without any body or private fields.
func (c *Catalog) Declaration(m Member) string {
	var text strings.Builder
	if _, isFunc := m.node.(*ast.FuncDecl); !isFunc {
		text.WriteString(string(m.Kind) + " ")
	}
	_ = format.Node(&text, c.fset, m.node) // it fails only for a field, which has no form of its own
	return text.String()
}

// Package reads a package. One that cannot be found has no members.
func (c *Catalog) Package(importPath string) *Package {
	if p, ok := c.packages[importPath]; ok {
		return p
	}
	p := &Package{Members: map[string]Member{}, files: c.parseDir(c.dir(importPath)), allPublic: importPath == "builtin"}
	for _, file := range p.files {
		p.Doc += file.Doc.Text()
		file.Comments = nil
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool { return !p.keep(decl) })
	}
	c.packages[importPath] = p
	return p
}

func (c *Catalog) parseDir(dir string) []*ast.File {
	context := gobuild.Default
	context.BuildTags, context.CgoEnabled = []string{build.Tag}, false
	entries, _ := os.ReadDir(dir)
	files := make([]*ast.File, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		group.Go(func() error {
			if match, _ := context.MatchFile(dir, name); match {
				files[i], _ = parser.ParseFile(c.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
			}
			return nil
		})
	}
	_ = group.Wait()
	return slices.DeleteFunc(files, func(file *ast.File) bool { return file == nil })
}

// keep records a declaration's exported names, trims it, and reports whether users can depend on it.
func (p *Package) keep(decl ast.Decl) bool {
	if f, ok := decl.(*ast.FuncDecl); ok {
		name := f.Name.Name
		if receiver := cell.Receiver(f); receiver != "" {
			name = receiver + "." + name
		}
		if f.Name.IsExported() || p.allPublic {
			p.Members[name] = Member{cell.Func, f.Doc.Text(), f}
		}
		f.Body, f.Doc = nil, nil
		return f.Name.IsExported()
	}
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return false
	}
	exported := false
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() || p.allPublic {
				p.Members[spec.Name.Name] = Member{cell.Type, firstText(spec.Doc, group.Doc), spec}
			}
			p.keepFields(spec)
			spec.Doc = nil
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.IsExported() || p.allPublic {
					p.Members[name.Name] = Member{cell.Kind(group.Tok.String()), firstText(spec.Doc, spec.Comment, group.Doc), spec}
					exported = true
				}
			}
			spec.Doc, spec.Comment = nil, nil
		}
	}
	return exported || group.Tok != token.VAR
}

func (p *Package) keepFields(spec *ast.TypeSpec) {
	var fields *ast.FieldList
	switch t := spec.Type.(type) {
	case *ast.StructType:
		fields = t.Fields
	case *ast.InterfaceType:
		fields = t.Methods
	default:
		return
	}
	fields.List = slices.DeleteFunc(fields.List, func(field *ast.Field) bool {
		for _, name := range field.Names {
			if name.IsExported() {
				p.Members[spec.Name.Name+"."+name.Name] = Member{cell.Var, firstText(field.Doc, field.Comment), field}
			}
		}
		return len(field.Names) > 0 && !slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
	})
}

func firstText(comments ...*ast.CommentGroup) string {
	for _, comment := range comments {
		if comment != nil {
			return comment.Text()
		}
	}
	return ""
}
