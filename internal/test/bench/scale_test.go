//go:build peers

package bench

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// BenchmarkPlan reads, checks and plans lists up to the size of Kinetics-700, and writes their
// locks. No clip has a source, so that is all the build does.
func BenchmarkPlan(b *testing.B) {
	for _, n := range []int{65000, 650000} {
		b.Run(fmt.Sprint(n, "clips"), func(b *testing.B) {
			var summary strings.Builder
			// Missing clips make it exit 1; the summary tells that from any other failure.
			cmd := exec.Command("sh", "-c", `"$@"; [ $? = 1 ]`, "sh", binary(b), "build", longClipList(b, n), "-o", b.TempDir(), "--offline")
			cmd.Stdout = &summary
			took := measure(b, cmd)
			testenv.Contains(b, summary.String(), fmt.Sprintf("%d clips: 0 ok, %[1]d missing", n))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took.wall.Seconds(), "s")
			b.ReportMetric(took.cpu.Seconds(), "cpu-s")
			b.ReportMetric(took.peakMB, "MB")
		})
	}
}

// BenchmarkFinishClip times the step from one finished clip to the next, in a build that already
// holds few or many.
func BenchmarkFinishClip(b *testing.B) {
	const fresh = 40
	// Each has an upload of its own, since clips that share one are cut together.
	media, video := b.TempDir(), testenv.ReadFile(b, testenv.Video{}.Make(b, filepath.Join(b.TempDir(), "video.mp4")))
	for n := range fresh {
		testenv.WriteFile(b, filepath.Join(media, fmt.Sprintf("upload___%02d.mp4", n)), video)
	}
	for _, done := range []int{1, 20000} {
		b.Run(fmt.Sprint(done, "done"), func(b *testing.B) {
			out := b.TempDir()
			rows := plantClips(b, out, done)
			for n := range fresh {
				rows += fmt.Sprintf("fresh%02d,upload___%02[1]d,1,4\n", n)
			}
			list := testenv.WriteFile(b, filepath.Join(b.TempDir(), "videos.csv"), rows)
			cmd := exec.Command(binary(b), "build", list, "-o", out, "--media", media, "--offline", "--frames", "0")
			var summary strings.Builder
			cmd.Stdout = &summary
			log, err := cmd.StderrPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				b.Fatal(err)
			}
			var finished []time.Time
			for lines := bufio.NewScanner(log); lines.Scan(); {
				finished = append(finished, time.Now())
			}
			if err := cmd.Wait(); err != nil || len(finished) != fresh {
				b.Fatalf("%d clips were worked on, want %d: %v\n%s", len(finished), fresh, err, &summary)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(finished[fresh-1].Sub(finished[0]).Seconds()/(fresh-1), "s/clip")
		})
	}
}

// plantClips leaves in out the lock and files of n finished clips, each an empty file, and returns
// their clip list.
func plantClips(b *testing.B, out string, n int) string {
	b.Helper()
	rows := []byte("video_id,youtube_id,start_sec,end_sec\n")
	built := manifest.Lock{Header: manifest.Header{Format: manifest.Format, Benchmark: "cliplist"}}
	empty := testenv.WriteFile(b, filepath.Join(out, "videos", "empty"), "")
	for i := range n {
		id := fmt.Sprintf("done%07d", i)
		file := manifest.File{Path: "videos/" + id + ".mp4", SHA256: fmt.Sprintf("%x", sha256.Sum256(nil))}
		built.Clips = append(built.Clips, manifest.Entry{
			ID: id, Status: manifest.OK, End: release.Seconds(time.Second), Source: &manifest.Source{Kind: manifest.FromYouTube, YouTubeID: id},
			Video: &manifest.Video{File: file}, Transcript: &manifest.Transcript{Missing: "none"},
			Fingerprint: &frames.Fingerprint{Method: "benchcut-1"},
		})
		rows = fmt.Appendf(rows, "%s,%[1]s,0,1\n", id)
		if err := os.Link(empty, filepath.Join(out, file.Path)); err != nil {
			b.Fatal(err)
		}
	}
	if err := built.Write(filepath.Join(out, manifest.LockName)); err != nil {
		b.Fatal(err)
	}
	return string(rows)
}
