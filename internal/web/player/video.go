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
	if zero, found := entry.Zero(times); found {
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
