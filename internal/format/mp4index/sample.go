package mp4index

import (
	"iter"
	"time"
)

// A Sample is one coded frame, of video or of audio.
type Sample struct {
	Range
	PTS      int64 // in its track's ticks
	Duration int64
	Key      bool // decoding can start here
	Hidden   bool // decoded, but never shown: an edit list cuts it off
}

// A Range is a run of a file's bytes.
type Range struct{ Offset, Size int64 }

// A Clock turns a track's ticks into time from the start of playback.
type Clock struct {
	Timescale int64 // ticks a second
	Zero      time.Duration
}

// At is the time of a timestamp.
func (c Clock) At(pts int64) time.Duration {
	return time.Duration(Rescale(pts, c.Timescale, int64(time.Second))) - c.Zero
}

// Rescale converts ticks between timescales, to the nearest and without overflow.
func Rescale(ticks, from, to int64) int64 {
	whole, rest := ticks/from, ticks%from
	if rest < 0 {
		whole, rest = whole-1, rest+from
	}
	return whole*to + (rest*to+from/2)/from
}

// maxReorder is more frames than any codec decodes ahead of showing them.
const maxReorder = 32

// Window picks, from samples in decoding order, those from the keyframe that start depends on
// until safely past end.
func (c Clock) Window(samples iter.Seq[Sample], start, end time.Duration) []Sample {
	var window []Sample
	past := 0
	for s := range samples {
		at := c.At(s.PTS)
		if s.Key && at <= start {
			window = window[:0]
		}
		window = append(window, s)
		if at < end {
			past = 0
		} else if past++; past > maxReorder {
			break
		}
	}
	return window
}
