package fetch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/internal/youtube/innertube"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// refusedClient describes the app that YouTube no longer serves.
func refusedClient(t *testing.T) string {
	return testenv.WriteFile(t, filepath.Join(t.TempDir(), "client.json"), "\ufeff"+
		`{"number": 28, "client": {"clientName": "`+yt.RefusedApp+`", "clientVersion": "1.65.10", "userAgent": "vr"}}`)
}

func TestBuiltInClientIsServedAndCanBeReplaced(t *testing.T) {
	r := newRig(t, Options{})
	r.fetch(ref, 70, 80)
	asked := r.server.Requests(yt.ForPlayer)[0]
	if h := asked.Header; asked.App != "VISIONOS" || h.Get("X-Youtube-Client-Name") != "101" || h.Get("X-Goog-Visitor-Id") == "" {
		t.Errorf("%+v", asked)
	}
	if stream := r.server.Requests(yt.ForStream)[0]; stream.Header.Get("User-Agent") != asked.Header.Get("User-Agent") {
		t.Errorf("the stream is asked for as %q", stream.Header.Get("User-Agent"))
	}

	t.Setenv(innertube.Variable, refusedClient(t))
	r.restart(Options{})
	r.fetch(ref, 10, 20)
	testenv.Contains(t, r.fail(ref, kindBlocked).Reason, "refuses to send the stream")

	for _, content := range []string{`{`, `[]`, `{"number": 1, "client": null}`, `{"number": 1, "client": {"clientName": "A"}}`} {
		file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "bad.json"), content)
		if err := (Options{ClientFile: file}).Validate(); err == nil || !strings.Contains(err.Error(), "bad.json") {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestGoneNeedsTheWatchPagesOwnError(t *testing.T) {
	for name, c := range map[string]struct {
		page yt.Fault
		kind string
	}{
		"plays":     {yt.Fault{}, kindBlocked},
		"broken":    {yt.Fault{Status: 404}, kindBlocked},
		"bot check": {yt.Fault{Answer: &yt.BotCheck}, kindBlocked},
		"throttled": {yt.Fault{Status: 429}, kindThrottled},
		"removed":   {yt.Fault{Answer: &yt.Removed}, kindGone},
	} {
		r := newRig(t, Options{})
		r.server.Misbehave(func(q yt.Request) yt.Fault {
			return map[yt.Kind]yt.Fault{yt.ForPlayer: {Answer: &yt.Unknown}, yt.ForWatch: c.page}[q.Kind]
		})
		if e := r.fail(ref, c.kind); e.Permanent() != (c.kind == kindGone) || e.Permanent() && NeedsRecheck(e.Reason) {
			t.Errorf("%s: lasting %v: %v", name, e.Permanent(), e)
		}
	}
}

func TestWhatEarlierReleasesStoredWithoutProofIsRechecked(t *testing.T) {
	for reason, want := range map[string]bool{
		"YouTube says: Video unavailable":                true,
		"YouTube lists no English captions":              true,
		"YouTube says: This video is private":            false,
		"the server answers 404 Not Found":               false,
		newRig(t, Options{}).withCaptions().NoTranscript: false,
	} {
		if NeedsRecheck(reason) != want {
			t.Errorf("%q: want %v", reason, want)
		}
	}
}

// failAll fetches with eight workers, and expects every video to be blocked for now.
func (r *rig) failAll(refs []Reference) {
	var group errgroup.Group
	group.SetLimit(8)
	for _, ref := range refs {
		group.Go(func() error {
			if _, err := r.Fetch(r.Context(), ref, seconds(70), seconds(80)); asError(err).Kind != kindBlocked || asError(err).Permanent() {
				return fmt.Errorf("%v: got %+v", ref, *asError(err))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		r.Error(err)
	}
}

func TestFiveBotChecksInARowStopTheAsking(t *testing.T) {
	r := newRig(t, Options{})
	r.tick = defaultTick
	r.youtube.pace.scale(0.5)
	r.server.Misbehave(always(yt.ForPlayer, yt.Fault{Answer: &yt.BotCheck}))
	r.failAll(r.addVideos(30))
	if pace := r.youtube.pace; r.count(yt.ForPlayer) != botChecksToStop || pace.limiter.Limit() > pace.full/2 {
		t.Errorf("%d look-ups, at %v of the pace", r.count(yt.ForPlayer), pace.limiter.Limit()/pace.full)
	}
	testenv.Contains(t, r.logged(), "5 videos in a row")

	r = newRig(t, Options{})
	for _, ref := range r.addVideos(12) {
		if strings.HasSuffix(ref.YouTubeID, "4") || strings.HasSuffix(ref.YouTubeID, "9") {
			r.fetch(ref, 0, 1)
		} else {
			r.server.Add(ref.YouTubeID, yt.BotCheck)
			_ = r.fail(ref, kindBlocked)
		}
	}
	r.fetch(ref, 0, 1)
}

func TestOneWorkerLearnsOfARefusalForAll(t *testing.T) {
	r := newRig(t, Options{ClientFile: refusedClient(t)})
	r.failAll(r.addVideos(8))
	if n := r.count(yt.ForPlayer); n > 8+maxEmptyURLs {
		t.Errorf("%d look-ups for 8 videos", n)
	}
}

func TestFallbackStreamIsPoor(t *testing.T) {
	r := newRig(t, Options{})
	if good := r.fetch(ref, 0, 1); good.PoorStream != "" || PoorStream(good.Stream) != "" {
		t.Errorf("a small upload is called poor: %+v", good)
	}
	r.server.Add(id, fallbackOnly(t))
	r.restart(Options{})
	source, err := r.Fetch(t.Context(), ref, 0, seconds(1))
	if err != nil || !strings.Contains(source.PoorStream, "640x360") || PoorStream(source.Stream) != source.PoorStream {
		t.Errorf("%+v, %v", source, err)
	}
}

func fallbackOnly(t *testing.T) yt.Video {
	return yt.Video{Length: seconds(100), Streams: []yt.Stream{with(combined, func(s *yt.Stream) { s.Data = plainSample(t) })}}
}

func TestYtDLPsOwnCauseIsReported(t *testing.T) {
	for says, stderr := range map[string]string{
		"No module named 'yt_dlp'": "Traceback (most recent call last):\n  File \"/opt/yt-dlp\", line 5\n" +
			"ModuleNotFoundError: No module named 'yt_dlp'",
		"could not find firefox cookies database in <path>": "ERROR: could not find firefox cookies database in '/tmp/a b/firefox'",
	} {
		r := newRig(t, Options{})
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "yt-dlp"), []byte("#!/bin/sh\necho \"$STDERR\" >&2; exit 1\n"), 0o777); err != nil {
			t.Fatal(err)
		}
		t.Setenv("STDERR", stderr)
		t.Setenv("PATH", dir)
		r.server.Add(id, yt.AgeGated)
		r.restart(Options{Resolver: Auto, CookiesFromBrowser: "firefox"})
		if e := r.fail(ref, kindFailed); e.Permanent() || !strings.Contains(e.Reason, says) {
			t.Errorf("want %q: %v", says, e)
		}
	}
}

func TestThrottlingThatYtDLPOnlyWarnsOf(t *testing.T) {
	for _, failure := range []ytdlp.Error{
		{Message: "Failed to extract any player response", Warnings: []string{"Unable to download API page: HTTP Error 429"}},
		{Message: "Video unavailable", Warnings: []string{"Unable to download webpage: HTTP Error 429: Too Many Requests"}},
		{Message: "Video unavailable. Your account has exceeded the hourly request limit"},
	} {
		if err := explainYtDLP(&failure, true); asError(err).Kind != kindThrottled {
			t.Errorf("%+v: %v", failure, err)
		}
	}
}

// levelAtStart is LOGLEVEL as a program that imports this package finds it.
var levelAtStart string

func init() { levelAtStart = os.Getenv("LOGLEVEL") }

func TestImportLeavesLOGLEVELAlone(t *testing.T) {
	if want, isChild := os.LookupEnv("WANT_LOGLEVEL"); isChild {
		if got, set := os.LookupEnv("LOGLEVEL"); !set || got != want || levelAtStart != want {
			t.Fatalf("LOGLEVEL is %q, and was %q; want %q", got, levelAtStart, want)
		}
		return
	}
	for _, level := range []string{"verbose", "debug", ""} { // kkdai/youtube panics on the first
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "LOGLEVEL="+level, "WANT_LOGLEVEL="+level)
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}
