package manifest

import (
	"slices"
	"time"

	"github.com/benchcut/benchcut/release"
)

// The rules of cutting that Zero relies on; docs/reference/time.md states them.
const (
	maxDrift  = 50 * time.Millisecond  // between a span's start and its clip's time 0
	rounding  = 200 * time.Microsecond // of a frame's time in a clip
	tolerance = time.Microsecond       // a time this close before a frame's own names that frame
)

// SetZero records where the clip's time 0 lies, unless Entry.Zero is sure to work that out: at an
// even frame rate, with a first frame that is on screen at the span's start. times are the frames'.
func (v *Video) SetZero(zero time.Duration, times []time.Duration) {
	const jitter = 1500 * time.Microsecond // WebM rounds times to milliseconds
	even := true
	for i := 2; i < len(times); i++ {
		even = even && (times[i]-times[i-1]-(times[1]-times[0])).Abs() <= jitter
	}
	if zero > 0 || !even {
		v.Zero = release.Seconds(zero)
	}
}

// Zero is where time 0 of the clip's file lies, counted from the span's start as annotations are.
// The file begins with the whole of the frame that is on screen then. times are its frames'.
//
// It comes from the stills, each of which has its frame's time in the source. Those fit one frame
// earlier or later as well, but only one choice has the first frame on screen at the span's start
// and the last one at its end.
func (e *Entry) Zero(times []time.Duration) (zero time.Duration, found bool) {
	start := release.Seconds(e.SourceStart())
	if recorded := e.Video.Zero; recorded != 0 || len(e.Stills) == 0 {
		return recorded.Duration(), recorded != 0 || start == 0
	}
	var stills []time.Duration
	for _, still := range e.Stills {
		stills = append(stills, (still.SourceTime - start).Duration())
	}
	choices := []time.Duration{0}
	for _, at := range times {
		if zero := stills[len(stills)-1] - at; zero.Abs() <= maxDrift {
			choices = append(choices, zero)
		}
	}
	choices = slices.DeleteFunc(choices, func(zero time.Duration) bool {
		fitsStart := zero+start.Duration() > -tolerance && (len(times) == 1 || zero+times[1] > tolerance)
		fitsEnd := zero+times[len(times)-1] < e.Video.Length.Duration()
		return !fitsStart || !fitsEnd || !allOnFrames(stills, times, zero)
	})
	if len(choices) == 0 {
		return 0, false
	}
	// A source that ends a little early leaves room for later choices too, which are wrong unless
	// there is no other.
	slices.Sort(choices)
	notLate, _ := slices.BinarySearch(choices, tolerance+1)
	return choices[max(notLate-1, 0)], true
}

// allOnFrames reports whether each still has the time of a frame. The first frame may have been
// shortened, so a still from before time 0 is that one.
func allOnFrames(stills, times []time.Duration, zero time.Duration) bool {
	for _, still := range stills {
		at := max(still-zero, times[0])
		i, _ := slices.BinarySearch(times, at-rounding)
		if i == len(times) || times[i] > at+rounding {
			return false
		}
	}
	return true
}
