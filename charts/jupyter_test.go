package charts_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/testenv"
)

// twoCharts is a notebook whose cells each draw one chart. Stored, the second is one of awkward names.
func twoCharts(t *testing.T, stored bool) *notebook.Notebook {
	t.Setenv(lang.Variable, "en")
	var cells []notebook.Cell
	for i, figure := range []trace.Figure{reachability(), awkwardNames()} {
		cell := notebook.Cell{Type: notebook.Code, Source: fmt.Sprintf(
			"%%%%\nlab := gclab.New(gclab.MarkSweep)\nlab.Graph(\"A -> B; J%d\")\nlab.Root(\"A\", gclab.StackLocal)\nlab.GC()\nlab.Show()", i)}
		if stored {
			output, err := charts.Render(figure)
			if err != nil {
				t.Fatal(err)
			}
			cell.Outputs = []notebook.Output{{Type: notebook.DisplayData, Data: notebook.Bundle{"text/html": output.HTML, "text/plain": output.Text}}}
		}
		cells = append(cells, cell)
	}
	return notebook.New(cells...)
}

// works checks that a chart is drawn within its room, and that it steps.
func (p player) works() {
	p.t.Helper()
	p.label(0, "Object graph")
	if !p.host.MustEval(`() => [...this.shadowRoot.querySelectorAll(".panel svg")].every(svg => svg.clientWidth > 300 && svg.clientWidth <= this.clientWidth)`).Bool() {
		p.t.Error("a panel does not fit its output")
	}
	before, drawing := p.step(), p.drawing()
	if p.click("back"); p.step() != before-1 || p.drawing() == drawing {
		p.t.Errorf("Back led from step %d to %d, or changed nothing", before, p.step())
	}
}

func showsNamesAsTyped(t *testing.T, page *testenv.Page, text string) {
	t.Helper()
	for _, name := range markupNames {
		if !strings.Contains(text, name) {
			t.Errorf("%q is not in %q", name, text)
		}
	}
	if page.MustEval(`() => "hit" in window`).Bool() {
		t.Error("a name was run")
	}
}

func staysOffline(t *testing.T, page *testenv.Page) {
	t.Helper()
	if outside := page.OutsideRequests(); len(outside) > 0 {
		t.Errorf("the page asked for %v", outside)
	}
}

func TestChartsHoldInJupyter(t *testing.T) {
	for _, frontend := range []testenv.Frontend{testenv.JupyterLab, testenv.Notebook7} {
		t.Run(string(frontend), func(t *testing.T) {
			browser := testenv.StartBrowser(t)
			jupyter := testenv.StartJupyter(t, frontend, testenv.KernelEnv(t))
			jupyter.Add(t, "charts.ipynb", twoCharts(t, true))
			page := browser.OpenNotebook(t, jupyter.Address("charts.ipynb"))
			chart := func(cell int) player {
				return player{t, page.Page, within(page.Page, page.Cell(cell), "gclab-chart-v1[data-live]")}
			}

			t.Log("untrusted, a chart is a picture")
			for cell := range 2 {
				within(page.Page, page.Cell(cell), ".jp-OutputArea img").MustWait(`() => this.naturalWidth > 800 && this.clientHeight > 100`)
			}
			showsNamesAsTyped(t, page.Page, page.Cell(1).MustText())
			page.Screenshot("untrusted")

			t.Log("trusted, it is live")
			jupyter.Trust(t, "charts.ipynb")
			page = browser.OpenNotebook(t, jupyter.Address("charts.ipynb"))
			chart(0).works()
			showsNamesAsTyped(t, page.Page, chart(1).part("header").MustText())
			showsNamesAsTyped(t, page.Page, page.Cell(1).MustText())

			t.Log("its keys set off none of Jupyter's shortcuts")
			first := chart(0)
			first.part(".sentence").MustClick()
			page.Keyboard.MustType(input.Home, input.ArrowRight, input.ArrowRight, input.ArrowDown, input.KeyB, input.KeyD, input.KeyD, input.KeyM)
			if cells := page.Notebook().Cells; first.step() != 2 || len(cells) != 2 || cells[0].Type != notebook.Code || cells[1].Type != notebook.Code {
				t.Errorf("the keys led to step %d and %d cells", first.step(), len(cells))
			}

			t.Log("it follows the theme")
			page.Command("apputils:change-theme", map[string]any{"theme": "JupyterLab Dark"})
			chart(0).host.MustWait(`() => this.dataset.live === "dark"`)
			page.Until(`() => !document.querySelector("#jupyterlab-splash")`)
			page.Screenshot("dark")

			t.Log("it outlives the first chart being run again or cleared, and a reload")
			page.RunAll()
			page.RunCell(0)
			chart(0).says(".recap", "J0")
			chart(1).works()
			page.Cell(0)
			page.Command("notebook:clear-cell-output", nil)
			chart(1).works()
			page.SaveAndReload()
			chart(1).says(".recap", "J1")
			chart(1).works()
			staysOffline(t, page.Page)
		})
	}
}

func nbconvert(flags ...string) func(t *testing.T, in, out string) *exec.Cmd {
	return func(t *testing.T, in, out string) *exec.Cmd {
		cmd := exec.Command(testenv.Need(t, "jupyter-nbconvert"), append([]string{"--to", "html", "--output", out, in}, flags...)...)
		cmd.Env = testenv.JupyterEnv(t)
		return cmd
	}
}

func TestChartsHoldInExportedPages(t *testing.T) {
	for name, export := range map[string]func(t *testing.T, in, out string) *exec.Cmd{
		"nbconvert": nbconvert(),
		// Left to itself, nbconvert's page asks a CDN for require.js and MathJax, which charts do not need.
		"nbconvert without CDN": nbconvert("--HTMLExporter.require_js_url=", "--HTMLExporter.mathjax_url="),
		"gclab run": func(t *testing.T, in, out string) *exec.Cmd {
			return exec.Command(testenv.Gclab(t), "run", in, "--html", out)
		},
	} {
		t.Run(name, func(t *testing.T) {
			browser, dir := testenv.StartBrowser(t), t.TempDir()
			in, out := filepath.Join(dir, "charts.ipynb"), filepath.Join(dir, "charts.html")
			if err := twoCharts(t, name != "gclab run").WriteFile(in); err != nil {
				t.Fatal(err)
			}
			testenv.Run(t, export(t, in, out))
			page := browser.Open(t, out)
			for range 2 {
				page.Until(`() => document.querySelectorAll("gclab-chart-v1[data-live]").length === 2`)
				for _, host := range page.MustElements("gclab-chart-v1") {
					player{t, page, host}.works()
				}
				page.Screenshot("page")
				page.MustReload().MustWaitLoad()
			}
			if name != "nbconvert" {
				staysOffline(t, page)
			}
		})
	}
}
