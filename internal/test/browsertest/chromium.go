// Package browsertest opens pages, on disk or on loopback, in a real browser that has no network.
package browsertest

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// patience is long because a loaded machine must not fail a test.
const patience = 90 * time.Second

// A Tab fails its test at the first step that goes wrong, and if its page logs an error.
type Tab struct {
	t       testing.TB
	ctx     context.Context
	failing *sync.Map // the prefixes given to ExpectFailures
}

// Start starts Chromium, with a window of that size, for the rest of the test.
func Start(t testing.TB, width, height int64) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-smooth-scrolling", true), // or a key's scrolling runs on into the next step
		chromedp.NoFirstRun,
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it refuses to start otherwise
	}
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	return newTab(ctx, t, width, height)
}

func newTab(browser context.Context, t testing.TB, width, height int64) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	tab := &Tab{t, ctx, new(sync.Map)}
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			expected := strings.HasPrefix(m.Text, "Failed to load resource") && tab.mayFail(m.URL)
			if m.Type == chromedp.ConsoleException || m.Type == "error" && !expected {
				t.Errorf("the page logged: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-done })
	tab.Resize(width, height)
	return tab
}

// Another opens a second tab of the same browser.
func (tab *Tab) Another(width, height int64) *Tab {
	tab.t.Helper()
	return newTab(tab.ctx, tab.t, width, height)
}

// For is the same tab, failing another test: one of several that share a browser.
func (tab *Tab) For(t testing.TB) *Tab { return &Tab{t, tab.ctx, tab.failing} }

// ExpectFailures lets requests fail whose addresses start with prefix. Any other that fails, fails the test.
func (tab *Tab) ExpectFailures(prefix string) { tab.failing.Store(prefix, true) }

func (tab *Tab) mayFail(address string) bool {
	for prefix := range tab.failing.Range {
		if strings.HasPrefix(address, fmt.Sprint(prefix)) {
			return true
		}
	}
	return false
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatalf("%s: %v", what, err)
	}
	return value
}

// Resize sets the size of the window.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, "resize", chromedp.EmulateViewport(width, height))
}

// Open loads a file, at the fragment if that is not empty.
func (tab *Tab) Open(path, fragment string) {
	tab.t.Helper()
	tab.Visit(FileURL(path, fragment))
}

// Visit loads an address anew. The page is left when the test ends, before a server that was
// started for it stops.
func (tab *Tab) Visit(address string) {
	tab.t.Helper()
	tab.blank()
	run(tab, "open "+address, chromedp.Navigate(address))
	if strings.HasPrefix(address, "http") {
		tab.t.Cleanup(tab.blank)
	}
}

// blank leaves the page, even one that would ask first.
func (tab *Tab) blank() {
	tab.t.Helper()
	tab.Value(`BeforeUnloadEvent.prototype.preventDefault = () => {}`)
	run(tab, "leave the page", chromedp.Navigate("about:blank"))
}

// Leave runs JavaScript that leads to another document, such as history.back(), and waits until
// that is shown.
func (tab *Tab) Leave(script string) {
	tab.t.Helper()
	was := tab.Value("performance.timeOrigin")
	tab.Value("setTimeout(() => " + script + ")")
	arrived := chromedp.Evaluate[bool](`performance.timeOrigin != ` + was + ` && document.readyState == "complete"`)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if there, _ := chromedp.Run(tab.ctx, arrived); there { // there is an error between two documents
			return
		}
	}
	tab.t.Fatalf("%s leads nowhere", script)
}

// Click clicks the middle of the first element that matches, with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.ClickAt(selector, 0.5)
}

// ClickAt clicks that share of the way across the element. Nothing may cover it there.
func (tab *Tab) ClickAt(selector string, across float64) {
	tab.t.Helper()
	point := tab.point(selector, across)
	run(tab, "click "+selector, chromedp.MouseClickXY(point[0], point[1]))
}

// DoubleClick clicks twice at the middle of an element, whatever is there by the second time.
func (tab *Tab) DoubleClick(selector string) {
	tab.t.Helper()
	point := tab.point(selector, 0.5)
	for count := 1; count <= 2; count++ {
		run(tab, "click "+selector, chromedp.MouseClickXY(point[0], point[1], chromedp.ClickCount(count)))
		time.Sleep(150 * time.Millisecond)
	}
}

func (tab *Tab) point(selector string, across float64) [2]float64 {
	tab.t.Helper()
	return run(tab, "click "+selector, chromedp.Evaluate[[2]float64](fmt.Sprintf(`{
		const node = document.querySelector(%q);
		node.scrollIntoView({block: "end"});
		const box = node.getBoundingClientRect(), point = [box.left + box.width * %g, box.top + box.height / 2];
		if (!node.contains(document.elementFromPoint(...point))) throw "it is covered or hidden";
		point }`, selector, across)))
}

// Type presses keys, as package chromedp/kb writes them.
func (tab *Tab) Type(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		// A keyboard sends the character with the key's going down, so that a page can cancel it.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, *event); err != nil {
				tab.t.Fatalf("type %q: %v", key, err)
			}
		}
	}
}

// TypeSlowly is Type at a quick typist's speed, so that a page's timers and requests run between keys.
func (tab *Tab) TypeSlowly(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		tab.Type(string(key))
		time.Sleep(70 * time.Millisecond)
	}
}

// ShiftTab moves the focus backwards.
func (tab *Tab) ShiftTab() {
	tab.t.Helper()
	run(tab, "press Shift+Tab", chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
}

// Value gives a JavaScript expression as text.
func (tab *Tab) Value(expression string) string {
	tab.t.Helper()
	return run(tab, expression, chromedp.Evaluate[string]("String("+expression+")"))
}

// Await gives what a JavaScript promise resolves to.
func Await[T any](tab *Tab, promise string) T {
	tab.t.Helper()
	return run(tab, "await a promise", chromedp.Evaluate[T](promise, chromedp.EvalAwaitPromise))
}

// Want waits until an expression, as text, has that value.
func (tab *Tab) Want(expression, want string) {
	tab.t.Helper()
	await(tab.t, tab, expression, want)
}

// Texts is an expression for the words of each visible element that matches, joined by "|".
func Texts(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter((node) => node.checkVisibility()).map((node) => node.innerText).join("|")`, selector)
}

// Picture is what an element shows on screen.
func (tab *Tab) Picture(selector string) image.Image {
	tab.t.Helper()
	shot := run(tab, "look at "+selector, chromedp.Screenshot(chromedp.CSS(selector)))
	picture, err := png.Decode(bytes.NewReader(shot))
	testenv.OK(tab.t, err)
	return picture
}

// Screenshot saves the window as NAME.png in the folder that BENCHCUT_SCREENSHOTS names, if it
// names one, for someone to look at.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	if dir := os.Getenv("BENCHCUT_SCREENSHOTS"); dir != "" {
		content := run(tab, "take a screenshot", chromedp.CaptureScreenshot())
		testenv.WriteFile(tab.t, filepath.Join(dir, name+".png"), string(content))
	}
}

// Unnamed lists the roles of the controls and pictures for which a screen reader has no name.
func (tab *Tab) Unnamed() (roles []string) {
	tab.t.Helper()
	tree, err := chromedp.Call(tab.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	testenv.OK(tab.t, err)
	needNames := []string{"button", "link", "textbox", "searchbox", "combobox", "image", "dialog", "progressbar"}
	for _, node := range tree.Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		role := strings.Trim(string(node.Role.Value), `"`)
		if slices.Contains(needNames, role) && (node.Name == nil || string(node.Name.Value) == `""`) {
			roles = append(roles, role)
		}
	}
	return roles
}
