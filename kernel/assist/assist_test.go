package assist

import (
	"flag"
	gobuild "go/build"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/heaplab/gclab/internal/testenv"
	"github.com/heaplab/gclab/kernel/catalog"
	"github.com/heaplab/gclab/kernel/cell"
)

func init() { _ = flag.Set("rapid.seed", "1") }

const earlierCell = `import str "strings"

// Node is a node.
type Node struct {
	sync.Mutex
	next *Node
}

// Last walks to the end.
func (n *Node) Last() *Node { return n }

var 根 = &Node{}`

const newLab = "lab := gclab.New(gclab.MarkSweep)\n"

func newAssistant(t testing.TB) Assistant {
	c, err := cell.Parse(earlierCell)
	if err != nil {
		t.Fatal(err)
	}
	return Assistant{catalog.New(gobuild.Default.GOROOT, testenv.Root(t)), cell.Definitions{}.With(c), []string{"%env", "%exec", "%%bash"}}
}

// atCursor takes the cursor, "‸", out of a cell.
func atCursor(marked string) (source string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func TestComplete(t *testing.T) {
	a := newAssistant(t)
	for marked, want := range map[string]string{ // "name" must be offered, "-name" must not, and "" means nothing is
		"gcl‸":                          "gclab",
		"%%\ngclab.Mark‸":               "MarkSweep MarkCompact -Serial",
		newLab + "lab.‸":                "GC Graph Show -ops",
		newLab + "lab.gc‸":              "GC",
		newLab + "if lab.‸":             "Show",
		newLab + "for i := 0; i < la‸":  "lab",
		newLab + "for i := lab.‸":       "Show",
		newLab + "switch {\ncase lab.‸": "Show",
		newLab + "for range 3 {\r\n\tfmt.Println(\"🙂\", lab.Sh‸)\r\n}": "Show",
		newLab + "x := := 1\nlab.Sh‸":                                  "Show",
		newLab + "same := la‸":                                         "lab -same",
		"gclab.New(gclab.Serial).Al‸":                                  "Alloc",
		"fmt.Sp‸":                                                      "Sprintf -Println",
		"str.Bu‸":                                                      "Builder",
		"os.Stdout.WriteS‸":                                            "WriteString",
		"for _, line := range []time.Time{} { line.Un‸":                "Unix",
		"根.Last().‸":                                                   "next Last Lock Mutex -mu",
		"No‸":                                                          "Node",
		"bel‸\nfunc below() {}":                                        "below",
		"func f(param int) { if true { inner := 1 }; local := 2; ‸": "param local f 根 len range strings -inner -main",
		"type T struct{ field int }\nfunc (t T) m() { t.‸ }":        "field m",
		"fmt := 根\nfmt.‸":        "Last -Println",
		"%e‸":                    "%env %exec -%%bash",
		"fmt.Println(\"fmt.‸\")": "",
		"// fmt.‸":               "",
		"%%bash\nfmt.‸":          "",
		"!ls fmt.‸":              "",
		"unknown.‸":              "",
	} {
		_, matches := a.Complete(atCursor(marked))
		if want == "" && len(matches) > 0 {
			t.Errorf("%q offers %v", marked, matches)
		}
		for name := range strings.FieldsSeq(want) {
			name, unwanted := strings.CutPrefix(name, "-")
			if slices.ContainsFunc(matches, func(m Match) bool { return m.Name == name }) == unwanted {
				t.Errorf("%q is wrong about %s: %.300v", marked, name, matches)
			}
		}
	}
}

func TestInspect(t *testing.T) {
	a := newAssistant(t)
	for marked, want := range map[string]string{
		"fmt.Prin‸tln()":                   "func Println(a ...any) (n int, err error)\n\nPrintln formats",
		"fmt.Println(\"你好🙂\", 1+‸":         "func Println(",
		"fmt.Println()‸":                   "func Println(",
		"fm‸t.Println()":                   "import \"fmt\"\n\nPackage fmt implements",
		"rand.Text‸":                       "func Text() string",
		"var b str.Builder\nb.WriteByte(‸": "func (*strings.Builder).WriteByte(c byte) error\n\nWriteByte appends",
		"var c exec.Cmd\nc.Dir‸":           "field Dir string\n\nDir specifies",
		"根.Lock‸()":                        "func (*sync.Mutex).Lock()\n\nLock locks",
		"根.La‸st()":                        "// Last walks to the end.\nfunc (n *Node) Last()",
		"var n No‸de":                      "// Node is a node.\ntype Node struct",
		newLab + "lab‸.GC()":               "var lab *gclab.Lab",
		newLab + "lab.Graph(\"A -> ‸B\")":  "func (*gclab.Lab).Graph(",
		"gclab.New‸":                       "func New(",
		"x := append‸(nil)":                "func append(",
		"unknown‸":                         "",
	} {
		if got := a.Inspect(atCursor(marked)); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %.200q, want %q", marked, got, want)
		}
	}
}

// With the cursor anywhere in a damaged cell, a match still extends the word before it.
func TestAnyCursor(t *testing.T) {
	a := newAssistant(t)
	whole := []rune(earlierCell + "\n%% -x\n" + newLab + "for i, s := range []string{`a`} {\n\tswitch v := any(s).(type) {\n\tcase int: lab.Root(fmt.Sprint(v, i))\n\t}\n}")
	rapid.Check(t, func(t *rapid.T) {
		cut := rapid.IntRange(0, len(whole)-3).Draw(t, "cut")
		text := slices.Delete(slices.Clone(whole), cut, cut+rapid.IntRange(0, 3).Draw(t, "length"))
		source, cursor := string(text), len(string(text[:rapid.IntRange(0, len(text)).Draw(t, "cursor")]))
		a.Inspect(source, cursor)
		start, matches := a.Complete(source, cursor)
		for _, m := range matches {
			if !strings.HasPrefix(strings.ToLower(m.Name), strings.ToLower(source[start:cursor])) {
				t.Fatalf("%q does not extend %q", m.Name, source[start:cursor])
			}
		}
	})
}

// BenchmarkFirstCompletion starts each time with a catalog that has read nothing.
func BenchmarkFirstCompletion(b *testing.B) {
	for _, code := range []string{"gc", "gclab.", newLab + "lab.", "fmt.", "os.Stdout.", "http.", "r, _ := http.Get(``); r.Body."} {
		b.Run(code[max(0, len(code)-7):], func(b *testing.B) {
			for b.Loop() {
				if _, matches := newAssistant(b).Complete(code, len(code)); len(matches) == 0 {
					b.Fatal("no matches")
				}
			}
		})
	}
}
