package charts_test

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/heaplab/gclab/gclab"
	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/gclab/trace"
	"github.com/heaplab/gclab/internal/testenv"
)

// player is a live chart, worked as a person would.
type player struct {
	t    *testing.T
	page *testenv.Page
	host *rod.Element
}

func firstPlayer(t *testing.T, page *testenv.Page) player {
	return player{t, page, page.MustElement("gclab-chart-v1[data-live]")}
}

// within waits for an element inside another.
func within(page *testenv.Page, parent *rod.Element, selector string) *rod.Element {
	return page.MustElementByJS(`(parent, selector) => (parent.shadowRoot ?? parent).querySelector(selector)`, parent.Object, selector)
}

func (p player) part(selector string) *rod.Element { return within(p.page, p.host, selector) }
func (p player) click(action string)               { p.part("[data-action=" + action + "]").MustClick() }
func (p player) step() int                         { return p.host.MustEval(`() => Number(this.dataset.step)`).Int() }

func (p player) says(selector, want string) {
	p.t.Helper()
	if got := p.part(selector).MustText(); !strings.Contains(got, want) {
		p.t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

// label finds a text in a panel: the last one, since a root is named after its object and comes first.
func (p player) label(panel int, text string) *rod.Element {
	return p.page.MustElementByJS(`(host, panel, text) => [...host.shadowRoot.querySelectorAll(".panel")[panel].querySelectorAll("text")]
		.findLast(label => label.textContent === text)`, p.host.Object, panel, text)
}

func (p player) pointAt(label *rod.Element) {
	p.page.Mouse.MustMoveTo(label.MustScrollIntoView().MustShape().OnePointInside().X, label.MustShape().OnePointInside().Y)
}

// drawing describes every shape in the panels, whatever their order.
func (p player) drawing() string {
	return p.host.MustEval(`() => [...this.shadowRoot.querySelectorAll(".panel path, .panel text")].map(shape => shape.outerHTML
		.replace(/ class="[^"]*"/, "")).sort().join("\n")`).Str()
}

func setTheme(page *testenv.Page, theme string) {
	page.MustEval(`theme => document.body.className = theme`, theme)
	page.Until(`theme => document.querySelector("gclab-chart-v1").dataset.live === theme`, theme)
}

func reduceMotion(t *testing.T, page *testenv.Page) {
	features := []*proto.EmulationMediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
	if err := (proto.EmulationSetEmulatedMedia{Features: features}).Call(page); err != nil {
		t.Fatal(err)
	}
}

func TestPlayer(t *testing.T) {
	t.Setenv(lang.Variable, "en")
	browser := testenv.StartBrowser(t)

	t.Run("buttons and keys", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, reachability()))
		p.says(".recap", "freed: J, K, M")
		p.click("previous-chapter")
		p.says(".sentence", "stops the program")
		p.says("code", "lab.GC()")
		p.click("next-section")
		p.click("next")
		p.says(".sentence", "A is reached from local variable A")
		p.click("next-section")
		p.says(".context", "Sweep")
		p.click("back")
		p.says(".sentence", "turns black")

		last := p.host.MustEval(`() => this.dataset.steps - 1`).Int()
		for _, press := range []struct {
			key  input.Key
			want int
		}{{input.Home, 0}, {input.ArrowLeft, 0}, {input.ArrowRight, 1}, {input.End, last}, {input.ArrowLeft, last - 1}, {input.PageDown, last}} {
			if p.page.Keyboard.MustType(press.key); p.step() != press.want {
				t.Errorf("%s led to step %d, want %d", press.key.Info().Key, p.step(), press.want)
			}
		}
		if p.click("next"); p.step() != 0 {
			t.Errorf("Next led from the last step to step %d", p.step())
		}
		if p.part("input").MustClick(); p.step() < last/3 || p.step() > 2*last/3 {
			t.Errorf("the middle of the slider is step %d of %d", p.step(), last)
		}
		if unlabelled := p.host.MustEval(`() => this.shadowRoot.querySelectorAll(":is(button, input, select):not([aria-label])").length`); unlabelled.Int() > 0 {
			t.Errorf("%v controls have no label", unlabelled)
		}
	})

	t.Run("play runs to the end and pause stops it", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, promotion()))
		p.click("play")
		p.says("[data-action=play]", "Pause")
		p.click("play")
		p.says("[data-action=play]", "Play")
		p.part("[data-action=speed]").MustSelect("16×")
		p.click("play")
		p.page.Until(`() => { const {step, steps} = document.querySelector("gclab-chart-v1").dataset; return step == steps - 1 }`)
		p.says("[data-action=play]", "Play")
	})

	t.Run("a step looks the same however it is reached", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, copying()))
		reduceMotion(t, p.page)
		p.click("start")
		var forwards []string
		for len(forwards) == 0 || p.step() > 0 {
			forwards = append(forwards, p.drawing())
			p.click("next")
		}
		p.page.Keyboard.MustType(input.End)
		for step := len(forwards) - 1; step >= 0; step-- {
			if step%8 == 0 { // and drawn afresh
				setTheme(p.page, "dark")
				setTheme(p.page, "light")
			}
			if p.drawing() != forwards[step] {
				t.Errorf("step %d differs on the way back", step)
			}
			p.click("back")
		}
		if forwards[0] == forwards[len(forwards)-1] {
			t.Error("the drawing never changed")
		}
	})

	t.Run("objects glide, unless motion is reduced", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, compacting()))
		// It goes to just before c slides, takes that step, and says where c is at once.
		const slide = `() => {
			const root = this.shadowRoot, press = action => root.querySelector("[data-action=" + action + "]").click()
			for (press("start"); !root.querySelector(".sentence").textContent.startsWith("c slides"); ) press("next")
			const step = Number(this.dataset.step), slider = root.querySelector("input")
			for (const to of [0, step - 1]) { slider.value = to; slider.dispatchEvent(new Event("input")) }
			press("next")
			window.whereIsC = () => [...root.querySelectorAll("text")].findLast(label => label.textContent === "c").getBoundingClientRect().x
			return whereIsC()
		}`
		start := p.host.MustEval(slide).Num()
		reduceMotion(t, p.page)
		end := p.host.MustEval(slide).Num()
		if start-end < 50 {
			t.Errorf("c sets out from x=%v, and ends at %v", start, end)
		}
	})

	t.Run("a click selects in every view and says why", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, reachability()))
		p.pointAt(p.label(0, "E"))
		p.says(".tip", "A → C → E")
		p.page.Mouse.MustClick(proto.InputMouseButtonLeft)
		p.says(".remark", "E is alive: local variable A → A → C → E")
		rings := `() => [...this.shadowRoot.querySelectorAll(".panel")].filter(panel => panel.querySelector('[stroke-width="3"]')).length`
		if got := p.host.MustEval(rings).Int(); got != 2 {
			t.Errorf("E is ringed in %d views, want 2", got)
		}
		p.part("[data-action=select]").MustSelect("K")
		p.says(".remark", "K was freed")
		p.click("previous-chapter")
		p.says(".remark", "K is garbage: J points to it")
		if p.page.Keyboard.MustType(input.Escape); p.host.MustEval(rings).Int() != 0 {
			t.Error("Escape left a ring")
		}
	})

	t.Run("a click on a bar goes to its collection", func(t *testing.T) {
		figure := sawtooth()
		figure.Views = []gclab.View{gclab.PausesView}
		p := firstPlayer(t, openPage(t, browser, figure))
		p.pointAt(p.part(`.panel path[fill="#0072b2"]`))
		p.says(".tip", "Full GC")
		p.page.Mouse.MustClick(proto.InputMouseButtonLeft)
		p.says(".sentence", "Full GC")
	})

	t.Run("a step is saved as an image", func(t *testing.T) {
		for _, e := range []example{{figure: reachability}, {figure: func() trace.Figure { return tree(100).Figure() }}} {
			p := firstPlayer(t, openPage(t, browser, e.figure()))
			downloaded := browser.MustWaitDownload()
			p.click("save")
			picture, err := png.Decode(bytes.NewReader(downloaded()))
			if err != nil {
				t.Fatal(err)
			}
			inked, size := 0, picture.Bounds().Size()
			for y := size.Y / 3; y < size.Y; y++ { // below the sentences
				if red, _, _, _ := picture.At(size.X/3, y).RGBA(); red < 0xC000 {
					inked++
				}
			}
			if size.X < 1600 || inked < 4 {
				t.Errorf("the image is %v, with %d dark pixels in a column", size, inked)
			}
		}
	})

	t.Run("names show as typed", func(t *testing.T) {
		p := firstPlayer(t, openPage(t, browser, awkwardNames()))
		for _, name := range markupNames {
			p.says("header", name)
			p.says("code", name)
			p.part("[data-action=select]").MustSelect(name)
			p.says(".remark", name+" is alive")
			if len(name) < 20 {
				p.pointAt(p.label(1, name))
				p.says(".tip", name+" is alive")
			}
		}
		if p.page.MustEval(`() => "hit" in window || document.querySelectorAll("img").length != 1`).Bool() {
			t.Error("a name was taken for markup")
		}
	})
}
