package kernel

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/version"
	"github.com/heaplab/gclab/kernel/cell"
)

var (
	//go:embed help.en.md
	englishHelp string
	//go:embed help.zh.md
	chineseHelp string

	unknownCommand = lang.T("there is no command %s; %%help lists them", "没有 %s 这个命令；用 %%help 可以查看全部命令")
	needsGoNB      = lang.T(`%s needs GoNB: choose the kernel "Go (gclab on GoNB)", which "gclab install" adds when gonb is on PATH`,
		`%s 需要 GoNB：请选择内核 "Go (gclab on GoNB)"；只要 PATH 中有 gonb，"gclab install" 就会添加它`)
	notFirstLine = lang.T("%s must be the first line of its cell", "%s 必须写在单元格的第一行")
	usage        = lang.T("write it as: %s", "正确的写法是：%s")
	notAFolder   = lang.T("there is no folder %q", "找不到文件夹 %q")
	currentDir   = lang.T("Current directory: %q\n", "当前目录：%q\n")
	nothingKept  = lang.T("No definitions are remembered.\n", "目前没有记住任何定义。\n")
	removed      = lang.T("Removed %s %s\n", "已移除 %s %s\n")
	notDefined   = lang.T("%s is not defined; %%list shows what is\n", "%s 没有定义；用 %%list 可以查看已有的定义\n")
	forgotAll    = lang.T("All definitions are forgotten.\n", "已清除全部定义。\n")
)

// gonbOnly are the commands of GoNB that this kernel does not have.
var gonbOnly = []string{
	"%capture", "%goworkfix", "%track", "%untrack", "%wasm", "%widgets", "%widgets_hb", "%with_inputs", "%with_password", "%%gx",
}

type commandFunc func(e *execution, ctx context.Context, c cell.Command) error

// commands is every command of the cell language. Those that shape the program do their work in package cell.
var commands = map[string]commandFunc{
	"%%": nil, "%main": nil, "%args": nil, "%test": nil,
	"%exec":       (*execution).checkExec,
	"%env":        (*execution).setVariable,
	"%cd":         (*execution).changeDir,
	"%goflags":    (*execution).setGoFlags,
	"%autoget":    (*execution).setAutoGet,
	"%noautoget":  (*execution).setAutoGet,
	"%list":       (*execution).list,
	"%ls":         (*execution).list,
	"%remove":     (*execution).remove,
	"%rm":         (*execution).remove,
	"%reset":      (*execution).reset,
	"%help":       (*execution).help,
	"%version":    (*execution).showVersion,
	"!":           (*execution).shell,
	"!*":          (*execution).shell,
	"%%script":    (*execution).script,
	"%%bash":      (*execution).script,
	"%%sh":        (*execution).script,
	"%%writefile": (*execution).writeFile,
}

// commandNames are those that can be completed.
func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

// commandProblem is a command's failure, at its line.
type commandProblem struct{ cell.Problem }

// runCommands runs the cell's commands, all before its Go. None runs unless all are known.
func (e *execution) runCommands(ctx context.Context) error {
	at := func(c cell.Command, message lang.Text) error {
		return &commandProblem{cell.Problem{File: e.cell.File, Line: c.Line, Message: message}}
	}
	for _, c := range e.cell.Commands {
		switch _, known := commands[c.Name]; {
		case slices.Contains(gonbOnly, c.Name):
			return at(c, needsGoNB.With(c.Name))
		case !known:
			return at(c, unknownCommand.With(c.Name))
		case c.IsCellMagic() && !e.cell.IsMagic:
			return at(c, notFirstLine.With(c.Name))
		}
	}
	for _, c := range e.cell.Commands {
		if run := commands[c.Name]; run != nil {
			err := run(e, ctx, c)
			if _, explained := errors.AsType[*failure](err); explained {
				return err
			} else if err != nil {
				return at(c, wording(err))
			}
		}
	}
	return nil
}

func (*execution) checkExec(_ context.Context, c cell.Command) error {
	if len(c.Args()) == 0 {
		return usage.Err("%exec FUNCTION [ARGUMENT...]")
	}
	return nil
}

func (e *execution) setVariable(_ context.Context, c cell.Command) error {
	args := c.Args()
	if len(args) == 1 {
		args = strings.SplitN(args[0], "=", 2)
	}
	if len(args) != 2 || args[0] == "" || strings.Contains(args[0], "=") || strings.Contains(c.Rest, "\x00") {
		return usage.Err(`%env NAME "VALUE"`)
	}
	e.state.setEnv(args[0], args[1])
	if _, err := e.state.memoryLimit(); err != nil && args[0] == MemoryVariable {
		return err
	}
	e.out.setLang(e.state.lang())
	e.out.print(stdout, fmt.Sprintf("Set: %s=%q\n", args[0], args[1])) // as GoNB prints it, so that a lesson reads the same
	return nil
}

func (e *execution) changeDir(_ context.Context, c cell.Command) error {
	args := c.Args()
	if len(args) > 1 {
		return usage.Err(`%cd ["FOLDER"]`)
	}
	if len(args) == 1 {
		dir := e.state.path(args[0])
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return notAFolder.Err(dir)
		}
		e.state.setDir(dir)
	}
	e.say(stdout, currentDir.With(e.state.dir))
	return nil
}

// path expands ~ and variables, and starts from the cells' folder.
func (st *state) path(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		home, _ := os.UserHomeDir()
		name = cmp.Or(st.getEnv("HOME"), home) + name[1:]
	}
	if name = os.Expand(name, st.getEnv); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(st.dir, name)
}

func (e *execution) setGoFlags(_ context.Context, c cell.Command) error {
	if args := c.Args(); len(args) > 0 {
		e.state.goFlags = slices.DeleteFunc(args, func(flag string) bool { return flag == "" })
	}
	e.out.print(stdout, fmt.Sprintf("%%goflags=%q\n", e.state.goFlags))
	return nil
}

func (e *execution) setAutoGet(_ context.Context, c cell.Command) error {
	e.state.noAutoGet = c.Name == "%noautoget"
	return nil
}

func (e *execution) list(context.Context, cell.Command) error {
	if len(e.state.defs) == 0 {
		e.say(stdout, nothingKept)
	}
	var lines []string
	for _, d := range e.state.defs {
		for _, name := range d.Names {
			lines = append(lines, fmt.Sprintf("%-6s %s\n", d.Kind, name))
		}
	}
	slices.Sort(lines)
	e.out.print(stdout, strings.Join(lines, ""))
	return nil
}

func (e *execution) remove(_ context.Context, c cell.Command) error {
	if len(c.Args()) == 0 {
		return usage.Err("%remove NAME...")
	}
	for _, name := range c.Args() {
		d, found := e.state.defs.Find(name)
		if !found { // GoNB lists a method as Type~Method
			name = strings.Replace(name, "~", ".", 1)
			d, found = e.state.defs.Find(name)
		}
		if found {
			e.state.defs = e.state.defs.Without(name)
			e.say(stdout, removed.With(d.Kind, name))
		} else {
			e.say(stderr, notDefined.With(name))
		}
	}
	return nil
}

func (e *execution) reset(_ context.Context, c cell.Command) error {
	switch c.Rest {
	case "":
		e.state.defs = nil
		e.say(stdout, forgotAll)
	case "go.mod":
	default:
		return usage.Err("%reset [go.mod]")
	}
	return e.builder.ResetModule()
}

func (e *execution) help(context.Context, cell.Command) error {
	e.out.show(Output{Markdown: lang.T(englishHelp, chineseHelp).In(e.state.lang())})
	return nil
}

func (e *execution) showVersion(ctx context.Context, _ cell.Command) error {
	t, err := e.findGo(ctx, e.state.env)
	if err == nil {
		e.out.print(stdout, fmt.Sprintf("gclab %s, %s\n", version.String(), t.Version))
	}
	return err
}
