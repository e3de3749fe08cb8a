package media

import (
	"bytes"
	"image/jpeg"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestWholeH264IsCopied(t *testing.T) {
	for _, name := range firstOf(t, 1, "open-gop.mp4", "h264.mp4", "h264.mkv", "late-start.ts", "interlaced.mp4") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := sourceOfKind(t, name)
			source := open(t, Input{Video: path})
			job := Job{Whole: true, Clip: filepath.Join(t.TempDir(), "clip"), Stills: []time.Duration{source.Length}}
			counted, runs := countingRuns(t, source)
			result, stills := cut(t, counted, job)
			got := truthOfKind(t, name).judge(t, job.Clip, 0, source.Length.Seconds())
			if result.Method != Splice || runs("libx264")+runs("aac_coder") > 0 ||
				numbered.Read(stills[0].Image) != slices.Max(got.numbers) {
				t.Errorf("got %+v and a last still of frame %d, want a copy", result, numbered.Read(stills[0].Image))
			}
		})
	}
}

// The source has noise in every GOP but those of the stills, so decoding any other would fail.
func TestLongWholeVideoIsDecodedOnlyNearItsStills(t *testing.T) {
	t.Parallel()
	for _, gops := range firstOf(t, 1, "open-gop=0", "open-gop=1:b-adapt=0") {
		video := testenv.Video{
			Seconds: 130,
			Width:   64,
			Height:  60,
			Rate:    "10",
			Options: h264 + " -an -x264-params " + gops,
		}
		path := video.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
		for _, at := range []float64{22, 52, 72, 122} {
			scramble(t, path, at)
		}
		times := []time.Duration{32 * time.Second, 97 * time.Second}
		job := Job{Whole: true, Clip: filepath.Join(t.TempDir(), "clip"), Stills: times, Sketch: times}
		result, stills := cut(t, open(t, Input{Video: path}), job)
		if result.Method != Splice || result.Frames != 1300 || numbered.Read(stills[1].Image) != 970 {
			t.Errorf("%s: got %+v and frame %d at 97 s", gops, result, numbered.Read(stills[1].Image))
		}
		for _, g := range result.Sketch.Frames {
			if got, want := numbered.Read(g.Luma), int(g.At/(100*time.Millisecond)); got != want {
				t.Errorf("%s: the sampled at %v is frame %d, want %d", gops, g.At, got, want)
			}
		}
	}
}

func TestJPEGsAreTheFramesOnScreen(t *testing.T) {
	for _, name := range firstOf(t, 1, "vfr.mp4", "vp9.webm") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := sourceOfKind(t, name)
			tr, source := truthOfKind(t, name), open(t, Input{Video: path})
			job := JPEGJob{Times: []time.Duration{source.Length, 0, 0}, MaxSide: 129}
			for at := 6.3; at > 0; at -= 0.31 {
				job.Times = append(job.Times, duration(at))
			}
			frames, err := source.JPEGs(t.Context(), job)
			if err != nil || len(frames) != len(job.Times) {
				t.Fatalf("got %d frames of %d: %v", len(frames), len(job.Times), err)
			}
			for i, frame := range frames {
				picture, err := jpeg.Decode(bytes.NewReader(frame))
				if err != nil {
					t.Fatal(err)
				}
				want := tr.onScreen(job.Times[i].Seconds())
				if n := numbered.Read(picture); n != tr.numbers[want] {
					t.Errorf("at %v: frame %d, want %d", job.Times[i], n, tr.numbers[want])
				}
				if size := picture.Bounds().Size(); size.X != 128 || size.Y != 72 {
					t.Errorf("at %v: a picture of %v", job.Times[i], size)
				}
			}
			_, err = source.JPEGs(t.Context(), JPEGJob{Times: []time.Duration{time.Minute}})
			if err == nil || !strings.Contains(err.Error(), "no frame at 60.000 s") {
				t.Errorf("past the end: got %v", err)
			}

			times, err := source.FrameTimes()
			if name == "vfr.mp4" {
				times, err = FrameTimes(path)
			}
			same := func(got time.Duration, want float64) bool { return math.Abs(got.Seconds()-want) < 1e-5 }
			if err != nil || !slices.EqualFunc(times, tr.times, same) {
				t.Errorf("the frames' times are %v, want %v: %v", times, tr.times, err)
			}
		})
	}
}
