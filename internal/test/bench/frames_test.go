//go:build peers

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/media"
)

// BenchmarkFrames takes frames of 720p video as JPEG with a longest side of 768, beside decord and
// torchcodec. Each time runs from opening the file to the last JPEG written.
func BenchmarkFrames(b *testing.B) {
	b.Run("32-of-an-hour", func(b *testing.B) {
		minutes := scaled(60)
		// The last second is left out so that the moments do not all fall alike in their GOPs.
		times := frames.Uniform(time.Duration(minutes)*time.Minute-time.Second, 32)
		benchmarkFrames(b, loopedFootage(b, 720, minutes, false), times)
	})
	b.Run("each-second-of-3-minutes", func(b *testing.B) {
		minutes := scaled(3)
		var times []time.Duration
		for second := range 60 * minutes {
			times = append(times, time.Duration(second)*time.Second+time.Second/2)
		}
		benchmarkFrames(b, loopedFootage(b, 720, minutes, false), times)
	})
}

func benchmarkFrames(b *testing.B, source string, times []time.Duration) {
	b.Helper()
	plans := []framePlan{{Path: source, Scaled: []int{768, 432}}}
	for _, at := range times {
		plans[0].Frames = append(plans[0].Frames, int(at*footageRate/time.Second))
	}
	dir := b.TempDir()
	ours := medianOf(func() time.Duration {
		began := time.Now()
		takeFrames(b, source, times, dir)
		return time.Since(began)
	})
	if n := wrongFrames(b, dir, plans); n > 0 {
		b.Fatalf("%d frames are not those that were asked for", n)
	}
	reportBesideDecoders(b, ours, plans)
}

func takeFrames(b *testing.B, path string, times []time.Duration, dir string) {
	b.Helper()
	ff, err := media.Find()
	if err != nil {
		b.Fatal(err)
	}
	source, err := ff.Open(b.Context(), media.Input{Video: path})
	if err != nil {
		b.Fatal(err)
	}
	defer source.Close()
	taken, err := source.JPEGs(b.Context(), media.JPEGJob{Times: times, MaxSide: 768})
	if err != nil {
		b.Fatal(err)
	}
	for i, frame := range taken {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("0-%d.jpg", i)), frame, 0o666); err != nil {
			b.Fatal(err)
		}
	}
}
