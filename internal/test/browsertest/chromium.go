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
	t   testing.TB
	ctx context.Context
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
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			// A page is tested with a server that refuses, and the browser logs each such reply.
			refused := strings.Contains(m.URL, "/api/") && strings.HasPrefix(m.Text, "Failed to load resource")
			// A test's server stops while its page may still be loading pictures.
			stopped := strings.HasPrefix(m.URL, "http://127.0.0.1:") && strings.Contains(m.Text, "net::ERR_")
			if m.Type == chromedp.ConsoleException || m.Type == "error" && !refused && !stopped {
				t.Errorf("the page logged: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); stop(); <-done })
	tab := &Tab{t, ctx}
	tab.Resize(width, height)
	return tab
}

// For is the same tab, failing another test: one of several that share a browser.
func (tab *Tab) For(t testing.TB) *Tab { return &Tab{t, tab.ctx} }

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

// Visit loads an address anew.
func (tab *Tab) Visit(address string) {
	tab.t.Helper()
	run(tab, "leave the page", chromedp.Navigate("about:blank"))
	run(tab, "open "+address, chromedp.Navigate(address))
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
	point := run(tab, "click "+selector, chromedp.Evaluate[[2]float64](fmt.Sprintf(`{
		const node = document.querySelector(%q);
		node.scrollIntoView({block: "end"});
		const box = node.getBoundingClientRect(), point = [box.left + box.width * %g, box.top + box.height / 2];
		if (!node.contains(document.elementFromPoint(...point))) throw "it is covered or hidden";
		point }`, selector, across)))
	run(tab, "click "+selector, chromedp.MouseClickXY(point[0], point[1]))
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
	if err != nil {
		tab.t.Fatal(err)
	}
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
	if err != nil {
		tab.t.Fatal(err)
	}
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
