package player

import (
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
	// IsSource says that the file is the clip's source, and may have frames before and after these.
	IsSource bool `json:"is_source,omitempty"`
	// NeedsChromium says that no other browser is known to find the right frames in it.
	NeedsChromium bool `json:"needs_chromium,omitempty"`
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
	// With a Period, each frame instead comes Length after the one that many before it. WebM rounds times to
	// milliseconds, so its steps are uneven but repeat.
	Period int `json:"period,omitempty"`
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
	if zero, found := entry.Zero(times); found {
		video.Zero = new(release.Seconds(zero))
	}
	return video, nil
}

func runsOf(times []time.Duration) []Run {
	const longestPeriod = 120 // at 119.88 frames a second
	runs := []Run{}
	for i := 1; i < len(times); i += runs[len(runs)-1].Frames {
		// count is how many frames from i on lie as far from the one that is period before them as the first does.
		count := func(period int, slack time.Duration) (n int) {
			for i+n < len(times) && (times[i+n]-times[i+n-period]-(times[i]-times[i-period])).Abs() <= slack {
				n++
			}
			return n
		}
		even := count(1, time.Nanosecond) // equal steps round apart by that much
		best := Run{Frames: even, Length: release.Seconds(times[i+even-1] - times[i-1])}
		for period := 2; period <= min(i, longestPeriod) && i+best.Frames < len(times); period++ {
			if n := count(period, 0); n > best.Frames {
				best = Run{n, release.Seconds(times[i] - times[i-period]), period}
			}
		}
		runs = append(runs, best)
	}
	return runs
}
