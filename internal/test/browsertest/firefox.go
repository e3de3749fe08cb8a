package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// firefoxSettings turn off what Firefox asks of the network by itself. Whatever is left goes to a
// proxy of the test's, which refuses it, and no name is looked up.
const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.region.network.url", "");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
`

// Firefox is a Page in Firefox, driven through WebDriver BiDi.
type Firefox struct {
	t     testing.TB
	conn  *websocket.Conn
	tab   string
	calls int
}

// members are those of a command, whose shapes the protocol has dozens of.
type members = map[string]any

// StartFirefox starts Firefox for the rest of the test.
func StartFirefox(t testing.TB) *Firefox {
	t.Helper()
	proxy, profile := httptest.NewServer(http.NotFoundHandler()), t.TempDir()
	t.Cleanup(proxy.Close)
	settings := fmt.Sprintf(firefoxSettings, proxy.Listener.Addr().(*net.TCPAddr).Port)
	testenv.WriteFile(t, filepath.Join(profile, "user.js"), settings)

	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "firefox-esr"),
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = patience
	log, err := cmd.StderrPipe()
	testenv.OK(t, err)
	testenv.OK(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is interrupted

	f := &Firefox{t: t}
	//nolint:bodyclose // the library closes it
	if f.conn, _, err = websocket.Dial(t.Context(), listeningAt(log)+"/session", nil); err != nil {
		t.Fatalf("Firefox does not answer: %v", err)
	}
	t.Cleanup(func() { _ = f.conn.CloseNow() })
	f.conn.SetReadLimit(-1)
	f.call("session.new", members{"capabilities": members{}}, new(struct{}))
	var tree struct{ Contexts []struct{ Context string } }
	f.call("browsingContext.getTree", members{}, &tree)
	f.tab = tree.Contexts[0].Context
	return f
}

func listeningAt(log io.Reader) string {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
	}
	return ""
}

func (f *Firefox) call(method string, params members, result any) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	f.calls++
	var reply struct {
		Result  json.RawMessage
		Message string
	}
	err := wsjson.Write(ctx, f.conn, members{"id": f.calls, "method": method, "params": params})
	if err == nil {
		err = wsjson.Read(ctx, f.conn, &reply)
	}
	if err != nil || json.Unmarshal(reply.Result, result) != nil {
		f.t.Fatalf("%s: %v %s", method, err, reply.Message)
	}
}

// Visit is as for a Tab.
func (f *Firefox) Visit(address string) {
	f.t.Helper()
	for _, url := range []string{"about:blank", address} {
		f.call("browsingContext.navigate", members{"context": f.tab, "url": url, "wait": "complete"}, new(struct{}))
	}
}

var webDriverKeys = strings.NewReplacer(
	"\r", "\ue006", kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015")

// Type is as for a Tab.
func (f *Firefox) Type(keys string) {
	f.t.Helper()
	actions := []members{}
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, members{"type": "keyDown", "value": string(key)})
		actions = append(actions, members{"type": "keyUp", "value": string(key)})
	}
	keyboard := members{"type": "key", "id": "keyboard", "actions": actions}
	f.call("input.performActions", members{"context": f.tab, "actions": []members{keyboard}}, new(struct{}))
}

// Value is as for a Tab, and waits for a promise.
func (f *Firefox) Value(expression string) string {
	f.t.Helper()
	var evaluated struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	f.call("script.evaluate", members{
		"expression":   "Promise.resolve(" + expression + ").then(String)",
		"awaitPromise": true, "target": members{"context": f.tab},
	}, &evaluated)
	if evaluated.ExceptionDetails != nil {
		f.t.Fatalf("%s: %s", expression, evaluated.ExceptionDetails.Text)
	}
	return evaluated.Result.Value
}

// Want is as for a Tab.
func (f *Firefox) Want(expression, want string) {
	f.t.Helper()
	await(f.t, f, expression, want)
}

// Picture is as for a Tab.
func (f *Firefox) Picture(selector string) image.Image {
	f.t.Helper()
	var box members
	bounds := fmt.Sprintf("JSON.stringify(document.querySelector(%q).getBoundingClientRect())", selector)
	testenv.OK(f.t, json.Unmarshal([]byte(f.Value(bounds)), &box))
	box["type"] = "box"
	var shot struct{ Data []byte }
	f.call("browsingContext.captureScreenshot", members{"context": f.tab, "clip": box}, &shot)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	testenv.OK(f.t, err)
	return picture
}
