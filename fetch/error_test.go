package fetch

import (
	"errors"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// unavailable is how each resolver must read each kind of video that does not play.
var unavailable = map[string]struct {
	video   yt.Video
	kind    string
	lasting bool
	says    string
}{
	"unknown":   {yt.Unknown, kindGone, true, "check the id"},
	"removed":   {yt.Removed, kindGone, true, "removed by the uploader"},
	"private":   {yt.Private, kindPrivate, true, "--cookies"},
	"age":       {yt.AgeGated, kindBlocked, true, "age limit"},
	"region":    {yt.Regional, kindBlocked, true, "from a region"},
	"bot check": {yt.BotCheck, kindBlocked, false, "bot check"},
	"sign in":   {yt.SignIn, kindBlocked, false, "needs an account"},
	"throttled": {yt.Throttled, kindThrottled, false, "--pace"},
}

func TestEachMissKeepsItsOwnReason(t *testing.T) {
	r := newRig(t, Options{})
	for name, want := range unavailable {
		bad := Reference{YouTubeID: strings.ReplaceAll(name+"___________", " ", "_")[:11]}
		r.server.Add(bad.YouTubeID, want.video)
		if e := r.fail(bad, want.kind); e.Permanent() != want.lasting || !strings.Contains(e.Error(), want.says) {
			t.Errorf("%s: lasting %v: %v", name, e.Permanent(), e)
		}
	}
	r.fetch(ref, 0, 5)
}

func TestOnlyWordsThatMeanGoneAreGone(t *testing.T) {
	for _, c := range []struct {
		status, message string
		kind            string
	}{
		{"ERROR", "This video is unavailable", kindGone},
		{"ERROR", "This video is no longer available because the YouTube account associated with this video has been terminated.", kindGone},
		{"ERROR", "Video unavailable. This content isn’t available.", kindThrottled},
		{"ERROR", "Video unavailable. The current session has been rate-limited by YouTube for up to an hour", kindThrottled},
		{"UNPLAYABLE", "This video contains content from X, who has blocked it in your country on copyright grounds", kindBlocked},
		{"UNPLAYABLE", "Join this channel to get access to members-only content", kindPrivate},
		{"ERROR", "The following content is not available on this app.", kindBlocked},
		{"UNPLAYABLE", "Video unavailable", kindBlocked},
		{"ERROR", "Words that YouTube has not used before", kindBlocked},
		{"LOGIN_REQUIRED", "", kindBlocked},
	} {
		if e := unplayable(c.status, c.message); e.Kind != c.kind {
			t.Errorf("%s %q is %s, want %s", c.status, c.message, e.Kind, c.kind)
		}
	}
	if e := unplayable("ERROR", "\x1b[2Jtwo\nlines"); e.Reason != "YouTube says: [2Jtwo lines" {
		t.Errorf("reason %q", e.Reason)
	}
}

func TestYtDLPsOwnTroubleIsNeverGone(t *testing.T) {
	for message, kind := range map[string]string{
		"Unable to download API page: TLS/SSL connection has been closed (EOF) (caused by SSLError('closed'))": kindFailed,
		"[download] Got error: TLS/SSL connection has been closed (EOF)":                                       kindFailed,
		"could not find firefox cookies database: the profile does not exist":                                  kindFailed,
		"Unable to download API page: HTTP Error 404: Not Found (caused by <HTTPError 404: Not Found>)":        kindBlocked,
		"Unable to download API page: HTTP Error 429: Too Many Requests (caused by <HTTPError 429>)":           kindThrottled,
		"Requested format is not available. Use --list-formats for a list of available formats":                kindBlocked,
	} {
		if err := explainYtDLP(&ytdlp.Error{Message: message}, true); asError(err).Kind != kind || asError(err).Permanent() {
			t.Errorf("%q: %#v, want %s", message, err, kind)
		}
	}
}

func TestStatusOfAPageSaysNothingOfTheVideo(t *testing.T) {
	for _, status := range []int{400, 403, 404} {
		r := newRig(t, Options{})
		r.server.Misbehave(always(yt.ForPlayer, yt.Fault{Status: status}))
		if e := r.fail(ref, kindBlocked); e.Permanent() {
			t.Errorf("%d is taken to last: %v", status, e)
		}
	}
}

func TestStatusOfAFile(t *testing.T) {
	for status, kind := range map[int]string{404: kindGone, 410: kindGone, 401: kindPrivate, 403: kindBlocked, 429: kindThrottled, 503: kindFailed, 418: kindFailed} {
		r := newRig(t, Options{})
		r.server.Misbehave(always(yt.ForFile, yt.Fault{Status: status}))
		_ = r.fail(Reference{URL: r.server.AddFile("a.mp4", nil) + "?key=" + yt.Secret}, kind)
	}
	r := newRig(t, Options{})
	page := Reference{URL: r.server.AddFile("a.mp4", []byte("<!DOCTYPE html><html>Sign in</html>"))}
	testenv.Contains(t, r.fail(page, kindFailed).Reason, "web page")
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestNetworkTroubleNamesItsCause(t *testing.T) {
	r := newRig(t, Options{})
	for op, says := range map[string]string{"proxyconnect": "proxy cannot be reached", "dial": "server cannot be reached"} {
		r.http.Transport = transportFunc(func(*http.Request) (*http.Response, error) {
			return nil, &net.OpError{Op: op, Err: syscall.ECONNREFUSED}
		})
		testenv.Contains(t, r.fail(ref, kindFailed).Error(), says, "HTTPS_PROXY")
	}
	distrustful := r.server.Transport().(*http.Transport)
	distrustful.TLSClientConfig = nil
	r.http.Transport = distrustful
	testenv.Contains(t, r.fail(ref, kindFailed).Error(), "certificate", "SSL_CERT_FILE")
}

func TestOversizedAnswerIsRefusedUnread(t *testing.T) {
	r := newRig(t, Options{})
	r.http.Transport = transportFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, ContentLength: 1 << 40, Body: http.NoBody}, nil
	})
	testenv.Contains(t, r.fail(ref, kindFailed).Reason, "limit of 16 MiB")
	testenv.Contains(t, r.fail(Reference{URL: r.server.AddFile("a.mp4", nil)}, kindFailed).Reason, "limit of 32 GiB")
}

func TestWithoutYtDLPARefusalSaysHowToGetIt(t *testing.T) {
	r := newRig(t, Options{})
	t.Setenv("PATH", t.TempDir())
	r.restart(Options{Resolver: Auto})
	r.server.Misbehave(always(yt.ForStream, yt.Fault{Status: 403}))
	e := r.fail(ref, kindBlocked)
	testenv.Contains(t, e.Error(), "refuses to send the stream", "pip install")
	if e.Permanent() || r.count(yt.ForPlayer) != 3 {
		t.Errorf("lasting %v after %d look-ups", e.Permanent(), r.count(yt.ForPlayer))
	}
	_ = r.fail(r.addVideos(1)[0], kindBlocked)
	if r.count(yt.ForPlayer) != 4 {
		t.Errorf("the next video took %d look-ups to be refused", r.count(yt.ForPlayer)-3)
	}

	for says, o := range map[string]Options{
		"pip install": {Resolver: YtDLP},
		"not on PATH": {Resolver: Auto, CookiesFromBrowser: "firefox"},
		"only yt-dlp": {Resolver: Kkdai, Cookies: "jar"},
		"no resolver": {Resolver: "wget"},
		"be negative": {Pace: -1},
	} {
		r.restart(o)
		if _, err := r.Resolve(t.Context(), ref); err == nil || errors.As(err, new(*Error)) || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func FuzzPlayerAnswer(f *testing.F) {
	f.Add(`{"playabilityStatus":{"status":"ERROR","errorScreen":{"playerErrorMessageRenderer":{"subreason":{"runs":[{"text":"a\nb"}]}}}}}`)
	f.Add(unneededPage)
	f.Fuzz(func(t *testing.T, body string) {
		err := readPlayerAnswer([]byte(body)).verdict()
		if e := asError(err); err != nil && (e.Kind == "" || e.Next == "" || strings.ContainsAny(e.Reason, "\n\x1b") || len(e.Reason) > 1500) {
			t.Fatalf("%#v", err)
		}
	})
}
