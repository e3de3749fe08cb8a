//go:build peers && full

package bench

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

var scoutMinutes = flag.Int("scout-minutes", 60, "the length of the footage that BenchmarkScout surveys")

// BenchmarkScout times scout on an hour of 720p, beside a bare decode and PySceneDetect, and holds
// its memory against that for a tenth of the footage.
func BenchmarkScout(b *testing.B) {
	minute := footage(b, 720)
	looped := func(minutes int) string {
		path := filepath.Join(b.TempDir(), "long.mp4")
		testenv.FFmpeg(b, "-stream_loop", fmt.Sprint(minutes-1), "-i", minute, "-c", "copy", path)
		return path
	}
	scout := func(path string) cost {
		cmd := exec.CommandContext(b.Context(), binary(b), "scout", path, "-o", filepath.Join(b.TempDir(), "clips.csv"))
		cmd.Env = append(os.Environ(), "BENCHCUT_CACHE="+b.TempDir())
		return measure(b, cmd)
	}
	long := looped(*scoutMinutes)
	short := scout(looped(max(*scoutMinutes/10, 1)))
	bare := measure(b, exec.CommandContext(b.Context(), "ffmpeg", "-v", "error", "-i", long, "-f", "null", "-"))
	ours := scout(long)
	peer := measure(b, exec.CommandContext(b.Context(), testenv.Installed(b, "scenedetect", "scenedetect"),
		"-q", "-i", long, "detect-adaptive"))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare.wall.Seconds(), "decode-s")
	b.ReportMetric(short.peakMB, "scout-tenth-MB")
	for name, c := range map[string]cost{"scout": ours, "scenedetect": peer} {
		b.ReportMetric(c.wall.Seconds()/bare.wall.Seconds(), name+"-decodes")
		b.ReportMetric(c.cpu.Seconds()/bare.cpu.Seconds(), name+"-cpu-decodes")
		b.ReportMetric(c.peakMB, name+"-MB")
	}
}

// An edited video has its cuts at these frames.
type edited struct {
	path string
	rate float64
	cuts []int
}

// montage joins pieces of real recordings. Four of its cuts jump within one recording, where the
// background stays.
func montage(b *testing.B) edited {
	const rate, framesEach = 20, 40
	pieces := []struct {
		name string
		from float64
	}{
		{"cockatoo.mp4", 0}, {"cockatoo.mp4", 8}, {"vtest.avi", 5}, {"vtest.avi", 40}, {"movie-hello.mp4", 1},
		{"cockatoo.mp4", 4}, {"cockatoo.mp4", 11}, {"Megamind.avi", 1}, {"vtest.avi", 60}, {"vtest.avi", 20},
		{"movie-hello.mp4", 5},
	}
	video := edited{path: filepath.Join(b.TempDir(), "montage.mp4"), rate: rate}
	var args []string
	var graph, joined string
	for i, p := range pieces {
		args = append(args, "-i", testenv.Folder(b, "BENCHCUT_FOOTAGE", p.name))
		graph += fmt.Sprintf("[%d:v]trim=start=%g,setpts=PTS-STARTPTS,fps=%d,trim=end_frame=%d,scale=640:360,setsar=1[v%[1]d];",
			i, p.from, rate, framesEach)
		joined += fmt.Sprintf("[v%d]", i)
		if i > 0 {
			video.cuts = append(video.cuts, i*framesEach)
		}
	}
	graph += fmt.Sprintf("%sconcat=%d,format=yuv420p", joined, len(pieces))
	testenv.FFmpeg(b, append(args, "-filter_complex", graph, "-an", "-r", fmt.Sprint(rate), "-preset", "veryfast", video.path)...)
	return video
}

// BenchmarkShotChanges counts the known cuts that each detector finds, to within a frame, and the
// cuts that it finds where there are none.
func BenchmarkShotChanges(b *testing.B) {
	sample := func(name string) string { return testenv.Folder(b, "BENCHCUT_FOOTAGE", name) }
	for name, video := range map[string]edited{
		"bikes":    {testenv.Folder(b, "BENCHCUT_TOOLS", "scenedetect", "bikes.mp4"), 25, []int{30, 76, 137, 187, 242}},
		"megamind": {sample("Megamind.avi"), 2997.0 / 125, []int{1, 98, 154, 200}},
		"montage":  montage(b),
		"cockatoo": {sample("cockatoo.mp4"), 20, nil},
		"street":   {sample("vtest.avi"), 10, nil},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(video.cuts)), "cuts")
			for detector, found := range map[string][]int{
				"scout":    shotChanges(b, video),
				"adaptive": sceneDetect(b, video, "detect-adaptive"),
				"content":  sceneDetect(b, video, "detect-content"),
			} {
				wrong := slices.DeleteFunc(slices.Clone(found), func(frame int) bool {
					return slices.ContainsFunc(video.cuts, func(cut int) bool { return max(frame-cut, cut-frame) <= 1 })
				})
				b.Log(detector, found)
				b.ReportMetric(float64(len(found)-len(wrong)), detector+"-found")
				b.ReportMetric(float64(len(wrong)), detector+"-false")
			}
		})
	}
}

func shotChanges(b *testing.B, video edited) (frames []int) {
	ff, err := media.Find()
	if err != nil {
		b.Fatal(err)
	}
	source, err := ff.Open(b.Context(), media.Input{Video: video.path})
	if err != nil {
		b.Fatal(err)
	}
	defer source.Close()
	found, err := source.Detect(b.Context(), media.DetectOptions{})
	if err != nil {
		b.Fatal(err)
	}
	for _, at := range found.ShotChanges {
		frames = append(frames, int(math.Round(at.Seconds()*video.rate)))
	}
	return frames
}

// sceneDetect runs PySceneDetect with a detector's defaults, but for the least length of a shot.
func sceneDetect(b *testing.B, video edited, detector string) (frames []int) {
	dir := b.TempDir()
	testenv.Run(b, testenv.Installed(b, "scenedetect", "scenedetect"), "-q", "-i", video.path, "-o", dir, "-m", "0",
		detector, "list-scenes", "-s", "-f", "scenes.csv")
	rows, err := csv.NewReader(strings.NewReader(testenv.ReadFile(b, filepath.Join(dir, "scenes.csv")))).ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	for _, row := range rows[2:] { // after the header and the first shot
		frames = append(frames, int(number(b, row[1]))-1) // it counts from 1
	}
	return frames
}
