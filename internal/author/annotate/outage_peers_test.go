//go:build peers

package annotate_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// openStoppable is open for a server that stops, and that start starts again at the same address.
func (d desk) openStoppable() (start func() (annotatetest.Client, func()), page annotatetest.Client, stop func()) {
	ana, opts := person(d.t, d.build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(d.t, label.Pivots, d.build)}
	start = func() (annotatetest.Client, func()) {
		session, err := annotate.Rate(ana, opts)
		if err != nil {
			d.t.Fatal(err)
		}
		return annotatetest.ServeUntilStopped(d.t, session)
	}
	page, stop = start()
	d.ExpectFailures(page.URL)
	d.Visit(page.URL)
	d.Want(`ready?.player.media.readyState`, "4")
	return start, page, stop
}

// takePort answers in the place of the page's server, which has stopped.
func (d desk) takePort(page annotatetest.Client, handler http.Handler) *httptest.Server {
	address, err := url.Parse(page.URL)
	if err != nil {
		d.t.Fatal(err)
	}
	listener, err := net.Listen("tcp", address.Host)
	if err != nil {
		d.t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	d.t.Cleanup(server.Close)
	return server
}

func (d desk) outage() {
	start, page, stop := d.openStoppable()
	page.Save("first", label.Sheet{"score/1/2/I": score(0)}) // as another tab would
	stop()
	d.Type("\r\r1A\r5\r5\r")
	d.Want(texts("#saved"), "Not saved")
	testenv.Contains(d.t, d.Value(texts("#unsaved")), "not saved", "start it again")
	d.Screenshot("cannot save")

	stranger := d.takePort(page, http.NotFoundHandler())
	d.Want(texts("#unsaved")+`.includes("another program")`, "true")
	d.Want(texts("#saved"), "Not saved")
	stranger.Close()

	page, _ = start()
	answers := d.saved(page, "first")
	if s := answers[power].Score; len(answers) != 5 || *s.Value != -2 || !slices.Contains(s.Cues, "A") ||
		*answers["score/1/2/I"].Score.Value != 0 || *answers["score/1/2/V"].Score.Value != 2 {
		d.t.Errorf("after a restart, the answers are %v", answers)
	}
	d.Want(`[keptNotices.length, view.answers["score/1/2/I"].score.value]`, "1,0")
}

func (d desk) playerAfterOutage() {
	start, _, stop := d.openStoppable()
	d.Type("\r\r..")
	d.Want(`[player.screen.dataset.frame, outbox.waiting.length]`, "4,0")
	stop()
	// A seek fails only after half a minute of the browser's own retries. A load fails at once.
	d.Value(`player.media.src += "?uncached"`)
	d.Want(texts(".screen .lost"), "The server does not answer. The clip comes back when it does.")
	d.Type("m")
	d.Want(texts("#message"), "The frame is not on screen, so it cannot be marked.")
	page, _ := start()
	d.Want(`[player.media.readyState, player.screen.querySelector(".lost"), player.frame]`, "4,,4")
	d.Type(".m")
	if at := d.saved(page, "first")[power].Score.At; at.String() != "0.55" {
		d.t.Errorf("the mark is at %s s", at)
	}
}

func (d desk) redrafted() {
	ana, opts := person(d.t, d.build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(d.t, label.Pivots, d.build)}
	session, err := annotate.Rate(ana, opts)
	if err != nil {
		d.t.Fatal(err)
	}
	page, stop := annotatetest.ServeUntilStopped(d.t, session)
	d.ExpectFailures(page.URL)
	d.Visit(page.URL)
	d.Want(`ready?.player.media.readyState`, "4")
	stop()
	d.Type("\r\r1")
	d.wantHeading("Power: woman in white → man in apron")
	redraft(d.t, opts.Drafts)
	page, _ = rate(d.t, ana, opts)
	d.Want(`document.body.textContent.includes("first has changed since this tab opened it. Your changes")`, "true")
	d.Want(`view.offered["person/1"].name`, "man in apron")
	d.wantAnswers(page, 0, 0)
	d.Type("\r")
	d.wantAnswers(page, 1, 0)
}
