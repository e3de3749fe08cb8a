package build

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// online points the site at a stand-in for YouTube, and returns it with a video that it can serve.
func (s *site) online() (*youtubetest.Server, youtubetest.Video) {
	server := youtubetest.New(s)
	s.Network = &fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: s.TempDir(), Pace: 1e6}
	video := youtubetest.Split(s, s.put("served.mp4", testenv.Video{}))
	video.Captions = []youtubetest.Captions{youtubetest.Counting(10)}
	return server, video
}

func lookups(server *youtubetest.Server, id string) (n int) {
	for _, request := range server.Requests(youtubetest.ForPlayer) {
		if request.ID == id {
			n++
		}
	}
	return n
}

func TestClipsComeFromYouTubeAndURLs(t *testing.T) {
	s := newSite(t)
	server, video := s.online()
	server.Add(talk, video)
	server.AddFile("trims.json", []byte(`{"`+talk+`": 4.5}`))
	url := server.AddFile("film.mp4", []byte(testenv.ReadFile(t, filepath.Join(s.dir, "served.mp4"))))
	testenv.WriteFile(t, s.release, "video_id,youtube_id,url,start_sec,end_sec,source\n"+
		"a,"+talk+",,1,3,\nb,"+talk+",,0.5,2.5,social_iq_2.0\nc,,"+url+"?key=private,2,3,\nd,"+talk+",,8,12,\n")

	s.build(3)
	s.wantFrames("a", 30, 89)
	s.wantFrames("b", 150, 209)
	s.wantFrames("c", 60, 89)
	s.wantStatus("d", manifest.Short, "10.000 s long")
	s.wantWords("b.txt", "w5 w6")
	s.wantSource("b", manifest.FromYouTube, 4500*time.Millisecond, manifest.OffsetFromTrim)
	s.wantSource("c", manifest.FromURL, 0, "")
	if e := s.entry("a"); e.Source.Stream != "itag 136 h264 160x90 + itag 140 aac" || e.Transcript.Track != "automatic (en)" || !e.Video.Sound {
		t.Errorf("the lock has the stream %q, the track %q and sound %v", e.Source.Stream, e.Transcript.Track, e.Video.Sound)
	}
	if text := s.read(manifest.LockName); strings.Contains(text, youtubetest.Secret) || strings.Contains(text, "private") {
		t.Errorf("the lock holds a signed URL:\n%s", text)
	}

	s.rebuild(0)
	if n := lookups(server, talk); n != 1 {
		t.Errorf("the video was looked up %d times, want once for all clips and both runs", n)
	}
}

func TestRerunRetriesWhatMayHavePassedAndTheRestOnRequest(t *testing.T) {
	s := newSite(t, "gone,gone_______,0,1", "private,private____,0,1", "region,region_____,0,1", "busy,busy_______,0,1", "mute,mute_______,0,1")
	server, video := s.online()
	server.Add("gone_______", youtubetest.Removed)
	server.Add("private____", youtubetest.Private)
	server.Add("region_____", youtubetest.Regional)
	server.Add("mute_______", video)
	server.Add("busy_______", video)
	server.Misbehave(func(r youtubetest.Request) youtubetest.Fault {
		if r.ID == "busy_______" && r.Kind == youtubetest.ForStream {
			return youtubetest.Fault{Status: http.StatusServiceUnavailable, RetryAfter: "0"}
		}
		return youtubetest.Fault{Empty: r.Kind == youtubetest.ForCaptions}
	})
	s.build(1)
	s.wantStatus("gone", manifest.Gone, "removed by the uploader", "--retry")
	s.wantStatus("private", manifest.Private, "--cookies")
	s.wantStatus("region", manifest.Blocked, "country")
	s.wantStatus("busy", manifest.Failed, "503")
	if words := s.entry("mute").Transcript; words.Text != nil || words.Missing == "" {
		t.Errorf("an empty caption reply gave the transcript %+v", words)
	}

	server.Misbehave(nil)
	for _, id := range []string{"gone_______", "private____", "region_____"} {
		server.Add(id, video)
	}
	s.build(2)
	s.wantFrames("busy", 0, 29)
	s.wantWords("mute.txt", "w0")
	s.wantStatus("gone", manifest.Gone)

	s.upload("private____") // a new source needs no --retry
	s.build(1)
	s.Retry = true
	if s.build(2).Failed() {
		t.Error("--retry left a clip out")
	}
}

func TestThrottledVideoIsNotGone(t *testing.T) {
	s := newSite(t, rowA)
	server, video := s.online()
	server.Add(talk, video)
	server.Misbehave(func(youtubetest.Request) youtubetest.Fault {
		return youtubetest.Fault{Status: http.StatusTooManyRequests, RetryAfter: "86400"}
	})
	s.build(0)
	s.wantStatus("a", manifest.Throttled, "pace")
	server.Misbehave(nil)
	s.build(1)
}

// No cut can end until the other upload has been asked for, so a build that took turns would fail.
func TestFetchingOverlapsCutting(t *testing.T) {
	s := newSite(t, rowA, "b,"+other+",1,2")
	server, video := s.online()
	server.Add(talk, video)
	server.Add(other, video)
	asked, seen := filepath.Join(s.dir, "asked"), map[string]bool{}
	server.Misbehave(func(r youtubetest.Request) (none youtubetest.Fault) {
		if r.Kind == youtubetest.ForCaptions {
			if seen[r.ID] = true; len(seen) == 2 {
				_ = os.WriteFile(asked, nil, 0o666)
			}
		}
		return none
	})
	s.wrap("ffmpeg", fmt.Sprintf("until [ -e %q ]; do sleep 0.05; done", asked))
	s.Jobs, s.Timeout = 1, time.Minute
	s.build(2)
}

func TestMatchFindsTheClipInAnEditedUpload(t *testing.T) {
	s := newSite(t, "a,"+talk+",4,8", "b,"+other+",4,8")
	s.upload(talk)
	s.upload(other)
	s.build(2)
	var err error
	s.Match, err = manifest.ReadLock(s.path(manifest.LockName))
	s.must(err)

	server, _ := s.online()
	edited := func(name, filters string) youtubetest.Video {
		return youtubetest.Split(t, s.put(name, testenv.Video{Options: filters + " " + testenv.H264}))
	}
	server.Add(talk, edited("cut short.mp4", "-vf trim=start=2.5,setpts=PTS-STARTPTS -af atrim=start=2.5,asetpts=PTS-STARTPTS"))
	server.Add(other, edited("replaced.mp4", "-vf vflip,negate -af volume=0"))
	s.Out, s.Media = t.TempDir(), nil
	s.build(1)
	s.wantSource("a", manifest.FromYouTube, -2500*time.Millisecond, manifest.OffsetFromMatch)
	s.wantFrames("a", 120, 239)
	s.wantStatus("b", manifest.Failed, "no confident match", "--offset")

	runs := s.count("ffmpeg")
	if s.rebuild(0); runs() > 0 {
		t.Error("a rerun searched again")
	}
}

func TestPoorStreamIsAWarningThatRetryMends(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2")
	server, video := s.online()
	small := youtubetest.Stream{Itag: 18, MimeType: youtubetest.Combined, Width: 64, Height: 60}
	small.Data = []byte(testenv.ReadFile(t, s.put("small.mp4", tiny)))
	server.Add(talk, youtubetest.Video{Length: 4 * time.Second, Streams: []youtubetest.Stream{small}})
	summary := s.build(1)
	if testenv.Contains(t, printed(summary), "poor-stream: a", "64x60", "--retry"); summary.Failed() {
		t.Error("a poor stream counts as a failure")
	}

	server.Add(talk, video)
	s.rebuild(0)
	s.Retry = true
	s.build(1)
	if e := s.entry("a"); e.Video.Height != 90 || len(e.Warnings) > 0 {
		t.Errorf("after a retry, the clip is %+v, with the warnings %+v", e.Video, e.Warnings)
	}
}

func TestBotChecksEndTheAskingAndAreAskedAgain(t *testing.T) {
	s := newSite(t)
	server := youtubetest.New(s)
	s.Network = &fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: s.TempDir(), Pace: 1e6}
	var rows []string
	for n := range 40 {
		id := fmt.Sprintf("botcheck_%02d", n)
		server.Add(id, youtubetest.BotCheck)
		rows = append(rows, id+","+id+",0,1")
	}
	s.list(rows...)
	s.Jobs = 1
	asked := 0
	for range 2 {
		summary, before := s.build(0), asked
		asked = len(server.Requests(youtubetest.ForPlayer))
		if n := asked - before; n < 5 || n > 20 || summary.Statuses[manifest.Blocked] != 40 {
			t.Errorf("after %d look-ups:\n%s", n, printed(summary))
		}
	}
}

func TestOverlappingSpansShareAFetchAndADecode(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,3", "b,"+talk+",2,4", "c,"+talk+",2.5,3.5")
	server, video := s.online()
	server.Add(talk, video)
	ffmpeg, ffprobe := s.count("ffmpeg"), s.count("ffprobe")
	s.build(3)
	if ffmpeg() > 2 || ffprobe() > 1 {
		t.Errorf("ffmpeg ran %d times and ffprobe %d times", ffmpeg(), ffprobe())
	}
	s.wantFrames("b", 60, 119)
}
