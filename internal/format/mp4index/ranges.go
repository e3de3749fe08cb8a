package mp4index

import (
	"cmp"
	"slices"
	"time"
)

// SoundMargin is how far either side of a span a cut may read sound: a clip begins on a frame,
// and an AAC packet needs the one before it.
const SoundMargin = 200 * time.Millisecond

// joinBelow is the widest gap that is cheaper to download than to ask around.
const joinBelow = 32 << 10

// Ranges lists, in order, the bytes that a cut of any part of [start, end) reads, besides those
// that Read read. In a fragmented file it reads the headers of the span's last fragments, so as to
// leave out what follows the span. The error wraps ErrNoIndex where a cut needs the whole file.
func (m *Movie) Ranges(start, end time.Duration) ([]Range, error) {
	if m.Sound != nil && !m.Sound.IsAAC() {
		return nil, noIndex("its sound is not AAC")
	}
	var ranges []Range
	for _, t := range m.tracks() {
		first, err := t.First()
		if err != nil {
			return nil, err
		}
		margin := SoundMargin
		if t == m.Video {
			ranges, margin = append(ranges, first.Range), 0
		}
		more, err := t.ranges(start-margin, end+margin)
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
	return join(ranges), nil
}

func (t *Track) ranges(start, end time.Duration) ([]Range, error) {
	var ranges []Range
	var samples []Sample
	if t.table != nil {
		samples = t.Window(t.edited(tableSamples(t.table)), start, end)
	}
	for _, f := range t.covering(start, end) {
		if t.At(t.first+f.end) < end-slack {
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
	// The first sample stays even if it is shown after the span: it is then the frame that is held.
	for len(samples) > 1 && t.At(samples[len(samples)-1].PTS) >= end {
		samples = samples[:len(samples)-1]
	}
	for _, s := range samples {
		ranges = append(ranges, s.Range)
	}
	return ranges, nil
}

func join(ranges []Range) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Offset, b.Offset) })
	var joined []Range
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && r.Offset <= joined[n].Offset+joined[n].Size+joinBelow {
			joined[n].Size = max(joined[n].Size, r.Offset+r.Size-joined[n].Offset)
		} else if r.Size > 0 {
			joined = append(joined, r)
		}
	}
	return joined
}
