package testenv

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// Browser is a real headless Chromium that can reach nothing but loopback. It stops when the test ends.
type Browser struct{ *rod.Browser }

// StartBrowser starts the Chromium on PATH.
func StartBrowser(t testing.TB) *Browser {
	t.Helper()
	chromium := launcher.New().Bin(Need(t, "chromium", "chromium-browser", "google-chrome")).
		Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost").
		Set("no-proxy-server").Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	control, err := chromium.Launch()
	if err != nil {
		t.Fatal(err)
	}
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	t.Cleanup(func() {
		if browser.Close() != nil {
			chromium.Kill()
		}
		chromium.Cleanup()
	})
	if err := browser.Connect(); err != nil {
		t.Fatal(err)
	}
	return &Browser{browser}
}

// Page is a browser tab. Its Must methods fail the test instead of panicking.
type Page struct {
	*rod.Page
	t testing.TB

	mu              sync.Mutex
	outside, thrown []string
}

// Open loads an address, or a file given by its absolute path, in a tab 1,280 by 900 pixels.
func (b *Browser) Open(t testing.TB, address string) *Page {
	t.Helper()
	if filepath.IsAbs(address) {
		address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(address)}).String()
	}
	tab, err := b.Page(proto.TargetCreateTarget{})
	if err != nil {
		t.Fatal(err)
	}
	p := &Page{t: t, Page: tab.Timeout(3 * Patience).WithPanic(func(problem any) { t.Helper(); t.Fatal(problem) })}
	go p.EachEvent(p.noteRequest, p.noteException)()
	t.Cleanup(func() {
		if t.Failed() {
			p.Page = tab.Timeout(Patience)
			p.Screenshot("failure")
		}
		_ = tab.Close() // the browser may have gone first
	})
	// Jupyter asks before a changed notebook is left, which would block reloading and closing.
	p.MustEvalOnNewDocument(`addEventListener("beforeunload", event => event.stopImmediatePropagation(), true)`)
	p.MustSetViewport(1280, 900, 1, false).MustNavigate(address).MustWaitLoad()
	return p
}

func (p *Page) noteRequest(e *proto.NetworkRequestWillBeSent) {
	address, err := url.Parse(e.Request.URL)
	if err == nil && !slices.Contains([]string{"", "127.0.0.1", "localhost"}, address.Hostname()) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.outside = append(p.outside, e.Request.URL)
	}
}

func (p *Page) noteException(e *proto.RuntimeExceptionThrown) {
	text := e.ExceptionDetails.Text
	if e.ExceptionDetails.Exception != nil {
		text += " " + e.ExceptionDetails.Exception.Description
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.thrown = append(p.thrown, text)
}

// OutsideRequests lists what the page has asked for beyond loopback. None of it was sent.
func (p *Page) OutsideRequests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.outside)
}

// Exceptions lists the page's uncaught JavaScript exceptions.
func (p *Page) Exceptions() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.thrown)
}

// Until waits for a JavaScript function, such as `() => window.done`, to return something true.
// One that throws, or meets a page that is reloading, is tried again.
func (p *Page) Until(function string, args ...any) {
	p.t.Helper()
	Eventually(p.t, function, func() bool {
		result, err := p.Eval("async (...args) => Boolean(await ("+function+")(...args))", args...)
		return err == nil && result.Value.Bool()
	})
}

// Screenshot saves what is in view as $GCLAB_SCREENSHOTS/<test>-<name>.png, if that variable is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("GCLAB_SCREENSHOTS")
	if dir == "" {
		return
	}
	picture, err := p.Page.Screenshot(false, nil)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, strings.ReplaceAll(p.t.Name(), "/", "-")+"-"+name+".png"), picture, 0o666)
	}
	if err != nil {
		p.t.Error(err)
	}
}
