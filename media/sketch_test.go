package media

import (
	"math"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestSketchHasTheRightFramesAndSoundWhateverElseIsMade(t *testing.T) {
	t.Parallel()
	for _, name := range firstOf(t, 1, "h264.mp4", "vp9.webm") {
		tr, source := truthOfKind(t, name), open(t, Input{Video: sourceOfKind(t, name)})
		const start = 0.82
		job := Job{
			Start:  duration(start),
			End:    duration(start + 6),
			Sketch: []time.Duration{2 * time.Second, 4 * time.Second},
		}
		alone, _ := cut(t, source, job)
		dense, err := source.Scan(t.Context(), job.Start, job.End)
		if err != nil {
			t.Fatal(err)
		}
		if sparse := len(alone.Sketch.Frames); sparse < 4 || sparse > 12 || len(dense.Frames) != alone.Frames {
			t.Errorf("%s: %d sparse and %d dense sampled frames of %d frames", name, sparse, len(dense.Frames),
				alone.Frames)
		}
		for _, sketch := range []*Sketch{alone.Sketch, dense} {
			for _, g := range sketch.Frames {
				if got, want := numbered.Read(g.Luma), tr.numbers[tr.onScreen(start+g.At.Seconds())]; got != want {
					t.Errorf("%s: the sampled at %v is frame %d, want %d", name, g.At, got, want)
				}
			}
			if beeps := beepsIn(sketch.Audio); len(beeps) != 6 || math.Abs(beeps[0]+start-tr.beeps[0]) > 0.005 {
				t.Errorf("%s: beeps at %v, and the source's are at %v", name, beeps, tr.beeps)
			}
		}

		job.Clip, job.Stills = filepath.Join(t.TempDir(), "clip"), []time.Duration{5500 * time.Millisecond}
		job.MaxHeight, job.Mute = 60, true
		if withAll, _ := cut(t, source, job); !reflect.DeepEqual(withAll.Sketch, alone.Sketch) {
			t.Errorf("%s: making a clip and a still changed the sketch", name)
		}
	}
}

func TestGeneratedVideoCanBeCutAndItsSoundExported(t *testing.T) {
	t.Parallel()
	ff, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	path, wav := filepath.Join(t.TempDir(), "video"), filepath.Join(t.TempDir(), "sound")
	if err := ff.Generate(t.Context(), numbered.Picture(160, 90, "30"), numbered.Sound, 3*time.Second, path); err != nil {
		t.Fatal(err)
	}
	examine(t, path).cutExactly(t, open(t, Input{Video: path}), 0, 3)
	if err := ff.ExportAudio(t.Context(), path, wav, "wav", 22050); err != nil {
		t.Fatal(err)
	}
	got := testenv.Run(t, "ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries",
		"stream=codec_name,sample_rate,channels,duration", wav)
	testenv.Contains(t, string(got), "pcm_s16le,22050,1,3.0")
}
