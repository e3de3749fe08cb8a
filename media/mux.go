package media

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A track is one stream of an MP4 file that is to be written.
type track struct {
	kind      string // "video" or "audio"
	timescale int64
	entry     mp4.Box
	header    mp4.TkhdBox // for the frame size and rotation
	samples   []sample    // in decoding order

	// Where length is set, an edit list waits for delay, then plays length from skip.
	delay, skip, length int64
}

// A sample is bytes of another file, after an optional prefix.
type sample struct {
	prefix []byte
	from   *os.File
	mp4index.Range
	duration, shift int64 // until the next is decoded; from being decoded to being shown
	key             bool
}

func (s sample) size() int64 { return int64(len(s.prefix)) + s.Size }

// A chunk is samples of one track that lie together in the file.
type chunk struct {
	track   int
	samples []sample
}

func writeMovieFile(path string, tracks ...*track) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 256<<10)
	if err = writeMovie(w, tracks...); err == nil {
		err = w.Flush()
	}
	return errors.Join(err, f.Close())
}

// writeMovie writes an MP4 file with its index first, and nothing in it that tells when.
func writeMovie(w io.Writer, tracks ...*track) error {
	chunks := interleave(tracks)
	var payload int64
	for _, t := range tracks {
		for _, s := range t.samples {
			payload += s.size()
		}
	}
	large := payload > math.MaxInt32
	ftyp := mp4.NewFtyp("isom", 0x200, []string{"isom", "iso2", "avc1", "mp41"})
	mdat := &mp4.MdatBox{LargeSize: large}
	mdat.SetLazyDataSize(uint64(payload))
	// The index's size does not depend on the offsets in it.
	moov := newMoov(tracks, chunks, 0, large)
	moov = newMoov(tracks, chunks, ftyp.Size()+moov.Size()+mdat.HeaderSize(), large)
	for _, box := range []mp4.Box{ftyp, moov, mdat} {
		if err := box.Encode(w); err != nil {
			return err
		}
	}
	buffer := make([]byte, 64<<10)
	for _, c := range chunks {
		for _, s := range c.samples {
			if _, err := w.Write(s.prefix); err != nil {
				return err
			}
			n, err := io.CopyBuffer(struct{ io.Writer }{w}, io.NewSectionReader(s.from, s.Offset, s.Size), buffer)
			if err != nil {
				return err
			}
			if n < s.Size {
				return errTruncated(s.from)
			}
		}
	}
	return nil
}

func errTruncated(file *os.File) error {
	return fmt.Errorf("%s is %w: it ends before its index says it does", filepath.Base(file.Name()), ErrDamaged)
}

// interleave alternates the tracks a second at a time, so a player never reads far ahead.
func interleave(tracks []*track) []chunk {
	var chunks []chunk
	next, elapsed := make([]int, len(tracks)), make([]int64, len(tracks))
	for second, unfinished := int64(1), true; unfinished; second++ {
		unfinished = false
		for i, t := range tracks {
			from := next[i]
			for ; next[i] < len(t.samples) && elapsed[i] < second*t.timescale; next[i]++ {
				elapsed[i] += t.samples[next[i]].duration
			}
			if next[i] > from {
				chunks = append(chunks, chunk{i, t.samples[from:next[i]]})
			}
			unfinished = unfinished || next[i] < len(t.samples)
		}
	}
	return chunks
}
