package manifest

import (
	"sort"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchcut/benchcut/release"
)

// The clip is made here by the rules of docs/reference/time.md. The browser's tests use real ones.
func TestZeroIsFoundFromTheStills(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rates := rapid.SliceOfN(rapid.SampledFrom([]float64{5, 24, 25, 30000. / 1001, 30, 60, 120}), 1, 3).Draw(t, "rates")
		var source []time.Duration
		for at := 0.0; at < 9; at += 1 / rates[int(at)%len(rates)] {
			source = append(source, time.Duration(at*1e9+0.5))
		}
		onScreen := func(at time.Duration) int {
			return sort.Search(len(source), func(i int) bool { return source[i] > at+tolerance }) - 1
		}
		milliseconds := func(name string, low, high int) time.Duration {
			return time.Duration(rapid.IntRange(low, high).Draw(t, name)) * time.Millisecond
		}
		start, length := milliseconds("start", 0, 4000), milliseconds("length", 500, 4000)
		first, last := onScreen(start), onScreen(start+length-2*tolerance)
		zero := source[first]
		if start-zero > 49900*time.Microsecond {
			zero = start
		}
		times := []time.Duration{0}
		for _, at := range source[first+1 : last+1] {
			times = append(times, at-zero)
		}
		entry := &Entry{Start: release.Seconds(start), Video: &Video{Length: release.Seconds(length)}}
		stills := time.Duration(rapid.IntRange(1, 8).Draw(t, "stills"))
		for i := range stills {
			shown := source[onScreen(start+length*(i+1)/(stills+1))]
			entry.Stills = append(entry.Stills, Still{SourceTime: release.Seconds(shown)})
		}

		entry.Video.SetZero(zero-start, times)
		if len(rates) == 1 && entry.Video.Zero != 0 {
			t.Fatalf("at an even rate, the lock records %s", entry.Video.Zero)
		}
		got, found := entry.Zero(times)
		if !found || (got-(zero-start)).Abs() > rounding {
			t.Fatalf("found %v (%v), want %v", got, found, zero-start)
		}
	})
}

func TestWithoutStillsZeroIsKnownOnlyAtTheSourcesStart(t *testing.T) {
	for start, want := range map[release.Seconds]bool{0: true, release.Seconds(time.Second): false} {
		if _, found := (&Entry{Start: start, Video: new(Video)}).Zero([]time.Duration{0}); found != want {
			t.Errorf("for a start at %s s, found is %v", start, found)
		}
	}
}
