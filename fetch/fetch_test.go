package fetch

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestFetchesOnlyTheSpan(t *testing.T) {
	r := newRig(t, Options{})
	source := r.fetch(ref, 45, 75)
	streams := sample(t).Streams
	span := (len(streams[0].Data) + len(streams[1].Data)) * 30 / 100
	t.Logf("%d bytes in %d requests for a span of %d", r.server.Sent(), r.count(yt.ForStream), span)
	if sent := r.server.Sent(); sent > int64(span)*3/2 || r.received() != sent {
		t.Errorf("sent %d bytes, counted %d, for a span of %d", sent, r.received(), span)
	}
	if want := "itag 136 h264 160x90 + itag 140 aac"; source.Stream != want {
		t.Errorf("stream %q, want %q", source.Stream, want)
	}
	if got := string(source.Transcript.Cut(seconds(48), seconds(52)).Text()); got != "w48 w49\nw50 w51\n" {
		t.Errorf("transcript %q", got)
	}
	if r.count(yt.ForPlayer) != 1 || r.count(yt.ForWatch) != 0 || r.logged() != "" {
		t.Errorf("%d player and %d page requests; log: %s", r.count(yt.ForPlayer), r.count(yt.ForWatch), r.logged())
	}
}

func TestFetchesOnlyTheSpanOfAPlainFile(t *testing.T) {
	last := testenv.WriteFile(t, filepath.Join(t.TempDir(), "last.mp4"), string(plainSample(t)))
	first := filepath.Join(t.TempDir(), "first.mp4")
	testenv.FFmpeg(t, "-i", last, "-c", "copy", "-movflags", "+faststart", first)
	for _, path := range []string{first, last} {
		r := newRig(t, Options{})
		data := []byte(testenv.ReadFile(t, path))
		source, err := r.Fetch(t.Context(), Reference{URL: r.server.AddFile("a.mp4", data)}, seconds(45), seconds(75))
		if err != nil {
			t.Fatal(err)
		}
		holdsSpan(t, source.Video, data, 45, 75)
		if sent := r.server.Sent(); sent > int64(len(data))*45/100 || source.Audio != "" || source.NoTranscript == "" {
			t.Errorf("index %s: sent %d bytes of %d for %+v", filepath.Base(path), sent, len(data), source)
		}
	}
}

func TestCopesWithEveryWayOfTakingRanges(t *testing.T) {
	for _, terse := range []bool{false, true} {
		for _, fault := range []yt.Fault{
			{}, {IgnoreHeader: true}, {IgnoreQuery: true}, {IgnoreHeader: true, IgnoreQuery: true},
			{Chunked: true}, {IgnoreQuery: true, Chunked: true}, {IgnoreHeader: true, Chunked: true},
			{IgnoreHeader: true, IgnoreQuery: true, Chunked: true},
		} {
			r := newRig(t, Options{})
			video := sample(t)
			video.Terse = terse
			r.server.Add(id, video)
			r.server.Misbehave(always(yt.ForStream, fault))
			r.fetch(ref, 45, 55)
			r.fetch(ref, 5, 15)
			sizeUnknown := terse && fault.Chunked && fault.IgnoreHeader
			wantWhole := 0
			if fault.IgnoreHeader && fault.IgnoreQuery || sizeUnknown {
				wantWhole = 2
			}
			if got := strings.Count(r.logged(), "downloading the whole"); got != wantWhole {
				t.Errorf("terse %v, %+v: log %q", terse, fault, r.logged())
			}
		}
	}
}

func TestServerThatStopsTakingRangesIsNotBelieved(t *testing.T) {
	for _, chunked := range []bool{false, true} {
		r := newRig(t, Options{})
		r.server.Misbehave(func(q yt.Request) yt.Fault {
			return yt.Fault{IgnoreQuery: q.Offset > 0, IgnoreHeader: q.Offset > 0, Chunked: chunked}
		})
		r.fetch(ref, 45, 55)
		r.fetch(Reference{URL: r.server.AddFile("a.mp4", plainSample(t))}, 45, 55)
	}
}

func TestFileWithoutIndexComesWholeInBoundedRequests(t *testing.T) {
	r := newRig(t, Options{})
	webm := append([]byte("\x1a\x45\xdf\xa3"), bytes.Repeat([]byte("0123456789"), 1_100_000)...)
	r.server.Add(id, yt.Video{Streams: []yt.Stream{{Itag: 247, MimeType: yt.VP9, Height: 720, Data: webm}}})
	source, err := r.Fetch(t.Context(), ref, 0, seconds(1))
	if err != nil {
		t.Fatal(err)
	}
	if testenv.ReadFile(t, source.Video) != string(webm) || r.server.Sent() != int64(len(webm)) {
		t.Errorf("the file differs, or %d bytes were sent for its %d", r.server.Sent(), len(webm))
	}
	for _, q := range r.server.Requests(yt.ForStream) {
		if q.Size == 0 || q.Size > 10_000_000 {
			t.Errorf("a request for %d bytes", q.Size)
		}
	}
	testenv.Contains(t, r.logged(), id, "downloading the whole", "no usable WebM index")
}

func TestSpanPastTheEndIsLeftToTheCutter(t *testing.T) {
	r := newRig(t, Options{})
	r.fetch(ref, 90, 120)
	r.fetch(ref, 500, 530)
	r.fetch(Reference{URL: r.server.AddFile("a.mp4", plainSample(t))}, 500, 530)
}

func TestClipsOfOneUploadCostOneLookUp(t *testing.T) {
	r := newRig(t, Options{})
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			source, err := r.Fetch(t.Context(), Reference{URL: "https://youtu.be/" + id}, seconds(10*i), seconds(10*i+15))
			if err != nil || source.Transcript == nil || source.Transcript.Track() != "automatic (en)" {
				t.Errorf("%+v: %v", source, err)
			}
		})
	}
	group.Wait()
	before := r.server.Sent()
	r.fetch(ref, 0, 80)
	if r.count(yt.ForPlayer) != 1 || r.count(yt.ForCaptions) != 1 || r.server.Sent() != before {
		t.Errorf("%d look-ups, %d caption requests, %d bytes twice", r.count(yt.ForPlayer), r.count(yt.ForCaptions), r.server.Sent()-before)
	}
}

func TestAnotherRunUsesTheCacheUntilTheUploadChanges(t *testing.T) {
	o := Options{CacheDir: t.TempDir()}
	r := newRig(t, o)
	file := Reference{URL: r.server.AddFile("a.mp4", plainSample(t))}
	r.fetch(ref, 45, 75)
	r.fetch(file, 45, 75)
	before := r.server.Sent()
	r.restart(o)
	r.fetch(ref, 45, 75)
	r.fetch(file, 45, 75)
	if again := r.server.Sent() - before; again > headSize {
		t.Errorf("%d bytes came again", again)
	}

	// The same size and the same head, as far from a new file as a new upload can be.
	edit := func(data []byte) []byte {
		data = bytes.Clone(data)
		data[len(data)*6/10]++
		return data
	}
	video := sample(t)
	video.Streams[0].Data = edit(video.Streams[0].Data)
	r.server.Add(id, video)
	r.server.AddFile("a.mp4", edit(plainSample(t)))
	r.restart(o)
	for ref, want := range map[Reference][]byte{ref: video.Streams[0].Data, file: edit(plainSample(t))} {
		source, err := r.Fetch(t.Context(), ref, seconds(45), seconds(75))
		if err != nil {
			t.Fatal(err)
		}
		holdsSpan(t, source.Video, want, 45, 75)
	}
}

func TestFileReplacedBetweenClipsIsNotMixed(t *testing.T) {
	r := newRig(t, Options{})
	file := Reference{URL: r.server.AddFile("a.mp4", plainSample(t))}
	r.fetch(file, 0, 10)
	replaced := bytes.Clone(plainSample(t))
	replaced[5000]++
	r.server.AddFile("a.mp4", replaced)
	source, err := r.Fetch(t.Context(), file, seconds(50), seconds(60))
	if err != nil || testenv.ReadFile(t, source.Video) != string(replaced) {
		t.Errorf("the file is not the new one, whole: %v", err)
	}
}

func TestFilesOutliveTheCacheLimitUntilReleased(t *testing.T) {
	o := Options{CacheDir: t.TempDir(), CacheLimit: 1}
	r := newRig(t, o)
	held := r.fetch(ref, 45, 75)
	r.restart(o)
	other := r.fetch(r.addVideos(1)[0], 45, 75)
	other.Release()
	if _, err := os.Stat(other.Video); err == nil {
		t.Error("a released file is still there, over the limit")
	}
	holdsSpan(t, held.Video, sample(t).Streams[0].Data, 45, 75)
}

func TestCancelEndsAStalledFetch(t *testing.T) {
	r := newRig(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	r.server.Misbehave(func(q yt.Request) yt.Fault {
		if q.Kind == yt.ForStream {
			cancel()
		}
		return yt.Fault{Stall: q.Kind == yt.ForStream}
	})
	if _, err := r.Fetch(ctx, ref, 0, seconds(10)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.server.Misbehave(nil)
	r.fetch(ref, 0, 10)
}

func TestUnusableCacheIsNamedWithoutItsPath(t *testing.T) {
	r := newRig(t, Options{CacheDir: testenv.WriteFile(t, filepath.Join(t.TempDir(), "file"), "")})
	testenv.Contains(t, r.fail(ref, kindFailed).Error(), "cache", "BENCHCUT_CACHE")
}

func TestResolveDownloadsNoVideo(t *testing.T) {
	r := newRig(t, Options{})
	info, err := r.Resolve(t.Context(), ref)
	want := Info{Title: "Video " + id, Length: seconds(100), Stream: "itag 136 h264 160x90 + itag 140 aac", Captions: "automatic"}
	if err != nil || *info != want || r.server.Sent() != 0 {
		t.Errorf("%+v, %v, after %d bytes", info, err, r.server.Sent())
	}
	info, err = r.Resolve(t.Context(), Reference{URL: r.server.AddFile("a.mp4", plainSample(t))})
	if err != nil || info.Length != seconds(100) || r.server.Sent() > int64(len(plainSample(t)))/10 {
		t.Errorf("%+v, %v, after %d bytes", info, err, r.server.Sent())
	}
}

func TestTrimsAreDownloadedOnce(t *testing.T) {
	o := Options{CacheDir: t.TempDir()}
	r := newRig(t, o)
	for _, body := range []string{"", "<html>Sign in to the network</html>"} {
		if body != "" {
			r.server.AddFile("trims.json", []byte(body))
		}
		if _, err := r.Trims(t.Context()); err == nil || !strings.Contains(err.Error(), "--trims") {
			t.Errorf("%q: %v", body, err)
		}
	}
	r.server.AddFile("trims.json", []byte(`{"`+id+`": 12.5}`))
	for range 2 {
		r.restart(o)
		if table, err := r.Trims(t.Context()); err != nil || table[id].Seconds() != 12.5 || r.count(yt.ForFile) != 3 {
			t.Errorf("%v, %v, after %d requests", table, err, r.count(yt.ForFile))
		}
	}
}
