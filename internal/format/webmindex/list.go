package webmindex

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"
)

const (
	// maxFrames bounds a listing: 46 hours at 30 frames a second.
	maxFrames = 5_000_000
	// openingBlocks are those in which a track's start is looked for.
	openingBlocks = 16
)

// A Listing is every frame of the one video track of a WebM or Matroska file.
type Listing struct {
	Tracks []Track // in the file's order
	Video  int     // its place among them
	Frames []Frame // in the file's order
	// StartsAtZero is set where the video, or some audio, begins at time 0 among the first blocks.
	StartsAtZero bool

	file *File
}

// A Frame is the content of one block. Its times are in milliseconds.
type Frame struct {
	Offset, Size   int64
	Time, Duration int64 // the duration is 0 where the file gives none
	Key            bool
	FirstByte      byte
}

// List reads the header of every block, and needs no cues. It is strict: the error wraps ErrNoIndex for a file
// that is damaged, unfinished or in any way unusual, which is then for ffmpeg to read.
func List(file io.ReaderAt, size int64) (*Listing, error) {
	f := &File{remote: &readAhead{file: file}, tick: time.Millisecond}
	if err := f.readOpening(size); err != nil {
		return nil, err
	}
	if f.segment.id != idSegment || f.segment.end != size {
		return nil, noIndex("it is not one whole segment")
	}
	l := &lister{Listing: Listing{file: f}}
	for offset := f.segment.body; offset < size; {
		e, err := f.element(offset, size)
		if err != nil {
			return nil, err
		}
		switch offset = e.end; e.id {
		case idInfo, idTracks:
			err = l.readDescription(e)
		case idCluster:
			err = l.readCluster(e)
		case idSeekHead, idCues, idTags, idChapters, idAttachments, idVoid, idCRC:
		default:
			err = noIndex("it has an unknown element")
		}
		if err != nil {
			return nil, err
		}
	}
	if len(l.Frames) == 0 {
		return nil, noIndex("it has no frames")
	}
	f.remote = nil // its buffer is not for several goroutines
	return &l.Listing, nil
}

type lister struct {
	Listing
	blocks  int
	started []uint64 // the tracks that have had a block
}

func (l *lister) readDescription(e element) error {
	data, err := l.file.read(e.start, e.end)
	if err != nil {
		return err
	}
	l.file.description = append(l.file.description, data...)
	content := data[e.body-e.start:]
	switch scale := child(content, idTimestampScale); {
	case l.blocks > 0 || e.id == idTracks && l.Tracks != nil:
		return noIndex("its description changes")
	case e.id == idTracks:
		l.Tracks, l.Video, err = parseTracks(content)
	case scale != nil && time.Duration(number(scale)) != time.Millisecond:
		return noIndex("its times are not in milliseconds")
	}
	return err
}

func (l *lister) readCluster(cluster element) error {
	timestamp := int64(-1)
	for offset := cluster.body; offset < cluster.end; {
		e, err := l.file.element(offset, cluster.end)
		if err != nil {
			return err
		}
		switch offset = e.end; e.id {
		case idTimestamp:
			var value uint64
			value, err = l.readNumber(e)
			timestamp = int64(value)
		case idSimpleBlock:
			err = l.readBlock(e, timestamp, Frame{})
		case idBlockGroup:
			err = l.readGroup(e, timestamp)
		case idPosition, idPreviousSize, idVoid, idCRC:
		default:
			err = noIndex("a cluster has an unknown element")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readNumber reads a time. Five bytes hold 34 years, and cannot overflow when they are made nanoseconds.
func (l *lister) readNumber(e element) (uint64, error) {
	if e.end-e.body > 8 {
		return 0, noIndex("a number is too long")
	}
	data, err := l.file.read(e.body, e.end)
	if err == nil && number(data) >= 1<<40 {
		err = noIndex("a time is too large")
	}
	return number(data), err
}

func (l *lister) readGroup(group element, timestamp int64) error {
	var block element
	frame := Frame{Key: true}
	for offset := group.body; offset < group.end; {
		e, err := l.file.element(offset, group.end)
		if err != nil {
			return err
		}
		switch offset = e.end; e.id {
		case idBlock:
			block = e
		case idReferenceBlock:
			frame.Key = false
		case idBlockDuration:
			duration, err := l.readNumber(e)
			if err != nil {
				return err
			}
			frame.Duration = int64(duration)
		}
	}
	return l.readBlock(block, timestamp, frame)
}

// readBlock completes what the block's group has said of a frame.
func (l *lister) readBlock(e element, timestamp int64, frame Frame) error {
	const keyFlag, lacingFlags = 0x80, 0x06
	data, err := l.file.read(e.body, min(e.end, e.body+maxBlockHeader+1))
	if err != nil {
		return err
	}
	track, n := vint(data)
	place := slices.IndexFunc(l.Tracks, func(t Track) bool { return t.number == track })
	if n == 0 || len(data) < n+4 || timestamp < 0 || place < 0 {
		return noIndex("a block has no track, time or content")
	}
	frame.Time = timestamp + int64(int16(binary.BigEndian.Uint16(data[n:])))
	if l.blocks++; l.blocks <= openingBlocks && !slices.Contains(l.started, track) {
		l.started = append(l.started, track)
		l.StartsAtZero = l.StartsAtZero || frame.Time == 0 && l.Tracks[place].Kind != Subtitles
	}
	switch flags := data[n+2]; {
	case place != l.Video:
		return nil
	case flags&lacingFlags != 0 || frame.Time < 0:
		return noIndex("a block has several frames, or one before the start")
	case len(l.Frames) == maxFrames:
		return noIndex("it has too many frames")
	case e.id == idSimpleBlock:
		frame.Key = flags&keyFlag != 0
	}
	if frame.Duration == 0 {
		frame.Duration = l.Tracks[place].frameDuration.Milliseconds()
	}
	frame.Offset, frame.FirstByte = e.body+int64(n)+3, data[n+3]
	frame.Size = e.end - frame.Offset
	l.Frames = append(l.Frames, frame)
	return nil
}

// Write writes a file with the listed one's tracks and only these frames, whose bytes it reads from that one.
// The error is io.ErrUnexpectedEOF where it no longer has them.
func (l *Listing) Write(w io.Writer, from io.ReaderAt, frames []Frame) error {
	// Each frame gets a cluster of its own, so its block's time is 0.
	opening := func(f Frame) []byte {
		block := append(binary.BigEndian.AppendUint64(nil, 1<<56|l.Tracks[l.Video].number), 0, 0, 0)
		if f.Key {
			block[len(block)-1] = 0x80
		}
		content := binary.BigEndian.AppendUint64(appendHeader(nil, idTimestamp, 8), uint64(f.Time))
		content = append(appendHeader(content, idSimpleBlock, int64(len(block))+f.Size), block...)
		return append(appendHeader(nil, idCluster, int64(len(content))+f.Size), content...)
	}
	total := int64(len(l.file.description) + len(frames)*len(opening(Frame{})))
	for _, f := range frames {
		total += f.Size
	}
	out := bufio.NewWriterSize(w, 256<<10) // it keeps the first error for Flush
	_, _ = out.Write(slices.Concat(l.file.header, appendHeader(nil, idSegment, total), l.file.description))
	for _, f := range frames {
		_, _ = out.Write(opening(f))
		if n, err := out.ReadFrom(io.NewSectionReader(from, f.Offset, f.Size)); err != nil {
			return err
		} else if n < f.Size {
			return io.ErrUnexpectedEOF
		}
	}
	return out.Flush()
}

// readAhead saves a system call for each of the small blocks that lie together.
type readAhead struct {
	file   io.ReaderAt
	buffer [2048]byte
	held   []byte
	offset int64
}

func (r *readAhead) Prefetch(_, _ int64) error { return nil }

func (r *readAhead) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) > len(r.buffer) {
		return r.file.ReadAt(p, offset)
	}
	if offset < r.offset || offset+int64(len(p)) > r.offset+int64(len(r.held)) {
		n, err := r.file.ReadAt(r.buffer[:], offset)
		if r.held, r.offset = r.buffer[:n], offset; n < len(p) || err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
	}
	return copy(p, r.held[offset-r.offset:]), nil
}
