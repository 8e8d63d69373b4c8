package testenv

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var labAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*\?token=\S+\n`)

// StartLab [Start]s a command that runs "gclab lab", and returns the address that it tells the learner to open.
func StartLab(t testing.TB, cmd *exec.Cmd) (address string) {
	t.Helper()
	log := Start(t, cmd)
	Eventually(t, "gclab lab to print its address", func() bool {
		said, _ := os.ReadFile(log)
		if strings.Contains(string(said), "gclab: ") {
			t.Fatal("gclab lab failed")
		}
		address = strings.TrimSpace(labAddress.FindString(string(said)))
		return address != ""
	})
	return address
}

// FirstChartCell is where the first lesson draws the graph in which A to E are reachable, and J, K and M are not.
const FirstChartCell = 3

// DoFirstLesson does what the first lesson asks: run it, step through the chart, change an edge and run the cell again.
func (p *NotebookPage) DoFirstLesson() {
	p.t.Helper()
	p.RunAll()
	chart := p.Chart(p.Cell(FirstChartCell))
	if swept := chart.Swept(); swept != "J K M" {
		p.t.Errorf("swept %q, want J K M", swept)
	}
	last := chart.Sentence()
	chart.Click("back")
	before := chart.Sentence()
	if chart.Click("next"); before == last || chart.Sentence() != last {
		p.t.Errorf("from %q, Back gave %q and Next gave %q", last, before, chart.Sentence())
	}
	p.Screenshot("first-chart")

	p.SetSource(FirstChartCell, strings.Replace(p.Notebook().Cells[FirstChartCell].Source, "A -> D", "J -> D", 1))
	p.RunCell(FirstChartCell)
	p.SaveAndReload()
	if swept := p.Chart(p.Cell(FirstChartCell)).Swept(); swept != "D E J K M" {
		p.t.Errorf("after the edit, swept %q, want D E J K M", swept)
	}
	if outside := p.OutsideRequests(); len(outside) > 0 {
		p.t.Errorf("the page asked for %q", outside)
	}
}
