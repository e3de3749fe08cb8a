package media

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

const (
	// tolerance lets a time copied from ffprobe, which prints microseconds, name its frame.
	tolerance = time.Microsecond
	// MaxShortfall may be missing at the end of a span, since lengths are often rounded.
	MaxShortfall = 100 * time.Millisecond
	// maxDrift is the furthest that a clip's ends may lie from the span's before a frame's time on
	// screen is changed. It is just inside the 50 ms that are promised.
	maxDrift = 49900 * time.Microsecond
)

// A span is the frames on screen during [start, end). A frame is named by its index in packets.
type span struct {
	clock      mp4index.Clock
	start, end time.Duration
	packets    []mp4index.Sample // in decoding order, from a keyframe
	frames     []int             // in the order shown
	lastEnds   int64             // when the last frame leaves the screen
}

// locate finds a span's frames. Its packets reach back a further leadIn.
func (s *Source) locate(start, end time.Duration, endIsLimit bool, leadIn time.Duration) (*span, error) {
	if start < 0 || end <= start {
		return nil, errEmptySpan(start, end)
	}
	packets, err := s.video.window(start+tolerance-leadIn, end)
	if err != nil {
		return nil, err
	}
	sp := &span{clock: s.video.clock, start: start, end: end, packets: packets}
	shown := inDisplayOrder(packets)
	if len(shown) == 0 {
		return nil, &ShortError{Start: start, End: end, Length: s.Length}
	}
	first := sp.onScreen(shown, start)
	last := max(first, sp.onScreen(shown, end-2*tolerance))
	sp.frames, sp.lastEnds = shown[first:last+1], frameEnd(packets, shown, last)

	covered := sp.clock.At(sp.lastEnds)
	if covered <= start+tolerance || covered < end-MaxShortfall-tolerance && !endIsLimit {
		return nil, &ShortError{Start: start, End: end, Length: covered}
	}
	if endIsLimit {
		sp.end = min(end, covered)
	}
	if s.video.hadErrors {
		if at, found := findHole(packets, shown, last); found {
			hole := sp.clock.At(at).Seconds()
			return nil, fmt.Errorf("the source is %w: frames are missing after %.3f s", ErrDamaged, hole)
		}
	}
	return sp, nil
}

func errEmptySpan(start, end time.Duration) error {
	return fmt.Errorf("the span from %s to %s s is empty or starts before the source", seconds(start), seconds(end))
}

// findHole looks, up to the last-th frame shown, for one that lasts so long that the next must be missing.
func findHole(packets []mp4index.Sample, shown []int, last int) (pts int64, found bool) {
	durations := make([]int64, len(shown))
	for i, p := range shown {
		durations[i] = frameEnd(packets, shown, i) - packets[p].PTS
	}
	usual := slices.Sorted(slices.Values(durations))[(len(durations)-1)/2]
	i := slices.IndexFunc(durations[:last+1], func(d int64) bool { return 4*d > 7*usual })
	return packets[shown[max(i, 0)]].PTS, i >= 0
}

// inDisplayOrder lists the packets that are shown.
func inDisplayOrder(packets []mp4index.Sample) []int {
	var shown []int
	for i, p := range packets {
		if !p.Hidden {
			shown = append(shown, i)
		}
	}
	slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(packets[a].PTS, packets[b].PTS) })
	return shown
}

// frameEnd is when the i-th frame shown leaves the screen.
func frameEnd(packets []mp4index.Sample, shown []int, i int) int64 {
	frame := packets[shown[i]]
	switch {
	case i+1 < len(shown):
		return packets[shown[i+1]].PTS
	case frame.Duration > 0 || i == 0:
		return frame.PTS + max(frame.Duration, 1)
	}
	return 2*frame.PTS - packets[shown[i-1]].PTS
}

// onScreen is the place in frames of the last one whose time is at or before t. Before the first
// frame, players show that one.
func (sp *span) onScreen(frames []int, t time.Duration) int {
	return max(0, sort.Search(len(frames), func(i int) bool { return sp.timeOf(frames[i]) > t+tolerance })-1)
}

func (sp *span) timeOf(frame int) time.Duration { return sp.clock.At(sp.packets[frame].PTS) }

func (sp *span) length() time.Duration { return sp.end - sp.start }

// frameAt is the frame at a time from the span's start; at its length, the last frame.
func (sp *span) frameAt(at time.Duration) int { return sp.frames[sp.onScreen(sp.frames, sp.start+at)] }

// bounds are the source's times at which the clip begins and ends: its frames' own, where those
// are near enough to the span's.
func (sp *span) bounds() (zero, end time.Duration) {
	zero, end = sp.timeOf(sp.frames[0]), sp.clock.At(sp.lastEnds)
	if (zero - sp.start).Abs() > maxDrift {
		zero = sp.start
	}
	if end > sp.end+maxDrift {
		end = sp.end
	}
	return zero, end
}

// keyFor is the keyframe from which a frame can be decoded. In an open GOP that is not always the
// last one before it in the file.
func (sp *span) keyFor(frame int) int {
	key := frame
	for key > 0 && (!sp.packets[key].Key || sp.packets[key].PTS > sp.packets[frame].PTS) {
		key--
	}
	return key
}

// frameRate is the span's usual rate.
func (sp *span) frameRate() ratio {
	gaps := []int64{sp.lastEnds - sp.packets[sp.frames[len(sp.frames)-1]].PTS}
	for i, frame := range sp.frames[1:] {
		gaps = append(gaps, sp.packets[frame].PTS-sp.packets[sp.frames[i]].PTS)
	}
	slices.Sort(gaps)
	return ratio{sp.clock.Timescale, max(gaps[len(gaps)/2], 1)}
}
