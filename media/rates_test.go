package media

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// CI runs this under several versions of ffmpeg, whose muxers round the times of these rates differently.
func TestFrameRateMatrix(t *testing.T) {
	for _, rate := range []struct {
		name      string
		perSecond float64
	}{{"24", 24}, {"25", 25}, {"30", 30}, {"30000/1001", 30000.0 / 1001}, {"50", 50}} {
		t.Run(rate.name, func(t *testing.T) {
			t.Parallel()
			video := testenv.Video{
				Seconds: 90 / rate.perSecond,
				Width:   64,
				Height:  60,
				Rate:    rate.name,
				Options: h264 + " -g 25",
			}
			source := open(t, Input{Video: video.Make(t, filepath.Join(t.TempDir(), "source.mp4"))})
			// At 24 and 30 frames a second, every third frame starts on a whole millisecond. One of these
			// spans has such a frame as the last that is encoded, whichever way it is cut.
			const first = 10
			var jobs []Job
			for last := 70; last <= 72; last++ {
				for _, encode := range []bool{false, true} {
					jobs = append(jobs, Job{
						Start: duration(
							(first + 0.5) / rate.perSecond,
						),
						End:    duration((float64(last) + 0.5) / rate.perSecond),
						Encode: encode,
						Clip:   filepath.Join(t.TempDir(), "clip.mp4"),
						Sketch: []time.Duration{0},
					})
				}
			}
			var clips []string
			var want []int
			for i, outcome := range source.CutAll(t.Context(), jobs) {
				job := jobs[i]
				if outcome.Err != nil {
					t.Fatalf("to %v, re-encoding %v: %v", job.End, job.Encode, outcome.Err)
				}
				if r := outcome.Result; (r.Method == reencode) != job.Encode || !r.Sound {
					t.Errorf("to %v, re-encoding %v: got %+v", job.End, job.Encode, r)
				}
				clips, want = append(clips, job.Clip), append(want, testenv.Sequence(first, 70+i/2)...)
			}
			if got := slices.Concat(testenv.NumbersOfClips(t, clips...)...); !slices.Equal(got, want) {
				t.Errorf("the clips show\n%v, want\n%v", got, want)
			}
		})
	}
}
