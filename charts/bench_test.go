package charts_test

import (
	"testing"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab"
	"github.com/heaplab/gclab/gclab/trace"
	"github.com/heaplab/gclab/internal/testenv"
)

// large holds the figures that strain each bound of a trace.
var large = []example{
	{name: "million-objects", figure: func() trace.Figure {
		lab := gclab.New(gclab.Serial, gclab.Flags("-Xmx256M"))
		lab.Run(gclab.LiveSet(1_500_000).Size(16).Keep(1_000_000))
		return lab.Figure()
	}},
	{name: "10000-collections", figure: func() trace.Figure {
		lab := gclab.New(gclab.Serial)
		lab.Run(gclab.Cache(550_000))
		return lab.Figure(gclab.GraphView, gclab.MemoryView, gclab.OccupancyView, gclab.PausesView, gclab.AgesView)
	}},
	{name: "list-400", figure: func() trace.Figure { return list(trace.MaxDetailObjects).Figure(gclab.GraphView, gclab.MemoryView) }},
	{name: "tree-400", figure: func() trace.Figure { return tree(trace.MaxDetailObjects).Figure(gclab.GraphView, gclab.MemoryView) }},
	{name: "dense-graph", figure: func() trace.Figure {
		lab := tree(100)
		names := lab.Objects()
		for i := range 1800 {
			lab.Link(names[i%len(names)], names[i*i/7%len(names)])
		}
		lab.GC()
		return lab.Figure(gclab.GraphView, gclab.MemoryView)
	}},
	{name: "busy-window", figure: func() trace.Figure {
		lab := gclab.New(gclab.MarkCompact, gclab.HeapSize(7000))
		lab.Run(gclab.Cache(20_000).Keep(250))
		return lab.Figure(gclab.GraphView, gclab.MemoryView, gclab.OccupancyView, gclab.PausesView)
	}},
	{name: "8-long-runs", figure: func() trace.Figure {
		labs := make([]*gclab.Lab, gclab.MaxCompared)
		for i := range labs {
			labs[i] = gclab.New(gclab.Serial)
			labs[i].Run(gclab.Cache(60_000).Seed(i))
		}
		return gclab.Comparison(labs...)
	}},
}

// BenchmarkRender times Go's share, and reports what each chart adds to the shared bundle.
func BenchmarkRender(b *testing.B) {
	for _, e := range append(large[:len(large):len(large)], examples...) {
		b.Run(e.name, func(b *testing.B) {
			figure := e.figure()
			var output charts.Output
			for b.Loop() {
				output = renderBare(b, figure)
			}
			b.ReportMetric(float64(len(output.HTML))/1000, "KB")
		})
	}
}

// BenchmarkFirstDraw times a browser from being given a chart to having painted it.
func BenchmarkFirstDraw(b *testing.B) {
	page := openPage(b, testenv.StartBrowser(b), reachability())
	for _, e := range append(large[:len(large):len(large)], examples[0]) {
		b.Run(e.name, func(b *testing.B) {
			html, total := renderBare(b, e.figure()).HTML, 0.0
			for b.Loop() {
				total += page.MustEval(`async html => {
					const start = performance.now()
					document.body.innerHTML = html
					while (!document.querySelector("[data-live]")) await new Promise(requestAnimationFrame)
					await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))
					return performance.now() - start
				}`, html).Num()
			}
			b.ReportMetric(1e6*total/float64(b.N), "ns/op")
		})
	}
}

// BenchmarkStep plays 200 objects backwards from the last step, one step to a frame. It reports the median and the
// 95th percentile of the time from a click until the browser has laid the step out.
func BenchmarkStep(b *testing.B) {
	page := openPage(b, testenv.StartBrowser(b), tree(200).Figure(gclab.GraphView, gclab.MemoryView))
	for b.Loop() {
		times := page.MustEval(`async () => {
			const root = document.querySelector("gclab-chart-v1").shadowRoot, times = []
			root.querySelector(".player").dispatchEvent(new KeyboardEvent("keydown", {key: "End"}))
			for (let i = 0; i < 200; i++) {
				await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))
				const start = performance.now()
				root.querySelector("[data-action=back]").click()
				root.querySelector(".stage").getBoundingClientRect()
				times.push(performance.now() - start)
			}
			return times.sort((a, b) => a - b)
		}`).Arr()
		b.ReportMetric(1e6*times[len(times)/2].Num(), "ns/op")
		b.ReportMetric(times[len(times)*95/100].Num(), "p95-ms")
	}
}
