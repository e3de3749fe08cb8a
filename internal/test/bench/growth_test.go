//go:build peers

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// BenchmarkBuildGrowth shows what more clips, or a longer source, do to the time per clip and to
// benchcut's own memory.
func BenchmarkBuildGrowth(b *testing.B) {
	for _, c := range []struct{ height, minutes, clips int }{
		{360, 12, 4}, {360, 12, 40}, {360, 120, 4}, {720, 1, 4}, {720, 1, 40}, {1080, 1, 4},
	} {
		b.Run(fmt.Sprintf("%dp/%dmin/%dclips", c.height, c.minutes, c.clips), func(b *testing.B) {
			source := filepath.Join(b.TempDir(), footageID+".mp4")
			testenv.FFmpeg(b, "-stream_loop", fmt.Sprint(c.minutes-1), "-i", footage(b, c.height), "-c", "copy", source)
			// The clips are spread over the whole source, at the same places in its loop.
			spread := make([]float64, c.clips)
			for i := range spread {
				spread[i] = float64(60*(c.minutes-1-i*c.minutes/c.clips)) + starts[i%len(starts)]
			}
			release, peak := footageRelease(b, spread...), 0.0
			took := medianOf(func() time.Duration {
				wall, own := measureOwnMemory(b, buildFootage(b, release, source, b.TempDir()))
				peak = max(peak, own)
				return wall
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took/float64(c.clips), "s/clip")
			b.ReportMetric(peak, "own-MB")
		})
	}
}

// BenchmarkRerun times a build that finds 191 clips done.
func BenchmarkRerun(b *testing.B) {
	source := testenv.Video{Seconds: 60}.Make(b, filepath.Join(b.TempDir(), footageID+".mp4"))
	all := make([]float64, 191)
	for i := range all {
		all[i] = float64(i) / 10
	}
	release, out := footageRelease(b, all...), b.TempDir()
	measure(b, buildFootage(b, release, source, out))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianOf(func() time.Duration { return measure(b, buildFootage(b, release, source, out)).wall }), "s")
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// measureOwnMemory gives a program's peak without its children's, which the kernel's figure at
// exit would include.
func measureOwnMemory(b *testing.B, cmd *exec.Cmd) (wall time.Duration, megabytes float64) {
	b.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
			}
			return time.Since(began), megabytes
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile("/proc/" + strconv.Itoa(cmd.Process.Pid) + "/status") // gone once it ends
			if found := highWater.FindSubmatch(status); found != nil {
				megabytes = number(b, string(found[1])) / 1024
			}
		}
	}
}
