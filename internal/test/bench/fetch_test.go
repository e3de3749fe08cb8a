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
	dice, needed := rand.New(rand.NewPCG(1, 1)), map[float64]float64{}
	for range spans {
		start := dice.Float64() * (uploadSeconds - spanSeconds)
		needed[start] = spanBytes(b, upload, start)
	}
	for name, ref := range map[string]fetch.Reference{"youtube": {YouTubeID: footageID}, "url": {URL: server.AddFile("upload.mp4", []byte(whole))}} {
		b.Run(name, func(b *testing.B) {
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
