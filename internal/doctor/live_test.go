package doctor

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestLiveCheckSeesARefusalAfterTheFirstMinute(t *testing.T) {
	video := yt.Split(t, testenv.Video{Seconds: 130, Rate: "2", Options: testenv.H264 + " -g 10 -ar 8000 -b:a 8k"}.Make(t, filepath.Join(t.TempDir(), "upload.mp4")))
	server, ref := yt.New(t), fetch.Reference{YouTubeID: "-abcDEF1234"}
	network := fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: t.TempDir()}
	want := func(status Status, says string) {
		t.Helper()
		if got := Live(t.Context(), network, ref); len(got) != 1 || got[0].Status != status || !strings.Contains(got[0].Detail, says) {
			t.Errorf("got %+v, want %s with %q", got, status, says)
		}
	}
	want(Failed, "gone")
	server.Add(ref.YouTubeID, video)
	want(OK, "at 1m38s")

	server.Misbehave(func(q yt.Request) (f yt.Fault) {
		if q.Itag == 136 && q.Offset > int64(len(video.Streams[0].Data))*60/130 {
			f.Status = 403
		}
		return f
	})
	want(Failed, "refuses to send the stream")
	video.Length /= 4
	server.Add(ref.YouTubeID, video)
	want(Warning, "too early")
}
