package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/runner"
	"github.com/heaplab/gclab/internal/site"
	"github.com/heaplab/gclab/kernel"
	"github.com/heaplab/gclab/notebooks"
)

var (
	runNothing    = lang.T("%s has no notebooks, nor have its en and zh folders", "%s 及其 en、zh 子文件夹中都没有笔记本")
	runOverwrite  = lang.T("--html %s names a notebook, which would be lost; name an .html file", "--html %s 指向一个笔记本，会将其覆盖；请指定 .html 文件")
	runNeedsHTML  = lang.T(`name a notebook, or write the whole course as a site with "gclab run --html course"`, `请指定一个笔记本，或用 "gclab run --html course" 把整套课程生成为网站`)
	runInProgress = lang.T("Running", "正在运行")
	runWritten    = lang.T("Open %s in a browser.\n", "请用浏览器打开 %s。\n")
)

type runOptions struct {
	html    string
	timeout time.Duration
}

func init() {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [NOTEBOOK or FOLDER]",
		Short: "Run notebooks without Jupyter, into offline pages with live charts",
		Long: `Runs a notebook's cells in order and prints what they show, or writes one self-contained page.
A folder becomes a linked site, of the notebooks in it and in its en and zh folders.
With neither, it runs the whole course.

The notebooks themselves are not changed. Their code runs with all your rights: use "gclab grade" for students' work.`,
		Example:           "  gclab run lesson.ipynb --html lesson.html\n  gclab run --html course",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"ipynb"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              untilStopped(o.run),
	}
	cmd.Flags().StringVar(&o.html, "html", "", "page to write for a notebook, or folder to write for a site")
	cmd.Flags().DurationVar(&o.timeout, "timeout", 5*time.Minute, "longest that a cell may take; 0 for no limit")
	root.AddCommand(cmd)
}

func (o *runOptions) run(cmd *cobra.Command, args []string) error {
	if site.IsNotebook(o.html) {
		return runOverwrite.Err(o.html)
	}
	if len(args) == 0 {
		return o.runCourse(cmd)
	}
	info, err := os.Stat(args[0])
	if err != nil {
		return err
	}
	if info.IsDir() {
		return o.runFolder(cmd, args[0])
	}
	if page, err := os.Stat(o.html); err == nil && os.SameFile(info, page) {
		return runOverwrite.Err(o.html)
	}
	lessons, failures := o.execute(cmd.Context(), filepath.Dir(args[0]), []string{filepath.Base(args[0])})
	return errors.Join(failures, o.show(cmd, lessons, o.html, func() error { return site.WritePage(o.html, lessons[0]) }))
}

func (o *runOptions) runCourse(cmd *cobra.Command) error {
	if o.html == "" {
		return runNeedsHTML.Err()
	}
	dir, err := os.MkdirTemp("", "gclab-course-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, notebooks.FS); err != nil {
		return err
	}
	return o.runFolder(cmd, dir)
}

func (o *runOptions) runFolder(cmd *cobra.Command, dir string) error {
	names := site.Find(os.DirFS(dir))
	if len(names) == 0 {
		return runNothing.Err(dir)
	}
	// Otherwise every notebook that starts first would compile the library for itself.
	fmt.Fprint(cmd.ErrOrStderr(), warmingCache.In(lang.Current()))
	if err := kernel.Warm(cmd.Context()); err != nil {
		return err
	}
	lessons, failures := o.execute(cmd.Context(), dir, names)
	return errors.Join(failures, o.show(cmd, lessons, filepath.Join(o.html, site.Index), func() error { return site.Write(o.html, lessons) }))
}

// execute runs notebooks side by side. It returns those that could be read, even if a cell failed.
func (o *runOptions) execute(ctx context.Context, dir string, names []string) ([]site.Lesson, error) {
	bar := newProgressBar(len(names), runInProgress)
	lessons, failures := make([]site.Lesson, len(names)), make([]error, len(names))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		workers.Go(func() error {
			file := filepath.Join(dir, name)
			nb, err := notebook.ReadFile(file)
			if err == nil {
				lessons[i] = site.Lesson{Name: name, Notebook: nb, Files: os.DirFS(dir)}
				err = runner.Run(ctx, nb, runner.Options{Options: kernel.Options{Dir: filepath.Dir(file)}, Draw: charts.Render, CellTimeout: o.timeout})
				if err != nil {
					err = fmt.Errorf("%s: %w", file, err)
				}
			}
			failures[i] = err
			return bar.Add(1)
		})
	}
	_ = workers.Wait() // only the bar can fail
	return slices.DeleteFunc(lessons, func(l site.Lesson) bool { return l.Notebook == nil }), errors.Join(failures...)
}

// show writes the pages, or prints the outputs if no pages were asked for.
func (o *runOptions) show(cmd *cobra.Command, lessons []site.Lesson, page string, write func() error) error {
	if len(lessons) == 0 || cmd.Context().Err() != nil {
		return nil
	}
	if o.html != "" {
		if err := write(); err != nil {
			return err
		}
		fmt.Fprint(cmd.OutOrStdout(), runWritten.In(lang.Current(), page))
		return nil
	}
	for _, lesson := range lessons {
		if len(lessons) > 1 {
			fmt.Fprintf(cmd.OutOrStdout(), "==> %s <==\n", lesson.Name)
		}
		for _, cell := range lesson.Notebook.Cells {
			for _, output := range cell.Outputs {
				if output.Type != notebook.Error || runner.MayFail(cell) { // a real failure is told last, on stderr
					fmt.Fprint(cmd.OutOrStdout(), site.PlainText(output))
				}
			}
		}
	}
	return nil
}
