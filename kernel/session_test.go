package kernel

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/heaplab/gclab/kernel/build"
)

// TestScripts runs the notebooks in testdata. In each, a section named "cell" is
// followed by what it should show: "out", and "error" if it should fail.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatal("no scripts", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			script, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := newSession(t)
			dir := s.state.dir
			got := &txtar.Archive{Comment: script.Comment}
			for _, section := range script.Files {
				if section.Name == "cell" {
					got.Files = append(append(got.Files, section), transcript(t, s, dir, string(section.Data))...)
				}
			}
			if os.Getenv("GCLAB_UPDATE") != "" {
				if err := os.WriteFile(file, txtar.Format(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(txtar.Format(script)), string(txtar.Format(got))); diff != "" {
				t.Errorf("-want +got (GCLAB_UPDATE=1 rewrites the script):\n%s", diff)
			}
		})
	}
}

var offline = []string{"GCLAB_LANG=en", "GOPROXY=off"}

func newSession(t testing.TB, env ...string) *Session {
	t.Helper()
	s, err := NewSession(Options{Dir: t.TempDir(), Env: slices.Concat(offline, env)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func transcript(t *testing.T, s *Session, dir, source string) (sections []txtar.File) {
	add := func(name, text string) {
		if text != "" {
			sections = append(sections, txtar.File{Name: name, Data: []byte(testTimes.ReplaceAllString(strings.ReplaceAll(text, dir, "$DIR"), ""))})
		}
	}
	outputs, err := s.Run(t.Context(), source)
	shown := map[string]string{}
	for _, o := range outputs {
		if o.Figure != nil {
			shown[stdout] += "[figure: " + o.Figure.Notice.Title + "]\n"
		}
		shown[o.Stream] += o.Text
	}
	add("out", shown[stdout])
	add("stderr", shown[stderr])
	if failure, ok := errors.AsType[*Error](err); ok {
		add("error "+failure.Name, failure.Error())
	}
	return sections
}

var testTimes = regexp.MustCompile(` \(\d+\.\d+s\)`)

// mustPrint runs a cell that must succeed, and checks all the text that it shows.
func mustPrint(t testing.TB, s *Session, source, want string) {
	t.Helper()
	outputs, err := s.Run(t.Context(), source)
	got := ""
	for _, o := range outputs {
		got += o.Text
	}
	if err != nil || got != want {
		t.Fatalf("%s\nprinted %q, want %q; error: %v", source, got, want, err)
	}
}

func TestMisuseIsAMessageAtItsLine(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	const misuse = "lab := gclab.New(gclab.MarkSweep)\nlab.Root(\"nobody\", gclab.StackLocal)"
	outputs, _ := s.Run(t.Context(), "defer func() { fmt.Print(recover().(*gclab.Misuse).Problem) }()\n"+misuse)
	if len(outputs) != 1 || !strings.Contains(outputs[0].Text, "nobody") {
		t.Fatalf("the library said %+v", outputs)
	}
	shown, err := s.Run(t.Context(), misuse)
	want := outputs[0].Text + "\nAt cell [2], line 2:\n    lab.Root(\"nobody\", gclab.StackLocal)"
	if failure, _ := errors.AsType[*Error](err); failure == nil || failure.Name != "Misuse" || failure.Error() != want || len(shown) > 0 {
		t.Errorf("got %v and:\n%v\nwant:\n%s", shown, err, want)
	}
}

func TestSavesBelongToOneKernel(t *testing.T) {
	t.Parallel()
	first, second := newSession(t), newSession(t)
	mustPrint(t, first, `gclab.New(gclab.MarkSweep).Save("mine")`, "")
	mustPrint(t, first, `gclab.Load("mine")`, "")
	mustFail(t, second, `gclab.Load("mine")`, "mine")
}

func TestDamagedProgramIsRebuilt(t *testing.T) {
	cache := t.TempDir()
	t.Setenv(build.CacheVariable, cache)
	s := newSession(t)
	mustPrint(t, s, `print("fine")`, "fine")
	entries, _ := filepath.Glob(filepath.Join(cache, "programs", "*"))
	for _, entry := range entries {
		if err := os.Truncate(entry, 0); err != nil { // as a power cut can leave it
			t.Fatal(err)
		}
	}
	mustPrint(t, s, `print("fine")`, "fine")
}
