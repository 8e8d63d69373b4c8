package grading

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/internal/roster"
	"github.com/heaplab/gclab/internal/submission"
)

var (
	msgUnknown   = lang.T("no student on the roster is named in its path; rename it to the student's id", "路径里没有名单上任何学生的名字；请把文件名改为学生的学号")
	msgAmbiguous = lang.T("its path could mean any of %s; rename it to the student's id", "路径可能指 %s 中的任何一个；请把文件名改为学生的学号")
	msgByStamp   = lang.T("its path names nobody, but the notebook says that it was issued to this student", "路径里没有任何人的名字，但笔记本自称是发给这名学生的")
)

// identify gives each student their files, and adds a result for each notebook that is nobody's.
// A path is believed before a notebook's own stamp, since a student can edit the stamp.
func identify(files []*submission.File, students []roster.Student) []*Result {
	root := commonFolders(files)
	if students == nil {
		return byFileName(files, root)
	}
	var results, strays []*Result
	byKey := map[string]*Result{}
	for _, student := range students {
		results = append(results, &Result{Student: student})
		byKey[student.Key()] = results[len(results)-1]
	}
	index := roster.NewIndex(students)
	find := func(file *submission.File) []roster.Student { return index.Find(strings.Split(file.Path, "/")[root:]) }
	// The folder that holds everything may be called "Lab 1" in a class that has a student 1.
	// It names a student only if nothing inside it does.
	if !slices.ContainsFunc(files, func(file *submission.File) bool { return len(find(file)) > 0 }) {
		root = 0
	}
	var unnamed []*submission.File
	for _, file := range files {
		found := find(file)
		switch {
		case len(found) == 1:
			owner := byKey[found[0].Key()]
			owner.files = append(owner.files, file)
		case errors.Is(file.Err, submission.ErrNotNotebook):
		case len(found) == 0:
			unnamed = append(unnamed, file)
		default:
			var ids []string
			for _, student := range found {
				ids = append(ids, student.ID)
			}
			strays = append(strays, stray(file, msgAmbiguous.In(lang.Current(), strings.Join(ids, ", "))))
		}
	}
	for _, file := range unnamed {
		if owner := byKey[roster.Student{ID: file.IssuedTo}.Key()]; owner != nil && !slices.ContainsFunc(owner.files, isReadable) {
			owner.files = append(owner.files, file)
			owner.note(msgByStamp)
		} else {
			strays = append(strays, stray(file, msgUnknown.In(lang.Current())))
		}
	}
	return append(results, strays...)
}

func isReadable(file *submission.File) bool { return file.Err == nil }

func stray(file *submission.File, why string) *Result {
	result := &Result{Student: roster.Student{ID: file.Path}, Status: Unknown, File: file.Path, Notes: []string{why}}
	if file.Err != nil {
		result.Notes = append(result.Notes, file.Err.Error())
	}
	return result
}

// byFileName takes each file, or each folder of files, for a student.
func byFileName(files []*submission.File, root int) (results []*Result) {
	byKey := map[string]*Result{}
	for _, file := range files {
		name, _, inFolder := strings.Cut(strings.SplitN(file.Path, "/", root+1)[root], "/")
		if !inFolder || strings.EqualFold(path.Ext(name), ".zip") {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		student := roster.Student{ID: name}
		if byKey[student.Key()] == nil {
			results = append(results, &Result{Student: student})
			byKey[student.Key()] = results[len(results)-1]
		}
		byKey[student.Key()].files = append(byKey[student.Key()].files, file)
	}
	return results
}

// commonFolders counts the folders that all the files are inside. Files come sorted,
// so the first and the last settle it.
func commonFolders(files []*submission.File) (n int) {
	if len(files) < 2 {
		return 0
	}
	first, last := strings.Split(files[0].Path, "/"), strings.Split(files[len(files)-1].Path, "/")
	for n < min(len(first), len(last))-1 && first[n] == last[n] {
		n++
	}
	return n
}
