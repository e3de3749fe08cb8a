package mp4index

import (
	"slices"
	"time"

	"github.com/Eyevinn/mp4ff/mp4"
)

// A fragment is one entry of a segment index.
type fragment struct {
	Range
	start, end int64 // ticks from the track's first sample
	startsKey  bool
}

// slack covers the error of a segment index: muxers differ on whether it counts decoding or
// presentation time.
const slack = 500 * time.Millisecond

// readSegments takes the track's fragments from the one sidx box that lists them all.
func (t *Track) readSegments(mvex *mp4.MvexBox, segments []*mp4.SidxBox) error {
	id := t.Header.TrackID
	index := slices.IndexFunc(segments, func(s *mp4.SidxBox) bool { return s.ReferenceID == id })
	defaults, found := mvex.GetTrex(id)
	if index < 0 || !found || segments[index].Timescale == 0 || len(segments[index].SidxRefs) == 0 {
		return noIndex("its fragments are not listed in a sidx box")
	}
	t.defaults = defaults
	sidx := segments[index]
	offset, ticks := int64(sidx.AnchorPoint), int64(0)
	for _, ref := range sidx.SidxRefs {
		if ref.ReferenceType != 0 {
			return noIndex("its sidx boxes are nested")
		}
		f := fragment{Range: Range{offset, int64(ref.ReferencedSize)}, startsKey: ref.StartsWithSAP == 1}
		f.start = Rescale(ticks, int64(sidx.Timescale), t.Timescale)
		offset, ticks = offset+f.Size, ticks+int64(ref.SubSegmentDuration)
		f.end = Rescale(ticks, int64(sidx.Timescale), t.Timescale)
		t.fragments = append(t.fragments, f)
	}
	if offset == t.movie.size {
		return nil
	}
	next, err := t.movie.header(offset)
	if err == nil && slices.Contains([]string{"moof", "sidx", "styp"}, next.name) {
		return noIndex("its first sidx box lists only some of the fragments")
	}
	return err
}

// covering lists the fragments that a span may need; a span past the end gets the last.
func (t *Track) covering(start, end time.Duration) []fragment {
	from, to := 0, 0
	for i, f := range t.fragments {
		at := t.At(t.first + f.start)
		if f.startsKey && at <= start-slack {
			from = i
		}
		if i == 0 || at < end+slack {
			to = i + 1
		}
	}
	return t.fragments[from:to]
}

// readFragment returns the track's samples in f, and the bytes that were read to learn of them.
func (t *Track) readFragment(f fragment) (samples []Sample, read []Range, err error) {
	m := t.movie
	for offset := f.Offset; offset < f.Offset+f.Size; {
		h, err := m.header(offset)
		if err != nil {
			return nil, nil, err
		}
		offset += h.Size
		if h.name != "moof" {
			read = append(read, Range{h.Offset, min(16, h.Size)})
			continue
		}
		read = append(read, h.Range)
		moof, err := decode[*mp4.MoofBox](m, h)
		if err != nil {
			return nil, nil, err
		}
		for i, traf := range moof.Trafs {
			if traf.Tfhd != nil && traf.Tfhd.TrackID == t.Header.TrackID {
				if samples, err = t.appendRuns(samples, traf, h.Offset, i == 0); err != nil {
					return nil, nil, err
				}
			}
		}
	}
	return samples, read, nil
}

func (t *Track) appendRuns(samples []Sample, traf *mp4.TrafBox, moofOffset int64, firstInMoof bool) ([]Sample, error) {
	base := moofOffset
	switch {
	case traf.Tfdt == nil:
		return nil, noIndex("a fragment has no time")
	case traf.Tfhd.HasBaseDataOffset():
		base = int64(traf.Tfhd.BaseDataOffset)
	case !traf.Tfhd.DefaultBaseIfMoof() && !firstInMoof:
		return nil, noIndex("a fragment's data has no stated place")
	}
	offset, dts := base, int64(traf.Tfdt.BaseMediaDecodeTime())
	for _, run := range traf.Truns {
		if len(samples)+len(run.Samples) > maxSamples {
			return nil, noIndex("a fragment has more than %d samples", maxSamples)
		}
		run.AddSampleDefaultValues(traf.Tfhd, t.defaults)
		if run.HasDataOffset() {
			offset = base + int64(run.DataOffset)
		}
		for _, s := range run.Samples {
			flags := mp4.DecodeSampleFlags(s.Flags)
			const dependsOnOthers = 1
			samples = append(samples, Sample{
				Range:    Range{offset, int64(s.Size)},
				PTS:      dts + int64(s.CompositionTimeOffset),
				Duration: int64(s.Dur),
				Key:      !flags.SampleIsNonSync && flags.SampleDependsOn != dependsOnOthers,
			})
			offset, dts = offset+int64(s.Size), dts+int64(s.Dur)
		}
	}
	return samples, nil
}
