// Package mp4index reads the index of an MP4 file, plain or fragmented: when each sample is shown
// and where its bytes are. Downloading and cutting both use it, so they agree on which bytes a span
// needs, and a file that holds only those bytes can be cut.
package mp4index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/Eyevinn/mp4ff/mp4"
)

// ErrNoIndex means that a file has no index that this package can use. ffmpeg may still read it,
// given all of it.
var ErrNoIndex = errors.New("no usable MP4 index")

// Limits, far above what real files need: two hours of video have a 10 MB index.
const (
	maxIndexBytes = 128 << 20
	maxSamples    = 20_000_000
	maxTopBoxes   = 64 // before the index is found
)

// A Movie is a file's default video track and default audio track. Either can be nil.
type Movie struct {
	Video, Audio *Track

	file io.ReaderAt
	size int64
}

func noIndex(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNoIndex, fmt.Sprintf(format, args...))
}

// Read reads a file's index. It touches box headers, moov, sidx and the first moof, and no sample.
// An error from file is passed on as it is.
func Read(file io.ReaderAt, size int64) (*Movie, error) {
	m := &Movie{file: file, size: size}
	moov, segments, err := m.findIndex()
	if err != nil {
		return nil, err
	}
	if moov.Mvhd == nil || moov.Mvhd.Timescale == 0 {
		return nil, noIndex("the movie has no header")
	}
	for _, trak := range moov.Traks {
		if trak.Mdia == nil || trak.Mdia.Hdlr == nil {
			return nil, noIndex("a track has no type")
		}
	}
	if m.Video, err = m.readDefaultTrack(moov, "vide", segments); err != nil {
		return nil, err
	}
	if m.Audio, err = m.readDefaultTrack(moov, "soun", segments); err != nil {
		return nil, err
	}
	tracks := m.tracks()
	if len(tracks) == 0 {
		return nil, noIndex("it has neither video nor audio")
	}
	zero := min(tracks[0].At(tracks[0].first), tracks[len(tracks)-1].At(tracks[len(tracks)-1].first))
	for _, t := range tracks {
		t.Zero = max(zero, 0)
	}
	return m, nil
}

// readDefaultTrack reads the track of a kind that a player picks: the first that is enabled, or else
// the first. It is nil where there is none.
func (m *Movie) readDefaultTrack(moov *mp4.MoovBox, kind string, segments []*mp4.SidxBox) (*Track, error) {
	const enabled = 1
	ofKind := func(trak *mp4.TrakBox) bool { return trak.Mdia.Hdlr.HandlerType == kind }
	number := slices.IndexFunc(moov.Traks, func(trak *mp4.TrakBox) bool {
		return ofKind(trak) && trak.Tkhd != nil && trak.Tkhd.Flags&enabled != 0
	})
	if number < 0 {
		number = slices.IndexFunc(moov.Traks, ofKind)
	}
	if number < 0 {
		return nil, nil
	}
	t, err := m.readTrack(moov, moov.Traks[number], segments)
	if err != nil {
		return nil, err
	}
	t.Number = number
	return t, nil
}

func (m *Movie) tracks() []*Track {
	return slices.DeleteFunc([]*Track{m.Video, m.Audio}, func(t *Track) bool { return t == nil })
}

// findIndex walks the top-level boxes to moov and, in a fragmented file, on to the first fragment.
func (m *Movie) findIndex() (moov *mp4.MoovBox, segments []*mp4.SidxBox, err error) {
	var offset int64
	for n := 0; n < maxTopBoxes && offset < m.size; n++ {
		h, err := m.header(offset)
		switch {
		case n == 0 && h.name != "" && !slices.Contains([]string{"ftyp", "moov", "mdat", "wide", "free"}, h.name):
			return nil, nil, noIndex("not an MP4 file")
		case err != nil:
			return nil, nil, err
		case h.name == "moov":
			if moov, err = decode[*mp4.MoovBox](m, h); err != nil || moov.Mvex == nil {
				return moov, nil, err
			}
		case h.name == "sidx":
			sidx, err := decode[*mp4.SidxBox](m, h)
			if err != nil {
				return nil, nil, err
			}
			segments = append(segments, sidx)
		case h.name == "moof" && moov != nil:
			return moov, segments, nil
		}
		offset += h.Size
	}
	return nil, nil, noIndex("no moov box, or no fragment after it")
}

type header struct {
	Range
	name string
}

func (m *Movie) header(offset int64) (header, error) {
	const short, long = 8, 16
	if offset < 0 || m.size-offset < short {
		return header{}, noIndex("the file ends at byte %d, before a box at %d", m.size, offset)
	}
	raw, err := m.read(Range{offset, min(long, m.size-offset)})
	if err != nil {
		return header{}, err
	}
	h := header{Range{offset, int64(binary.BigEndian.Uint32(raw))}, string(raw[4:short])}
	if h.Size == 1 && len(raw) == long {
		h.Size = int64(binary.BigEndian.Uint64(raw[short:]))
	}
	if h.Size < short || h.Size > m.size-offset {
		return h, noIndex("the box at byte %d does not fit in the file", offset)
	}
	return h, nil
}

func (m *Movie) read(r Range) ([]byte, error) {
	raw := make([]byte, r.Size)
	if n, err := m.file.ReadAt(raw, r.Offset); n < len(raw) {
		return nil, err
	}
	return raw, nil
}

func decode[Box mp4.Box](m *Movie, h header) (box Box, err error) {
	if h.Size > maxIndexBytes {
		return box, noIndex("its %s box has %d bytes, and the limit is %d", h.name, h.Size, maxIndexBytes)
	}
	raw, err := m.read(h.Range)
	if err != nil {
		return box, err
	}
	defer func() { // mp4ff expects the children that a box must have
		if cause := recover(); cause != nil {
			err = noIndex("malformed %s box: %v", h.name, cause)
		}
	}()
	decoded, err := mp4.DecodeBox(uint64(h.Offset), bytes.NewReader(raw))
	if err != nil {
		return box, noIndex("malformed %s box: %v", h.name, err)
	}
	return decoded.(Box), nil
}
