//go:build peers

package bench

import (
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// BenchmarkBytesFetched holds what the server sends for a span, index and all, against the span's
// own packets as ffprobe counts them, and beside a download of the whole upload.
func BenchmarkBytesFetched(b *testing.B) {
	const uploadSeconds, spans = 600, 20
	upload := filepath.Join(b.TempDir(), "upload.mp4")
	testenv.FFmpeg(b, "-stream_loop", "9", "-i", footage(b, 360), "-c", "copy", upload)
	server, whole := youtubetest.New(b), testenv.ReadFile(b, upload)
	server.Add(footageID, youtubetest.Split(b, upload))
	webm, webmID := webmUpload(b), "webmWEBM123"
	server.Add(webmID, splitWebM(b, webm, uploadSeconds*time.Second))
	for name, c := range map[string]struct {
		ref  fetch.Reference
		file string
	}{
		"youtube":      {fetch.Reference{YouTubeID: footageID}, upload},
		"url":          {fetch.Reference{URL: server.AddFile("upload.mp4", []byte(whole))}, upload},
		"youtube-webm": {fetch.Reference{YouTubeID: webmID}, webm},
	} {
		b.Run(name, func(b *testing.B) {
			ref, whole := c.ref, testenv.ReadFile(b, c.file)
			dice, needed := rand.New(rand.NewPCG(1, 1)), map[float64]float64{}
			for range spans {
				start := dice.Float64() * (uploadSeconds - spanSeconds)
				needed[start] = spanBytes(b, c.file, start)
			}
			var mean, worst, share, index float64
			for start, bytes := range needed {
				client := fetch.New(fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: b.TempDir()})
				before, from := server.Sent(), time.Duration(start*float64(time.Second))
				if _, err := client.Resolve(b.Context(), ref); err != nil { // of a URL, it reads the index
					b.Fatal(err)
				}
				index = float64(server.Sent() - before)
				source, err := client.Fetch(b.Context(), ref, from, from+spanSeconds*time.Second)
				if err != nil {
					b.Fatal(err)
				}
				source.Release()
				sent := float64(server.Sent() - before)
				mean, worst, share = mean+sent/bytes/spans, max(worst, sent/bytes), share+100*sent/float64(len(whole))/spans
				if sent-index > 1.5*bytes {
					b.Errorf("%.0f bytes besides the index, for a span of %.0f at %.1f s", sent-index, bytes, start)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(mean, "x-span")
			b.ReportMetric(worst, "x-span-worst")
			b.ReportMetric(share, "%-of-upload")
			b.ReportMetric(float64(len(whole))/1e6, "upload-MB")
			if index > 0 {
				b.ReportMetric(index/1e3, "index-kB")
			}
		})
	}
}

// webmUpload is the same ten minutes as VP9 and Opus.
func webmUpload(b *testing.B) string {
	minute, upload := filepath.Join(b.TempDir(), "minute.webm"), filepath.Join(b.TempDir(), "upload.webm")
	testenv.FFmpeg(b, "-i", footage(b, 360), "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8",
		"-g", "160", "-b:v", "400k", "-c:a", "libopus", "-b:a", "128k", minute)
	testenv.FFmpeg(b, "-stream_loop", "9", "-i", minute, "-c", "copy", upload)
	return upload
}

// splitWebM lays the streams out as YouTube does, with the sound in clusters of 10 s.
func splitWebM(b *testing.B, upload string, length time.Duration) youtubetest.Video {
	picture, sound := filepath.Join(b.TempDir(), "picture.webm"), filepath.Join(b.TempDir(), "sound.webm")
	testenv.FFmpeg(b, "-i", upload, "-an", "-c", "copy", "-dash", "1", picture,
		"-vn", "-c", "copy", "-dash", "1", "-cluster_time_limit", "10000", sound)
	return youtubetest.Video{Length: length, Streams: []youtubetest.Stream{
		{Itag: 243, MimeType: youtubetest.VP9, Width: 640, Height: 360, Data: []byte(testenv.ReadFile(b, picture))},
		{Itag: 251, MimeType: youtubetest.Opus, Data: []byte(testenv.ReadFile(b, sound))},
	}}
}
