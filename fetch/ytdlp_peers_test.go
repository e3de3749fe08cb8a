//go:build peers

package fetch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// newYtDLPRig sends the real yt-dlp to the stand-in too.
func newYtDLPRig(t *testing.T, o Options) *rig {
	testenv.Tool(t, "yt-dlp")
	r := newRig(t, o)
	for _, variable := range append(r.server.Env(), "XDG_CACHE_HOME="+t.TempDir()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return r
}

func (r *rig) asked(kind yt.Kind, client string) (n int) {
	for _, q := range r.server.Requests(kind) {
		if q.Client == client {
			n++
		}
	}
	return n
}

func TestYtDLPGivesTheSameSpanWithItsOwnHeaders(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: YtDLP})
	source := r.fetch(ref, 45, 75)
	if source.Stream != "itag 136 h264 160x90 + itag 140 aac" || source.Transcript == nil || source.Transcript.Track() != "automatic (en)" {
		t.Errorf("%+v", source)
	}
	streams := sample(t).Streams
	if r.server.Sent() > int64(len(streams[0].Data)+len(streams[1].Data))*45/100 || r.asked(yt.ForPlayer, yt.Kkdai) > 0 {
		t.Errorf("%d bytes sent, and %d look-ups by kkdai", r.server.Sent(), r.asked(yt.ForPlayer, yt.Kkdai))
	}
	for _, q := range r.server.Requests(yt.ForStream) {
		testenv.Contains(t, q.Header.Get("User-Agent"), "Mozilla")
	}
	if s := r.withCaptions(yt.Counting(3), uploaded("de", "Tee"), uploaded("en-GB", "tea")); s.Transcript == nil || s.Transcript.Track() != "uploaded (en-GB)" {
		t.Errorf("%+v", s)
	}
}

func TestYtDLPChoosesTheSameStreams(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: YtDLP})
	for name, c := range choices {
		r.checkChoice(name, c.offered)
	}
}

func TestYtDLPGivesTheSameReasons(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: YtDLP})
	for name, want := range unavailable {
		r.server.Add(id, want.video)
		r.restart(Options{Resolver: YtDLP})
		r.youtube.givenUp[lookUpRequest] = 1 // spares most of the retries of a throttled video
		if e := r.fail(ref, want.kind); e.Permanent() != want.lasting || !strings.Contains(e.Error(), want.says) {
			t.Errorf("%s: lasting %v: %v", name, e.Permanent(), e)
		}
	}
}

func TestYtDLPTakesOverForGood(t *testing.T) {
	for name, refuse := range map[string]func(yt.Request) yt.Fault{
		"bot check": func(q yt.Request) (f yt.Fault) {
			if q.Kind == yt.ForPlayer && q.Client == yt.Kkdai {
				f.Answer = &yt.BotCheck
			}
			return f
		},
		"403 after the first minute": nil,
	} {
		r := newYtDLPRig(t, Options{Resolver: Auto, ClientFile: refusedClient(t)})
		r.server.Misbehave(refuse)
		r.fetchAll(r.addVideos(3))
		asked := map[string]bool{}
		for _, q := range r.server.Requests(yt.ForPlayer) {
			if q.Client == yt.Kkdai {
				asked[q.ID] = true
			}
		}
		if len(asked) != 1 || strings.Count(r.logged(), "using yt-dlp from here on") != 1 {
			t.Errorf("%s: kkdai looked up %v; log: %s", name, asked, r.logged())
		}
	}
}

func TestYtDLPDownloadsWhatIsRefusedToUs(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: YtDLP})
	r.server.Misbehave(func(q yt.Request) (f yt.Fault) {
		if q.Kind == yt.ForStream && q.Size == headSize {
			f.Status = 403
		}
		return f
	})
	source := r.fetch(ref, 45, 75)
	if testenv.ReadFile(t, source.Audio) != string(sample(t).Streams[1].Data) {
		t.Error("yt-dlp changed the stream")
	}
	testenv.Contains(t, r.logged(), "only yt-dlp can download it")
}

func TestRefusalOfBothKeepsYouTubesWordsAndNamesAnOldYtDLP(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: Auto})
	r.server.Add(id, yt.BotCheck)
	r.server.Misbehave(always(yt.ForOther, yt.Fault{Status: 404})) // only yt-dlp meets this
	e := r.fail(ref, kindBlocked)
	testenv.Contains(t, e.Reason, "not a bot")
	if strings.Contains(e.Next, "update yt-dlp") != (ytdlp.Find().Version() < ytdlp.OldestWorking) || r.asked(yt.ForWatch, yt.YtDLP) == 0 {
		t.Errorf("with yt-dlp %s: %v", ytdlp.Find().Version(), e)
	}
}

func TestCookiesGoOnlyToYouTubeAndOnlyWhereNeeded(t *testing.T) {
	jar := testenv.WriteFile(t, filepath.Join(t.TempDir(), "cookies.txt"),
		"# Netscape HTTP Cookie File\n.youtube.com\tTRUE\t/\tTRUE\t4000000000\tSID\t"+yt.Secret+"\n")
	r := newYtDLPRig(t, Options{Resolver: Auto, Cookies: jar})
	r.server.Misbehave(func(q yt.Request) (f yt.Fault) {
		signedIn := strings.Contains(q.Header.Get("Cookie"), "SID="+yt.Secret)
		if (q.Kind == yt.ForPlayer || q.Kind == yt.ForWatch) && q.ID == id && !signedIn {
			f.Answer = &yt.Private
		}
		if signedIn && strings.HasPrefix(q.ID, "video") {
			t.Errorf("cookies were used for %s, which needs none", q.ID)
		}
		return f
	})
	r.fetch(ref, 45, 75)
	r.fetch(r.addVideos(1)[0], 45, 75)
	for _, q := range r.server.Requests(yt.ForStream) {
		if cookie := q.Header.Get("Cookie"); cookie != "" {
			t.Errorf("the stream's host got %q", cookie)
		}
	}

	for _, broken := range []string{`[{"name":"SID","value":"` + yt.Secret + `"}]`, "SID=" + yt.Secret,
		"# Netscape HTTP Cookie File\n.youtube.com\tFALSE\t/\tTRUE\t4000000000\tSID\t" + yt.Secret + "\n"} {
		if err := os.WriteFile(jar, []byte(broken), 0o600); err != nil {
			t.Fatal(err)
		}
		r.restart(Options{Resolver: Auto, Cookies: jar})
		testenv.Contains(t, r.fail(ref, kindFailed).Error(), "--cookies")
	}
}

func TestBuiltInClientIsTheOneThatYtDLPUses(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: Auto})
	r.server.Misbehave(on(yt.ForPlayer, 0, 1, yt.Fault{Answer: &yt.Unknown})) // and the page plays it
	r.fetch(ref, 70, 80)
	requests := r.server.Requests(yt.ForPlayer)
	ours := requests[0]
	if !slices.ContainsFunc(requests[1:], func(q yt.Request) bool {
		differs := func(name string) bool { return q.Header.Get(name) != ours.Header.Get(name) }
		return q.App == ours.App &&
			!slices.ContainsFunc([]string{"User-Agent", "Origin", "X-Youtube-Client-Name", "X-Youtube-Client-Version"}, differs)
	}) {
		t.Errorf("yt-dlp %s no longer asks as we do; update client.json:\n%+v", ytdlp.Find().Version(), requests)
	}
}

func TestCaptionsThatNeedATokenAreAskedForAgain(t *testing.T) {
	for _, resolver := range []Resolver{Kkdai, YtDLP} {
		track := yt.Counting(3)
		track.NeedsToken = true
		s := newYtDLPRig(t, Options{Resolver: resolver}).withCaptions(track)
		if !s.TranscriptMayCome || !strings.Contains(s.NoTranscript, "PO token") {
			t.Errorf("%s: %+v", resolver, s)
		}
	}
}

func TestYtDLPsThrottledLookUpSlowsAllWorkers(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: YtDLP})
	r.server.Misbehave(always(yt.ForPlayer, yt.Fault{Status: 429}))
	r.youtube.givenUp[lookUpRequest] = 1 // spares most of the retries
	if _ = r.fail(ref, kindThrottled); r.youtube.pace.limiter.Limit() > r.youtube.pace.full/2 {
		t.Error("the pace has not slowed")
	}
}

func TestThoroughClientImprovesOnAPoorStream(t *testing.T) {
	r := newYtDLPRig(t, Options{Resolver: Auto, Thorough: true})
	poor := fallbackOnly(t)
	r.server.Add(id, yt.Video{Length: seconds(100), Streams: []yt.Stream{h264[1], aac}})
	r.server.Misbehave(on(yt.ForPlayer, 0, 1, yt.Fault{Answer: &poor}))
	if info, err := r.Resolve(t.Context(), ref); err != nil || !strings.Contains(info.Stream, "1280x720") {
		t.Errorf("%+v, %v", info, err)
	}
}
