package grading

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/submission"
)

// gradeFiles grades one tuning, which needs no compiling.
func gradeFiles(t *testing.T, students []roster.Student, files ...*submission.File) *Class {
	class := NewClass(load(t, notebookOf(including("shape-the-heap"))), files, students)
	if err := class.Grade(t.Context(), func(*Result) error { return nil }); err != nil {
		t.Fatal(err)
	}
	return class
}

func handedIn(path string, right bool, issuedTo string) *submission.File {
	cell := entry("shape-the-heap").Stub
	if right {
		cell = entry("shape-the-heap").Solved
	}
	return &submission.File{Path: path, Cells: []string{cell}, IssuedTo: issuedTo}
}

func rows(t *testing.T, class *Class) [][]string {
	sheet, hasMark := bytes.CutPrefix(class.Sheet(), []byte("\uFEFF"))
	if !hasMark {
		t.Error("Excel would not know that the sheet is UTF-8")
	}
	return must(csv.NewReader(bytes.NewReader(sheet)).ReadAll())(t)
}

func expectRows(t *testing.T, class *Class, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows(t, class)[1:] {
		got = append(got, fmt.Sprintf("%s [%s] %s: %.44s", row[0], row[2], row[4], row[len(row)-1]))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryStudentAndEveryFileIsAccountedFor(t *testing.T) {
	var students []roster.Student
	for _, id := range strings.Fields("ann bob cy dee eve fay gus 1") {
		students = append(students, roster.Student{ID: id})
	}
	expectRows(t, gradeFiles(t, students,
		handedIn("Lab 1/ann.ipynb", false, "ann"),
		handedIn("Lab 1/bob/ann.ipynb", true, "ann"),
		&submission.File{Path: "Lab 1/bob/notes.pdf", Err: submission.ErrNotNotebook},
		handedIn("Lab 1/cy (1).ipynb", false, "cy"),
		handedIn("Lab 1/cy.ipynb", true, "cy"),
		&submission.File{Path: "Lab 1/dee.ipynb", Err: errors.New("cut short")},
		&submission.File{Path: "Lab 1/eve.pdf", Err: submission.ErrNotNotebook},
		handedIn("Lab 1/fay-and-gus.ipynb", true, ""),
		handedIn("Lab 1/homework.ipynb", true, "fay"),
		handedIn("Lab 1/not-hers.ipynb", true, "ann"),
	),
		"ann [0] graded: ",
		"bob [1] review: the notebook was issued to ann",
		"cy [1] review: a second submission, Lab 1/cy (1).ipynb, sco",
		"dee [] unreadable: Lab 1/dee.ipynb: cut short",
		"eve [] unreadable: Lab 1/eve.pdf: it is not a notebook (.ipynb)",
		"fay [1] review: its path names nobody, but the notebook says",
		"gus [] missing: nothing was handed in",
		"1 [] missing: nothing was handed in",
		"Lab 1/fay-and-gus.ipynb [] unknown: its path could mean any of fay, gus; rename ",
		"Lab 1/not-hers.ipynb [] unknown: no student on the roster is named in its pat",
	)
}

func TestWithoutARosterEachFileOrFolderIsAStudent(t *testing.T) {
	expectRows(t, gradeFiles(t, nil,
		handedIn("all/ann.ipynb", true, ""), handedIn("all/bob.zip/hw.ipynb", false, ""), handedIn("all/j.doe/hw.ipynb", true, ""),
	), "ann [1] graded: ", "bob [0] graded: ", "j.doe [1] graded: ")
}

func TestNamesAndAnswersStayText(t *testing.T) {
	const markup = `</script><img src=x onerror=alert(1)>`
	student := roster.Student{ID: "=1+1", Name: "@张三;-2 " + markup}
	master := load(t, notebookOf(including("shape-the-heap", "leak-a-cycle")))
	class := NewClass(master, []*submission.File{
		{Path: "+x\n\x1b[2J" + markup + ".ipynb"},
		{Path: student.FileName() + ".ipynb", Cells: []string{
			fmt.Sprintf("exercise.Tune(\"shape-the-heap\", %q)", markup),
			fmt.Sprintf("exercise.Construct(\"leak-a-cycle\", func(lab *gclab.Lab) { lab.Alloc(%q, 8) })", markup),
		}},
	}, []roster.Student{student})
	if err := class.Grade(t.Context(), func(*Result) error { return nil }); err != nil {
		t.Fatal(err)
	}
	sheet := rows(t, class)
	if diff := cmp.Diff([]string{"'=1+1", "'@张三;'-2 " + markup, "'+x  [2J" + markup + ".ipynb"}, []string{sheet[1][0], sheet[1][1], sheet[2][0]}); diff != "" {
		t.Error(diff)
	}
	if !class.Results[0].Marks[1].HasPicture() {
		t.Error("the hostile name is not drawn, so the test proves too little")
	}
	for _, page := range [][]byte{must(class.Feedback(class.Results[0]))(t), must(class.Overview())(t)} {
		if bytes.Contains(page, []byte("<img src=x")) || !bytes.Contains(page, []byte("&lt;img src=x")) {
			t.Errorf("markup is not shown as text:\n%.3000s", page)
		}
	}
}
