package player

import (
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A Video is a clip's file, and when its frames are on screen.
//
// There are two clocks. Annotations and stills count from the span's start, which may lie in the
// middle of a frame. The file counts from the timestamp of its first frame.
type Video struct {
	Path string `json:"path"`
	// First is the file's time of its first frame, and Runs are the steps to each later one.
	First release.Seconds `json:"first"`
	Runs  []Run           `json:"runs"`
	// Zero is the file's time 0 on the annotations' clock. It is nil if the lock does not tell.
	Zero *release.Seconds `json:"zero"`
}

// A Run is a number of evenly spaced frames, and the time that they take together.
type Run struct {
	Frames int             `json:"frames"`
	Length release.Seconds `json:"length"`
}

// loadVideo gives a Video even with an error, for the page to say which file it cannot play.
func loadVideo(dir string, entry *manifest.Entry) (*Video, error) {
	video := &Video{Path: entry.Video.Path, Runs: []Run{}}
	index, err := readIndex(dir, entry.Video.Path)
	if err != nil {
		return video, err
	}
	times := index.frameTimes()
	video.First, video.Runs = release.Seconds(times[0]), runsOf(times)
	if zero, found := findZero(entry, times); found {
		video.Zero = new(release.Seconds(zero))
	}
	return video, nil
}

func runsOf(times []time.Duration) []Run {
	runs := []Run{}
	var step time.Duration
	for i := 1; i < len(times); i++ {
		gap := times[i] - times[i-1]
		if len(runs) == 0 || (gap-step).Abs() > time.Nanosecond { // equal steps round apart by that much
			runs, step = append(runs, Run{}), gap
		}
		runs[len(runs)-1].Frames++
		runs[len(runs)-1].Length += release.Seconds(gap)
	}
	return runs
}

// The rules of cutting that findZero relies on; docs/time.md states them.
const (
	maxDrift  = 50 * time.Millisecond  // between a span's start and its clip's time 0
	rounding  = 200 * time.Microsecond // of a frame's time in a clip
	tolerance = time.Microsecond       // a time this close before a frame's own names that frame
)

// findZero works out Video.Zero from the stills, each of which has its frame's time in the source.
// At an even frame rate those fit one frame earlier or later as well. But only one choice has the
// first frame on screen at the span's start and the last one at its end.
func findZero(entry *manifest.Entry, times []time.Duration) (zero time.Duration, found bool) {
	start := entry.Start
	if entry.Source != nil {
		start += entry.Source.Offset
	}
	if late := entry.Video.Late; late > 0 || len(entry.Stills) == 0 {
		return late.Duration(), late > 0 || start == 0
	}
	var stills []time.Duration
	for _, still := range entry.Stills {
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
		fitsEnd := zero+times[len(times)-1] < entry.Video.Length.Duration()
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
