// Package catalog knows which packages a cell can import and what is in them.
// It reads their source, so it works before anything has been compiled.
package catalog

import (
	"cmp"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heaplab/gclab/kernel/build"
	"github.com/heaplab/gclab/kernel/cell"
)

// Catalog covers the standard library, gclab, and the packages that were added to it.
// It is not safe for concurrent use.
type Catalog struct {
	goroot, library string
	pathsByName     map[string][]string
	addedDirs       map[string]string
	packages        map[string]*Package
	fset            *token.FileSet
}

// New makes a catalog of a Go installation and of the folder that [build.Library] gives.
func New(goroot, library string) *Catalog {
	return &Catalog{
		goroot: goroot, library: library, fset: token.NewFileSet(),
		addedDirs: map[string]string{}, packages: map[string]*Package{},
	}
}

// Add tells the catalog where a third-party package is.
func (c *Catalog) Add(importPath, dir string) {
	c.addedDirs[importPath] = dir
	delete(c.packages, importPath) // it may have been edited or upgraded
}

// commonest spares a kernel's first lesson cell the time it takes to make the index.
var commonest = map[string]string{
	"fmt": "fmt", "gclab": build.LibraryPackage, "exercise": build.LibraryPackage + "/exercise",
}

// Resolve is a [cell.Resolver]. Of several packages with one name, it picks the first that has all the members.
func (c *Catalog) Resolve(name string, members []string) string {
	if importPath, ok := commonest[name]; ok {
		return importPath
	}
	paths := c.index()[name]
	if len(paths) == 0 {
		return ""
	}
	if len(paths) > 1 {
		for _, importPath := range paths {
			exported := c.Package(importPath).Members
			if !slices.ContainsFunc(members, func(member string) bool { return exported[member].Kind == "" }) {
				return importPath
			}
		}
	}
	return paths[0]
}

// Names lists the packages that are imported automatically.
func (c *Catalog) Names() []string { return slices.Sorted(maps.Keys(c.index())) }

// Paths lists the import paths of the packages with a name, the likeliest first.
func (c *Catalog) Paths(name string) []string { return c.index()[name] }

func (c *Catalog) dir(importPath string) string {
	if dir, ok := c.addedDirs[importPath]; ok {
		return dir
	}
	return build.BundledDir(c.goroot, c.library, importPath)
}

func (c *Catalog) index() map[string][]string {
	if c.pathsByName != nil {
		return c.pathsByName
	}
	c.pathsByName = map[string][]string{}
	c.walk(build.LibraryPackage)
	c.walk("")
	for _, paths := range c.pathsByName {
		slices.SortFunc(paths, func(a, b string) int {
			return cmp.Or(rank(a)-rank(b), len(a)-len(b), cmp.Compare(a, b))
		})
	}
	return c.pathsByName
}

// rank puts gclab's packages first.
func rank(importPath string) int {
	if strings.HasPrefix(importPath, build.LibraryPackage) {
		return 0
	}
	return 1
}

func (c *Catalog) walk(importPath string) {
	entries, _ := os.ReadDir(c.dir(importPath))
	hasGo := false
	for _, entry := range entries {
		name := entry.Name()
		hasGo = hasGo || filepath.Ext(name) == ".go"
		private := slices.Contains([]string{"builtin", "cmd", "internal", "testdata", "vendor"}, name) || name[0] == '_'
		if entry.IsDir() && !private {
			c.walk(path.Join(importPath, name))
		}
	}
	if hasGo && importPath != "" {
		name := cell.AssumedName(importPath)
		c.pathsByName[name] = append(c.pathsByName[name], importPath)
	}
}
