package player

import (
	"testing"
	"time"

	"github.com/benchcut/benchcut/release"
)

func TestEvenFramesAreOneRun(t *testing.T) {
	var times []time.Duration
	for frame := range time.Duration(900) {
		times = append(times, frame*1001*time.Second/30000)
	}
	if runs := runsOf(times); len(runs) != 1 || runs[0] != (Run{899, release.Seconds(times[899])}) {
		t.Errorf("the runs are %v", runs)
	}
}
