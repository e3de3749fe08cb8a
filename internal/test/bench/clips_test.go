//go:build peers

package bench

import (
	"bytes"
	"cmp"
	byteorder "encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A listedClip is a row of a clip list.
type listedClip struct {
	file       string
	start, end float64
}

func listedName(i int) string { return fmt.Sprintf("clip%04d", i) }

// buildListed builds clips whose files lie in one folder.
func buildListed(b *testing.B, clips []listedClip, flags ...string) (out string, took cost) {
	b.Helper()
	list := "video_id,file,start_sec,end_sec\n"
	for i, c := range clips {
		list += fmt.Sprintf("%s,%s,%.2f,%.2f\n", listedName(i), filepath.Base(c.file), c.start, c.end)
	}
	out = b.TempDir()
	path := testenv.WriteFile(b, filepath.Join(b.TempDir(), "clips.csv"), list)
	return out, measure(b, buildFootage(b, path, clips[0].file, out, flags...))
}

// checkListed holds every frame of every clip to its span.
func checkListed(b *testing.B, out string, clips []listedClip) {
	b.Helper()
	var paths []string
	for i := range clips {
		paths = append(paths, filepath.Join(out, "videos", listedName(i)+".mp4"))
	}
	var shown [][]int
	for some := range slices.Chunk(paths, 20) {
		shown = append(shown, testenv.NumbersOfClips(b, some...)...)
	}
	for i, c := range clips {
		first, last := framesOf(c.start, c.end)
		want := testenv.Sequence(first, last)
		for n := range want {
			want[n] %= footageFrames
		}
		if !slices.Equal(shown[i], want) {
			b.Fatalf("%s does not show frames %d to %d", paths[i], first, last)
		}
	}
}

func reportBeside(b *testing.B, ours cost, peer float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.wall.Seconds(), "s")
	b.ReportMetric(ours.cpu.Seconds(), "cpu-s")
	b.ReportMetric(peer, "peer-s")
	b.ReportMetric(peer/ours.wall.Seconds(), "x-faster")
}

// hundredths is a random time below limit.
func hundredths(random *rand.Rand, limit float64) float64 {
	return math.Floor(random.Float64()*limit*100) / 100
}

// BenchmarkManySpans cuts 40 spans, some of which overlap, from one 10-minute upload, beside video2dataset.
func BenchmarkManySpans(b *testing.B) {
	minutes := scaled(10)
	source, random := loopedFootage(b, 360, minutes, true), rand.New(rand.NewPCG(1, 1))
	clips := make([]listedClip, 4*minutes)
	for i := range clips {
		start := 1 + hundredths(random, float64(60*minutes-12))
		clips[i] = listedClip{source, start, start + 2 + hundredths(random, 8)}
	}
	slices.SortFunc(clips, func(a, b listedClip) int { return cmp.Compare(a.start, b.start) })
	out, ours := buildListed(b, clips)
	checkListed(b, out, clips)

	// video2dataset cannot cut spans that overlap. It is spared them, and a second run over the upload.
	var apart [][2]float64
	for _, c := range clips {
		if len(apart) == 0 || c.start > apart[len(apart)-1][1] {
			apart = append(apart, [2]float64{c.start, c.end})
		}
	}
	spans, err := json.Marshal(apart)
	if err != nil {
		b.Fatal(err)
	}
	python := testenv.Installed(b, "video2dataset", "python")
	peer := testenv.Run(b, python, "testdata/video2dataset_steps.py", "spans", b.TempDir(), source, string(spans))
	reportBeside(b, ours, number(b, string(peer)))
	b.ReportMetric(float64(len(clips)-len(apart)), "overlapping")
}

// clipsOfOwnFiles is 10 s clips, each from a file of its own that holds the source's bytes.
func clipsOfOwnFiles(b *testing.B, source string, count int) []listedClip {
	b.Helper()
	dir, random := b.TempDir(), rand.New(rand.NewPCG(2, 2))
	first := testenv.WriteFile(b, filepath.Join(b.TempDir(), "source"), testenv.ReadFile(b, source))
	clips := make([]listedClip, count)
	for i := range clips {
		start := hundredths(random, 49)
		clips[i] = listedClip{filepath.Join(dir, fmt.Sprint("upload", i, filepath.Ext(source))), start, start + 10}
		if err := os.Link(first, clips[i].file); err != nil {
			b.Fatal(err)
		}
	}
	return clips
}

// ffmpegPerClip times a run of ffmpeg for each clip, with as many at once as there are cores.
func ffmpegPerClip(b *testing.B, clips []listedClip, ext string, options ...string) float64 {
	b.Helper()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	dir, began := b.TempDir(), time.Now()
	for i, c := range clips {
		reading := []string{"-v", "error", "-nostdin", "-ss", fmt.Sprint(c.start), "-i", c.file, "-t", "10"}
		args := slices.Concat(reading, options, []string{filepath.Join(dir, listedName(i)+ext)})
		group.Go(exec.CommandContext(b.Context(), "ffmpeg", args...).Run)
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(began).Seconds()
}

// BenchmarkManyFiles cuts 500 clips of 10 s at 360p, each from its own file, beside ffmpeg per clip.
// That would take most of an hour, and its runs are independent, so it is timed on a sample.
func BenchmarkManyFiles(b *testing.B) {
	clips := clipsOfOwnFiles(b, footage(b, 360), scaled(500))
	out, ours := buildListed(b, clips)
	sample := clips[:min(len(clips), max(scaled(20), 4))]
	peer := ffmpegPerClip(b, sample, ".mp4", "-c:v", "libx264", "-c:a", "aac")
	checkListed(b, out, clips)
	reportBeside(b, ours, peer*float64(len(clips))/float64(len(sample)))
}

// BenchmarkManySounds cuts 1,000 sounds of 10 s, each from its own file, beside ffmpeg per clip.
func BenchmarkManySounds(b *testing.B) {
	source := encodeOnce(b, "speech", ".mp4", func() []string {
		// Noise substitution is off because its noise depends on where decoding began.
		return []string{
			"-i", footage(b, 360), "-stream_loop", "9", "-i", testenv.Folder(b, "BENCHCUT_FOOTAGE", "movie-hello.mp4"),
			"-map", "0:v", "-map", "1:a", "-c:v", "copy", "-af", "asetpts=N/SR/TB", "-ar", "48000", "-ac", "2",
			"-aac_pns", "0", "-t", "60",
		}
	})
	clips := clipsOfOwnFiles(b, source, scaled(1000))
	out, ours := buildListed(b, clips, "--audio-only")
	reportBeside(b, ours, ffmpegPerClip(b, clips, ".wav", "-vn"))

	const bytesPerSecond = 48000 * 2 * 2
	whole := testenv.FFmpeg(b, "-i", source, "-vn", "-f", "s16le", "-")
	for i, c := range clips {
		path := filepath.Join(out, "audio", listedName(i)+".wav")
		_, got, _ := bytes.Cut([]byte(testenv.ReadFile(b, path)), []byte("data"))
		want := whole[int(math.Round(c.start*bytesPerSecond)):][:10*bytesPerSecond]
		if int(byteorder.LittleEndian.Uint32(got)) != len(want) || !bytes.Equal(got[4:], want) {
			b.Fatalf("%s does not hold the samples that a decode from the start has from %.2f s", path, c.start)
		}
	}
}
