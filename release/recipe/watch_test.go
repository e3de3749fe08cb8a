package recipe

import (
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/release"
)

func TestTheWatcherCountsOnlyAProgramsTimeAndGivesNoCreditForTheFuture(t *testing.T) {
	const plenty = 1 << 50
	s, p := new(sandbox), newProgram("records", ".", release.Position{File: "r.yaml", Line: 3}, nil)
	ticksUntilRefused := func() (ticks int) {
		for ticks < 10000 && s.watch(plenty) == nil {
			ticks++
		}
		return ticks
	}
	if ticks := ticksUntilRefused(); ticks != 10000 {
		t.Errorf("refused after %d ticks with no program running", ticks)
	}
	s.startRow(1, 1<<30)
	s.startRow(2, 50_000)
	s.running.Store(p)
	if got, want := ticksUntilRefused(), int((baseTime+time.Second)/watchEvery); got != want {
		t.Errorf("refused after %d ticks, want %d", got, want)
	}
}

func TestTheWatcherRefusesMemoryPastTheLimit(t *testing.T) {
	s := new(sandbox)
	s.running.Store(newProgram("records", ".", release.Position{File: "r.yaml", Line: 3}, nil))
	if err := s.watch(1); !isLimit(err) || !strings.Contains(err.Error(), "memory limit") {
		t.Errorf("got %v", err)
	}
}
