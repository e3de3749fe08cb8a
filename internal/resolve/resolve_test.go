package resolve

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// listedOnly is a video that can be looked up, though not cut.
func listedOnly(length time.Duration) youtubetest.Video {
	return youtubetest.Video{Length: length, Streams: []youtubetest.Stream{{Itag: 18, MimeType: youtubetest.Combined, Width: 640, Height: 360, Data: []byte("video")}}}
}

func run(t *testing.T, server *youtubetest.Server, list string, o Options) *Report {
	t.Helper()
	rel, err := benchmarks.Open(list, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	o.Network = fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: t.TempDir(), Pace: 1e6}
	report, err := Run(t.Context(), []*release.Release{rel}, o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func printed(report *Report) string {
	var text strings.Builder
	report.Print(&text)
	return text.String()
}

// wantResults takes, for each clip, its id, its status and words of its reason or note.
func wantResults(t *testing.T, report *Report, want ...[3]string) {
	t.Helper()
	if len(report.Clips) != len(want) || strings.Contains(fmt.Sprint(report), youtubetest.Secret) {
		t.Fatalf("want %d clips and no signed URL in %+v", len(want), report)
	}
	for i, got := range report.Clips {
		id, status, words := want[i][0], want[i][1], want[i][2]
		says := got.Reason + got.Note
		if got.ID != id || string(got.Status) != status || !strings.Contains(says, words) || words == "" && says != "" {
			t.Errorf("got %+v, want %q", got, want[i])
		}
	}
}

func TestEachClipIsJudgedWithoutDownloading(t *testing.T) {
	t.Parallel()
	server := youtubetest.New(t)
	rounded := listedOnly(60 * time.Second)
	rounded.Terse = true
	for id, video := range map[string]youtubetest.Video{
		"-abcDEF1234": listedOnly(60 * time.Second), "rounded0000": rounded, "untrimmed00": listedOnly(60 * time.Second),
		"removed0000": youtubetest.Removed, "private0000": youtubetest.Private, "regional000": youtubetest.Regional,
	} {
		server.Add(id, video)
	}
	server.AddFile("trims.json", []byte(`{"-abcDEF1234": 40}`))
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), `video_id,youtube_id,start_sec,end_sec,source
a,-abcDEF1234,30,60.1,youtube
b,-abcDEF1234,45,75,youtube
c,-abcDEF1234,0,30,social_iq_2.0
d,untrimmed00,0,30,social_iq_2.0
e,rounded0000,30,60.6,youtube
f,rounded0000,32,62,youtube
g,removed0000,0,30,youtube
h,private0000,0,30,youtube
i,regional000,0,30,youtube
`)
	wantResults(t, run(t, server, list, Options{}),
		[3]string{"a", "ok"}, [3]string{"b", "short", "60 s long, and the span needs 75 s"}, [3]string{"c", "short", "needs 70 s"},
		[3]string{"d", "ok", "trim is not known"}, [3]string{"e", "ok", "only to the second"}, [3]string{"f", "short", "needs 62 s"},
		[3]string{"g", "gone", "removed by the uploader"}, [3]string{"h", "private", "private"}, [3]string{"i", "blocked", "your country"})
	if n := len(server.Requests(youtubetest.ForPlayer)); n != 6 || len(server.Requests(youtubetest.ForStream)) > 0 {
		t.Errorf("%d look-ups of 6 videos, and %d requests for video", n, len(server.Requests(youtubetest.ForStream)))
	}

	own := testenv.WriteFile(t, filepath.Join(t.TempDir(), "trims.json"), `{"-abcDEF1234": 10, "untrimmed00": 35}`)
	testenv.Contains(t, printed(run(t, server, list, Options{Trims: own})),
		`ok         c  "Video -abcDEF1234", 60.0 s, itag 18 h264 640x360 aac, no captions`, "short      d  ",
		"\n  private: with an account", "\n9 checked: 3 ok, 1 gone, 1 private, 1 blocked, 3 short\n")
}

func TestWithheldIDIsNoFailure(t *testing.T) {
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), "video_id,youtube_id,start_sec,end_sec\na,,0,30\n")
	report := run(t, youtubetest.New(t), list, Options{})
	if wantResults(t, report, [3]string{"a", "withheld", "withhold"}); report.Failed() {
		t.Error("a withheld clip counts as a failure")
	}
}

func TestNamedFilesAreLookedForOnDisk(t *testing.T) {
	dir, media := t.TempDir(), t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "near.mp4"), "video")
	testenv.WriteFile(t, filepath.Join(media, "below", "far.mkv"), "video")
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,start_sec,end_sec\na,near.mp4,0,1\nb,far.mp4,0,1\nc,nowhere.mp4,0,1\n")
	report := run(t, youtubetest.New(t), list, Options{Media: []string{media}})
	wantResults(t, report, [3]string{"a", "ok"}, [3]string{"b", "ok"}, [3]string{"c", "missing", "neither in the release's folder"})
	testenv.Contains(t, printed(report), "b  the local file far.mkv")
}
