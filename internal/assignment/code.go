package assignment

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/kernel/cell"
)

// These limits are far above what a notebook has, and keep sorting one out quick.
const (
	maxCells = 5000
	maxNames = 2000
	maxCalls = 500
)

// Code is the Go in a notebook, read and not run. Its % and ! lines are ignored.
type Code struct {
	Calls []Call

	cells  []*cell.Cell
	errs   []error // each cell's syntax error
	tokens [][]cell.Token
	places []int // where a person finds each cell, counting from 1
}

// ReadCode reads the source of each cell.
func ReadCode(sources []string) (*Code, error) {
	c := &Code{}
	names := 0
	for number, source := range sources {
		parsed, err := cell.Parse(source)
		var tokens []cell.Token
		if len(parsed.Commands) == 0 || !parsed.Commands[0].IsCellMagic() {
			tokens = codeTokens(parsed.Source)
		}
		c.cells, c.errs, c.tokens = append(c.cells, parsed), append(c.errs, err), append(c.tokens, tokens)
		c.places = append(c.places, number+1)
		c.Calls = append(c.Calls, findCalls(tokens, number)...)
		for _, d := range parsed.Decls {
			names += len(d.Names)
		}
		if number >= maxCells || names > maxNames || len(c.Calls) > maxCalls {
			return nil, fmt.Errorf("it has more than %d cells, %d declared names or %d answers", maxCells, maxNames, maxCalls)
		}
	}
	return c, nil
}

// Attempts lists the calls that answer a task. A copy of the cell that was never filled in
// is left out, unless there is nothing else.
func (c *Code) Attempts(task Task) []Call {
	all := slices.DeleteFunc(slices.Clone(c.Calls), func(call Call) bool { return call.ID != task.ID || call.Kind != task.Kind })
	filled := slices.DeleteFunc(slices.Clone(all), func(call Call) bool {
		if task.Kind == exercise.Prediction || task.Kind == exercise.Tuning {
			text, ok := c.Text(call)
			return ok && strings.TrimSpace(text) == ""
		}
		return slices.EqualFunc(c.tokens[call.Cell], task.stub, func(a, b cell.Token) bool { return a.Kind == b.Kind && a.Text == b.Text })
	})
	if len(filled) == 0 {
		return all[max(0, len(all)-1):]
	}
	return filled
}

// Source is the text of a cell.
func (c *Code) Source(number int) string { return c.cells[number].Source }

// Place is the number by which a person would find a cell.
func (c *Code) Place(number int) int { return c.places[number] }

// nearestFirst gives the cells in the order in which one of them would find a name:
// itself, those above it going up, and then those below, in case it was moved.
func (c *Code) nearestFirst(from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range c.cells {
			number := i
			if i <= from {
				number = from - i
			}
			if !yield(number) {
				return
			}
		}
	}
}

// Program is the program of one cell, with what it needs from the others, save those to skip.
// Unlike the kernel, it runs no initialiser that the cell has no use for.
func (c *Code) Program(number int, skip []int, resolve cell.Resolver) (cell.Program, error) {
	if err := c.errs[number]; err != nil {
		return cell.Program{}, err
	}
	own := c.cells[number]
	needs := slices.Clone(own.Decls)
	if own.Main != nil {
		needs = append(needs, *own.Main)
	}
	return neededBy(needs, c.visibleFrom(number, skip)).Program(own, resolve), nil
}

// visibleFrom lists the nearest declaration of every name, in the notebook's order.
func (c *Code) visibleFrom(from int, skip []int) cell.Definitions {
	byCell := make([]cell.Definitions, len(c.cells))
	taken := map[string]bool{}
	for number := range c.nearestFirst(from) {
		if c.errs[number] != nil || slices.Contains(skip, number) {
			continue
		}
		var names []string
		for _, d := range c.cells[number].Decls {
			names = append(names, d.Names...)
		}
		hidden := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !taken[name] })
		byCell[number] = cell.Definitions(c.cells[number].Decls).Without(hidden...)
		for _, name := range names {
			taken[name] = true
		}
	}
	return slices.Concat(byCell...)
}

// neededBy picks the declarations that some others are, or lead to.
func neededBy(roots []cell.Decl, visible cell.Definitions) cell.Definitions {
	needed := make([]bool, len(visible))
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		for i, d := range visible {
			if !needed[i] && needs(queue[0], d) {
				needed[i], queue = true, append(queue, d)
			}
		}
	}
	var picked cell.Definitions
	for i, d := range visible {
		if needed[i] {
			picked = append(picked, d)
		}
	}
	return picked
}

func needs(user, d cell.Decl) bool {
	name := d.Names[0]
	owner, _, isMethod := strings.Cut(name, ".")
	switch {
	case d.File == user.File && d.Line == user.Line, d.Kind == cell.Import && strings.HasPrefix(name, ".~"):
		return true
	case d.Kind == cell.Func && isMethod:
		return user.Kind == cell.Type && user.Names[0] == owner
	case d.Kind == cell.Func && (name == "init" || strings.HasPrefix(name, "init_")):
		return user.Kind == cell.Var && slices.ContainsFunc(user.Names, d.Mentions)
	}
	return slices.ContainsFunc(d.Names, user.Mentions)
}

// judgeProgram is every exercise.Define in the notebook, and a main that serves them.
func (c *Code) judgeProgram(resolve cell.Resolver) (cell.Program, error) {
	main, _ := cell.Parse("import gclabJudge \"github.com/heaplab/gclab/gclab/exercise/judge\"\n%%\ngclabJudge.Serve()")
	visible := c.visibleFrom(len(c.cells)-1, nil)
	var definitions []cell.Decl
	for _, d := range visible {
		if d.Kind == cell.Var && defines(d.Source) {
			definitions = append(definitions, d)
		}
	}
	for number, err := range c.errs {
		if err != nil && defines(c.Source(number)) {
			return cell.Program{}, err
		}
	}
	return neededBy(definitions, visible).With(main).Program(main, resolve), nil
}

func defines(source string) bool { return strings.Contains(source, "exercise.Define(") }

var msgCell = lang.T("cell %d", "第 %d 个单元格")

// Locate rewrites the compiler's names for cells as their places in the notebook, and lists those cells.
func (c *Code) Locate(message string, own int) (located string, cells []int) {
	for number := range c.nearestFirst(own) {
		if file := c.cells[number].File; strings.Contains(message, file) {
			message, cells = strings.ReplaceAll(message, file, msgCell.In(lang.Current(), c.places[number])), append(cells, number)
		}
	}
	return message, cells
}
