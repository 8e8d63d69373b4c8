package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/grading"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/roster"
)

var (
	assignChecking = lang.T("Checking your solutions (slow the first time, while Go compiles for the sandbox)…\n", "正在检查你的解答（第一次较慢，Go 要为沙箱编译）……\n")
	assignDiffers  = lang.T("%s already exists and differs, and may hold someone's work; remove it or choose another --out", "%s 已存在且内容不同，里面可能有人写过的内容；请删除它或换一个 --out")
	assignWritten  = lang.T("Wrote to %s. Notebooks: %d. Exercises: %d. Points: %v.\n", "已写入 %s。笔记本 %d 个，练习 %d 道，共 %v 分。\n")
)

// classOptions are shared by assign and grade.
type classOptions struct{ roster, out string }

type assignOptions struct {
	classOptions
	list bool
}

func init() {
	var o assignOptions
	cmd := &cobra.Command{
		Use:   "assign MASTER.ipynb",
		Short: "Make students' notebooks from a teacher's notebook",
		Long: `Writes a notebook for each student on the roster, without solutions, hidden checks or outputs,
and with the student's own variant of every prediction. Without a roster it writes one, assignment.ipynb.

It refuses a master whose solutions fail, or that would hand a solution out.`,
		Example: "  gclab assign master.ipynb --roster roster.csv --out handouts\n  gclab assign --list",
		Args: func(cmd *cobra.Command, args []string) error {
			if o.list {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: untilStopped(o.run),
	}
	o.addFlags(cmd, "handouts")
	cmd.Flags().BoolVar(&o.list, "list", false, "list the built-in exercises")
	root.AddCommand(cmd)
}

func (o *classOptions) addFlags(cmd *cobra.Command, out string) {
	cmd.Flags().StringVar(&o.roster, "roster", "", `CSV file with a column of ids ("student") and, if you like, of names ("name")`)
	cmd.Flags().StringVar(&o.out, "out", out, "folder to write to")
}

// open reads the roster, if there is one, and a master whose solutions pass.
// From here on the program speaks the master's language.
func (o *classOptions) open(cmd *cobra.Command, path string) (master *assignment.Master, students []roster.Student, err error) {
	if o.roster != "" {
		if students, err = roster.ReadFile(o.roster); err != nil {
			return nil, nil, err
		}
	}
	nb, err := notebook.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	if err := os.Setenv(lang.Variable, string(assignment.Language(nb))); err != nil {
		return nil, nil, err
	}
	fmt.Fprint(cmd.ErrOrStderr(), assignChecking.In(lang.Current()))
	if master, err = assignment.Load(cmd.Context(), nb); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := grading.VerifySolutions(cmd.Context(), master); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%s: %w", path, err), master.Close())
	}
	return master, students, nil
}

func (o *assignOptions) run(cmd *cobra.Command, args []string) error {
	if o.list {
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, entry := range exercise.Catalogue(lang.Current()) {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.ID, entry.Kind, entry.Topic, entry.Title)
		}
		return table.Flush()
	}
	master, students, err := o.open(cmd, args[0])
	if err != nil {
		return err
	}
	defer master.Close()
	if students == nil {
		students = []roster.Student{{}}
	}
	handouts, err := master.Handouts(cmd.Context(), students)
	if err == nil {
		err = grading.VerifyHandout(cmd.Context(), master)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if err := o.write(students, handouts); err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), assignWritten.In(lang.Current(), o.out, len(handouts), len(master.Tasks), master.Points()))
	return nil
}

// write writes every notebook, or none if one would replace something else.
func (o *assignOptions) write(students []roster.Student, handouts []*notebook.Notebook) error {
	files := map[string][]byte{}
	for i, student := range students {
		path := filepath.Join(o.out, "assignment.ipynb")
		if student.ID != "" {
			path = filepath.Join(o.out, student.FileName()+".ipynb")
		}
		data, err := handouts[i].Marshal()
		if err != nil {
			return err
		}
		if old, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(old, data) {
			return errors.Join(err, assignDiffers.Err(path))
		}
		files[path] = data
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil {
		return err
	}
	for path, data := range files {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
