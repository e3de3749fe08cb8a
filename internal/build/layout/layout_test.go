package layout

import (
	"testing"
	"time"
)

func TestFrameTimes(t *testing.T) {
	// At 30 frames a second, frame 10 comes on screen at exactly 1/3 s.
	if got := frameTimes(time.Second, 3); len(got) != 3 || got[0] != 0 || got[1] != 333_333_334 || got[2] != 666_666_667 {
		t.Errorf("got %d", got)
	}
	if got := frameTimes(time.Minute, 3); len(got) != 180 || got[177] != 59*time.Second {
		t.Errorf("a minute has %d frames", len(got))
	}
}
