package mp4index

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/Eyevinn/mp4ff/mp4"
)

// A Track is one stream of a movie.
type Track struct {
	Clock
	Number int // among all of the file's tracks, from 0
	Header *mp4.TkhdBox
	Entry  mp4.Box // describes the codec

	movie *Movie
	// A plain file has a table; a fragmented one has fragments and defaults.
	table     *mp4.StblBox
	fragments []fragment
	defaults  *mp4.TrexBox

	edit       edit
	first, end int64 // of what is shown
}

// An edit shows the media times [from, to), moved by shift.
type edit struct{ from, to, shift int64 }

// Length is when the track's last sample ends.
func (t *Track) Length() time.Duration { return t.At(t.end) }

// IsAAC reports whether the track holds AAC, which a clip can take as it is.
func (t *Track) IsAAC() bool {
	const mpeg4Audio = 0x40
	entry, ok := t.Entry.(*mp4.AudioSampleEntryBox)
	return ok && entry.Type() == "mp4a" && entry.QuickTimeVersion == 0 && entry.Esds != nil &&
		entry.Esds.DecConfigDescriptor != nil && entry.Esds.DecConfigDescriptor.ObjectType == mpeg4Audio
}

// Samples is the Window of the track for a span.
func (t *Track) Samples(start, end time.Duration) ([]Sample, error) {
	stored, err := t.stored(t.covering(start, end))
	return t.Window(t.edited(stored), start, end), err
}

// First is the track's first sample, from which ffprobe can tell the video's format.
func (t *Track) First() (Sample, error) {
	stored, err := t.stored(t.fragments[:min(1, len(t.fragments))])
	for s := range stored {
		return s, nil
	}
	return Sample{}, err
}

// stored yields the samples of a plain file's table, or of these fragments, in media time.
func (t *Track) stored(fragments []fragment) (iter.Seq[Sample], error) {
	if t.table != nil {
		return tableSamples(t.table), nil
	}
	var samples []Sample
	for _, f := range fragments {
		more, _, err := t.readFragment(f)
		if err != nil {
			return slices.Values([]Sample(nil)), err
		}
		samples = append(samples, more...)
	}
	return slices.Values(samples), nil
}

func (t *Track) edited(stored iter.Seq[Sample]) iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		for s := range stored {
			s.Hidden = s.PTS < t.edit.from || s.PTS >= t.edit.to
			s.PTS += t.edit.shift
			if !yield(s) {
				return
			}
		}
	}
}

func (m *Movie) readTrack(moov *mp4.MoovBox, trak *mp4.TrakBox, segments []*mp4.SidxBox) (*Track, error) {
	media := trak.Mdia
	if trak.Tkhd == nil || media.Mdhd == nil || media.Mdhd.Timescale == 0 || media.Minf == nil ||
		media.Minf.Stbl == nil || media.Minf.Stbl.Stsd == nil {
		return nil, noIndex("a track is incomplete")
	}
	table := media.Minf.Stbl
	if len(table.Stsd.Children) != 1 || table.Stsd.Encv != nil || table.Stsd.Enca != nil {
		return nil, noIndex("a track is encrypted or changes its codec")
	}
	t := &Track{
		Clock: Clock{Timescale: int64(media.Mdhd.Timescale)}, Header: trak.Tkhd, Entry: table.Stsd.Children[0],
		movie: m,
	}
	err := t.readEdit(trak.Edts, int64(moov.Mvhd.Timescale))
	switch {
	case err != nil:
	case moov.Mvex == nil:
		t.table, err = table, checkTable(table)
	case table.Stsz != nil && table.Stsz.SampleNumber > 0:
		err = noIndex("some samples lie outside the fragments")
	default:
		t.edit.to = math.MaxInt64 // it was written before the length was known
		err = t.readSegments(moov.Mvex, segments)
	}
	if err != nil {
		return nil, err
	}
	return t, t.measure(media.Hdlr.HandlerType == "vide")
}

// readEdit takes the edit lists that muxers write: a delay, one run of the media, or both.
func (t *Track) readEdit(edts *mp4.EdtsBox, movieTimescale int64) error {
	t.edit = edit{from: math.MinInt64, to: math.MaxInt64}
	if edts == nil || len(edts.Elst) == 0 || len(edts.Elst[0].Entries) == 0 {
		return nil
	}
	ticks := func(e mp4.ElstEntry) int64 { return Rescale(int64(e.SegmentDuration), movieTimescale, t.Timescale) }
	entries := edts.Elst[0].Entries
	if entries[0].MediaTime == -1 {
		t.edit.shift, entries = ticks(entries[0]), entries[1:]
	}
	if len(entries) != 1 || entries[0].MediaTime < 0 || entries[0].MediaRateInteger != 1 {
		return noIndex("a track is edited together from pieces")
	}
	run := entries[0]
	t.edit.from = run.MediaTime
	t.edit.shift -= run.MediaTime
	if run.SegmentDuration > 0 {
		t.edit.to = run.MediaTime + ticks(run)
	}
	return nil
}

// measure finds when the track starts and ends.
func (t *Track) measure(isVideo bool) error {
	stored, err := t.stored(t.fragments[:min(1, len(t.fragments))])
	if err != nil {
		return err
	}
	first, end := int64(math.MaxInt64), int64(math.MinInt64)
	for s := range stored {
		if s.PTS >= t.edit.from && s.PTS < t.edit.to {
			first, end = min(first, s.PTS), max(end, s.PTS+s.Duration)
		}
	}
	if first == math.MaxInt64 {
		return noIndex("a track shows nothing")
	}
	switch edited := t.edit.from >= 0; {
	case edited && isVideo && t.table != nil:
		// Where an edit begins between two frames, ffmpeg, and so every reader built on it, shows
		// the later one at once.
		t.edit.shift -= first - t.edit.from
	case edited && !isVideo:
		first = t.edit.from
	}
	t.first, t.end = first+t.edit.shift, end+t.edit.shift
	if t.table == nil {
		t.end = t.first + t.fragments[len(t.fragments)-1].end
	}
	return nil
}
