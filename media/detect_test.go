package media

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestDetectFindsEachKindAtItsTime(t *testing.T) {
	// 3 s each of motion, black, motion with a flash, a still picture, and motion of another colour.
	const graph = "testsrc2=s=160x90:r=25:d=3[a];color=black:s=160x90:r=25:d=3[b];" +
		"testsrc2=s=160x90:r=25:d=3,vflip,negate=enable='eq(n,40)'[c];smptebars=s=160x90:r=25:d=3[d];" +
		"testsrc2=s=160x90:r=25:d=3,hue=h=120[e];[a][b][c][d][e]concat=5"
	dir := t.TempDir()
	plain, late := filepath.Join(dir, "plain.mp4"), filepath.Join(dir, "late.ts")
	testenv.FFmpeg(t, "-f", "lavfi", "-i", graph, "-f", "lavfi", "-i", "aevalsrc='sin(1000*t)/10*(1-between(t,5,9))':s=16000:d=15",
		"-preset", "veryfast", "-pix_fmt", "yuv420p", plain)
	testenv.FFmpeg(t, "-i", plain, "-c", "copy", "-output_ts_offset", "50000", late)
	ff, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{plain, late} {
		source, err := ff.Open(t.Context(), Input{Video: path})
		if err != nil {
			t.Fatal(err)
		}
		defer source.Close()
		var brightness []uint8
		thumbnails := filepath.Join(t.TempDir(), "100%d")
		if err := os.Mkdir(thumbnails, 0o777); err != nil {
			t.Fatal(err)
		}
		found, err := source.Detect(t.Context(), DetectOptions{
			OnFrame:      func(g *image.Gray) { brightness = append(brightness, slices.Max(g.Pix)) },
			ThumbnailDir: thumbnails, ThumbnailStep: 2 * time.Second,
		})
		if err != nil {
			t.Fatal(err)
		}
		// In MPEG-TS the sound's encoder delay comes before the first frame.
		at := func(s int) time.Duration { return time.Duration(s)*time.Second + source.Length - 15*time.Second }
		if want := []time.Duration{at(3), at(6), at(9), at(12)}; !slices.Equal(found.ShotChanges, want) {
			t.Errorf("%s: shot changes %v, want %v", path, found.ShotChanges, want)
		}
		near := func(a, b Stretch) bool {
			return max((a.Start-b.Start).Abs(), (a.End-b.End).Abs()) < 130*time.Millisecond
		}
		if !slices.Equal(found.Black, []Stretch{{at(3), at(6)}}) ||
			!slices.EqualFunc(found.Frozen, []Stretch{{at(3), at(6)}, {at(9), at(12)}}, near) ||
			!slices.EqualFunc(found.Silent, []Stretch{{at(5), at(9)}}, near) {
			t.Errorf("%s: black %v, frozen %v, silent %v", path, found.Black, found.Frozen, found.Silent)
		}
		if loud, quiet := found.Levels[at(4)/LevelStep], found.Levels[at(7)/LevelStep]; loud != -23 || quiet > -90 {
			t.Errorf("%s: levels of %d and %d dB", path, loud, quiet)
		}
		if len(brightness) < 150 || min(brightness[29], brightness[61]) < 100 || slices.Max(brightness[31:60]) > 5 {
			t.Errorf("%s: sampled frames %v", path, brightness)
		}
		if _, err := os.Stat(filepath.Join(thumbnails, "7.jpg")); err != nil {
			t.Error(err)
		}
	}
}
