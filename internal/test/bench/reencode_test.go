//go:build peers

package bench

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// BenchmarkReencode times a build of one 720p clip that cannot be spliced, beside the usual script.
func BenchmarkReencode(b *testing.B) {
	// With Opus, some versions of ffmpeg start the picture 7 ms late. No moment here is that close after
	// a frame's start, so the frames' numbers follow from their rate.
	const start = 6.02
	for _, c := range []struct {
		encoding
		height int
	}{{asVP9, 720}, {asAV1, 720}, {asHEVC, 720}, {asH264, 1080}} {
		b.Run(fmt.Sprintf("%s-%dp", c.name, c.height), func(b *testing.B) {
			source, release := encodedFootage(b, c.encoding, c.height, 40), footageRelease(b, start)
			filter := "null"
			if c.height > 720 {
				filter = "scale=-2:720"
			}
			var out string
			var last cost
			ours := medianOf(func() time.Duration {
				out = b.TempDir()
				last = measure(b, buildFootage(b, release, source, out, "--max-height", "720"))
				return last.wall
			})
			script, theirClip := usualScript(b, source, start, filter)

			clip := filepath.Join(out, "videos", "clip0.mp4")
			quality, _ := psnr(b, clip, source, checkBuilt(b, out, clip, start), filter)
			theirQuality := psnrByNumber(b, theirClip, source, filter)
			size := func(path string) float64 { return float64(len(testenv.ReadFile(b, path))) }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours, "s")
			b.ReportMetric(last.cpu.Seconds(), "cpu-s")
			b.ReportMetric(script, "script-s")
			b.ReportMetric(script/ours, "x-faster")
			b.ReportMetric(quality, "dB")
			b.ReportMetric(theirQuality, "script-dB")
			b.ReportMetric(size(clip)/size(theirClip), "x-script-bytes")
		})
	}
}

// psnrByNumber compares each frame of a clip that need not be exact with the source's frame of that number.
func psnrByNumber(b *testing.B, clip, source, filter string) float64 {
	b.Helper()
	numbers := testenv.ClipNumbers(b, clip)
	repeats := 0 // ffmpeg can show the first frame twice, to fill the time before it
	for numbers[repeats+1] == numbers[0] {
		repeats++
	}
	if numbers[len(numbers)-1]-numbers[0] != len(numbers)-1-repeats {
		b.Fatalf("the script's clip drops or repeats frames: %v", numbers)
	}
	levels := frameLevels(b, clip, source, repeats, numbers[0], filter)
	return meanLevel(levels)
}

// meanLevel is the PSNR of the frames' mean squared error.
func meanLevel(levels []float64) float64 {
	var squares float64
	for _, level := range levels {
		squares += math.Pow(10, -level/10)
	}
	return -10 * math.Log10(squares/float64(len(levels)))
}
