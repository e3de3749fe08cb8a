//go:build peers

package review_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
)

// withoutRanges serves a folder as Python's http.server does: every file whole.
func withoutRanges(dir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		content, err := os.ReadFile(filepath.Join(dir, r.URL.Path))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = w.Write(content)
	}
}

func TestThePlayerChecksItsSeeks(t *testing.T) {
	const clip, evidence, evidenceFrame = "kitchen_0_30s", `.mark[title="evidence at 18 s"]`, 90
	out := buildToReview(t).Dir
	reviewPage(t, out)
	browser := browsertest.Start(t, 1280, 900)
	open := func(t *testing.T) *browsertest.Tab {
		tab := browser.For(t)
		tab.Open(filepath.Join(out, "review.html"), clip)
		tab.Want("player.covered", "true")
		return tab
	}

	t.Run("a paused frame does not depend on the video element's own picture", func(t *testing.T) {
		tab := open(t)
		tab.Value(`player.media.style.opacity = 0`)
		tab.Click(evidence)
		wantFrame(t, tab, evidenceFrame)
	})

	t.Run("space plays on from a mark that was clicked", func(t *testing.T) {
		tab := open(t)
		tab.Click(evidence)
		tab.Type(" ")
		tab.Want(`[player.canvas.hidden, player.time > 18]`, "true,true")
	})

	t.Run("a seek that lands on another frame is made again", func(t *testing.T) {
		tab := open(t)
		tab.Value(`Object.defineProperty(player.media, "currentTime", {configurable: true, set(time) {
			delete this.currentTime;
			this.currentTime = time + 0.2;
		}})`)
		tab.Click(evidence)
		wantFrame(t, tab, evidenceFrame)
		tab.Want(brokenImages, "0")
	})

	t.Run("a seek waits for the one before it", func(t *testing.T) {
		tab := open(t)
		if at := tab.Value(`[4, 12, 18].forEach((time) => player.pauseAt(time)) ?? Math.floor(player.media.currentTime)`); at != "4" {
			t.Errorf("the first seek was interrupted by one to %s s", at)
		}
		wantFrame(t, tab, evidenceFrame)
	})

	t.Run("a slow seek does not leave the last picture under the new number", func(t *testing.T) {
		tab := open(t)
		tab.Value(`Object.defineProperty(player.media, "seeking", {configurable: true, value: true}) && 0`)
		tab.Click(evidence)
		tab.Want(browsertest.Texts(".screen .seeking"), "Seeking…")
		tab.Value(`delete player.media.seeking, player.media.dispatchEvent(new Event("seeked"))`)
		tab.Want(`[player.covered, player.seeking.isConnected]`, "true,false")
		wantFrame(t, tab, evidenceFrame)
	})

	t.Run("a frame that a server without ranges withholds is named", func(t *testing.T) {
		server := httptest.NewServer(withoutRanges(out))
		t.Cleanup(server.Close)
		tab := browser.For(t)
		tab.ExpectFailures(server.URL + "/favicon.ico")
		tab.Visit(server.URL + "/review.html#" + clip)
		tab.Click(evidence)
		tab.Want(browsertest.Texts(".screen .lost")+`.includes("range requests")`, "true")
		tab.Want(`player.isStuck()`, "true")
		tab.Screenshot("review without ranges")
		tab.Value(`player.pauseAt(0)`)
		tab.Want(brokenImages, "0")
		wantFrame(t, tab, 0)
	})
}
