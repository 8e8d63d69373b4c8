package kernel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/host"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/kernel/build"
	"github.com/heaplab/gclab/kernel/cell"
)

// preamble is compiled with every cell. It makes endless recursion a stack
// overflow with a line number, long before it could reach the cap on memory.
const (
	preambleFile = "gclab_kernel.go" // initialised before main.go, which sorts after it
	preamble     = "package main\n\nimport gclabDebug \"runtime/debug\"\n%s\nvar _ = gclabDebug.SetMaxStack(128 << 20)\n"
	promptPath   = build.LibraryPackage + "/host/prompt"
)

var (
	forgotStale = lang.T("Forgot %s from cell [%d], which does not compile with the new definitions. Run that cell again to bring it back.\n",
		"单元格 [%[2]d] 里的 %[1]s 与新的定义不兼容，已被移除。重新运行那个单元格即可恢复。\n")
	notDownloaded     = lang.T("%s is not available, and %%noautoget is on", "%s 不可用，而且当前处于 %%noautoget 模式")
	notDownloadedHint = lang.T("Run %%autoget, or: !*go get %s", "请运行 %%autoget，或者：!*go get %s")
	downloadFailed    = lang.T("could not download %s", "无法下载 %s")
	downloadHint      = lang.T("Check the import path and the network.", "请检查导入路径和网络连接。")
)

// runGo builds and runs the Go in the cell, if there is any.
func (e *execution) runGo(ctx context.Context) error {
	_, testing := e.cell.Command("%test")
	if len(e.cell.Decls) == 0 && e.cell.Main == nil && !testing {
		return nil
	}
	if err := e.findImports(ctx); err != nil {
		return err
	}
	if err := e.keepCellText(); err != nil {
		return err
	}
	before := e.state.defs
	e.state.defs = before.With(e.cell)
	redefines := e.state.defs.Count() < before.Count()+cell.Definitions(e.cell.Decls).Count()
	args := e.cell.Args()
	if testing && len(args) == 0 {
		args = testArgs(e.cell)
	}

	for retried := false; ; retried = true {
		program, binary, err := e.compile(ctx, testing)
		if _, rejected := errors.AsType[*build.ToolError](err); rejected && redefines {
			program, binary, err = e.compileWithoutStale(ctx, testing, program, err)
		}
		if err != nil || !program.Acts && !testing {
			return err
		}
		err = e.runProgram(ctx, binary, args, e.wantsInput(program))
		// A cached program that is damaged cannot start, or dies of a signal. It is built afresh.
		_, unstarted := errors.AsType[*fs.PathError](err)
		if exit, ok := errors.AsType[*exec.ExitError](err); unstarted || ok && !exit.Exited() {
			_ = os.Remove(binary)
		}
		if !unstarted || retried {
			return err
		}
	}
}

func (e *execution) wantsInput(p cell.Program) bool { return p.ReadsStdin && e.input != nil }

// keepCellText puts the cell where [host.SourceLine] looks for it.
func (e *execution) keepCellText() error {
	path := filepath.Join(e.keeper.Dir, host.CellsFolder, e.cell.File)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(e.cell.Source), 0o600))
}

func (e *execution) compile(ctx context.Context, testing bool) (cell.Program, string, error) {
	p := e.program()
	r := build.Request{
		Imports: append(p.Imports, "runtime/debug"), Env: e.state.env, Flags: e.state.goFlags,
		Test: testing, CheckOnly: !p.Acts,
	}
	mainFile, prompt := "main.go", ""
	if testing {
		mainFile = "main_test.go"
	}
	if e.wantsInput(p) {
		r.Imports, prompt = append(r.Imports, promptPath), fmt.Sprintf("import _ %q\n", promptPath)
	}
	r.Files = map[string]string{mainFile: p.Source, preambleFile: fmt.Sprintf(preamble, prompt)}
	binary, err := e.builder.Build(ctx, r)
	return p, binary, err
}

// program leaves out the dot imports that this cell has no use for, which Go would reject.
func (e *execution) program() cell.Program {
	p := e.state.defs.Program(e.cell, e.catalog.Resolve)
	code := p.Decls
	if e.cell.Main != nil {
		code = append(slices.Clone(code), *e.cell.Main)
	}
	var unused []string
imports:
	for _, d := range p.Decls {
		if d.Kind != cell.Import || !strings.HasPrefix(d.Names[0], ".") {
			continue
		}
		members := e.catalog.Package(d.Path).Members
		for member := range members {
			if slices.ContainsFunc(code, func(user cell.Decl) bool { return user.Mentions(member) }) {
				continue imports
			}
		}
		if len(members) > 0 {
			unused = append(unused, d.Names[0])
		}
	}
	if len(unused) > 0 {
		p = e.state.defs.Without(unused...).Program(e.cell, e.catalog.Resolve)
	}
	return p
}

// compileWithoutStale lets a redefinition through when all that stands in its way is
// older code, such as a method that uses a renamed field. Otherwise neither cell
// could be corrected, since each would fail against the other.
func (e *execution) compileWithoutStale(ctx context.Context, testing bool, p cell.Program, original error) (cell.Program, string, error) {
	var forgotten []cell.Decl
	binary, err := "", original
	for err != nil {
		stale := e.staleDecls(p, err)
		if len(stale) == 0 {
			return p, "", original
		}
		for _, d := range stale {
			e.state.defs = e.state.defs.Without(d.Names...)
		}
		forgotten = append(forgotten, stale...)
		p, binary, err = e.compile(ctx, testing)
	}
	for _, d := range forgotten {
		e.say(stderr, forgotStale.With(strings.Join(d.Names, ", "), e.cells[d.File].count))
	}
	return p, binary, nil
}

// staleDecls are the declarations of earlier cells that have errors, unless there are other errors too.
func (e *execution) staleDecls(p cell.Program, err error) (stale []cell.Decl) {
	rejection, ok := errors.AsType[*build.ToolError](err)
	if !ok {
		return nil
	}
	problems, _ := readProblems(rejection.Output)
	seen := map[int]bool{}
	for _, problem := range problems {
		i := slices.IndexFunc(p.Decls, func(d cell.Decl) bool {
			return d.File == problem.File && d.Line <= problem.Line && problem.Line <= d.EndLine
		})
		if i < 0 || problem.File == e.cell.File {
			return nil
		}
		if !seen[i] {
			seen[i], stale = true, append(stale, p.Decls[i])
		}
	}
	return stale
}

// findImports makes sure of the third-party packages that the cell imports or
// uses, downloading those that are missing.
func (e *execution) findImports(ctx context.Context) error {
	t, err := e.findGo(ctx, e.state.env)
	if err != nil {
		return err
	}
	var paths []string
	for _, d := range e.state.defs.With(e.cell).NeededBy(e.cell) {
		if d.Kind == cell.Import && d.Path != "C" && !e.builder.Bundled(t, d.Path) {
			paths = append(paths, d.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	found, missing, err := e.builder.Locate(ctx, t, e.state.env, e.state.goFlags, paths)
	if len(missing) > 0 {
		wanted := strings.Join(missing, " ")
		if e.state.noAutoGet {
			return &failure{"ImportError", notDownloaded.With(wanted), notDownloadedHint.With(wanted)}
		}
		progress := e.out.writer(stdout)
		if err := errors.Join(e.builder.Get(ctx, t, e.state.env, missing, progress), progress.Close()); err != nil {
			return &failure{"ImportError", downloadFailed.With(wanted), downloadHint}
		}
		found, _, err = e.builder.Locate(ctx, t, e.state.env, e.state.goFlags, paths)
	}
	names := map[string]string{}
	for _, p := range found {
		names[p.Path] = p.Name
		e.catalog.Add(p.Path, p.Dir)
	}
	e.cell.NamePackages(names)
	return err
}

// testArgs run the tests and benchmarks of one cell.
func testArgs(c *cell.Cell) []string {
	var names []string
	for _, d := range c.Decls {
		if d.IsTest() {
			names = append(names, d.Names[0])
		}
	}
	if len(names) == 0 {
		return []string{"-test.v"}
	}
	pattern := "^(" + strings.Join(names, "|") + ")$"
	return []string{"-test.v", "-test.run=" + pattern, "-test.bench=" + pattern}
}
