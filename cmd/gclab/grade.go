package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/grading"
	"github.com/heaplab/gclab/internal/submission"
)

var (
	gradeNothing    = lang.T("%s holds no notebooks", "%s 里没有笔记本")
	gradeInProgress = lang.T("Grading", "正在评分")
	gradeKept       = lang.T("The earlier grades.csv was different, and is kept as %s.\n", "原有的 grades.csv 内容不同，已另存为 %s。\n")
	gradeWritten    = lang.T("Graded: %d. To look at: %d. The marks are in %s; open %s for the overview.\n", "已评分 %d 份，需要查看 %d 份。成绩在 %s；打开 %s 查看全班概况。\n")
	gradeNoRoster   = lang.T("Do not use these marks yet: every notebook has variants of its own. Grade with the --roster that they were made from.\n",
		"这些成绩暂时不能用：每个笔记本都有自己的变体。请用生成它们时的 --roster 来评分。\n")
	gradeNoVariants = lang.T("Do not use these marks yet: no notebook has its student's variants. If everyone got the same notebook, add --same-for-all.\n",
		"这些成绩暂时不能用：没有一个笔记本带有该学生自己的变体。如果所有人拿到的是同一个笔记本，请加上 --same-for-all。\n")
)

type gradeOptions struct {
	classOptions
	sameForAll bool
}

func init() {
	var o gradeOptions
	cmd := &cobra.Command{
		Use:   "grade MASTER.ipynb SUBMISSIONS",
		Short: "Grade students' notebooks in a sandbox",
		Long: `Grades a folder or zip of submissions, as a learning platform exports them. It writes grades.csv,
a page for each student in feedback/, and class.html, which shows what went wrong most.

Students' code runs as WebAssembly, with no files and no network. Checks and variants come from the master.`,
		Example: "  gclab grade master.ipynb submissions.zip --roster roster.csv --out grades",
		Args:    cobra.ExactArgs(2),
		RunE:    untilStopped(o.run),
	}
	o.addFlags(cmd, "grades")
	cmd.Flags().BoolVar(&o.sameForAll, "same-for-all", false, "the assignment was made without a roster, so nobody has a variant")
	root.AddCommand(cmd)
}

func (o *gradeOptions) run(cmd *cobra.Command, args []string) error {
	files, err := o.collect(args[1], args[0])
	if err != nil {
		return err
	}
	master, students, err := o.open(cmd, args[0])
	if err != nil {
		return err
	}
	defer master.Close()
	class := grading.NewClass(master, files, students)
	class.SameForAll = class.SameForAll || o.sameForAll

	feedback := filepath.Join(o.out, grading.FeedbackFolder)
	if err := os.MkdirAll(feedback, 0o777); err != nil {
		return err
	}
	bar := newProgressBar(len(class.Results), gradeInProgress)
	err = class.Grade(cmd.Context(), func(r *grading.Result) error {
		_ = bar.Add(1)
		path := filepath.Join(feedback, r.FeedbackName())
		if r.Marks == nil {
			return os.RemoveAll(path) // an earlier run's page would show marks that no longer stand
		}
		page, err := class.Feedback(r)
		if err != nil {
			return err
		}
		return os.WriteFile(path, page, 0o666)
	})
	if err != nil {
		return err
	}
	return o.report(cmd.OutOrStdout(), class)
}

// collect leaves out the teacher's own files, in case they lie among the submissions.
func (o *gradeOptions) collect(submissions, master string) ([]*submission.File, error) {
	files, err := submission.Collect(submissions)
	if err != nil {
		return nil, err
	}
	folder, _ := filepath.Abs(submissions)
	for _, own := range []string{master, o.roster, filepath.Join(o.out, "grades.csv"), filepath.Join(o.out, "class.html"), filepath.Join(o.out, grading.FeedbackFolder)} {
		own, _ = filepath.Abs(own)
		if inside, err := filepath.Rel(folder, own); err == nil {
			files = slices.DeleteFunc(files, func(f *submission.File) bool { return strings.HasPrefix(f.Path+"/", filepath.ToSlash(inside)+"/") })
		}
	}
	if !slices.ContainsFunc(files, func(f *submission.File) bool { return !errors.Is(f.Err, submission.ErrNotNotebook) }) {
		return nil, gradeNothing.Err(submissions)
	}
	return files, nil
}

func (o *gradeOptions) report(out io.Writer, class *grading.Class) error {
	sheet, overview := filepath.Join(o.out, "grades.csv"), filepath.Join(o.out, "class.html")
	page, err := class.Overview()
	if err == nil {
		err = errors.Join(writeKeeping(out, sheet, class.Sheet()), os.WriteFile(overview, page, 0o666))
	}
	if err != nil {
		return err
	}
	graded, doubtful := 0, 0
	for _, r := range class.Results {
		if r.Marks != nil {
			graded++
		}
		if r.Status != grading.Graded {
			doubtful++
			fmt.Fprintf(out, "%s: %s\n", r.Status, grading.Printable(strings.TrimSpace(r.Student.ID+" "+r.Student.Name)))
			for _, note := range r.Notes {
				fmt.Fprintf(out, "    %s\n", grading.Printable(note))
			}
		}
	}
	if class.VariantsAreAllWrong() && class.SameForAll {
		fmt.Fprint(out, gradeNoRoster.In(lang.Current()))
	} else if class.VariantsAreAllWrong() {
		fmt.Fprint(out, gradeNoVariants.In(lang.Current()))
	}
	fmt.Fprint(out, gradeWritten.In(lang.Current(), graded, doubtful, sheet, overview))
	return nil
}

// writeKeeping sets an earlier, different sheet aside, since a teacher may have edited it.
func writeKeeping(out io.Writer, path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, data) {
		kept := path
		for n := 1; err == nil; n++ {
			kept = fmt.Sprintf("%s-earlier-%d.csv", strings.TrimSuffix(path, ".csv"), n)
			_, err = os.Lstat(kept)
		}
		if err := os.Rename(path, kept); err != nil {
			return err
		}
		fmt.Fprint(out, gradeKept.In(lang.Current(), kept))
	}
	return os.WriteFile(path, data, 0o666)
}

// newProgressBar draws on standard error, if that is a terminal.
func newProgressBar(steps int, doing lang.Text) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps, progressbar.OptionSetDescription(doing.In(lang.Current())),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}
