package player

import (
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/release"
)

func TestEvenFramesAreOneRun(t *testing.T) {
	var times []time.Duration
	for frame := range time.Duration(900) {
		times = append(times, frame*1001*time.Second/30000)
	}
	if runs := runsOf(times); len(runs) != 1 || runs[0] != (Run{899, release.Seconds(times[899]), 0}) {
		t.Errorf("the runs are %v", runs)
	}
}

func TestRoundedFramesAreFewRuns(t *testing.T) {
	for _, rate := range []time.Duration{24000, 30000, 30030, 60000} {
		var times []time.Duration
		for frame := range time.Duration(100_000) {
			times = append(times, ((frame + 7) * 1001 * time.Second / rate).Round(time.Millisecond))
		}
		runs, got := runsOf(times), []time.Duration{times[0]}
		for _, run := range runs {
			step := run.Length.Duration()
			if run.Period == 0 {
				step /= time.Duration(run.Frames)
			}
			for range run.Frames {
				got = append(got, got[len(got)-max(run.Period, 1)]+step)
			}
		}
		if len(runs) > 30 || !slices.Equal(got, times) {
			t.Errorf("at %d frames in 1001 s, %d runs give the times: %v", rate, len(runs), slices.Equal(got, times))
		}
	}
}
