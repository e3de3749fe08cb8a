package mp4index

import (
	"cmp"
	"slices"
	"time"
)

// AudioMargin is how far either side of a span a cut may read audio: a clip begins on a frame,
// and an AAC packet needs the one before it.
const AudioMargin = 200 * time.Millisecond

// seekMargin is how far before a span ffmpeg may aim when it seeks to audio that is not AAC.
const seekMargin = 1300 * time.Millisecond

// joinBelow is the widest gap that is cheaper to download than to skip with another request.
const joinBelow = 32 << 10

// Ranges lists, in order, the bytes that a cut of any part of [start, end) reads, besides those
// that Read read. In a fragmented file it reads the headers of the span's first and last fragments,
// so as to leave out what lies outside it. The error wraps ErrNoIndex where a cut needs the whole file.
func (m *Movie) Ranges(start, end time.Duration) ([]Range, error) {
	return m.ranges(m.tracks(), start, end)
}

// AudioRanges is Ranges for a cut of the audio alone.
func (m *Movie) AudioRanges(start, end time.Duration) ([]Range, error) {
	if m.Audio == nil {
		return nil, nil
	}
	return m.ranges([]*Track{m.Audio}, start, end)
}

func (m *Movie) ranges(tracks []*Track, start, end time.Duration) ([]Range, error) {
	var ranges []Range
	for _, t := range tracks {
		first, err := t.First()
		if err != nil {
			return nil, err
		}
		from, to := start-AudioMargin, end+AudioMargin
		switch {
		case t == m.Video:
			ranges, from, to = append(ranges, first.Range), start, end
		case !t.IsAAC():
			ranges = append(ranges, first.Range)
			if from, err = m.seekPoint(start - seekMargin); err != nil {
				return nil, err
			}
		}
		more, err := t.ranges(from, to)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, more...)
	}
	for _, r := range ranges {
		if r.Offset < 0 || r.Offset > m.size-r.Size {
			return nil, noIndex("its index points past the end of the file")
		}
	}
	if len(m.tracks()) == 1 {
		return join(ranges, 0), nil // nothing lies between its samples but what is outside the span
	}
	return join(ranges, joinBelow), nil
}

// seekPoint is the time from which ffmpeg reads audio after a seek to t. It goes to the video's
// keyframe even where it decodes no video, and a hole there would shift the audio that follows.
func (m *Movie) seekPoint(t time.Duration) (time.Duration, error) {
	if m.Video == nil {
		return t, nil
	}
	frames, err := m.Video.Samples(t, t)
	if err != nil || len(frames) == 0 {
		return 0, err
	}
	return min(t, m.Video.At(frames[0].PTS)-slack), nil
}

func (t *Track) ranges(start, end time.Duration) ([]Range, error) {
	var ranges []Range
	var samples []Sample
	if t.table != nil {
		samples = t.Window(t.edited(tableSamples(t.table)), start, end)
	}
	for _, f := range t.covering(start, end) {
		// Audio can be decoded from any packet, so its first fragment is not needed whole.
		beginsEarly := t == t.movie.Audio && t.At(t.first+f.start) < start
		if t.At(t.first+f.end) < end-slack && !beginsEarly {
			ranges = append(ranges, f.Range)
			continue
		}
		stored, read, err := t.readFragment(f)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, read...)
		samples = slices.AppendSeq(samples, t.edited(slices.Values(stored)))
	}
	for t == t.movie.Audio && len(samples) > 1 && t.At(samples[1].PTS) <= start {
		samples = samples[1:]
	}
	// The first sample stays even if it is shown after the span: it is then the frame that is held.
	for len(samples) > 1 && t.At(samples[len(samples)-1].PTS) >= end {
		samples = samples[:len(samples)-1]
	}
	for _, s := range samples {
		ranges = append(ranges, s.Range)
	}
	return ranges, nil
}

// join merges the ranges that lie at most gap bytes apart.
func join(ranges []Range, gap int64) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Offset, b.Offset) })
	var joined []Range
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && r.Offset <= joined[n].Offset+joined[n].Size+gap {
			joined[n].Size = max(joined[n].Size, r.Offset+r.Size-joined[n].Offset)
		} else if r.Size > 0 {
			joined = append(joined, r)
		}
	}
	return joined
}
