package media

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestSpansCutTogetherAreThoseCutAlone(t *testing.T) {
	for _, name := range firstOf(t, 1, "h264.mp4", "h264.mkv", "vp9.webm") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := open(t, Input{Video: sourceOfKind(t, name)})
			// Keyframes are 1.67 s apart. The third span shares only a GOP with the first two.
			spans := [][2]float64{{1.1, 3.6}, {0.4, 2.5}, {3.9, 4.6}, {5.2, 6.5}, {6, 20}}
			jobs, stills := make([]Job, len(spans)), make([][]Still, len(spans))
			for i, span := range spans {
				jobs[i] = Job{
					Start: duration(span[0]), End: duration(span[1]), Clip: filepath.Join(t.TempDir(), "clip"),
					Stills: []time.Duration{0, 700 * time.Millisecond}, Sketch: []time.Duration{500 * time.Millisecond},
					OnStill: func(s Still) error {
						stills[i] = append(stills[i], s)
						return nil
					},
				}
			}
			if got, want := source.Groups(jobs), [][]int{{1, 0, 2}, {3}, {4}}; !reflect.DeepEqual(got, want) {
				t.Errorf("the groups are %v, want %v", got, want)
			}
			counted, runs := countingRuns(t, source)
			outcomes := counted.CutAll(t.Context(), jobs)
			if n := runs("picked0.log"); n != 2 {
				t.Errorf("the picture was decoded in %d runs, want 2", n)
			}
			if !errors.As(outcomes[4].Err, new(*ShortError)) {
				t.Errorf("the span past the end: got %v, want short", outcomes[4].Err)
			}
			for i, job := range jobs[:3] {
				if outcomes[i].Err != nil {
					t.Fatal(outcomes[i].Err)
				}
				together := testenv.ReadFile(t, job.Clip)
				result, alone := cut(t, source, job)
				if testenv.ReadFile(t, job.Clip) != together {
					t.Errorf("span %d: the clips differ", i)
				}
				if !reflect.DeepEqual(result, outcomes[i].Result) || !reflect.DeepEqual(alone, stills[i]) {
					t.Errorf("span %d: the results or the stills differ", i)
				}
			}
		})
	}
}
