package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/testenv"
)

// folderToRun is where "gclab run" is tried.
type folderToRun struct {
	t          *testing.T
	dir, gclab string
}

func newFolderToRun(t *testing.T) folderToRun { return folderToRun{t, t.TempDir(), testenv.Gclab(t)} }

func (f folderToRun) write(name string, data []byte) {
	file := filepath.Join(f.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
		f.t.Fatal(err)
	}
}

// add writes a notebook of code cells. A source may start with a tag, as in "tag|code".
func (f folderToRun) add(name string, sources ...string) {
	nb := notebook.New()
	for _, source := range sources {
		cell := notebook.Cell{Type: notebook.Code, Source: source, Outputs: []notebook.Output{{Type: notebook.Stream, Name: "stdout", Text: "stale"}}}
		if tag, code, tagged := strings.Cut(source, "|"); tagged {
			cell.Source, cell.Metadata = code, map[string]any{"tags": []string{tag}}
		}
		nb.Cells = append(nb.Cells, cell)
	}
	data, _ := nb.Marshal()
	f.write(name, data)
}

func (f folderToRun) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(data)
}

// expect runs the command and checks its status and its words.
func (f folderToRun) expect(arguments string, succeeds bool, words ...string) {
	f.t.Helper()
	run := exec.Command(f.gclab, strings.Fields("run "+arguments)...)
	run.Dir = f.dir
	said, err := run.CombinedOutput()
	for _, want := range words {
		if (err == nil) != succeeds || !strings.Contains(string(said), want) {
			f.t.Errorf("gclab run %s: got %v, want %q in:\n%s", arguments, err, want, said)
		}
	}
}

func TestRunPrintsWhatCellsShow(t *testing.T) {
	f := newFolderToRun(t)
	f.write("课程/data.txt", []byte("beside"))
	f.add("课程/a.ipynb", "func answer() int { return 6 * 7 }", "raises-exception|panic(`expected`)", "skip-execution|os.Exit(1)",
		"data, _ := os.ReadFile(`data.txt`)\nfmt.Println(answer(), string(data))")
	before := f.read("课程/a.ipynb")
	f.expect("课程/a.ipynb", true, "expected", "42 beside\n")
	if f.read("课程/a.ipynb") != before {
		t.Error("the notebook was changed")
	}
}

func TestRunStopsAtAFailedCellAndStillWritesThePage(t *testing.T) {
	f := newFolderToRun(t)
	f.add("a.ipynb", "fmt.Println(111 * 111)", "fmt.Println(missing)", "fmt.Println(222 * 222)")
	f.expect("a.ipynb --html out/a.html", false, "a.ipynb: cell [2] failed", "undefined: missing")
	page := f.read("out/a.html")
	if !strings.Contains(page, "12321") || !strings.Contains(page, "undefined: missing") || strings.Contains(page, "49284") || strings.Contains(page, "stale") {
		t.Errorf("the page:\n%s", page)
	}
	f.add("endless.ipynb", "for {}")
	f.expect("endless.ipynb --timeout 1s", false, "stopped after 1s")
}

func TestRunOnAFolderGoesOnPastABrokenNotebook(t *testing.T) {
	f := newFolderToRun(t)
	f.write("course/en/1.ipynb", []byte("<html>"))
	f.add("course/en/2.ipynb", "fmt.Println(111 * 111)")
	f.add("course/zh/2.ipynb", "fmt.Println(222 * 222)")
	f.expect("course --html site", false, "1.ipynb: not a notebook", "index.html")
	for page, want := range map[string]string{"index.html": `href="zh/2.html"`, "en/2.html": "12321", "zh/2.html": "49284"} {
		if !strings.Contains(f.read("site/"+page), want) {
			t.Errorf("no %s in %s", want, page)
		}
	}
}

func TestRunExplainsBadInput(t *testing.T) {
	f := newFolderToRun(t)
	f.expect(".", false, "has no notebooks")
	f.expect("", false, "--html course")
	f.expect("absent.ipynb", false, "absent.ipynb")
	f.add("a.ipynb")
	f.add("a.json")
	f.expect("a.ipynb --html b.IPYNB", false, "would be lost")
	f.expect("a.json --html ./a.json", false, "would be lost")
	f.write("python.ipynb", []byte(`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`))
	f.expect("python.ipynb", false, "runs only Go")
}
