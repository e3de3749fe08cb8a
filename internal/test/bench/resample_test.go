//go:build peers

package bench

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// packResampled packs a build at 2 frames a second, and gives the paths of its clips.
func packResampled(b *testing.B, out string, flags ...string) (clips []string, took cost) {
	b.Helper()
	dir := b.TempDir()
	args := []string{"pack", out, "-o", dir, "--format", "webdataset", "--fps", "2", "--short-side", "224"}
	took = measure(b, exec.CommandContext(b.Context(), binary(b), append(args, flags...)...))
	testenv.Run(b, "tar", "-xf", filepath.Join(dir, "00000.tar"), "-C", dir)
	clips, err := filepath.Glob(filepath.Join(dir, "*.mp4"))
	testenv.OK(b, err)
	return clips, took
}

// checkResampled holds every frame of every clip to the source's at 2 frames a second.
func checkResampled(b *testing.B, paths []string, clips []listedClip) {
	b.Helper()
	var shown [][]int
	for some := range slices.Chunk(paths, 20) {
		shown = append(shown, testenv.NumbersOfClips(b, some...)...)
	}
	if len(shown) != len(clips) {
		b.Fatalf("the pack has %d of %d clips", len(shown), len(clips))
	}
	for i, c := range clips {
		var want []int
		first, _ := framesOf(c.start, c.end)
		for k := range 20 {
			want = append(want, first+k*footageRate/2)
		}
		if !slices.Equal(shown[i], want) {
			b.Fatalf("%s shows frames %v, want %v", paths[i], shown[i], want)
		}
	}
}

// BenchmarkResample packs 200 clips of 10 s at 360p as 224 by 224 pixels at 2 frames a second, beside
// video2dataset's subsamplers on the same clips. It also times the whole way from the sources.
func BenchmarkResample(b *testing.B) {
	// The number is drawn in the middle square, so that the crop keeps it.
	source := encodeOnce(b, "numbered-centre", ".mp4", func() []string {
		return []string{
			"-i", footage(b, 360), "-filter_complex", "split[all][top];[top]crop=iw:ih/15:0:0,scale=360:24[number];" +
				"[all][number]overlay=140:0", "-c:a", "copy", "-preset", "veryfast", "-g", "160", "-sc_threshold", "0",
		}
	})
	clips := clipsOfOwnFiles(b, source, scaled(200))
	out, built := buildListed(b, clips)
	packed, ours := packResampled(b, out, "--crop", "224")
	checkResampled(b, packed, clips)

	bare, indexed := buildListed(b, clips, "--no-clips", "--frames", "0")
	packed, fromSources := packResampled(b, bare, "--crop", "224")
	checkResampled(b, packed, clips)

	args := []string{"testdata/video2dataset_steps.py", "resample", b.TempDir(), "2", "224"}
	for i := range clips {
		args = append(args, filepath.Join(out, "videos", listedName(i)+".mp4"))
	}
	peer := exec.CommandContext(b.Context(), testenv.Installed(b, "video2dataset", "python"), args...)
	var seconds strings.Builder
	peer.Stdout = &seconds
	b.ReportMetric(measure(b, peer).cpu.Seconds(), "peer-cpu-s")
	reportBeside(b, ours, number(b, seconds.String()))
	for name, costs := range map[string][2]cost{"build+pack": {built, ours}, "no-clips+pack": {indexed, fromSources}} {
		b.ReportMetric((costs[0].wall + costs[1].wall).Seconds(), name+"-s")
		b.ReportMetric((costs[0].cpu + costs[1].cpu).Seconds(), name+"-cpu-s")
	}
}
