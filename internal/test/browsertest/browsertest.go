// Package browsertest opens pages on disk in a real Chromium that has no network.
package browsertest

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"os"
	"testing"
	"time"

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
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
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
			if m.Type == chromedp.ConsoleException || m.Type == "error" {
				t.Errorf("the page logged: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); stop(); <-done })
	tab := &Tab{t, ctx}
	tab.Resize(width, height)
	return tab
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
	run(tab, "leave the page", chromedp.Navigate("about:blank"))
	run(tab, "open "+path, chromedp.Navigate((&url.URL{Scheme: "file", Path: path, Fragment: fragment}).String()))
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
	deadline := time.Now().Add(patience / 3)
	for got := tab.Value(expression); got != want; got = tab.Value(expression) {
		if time.Now().After(deadline) {
			tab.t.Fatalf("%s is %q, want %q", expression, got, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Texts is an expression for the words of each visible element that matches, joined by "|".
func Texts(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((node) => node.checkVisibility()).map((node) => node.innerText).join("|")`, selector)
}

// Picture is what an element shows on screen.
func (tab *Tab) Picture(selector string) image.Image {
	tab.t.Helper()
	picture, err := png.Decode(bytes.NewReader(run(tab, "look at "+selector, chromedp.Screenshot(chromedp.CSS(selector)))))
	if err != nil {
		tab.t.Fatal(err)
	}
	return picture
}
