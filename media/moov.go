package media

import (
	"math"

	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// newMoov makes the index of tracks whose chunks start at offset.
func newMoov(tracks []*track, chunks []chunk, offset uint64, large bool) *mp4.MoovBox {
	moov, header := mp4.NewMoovBox(), mp4.CreateMvhd()
	// With the first track's timescale, its edit list ends exactly where its last frame does.
	header.Timescale, header.NextTrackID = uint32(tracks[0].timescale), uint32(len(tracks)+1)
	moov.AddChild(header)

	offsets, layouts := make([][]uint64, len(tracks)), make([]mp4.StscBox, len(tracks))
	for _, c := range chunks {
		offsets[c.track] = append(offsets[c.track], offset)
		layout := &layouts[c.track]
		if n := len(layout.Entries); n == 0 || int(layout.Entries[n-1].SamplesPerChunk) != len(c.samples) {
			// This fails only if the first chunk is not 1.
			_ = layout.AddEntry(uint32(len(offsets[c.track])), uint32(len(c.samples)), 1)
		}
		for _, s := range c.samples {
			offset += uint64(s.size())
		}
	}
	for i, t := range tracks {
		trak := t.newTrak(uint32(i+1), tracks[0].timescale, t.newTable(&layouts[i], offsets[i], large))
		header.Duration = max(header.Duration, trak.Tkhd.Duration)
		moov.AddChild(trak)
	}
	header.Version = boxVersion(header.Duration)
	return moov
}

// boxVersion is 1 where a duration needs 64 bits.
func boxVersion(duration uint64) byte {
	if duration > math.MaxUint32 {
		return 1
	}
	return 0
}

func (t *track) newTrak(id uint32, movieTimescale int64, table *mp4.StblBox) *mp4.TrakBox {
	inMovieTime := func(ticks int64) uint64 { return uint64(mp4index.Rescale(ticks, t.timescale, movieTimescale)) }
	var duration int64
	for _, s := range t.samples {
		duration += s.duration
	}
	blank := mp4.CreateEmptyTrak(id, uint32(t.timescale), t.kind, "und")
	header, media, info := blank.Tkhd, blank.Mdia, blank.Mdia.Minf
	header.Matrix, header.Width, header.Height = t.header.Matrix, t.header.Width, t.header.Height
	header.Duration, media.Mdhd.Duration = inMovieTime(duration), uint64(duration)
	info.Children[len(info.Children)-1], info.Stbl = table, table

	trak := mp4.NewTrakBox()
	trak.AddChild(header)
	if t.length > 0 {
		header.Duration = inMovieTime(t.delay) + inMovieTime(t.length)
		edits := &mp4.ElstBox{Version: boxVersion(header.Duration)}
		if t.delay > 0 {
			wait := mp4.ElstEntry{SegmentDuration: inMovieTime(t.delay), MediaTime: -1, MediaRateInteger: 1}
			edits.Entries = append(edits.Entries, wait)
		}
		play := mp4.ElstEntry{SegmentDuration: inMovieTime(t.length), MediaTime: t.skip, MediaRateInteger: 1}
		edits.Entries = append(edits.Entries, play)
		edts := &mp4.EdtsBox{}
		edts.AddChild(edits)
		trak.AddChild(edts)
	}
	header.Version, media.Mdhd.Version = boxVersion(header.Duration), boxVersion(media.Mdhd.Duration)
	trak.AddChild(media)
	return trak
}

func (t *track) newTable(layout *mp4.StscBox, offsets []uint64, large bool) *mp4.StblBox {
	description := mp4.NewStsdBox()
	description.AddChild(t.entry)
	times, keys, sizes := &mp4.SttsBox{}, &mp4.StssBox{}, &mp4.StszBox{SampleNumber: uint32(len(t.samples))}
	var shiftCounts []uint32
	var shifts []int32
	for i, s := range t.samples {
		duration := uint32(s.duration)
		times.SampleCount, times.SampleTimeDelta = extendRuns(times.SampleCount, times.SampleTimeDelta, duration)
		shiftCounts, shifts = extendRuns(shiftCounts, shifts, int32(s.shift))
		sizes.SampleSize = append(sizes.SampleSize, uint32(s.size()))
		if s.key {
			keys.SampleNumber = append(keys.SampleNumber, uint32(i+1))
		}
	}
	table := mp4.NewStblBox()
	table.AddChild(description)
	table.AddChild(times)
	if len(keys.SampleNumber) < len(t.samples) {
		table.AddChild(keys)
	}
	if len(shifts) > 1 || len(shifts) == 1 && shifts[0] != 0 {
		reordering := &mp4.CttsBox{}
		_ = reordering.AddSampleCountsAndOffset(shiftCounts, shifts) // fails only on unequal lengths
		table.AddChild(reordering)
	}
	table.AddChild(layout)
	table.AddChild(sizes)
	if large {
		table.AddChild(&mp4.Co64Box{ChunkOffset: offsets})
		return table
	}
	places := &mp4.StcoBox{}
	for _, offset := range offsets {
		places.ChunkOffset = append(places.ChunkOffset, uint32(offset))
	}
	table.AddChild(places)
	return table
}

// extendRuns adds a value to a run-length coded table.
func extendRuns[T comparable](counts []uint32, values []T, value T) ([]uint32, []T) {
	if n := len(values); n > 0 && values[n-1] == value {
		counts[n-1]++
		return counts, values
	}
	return append(counts, 1), append(values, value)
}
