// Package kernel runs notebook cells with the real Go compiler, in the cell language of GoNB.
//
//   - [Session] runs one notebook's cells in this process.
//   - [Serve] puts a session behind Jupyter's protocol.
//   - [Install], [Warm] and [Diagnose] set a machine up, and check it.
//
// Its parts are packages of their own: cell parses, catalog finds packages, build
// compiles, child runs, assist completes, and wire carries Jupyter's messages.
package kernel

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/heaplab/gclab/gclab/host"
	"github.com/heaplab/gclab/gclab/host/inband"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/kernel/build"
	"github.com/heaplab/gclab/kernel/catalog"
	"github.com/heaplab/gclab/kernel/cell"
	"github.com/heaplab/gclab/kernel/child"
)

// Options set up a [Session].
type Options struct {
	Dir string   // where cells run; by default, the current folder
	Env []string // "NAME=value", added to this process's environment
}

// Session is the life of one kernel. It runs one cell at a time, and changes
// neither the folder nor the environment of this process, so there may be many.
type Session struct {
	keeper  *child.Keeper
	builder *build.Builder
	secret  string
	state   state

	catalog   *catalog.Catalog
	toolchain *build.Toolchain // the one that the catalog describes

	count    int                // of the latest cell
	cells    map[string]ranCell // by [cell.Cell.File]
	localsIn map[string]string  // the file of the cell whose main last declared each variable
}

// state is all that a cell can change. It works on a copy, which is kept only if the cell succeeds.
type state struct {
	defs      cell.Definitions
	dir       string
	env       []string
	goFlags   []string
	noAutoGet bool
}

type ranCell struct {
	*cell.Cell
	count int
}

// Request is one cell to run.
type Request struct {
	Source string
	Count  int          // the number that messages call the cell by; 0 for the next one
	Emit   func(Output) // is given each output in order, never two at once
	// Input asks the user for a line. If it is nil, standard input is empty.
	Input func(context.Context) (string, error)
}

// NewSession starts a session, which must be closed.
func NewSession(options Options) (*Session, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	keeper, err := child.NewKeeper()
	if err != nil {
		return nil, err
	}
	builder, err := build.New(keeper.Dir, keeper.Run)
	if err != nil {
		return nil, errors.Join(err, keeper.Close())
	}
	s := &Session{
		keeper: keeper, builder: builder, secret: uuid.NewString(),
		cells: map[string]ranCell{}, localsIn: map[string]string{},
	}
	s.state.env = append(os.Environ(), options.Env...)
	s.state.setEnv(host.FolderVariable, keeper.Dir)
	s.state.setEnv(inband.SecretVariable, s.secret)
	s.state.setDir(dir)
	return s, nil
}

// Close ends whatever the cells left running, and removes the session's folder with its saved labs.
func (s *Session) Close() error { return s.keeper.Close() }

// Run runs a cell and returns its outputs, with neighbouring text joined.
// If the cell fails, the error is an [*Error], and the outputs are those before it.
func (s *Session) Run(ctx context.Context, source string) ([]Output, error) {
	var outputs []Output
	failure := s.Execute(ctx, Request{Source: source, Emit: func(o Output) {
		if last := len(outputs) - 1; last >= 0 && o.Stream != "" && outputs[last].Stream == o.Stream {
			outputs[last].Text += o.Text
		} else {
			outputs = append(outputs, o)
		}
	}})
	if failure != nil {
		return outputs, failure
	}
	return outputs, nil
}

// Execute runs a cell, giving its outputs as they come. Ending ctx interrupts it. It returns nil on success.
func (s *Session) Execute(ctx context.Context, r Request) *Error {
	if s.count++; r.Count > 0 {
		s.count = r.Count
	}
	c, err := cell.Parse(r.Source)
	s.cells[c.File] = ranCell{c, s.count}
	e := &execution{Session: s, state: s.state, cell: c, input: r.Input}
	emit := r.Emit
	if _, testing := c.Command("%test"); testing { // package testing begins each message with a file and line
		emit = func(o Output) {
			o.Text = s.numberCells(o.Text)
			r.Emit(o)
		}
	}
	e.out = newCollector(emit, e.state.lang())
	defer e.out.flush()

	if err == nil {
		err = e.runCommands(ctx)
	}
	if err == nil {
		err = e.runGo(ctx)
	}
	if err != nil {
		return e.explain(ctx, err)
	}
	s.state = e.state
	if c.Main != nil {
		for _, name := range c.Main.Locals {
			s.localsIn[name] = c.File
		}
	}
	return nil
}

// execution is one cell being run. Its state hides the session's.
type execution struct {
	*Session
	state state
	cell  *cell.Cell
	out   *collector
	input func(context.Context) (string, error)
}

// findGo also keeps the catalog in step with the Go that is found.
func (s *Session) findGo(ctx context.Context, env []string) (*build.Toolchain, error) {
	t, err := s.builder.Toolchain(ctx, env)
	if err != nil {
		return nil, err
	}
	if old := s.toolchain; old == nil || old.Root != t.Root || old.Version != t.Version {
		s.toolchain, s.catalog = t, catalog.New(t.Root, s.builder.Library())
	}
	return t, nil
}

func (st *state) getEnv(name string) string {
	for _, variable := range slices.Backward(st.env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

func (st *state) setEnv(name, value string) {
	others := slices.DeleteFunc(slices.Clone(st.env), func(v string) bool { return strings.HasPrefix(v, name+"=") })
	st.env = append(others, name+"="+value)
}

func (st *state) setDir(dir string) {
	st.dir = dir
	st.setEnv("GONB_DIR", dir)
}

func (st *state) lang() lang.Lang { return lang.Parse(st.getEnv(lang.Variable)) }
