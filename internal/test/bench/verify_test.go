//go:build peers

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

// BenchmarkFingerprint times a 720p cut with and without its fingerprint, and gives the difference
// as a share of a build that has none.
func BenchmarkFingerprint(b *testing.B) {
	path := footage(b, 720)
	ffmpeg, err := media.Find()
	if err != nil {
		b.Fatal(err)
	}
	source, err := ffmpeg.Open(b.Context(), media.Input{Video: path})
	if err != nil {
		b.Fatal(err)
	}
	defer source.Close()
	const length = spanSeconds * time.Second
	var added, built float64
	for _, start := range starts {
		job := media.Job{Start: time.Duration(start * 1e9), Clip: filepath.Join(b.TempDir(), "clip.mp4"), OnStill: func(media.Still) error { return nil }}
		job.End, job.Stills = job.Start+length, frames.SketchTimes(length)
		for _, at := range optionStills {
			job.Stills = append(job.Stills, time.Duration(number(b, at)*1e9))
		}
		cut := func(sketch []time.Duration) time.Duration {
			job.Sketch = sketch
			began := time.Now()
			result, err := source.Cut(b.Context(), job)
			if err != nil || (frames.NewFingerprint(result.Sketch) == nil) != (sketch == nil) {
				b.Fatal("no cut, or no fingerprint: ", err)
			}
			return time.Since(began)
		}
		added += medianOf(func() time.Duration { return cut(frames.SketchTimes(length)) - cut(nil) })
		release := footageRelease(b, start)
		built += medianOf(func() time.Duration { return measure(b, buildFootage(b, release, path, b.TempDir())).wall })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(added/float64(len(starts)), "s/clip")
	b.ReportMetric(100*added/(built-added), "%-more-build-time")
}

// BenchmarkVerifyClip times the comparison of one re-encoded 720p clip, beside a bare decode of it.
func BenchmarkVerifyClip(b *testing.B) {
	source, release, authors, out := footage(b, 720), footageRelease(b, starts[0]), b.TempDir(), b.TempDir()
	measure(b, buildFootage(b, release, source, authors))
	measure(b, buildFootage(b, release, source, out, "--reencode"))
	timeOf := func(name string, args ...string) float64 {
		return medianOf(func() time.Duration { return measure(b, exec.Command(name, args...)).wall })
	}
	compared := timeOf(binary(b), "verify", out, "--against", authors)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(timeOf(binary(b), "verify", out), "s/own-lock")
	b.ReportMetric(compared, "s/against")
	b.ReportMetric(compared/timeOf("ffmpeg", "-v", "error", "-i", filepath.Join(out, "videos", "clip0.mp4"), "-f", "null", "-"), "x-bare-decode")
}

// BenchmarkReview times the writing of a page, its opening in Chromium and its first search.
func BenchmarkReview(b *testing.B) {
	for _, clips := range []int{191, 3000} {
		b.Run(fmt.Sprint(clips), func(b *testing.B) {
			out := manyKitchens(b, clips)
			written := measure(b, exec.Command(binary(b), "review", out))
			page := filepath.Join(out, "review.html")
			tab := browsertest.Start(b, 1280, 900)
			tab.Open(page, "")
			tab.Want(browsertest.Texts("h1")+`.replaceAll(",", "")`, fmt.Sprintf("%d of %[1]d clips built", clips))
			opened := number(b, tab.Value(`performance.getEntriesByType("navigation")[0].loadEventStart`))
			searched := number(b, tab.Value(`(() => {
				const began = performance.now(), search = document.getElementById("search");
				search.value = "kitchen0150 aprons";
				search.dispatchEvent(new Event("input"));
				return performance.now() - began;
			})()`))
			tab.Want(browsertest.Texts(".row b"), "kitchen0150")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(written.wall.Seconds(), "s/write")
			b.ReportMetric(float64(len(testenv.ReadFile(b, page)))/1e6, "MB")
			b.ReportMetric(opened/1000, "s/open")
			b.ReportMetric(searched/1000, "s/first-search")
		})
	}
}

// manyKitchens is a build that has the demo's kitchen clip, with its 18 items, under many ids. They
// share one set of files.
func manyKitchens(b *testing.B, clips int) (out string) {
	b.Helper()
	const kitchen = "kitchen_0_30s"
	release, out := filepath.Join(b.TempDir(), "demo"), b.TempDir()
	if err := os.CopyFS(release, data.Demo()); err != nil {
		b.Fatal(err)
	}
	source := testenv.Video{Seconds: 35, Rate: "5"}.Make(b, filepath.Join(b.TempDir(), "demoKitchen.mp4"))
	testenv.WriteFile(b, filepath.Join(filepath.Dir(source), "-demoShop01.mp4"), testenv.ReadFile(b, source))
	measure(b, buildFootage(b, release, source, out))

	repeat := func(path string, header, renames int) {
		lines := strings.SplitAfter(testenv.ReadFile(b, path), "\n")
		own := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, kitchen) })
		text := lines[:header:header]
		for i := range clips {
			text = append(text, strings.Replace(strings.Join(own, ""), kitchen, fmt.Sprintf("kitchen%04d", i), renames))
		}
		testenv.WriteFile(b, path, strings.Join(text, ""))
	}
	repeat(filepath.Join(out, manifest.LockName), 1, 1)
	for name, header := range map[string]int{"videos.csv": 1, "task1_scoring.jsonl": 0, "task2_keyframe.jsonl": 0, "task3_causal.jsonl": 0} {
		repeat(filepath.Join(out, manifest.ReleaseDir, "data", name), header, -1)
	}
	return out
}
