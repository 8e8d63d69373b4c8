package testenv

import (
	"testing"

	"github.com/go-rod/rod"

	"github.com/heaplab/gclab/internal/notebook"
)

// panel is JavaScript for the notebook in front. It needs a server started with --expose-app-in-browser.
const panel = `window.jupyterapp.shell.currentWidget`

// NotebookPage is a notebook open in JupyterLab or Notebook 7. Cells are counted from 0, Markdown cells included.
type NotebookPage struct{ *Page }

// OpenNotebook opens an address such as [Jupyter.Address] gives, and waits for the cells.
func (b *Browser) OpenNotebook(t testing.TB, address string) *NotebookPage {
	t.Helper()
	p := &NotebookPage{b.Open(t, address)}
	p.waitForCells()
	return p
}

func (p *NotebookPage) waitForCells() {
	p.t.Helper()
	p.Until(`() => ` + panel + `.context.isReady && document.querySelector(".jp-Cell") && !document.querySelector("#jupyterlab-splash")`)
}

// Command runs one of Jupyter's commands, such as "notebook:clear-cell-output", to its end.
func (p *NotebookPage) Command(id string, args map[string]any) {
	p.t.Helper()
	p.MustEval(`async (id, args) => { await window.jupyterapp.commands.execute(id, args ?? {}) }`, id, args)
}

// WaitForKernel waits until the kernel is connected and idle.
func (p *NotebookPage) WaitForKernel() {
	p.t.Helper()
	p.Until(`() => { const kernel = ` + panel + `.sessionContext.session.kernel
		return kernel.connectionStatus === "connected" && kernel.status === "idle" }`)
}

// RunAll runs every cell, and fails the test if one shows an error.
func (p *NotebookPage) RunAll() {
	p.t.Helper()
	p.WaitForKernel()
	p.Command("notebook:run-all-cells", nil)
	for i, cell := range p.Notebook().Cells {
		for _, output := range cell.Outputs {
			if output.Type == notebook.Error {
				p.t.Fatalf("cell %d failed: %s: %s\n%q", i, output.ErrorName, output.ErrorValue, output.Traceback)
			}
		}
	}
}

// Cell selects a cell, scrolls to it and returns its element.
func (p *NotebookPage) Cell(index int) *rod.Element {
	p.t.Helper()
	p.MustEval(`async index => { const cells = `+panel+`.content
		cells.deselectAll()
		cells.activeCellIndex = index
		await cells.scrollToItem(index, "start") }`, index)
	return p.MustElementByJS(`index => `+panel+`.content.widgets[index].node`, index)
}

// RunCell runs one cell to its end.
func (p *NotebookPage) RunCell(index int) {
	p.t.Helper()
	p.WaitForKernel()
	p.Cell(index)
	p.Command("notebook:run-cell", nil)
}

// SetSource replaces a cell's text.
func (p *NotebookPage) SetSource(index int, source string) {
	p.t.Helper()
	p.MustEval(`(index, source) => `+panel+`.model.cells.get(index).sharedModel.setSource(source)`, index, source)
}

// Notebook is the notebook as the page now holds it, with its outputs.
func (p *NotebookPage) Notebook() *notebook.Notebook {
	p.t.Helper()
	nb, err := notebook.Parse([]byte(p.MustEval(`() => ` + panel + `.model.toString()`).Str()))
	if err != nil {
		p.t.Fatal(err)
	}
	return nb
}

// SaveAndReload saves the notebook and loads the page again.
func (p *NotebookPage) SaveAndReload() {
	p.t.Helper()
	p.MustEval(`() => ` + panel + `.context.save()`)
	p.MustReload()
	p.waitForCells()
}
