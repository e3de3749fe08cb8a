// Package webmindex reads the index of a WebM file, and copies a span of it into a small file of its
// own, reading little else. ffmpeg reads WebM from front to back, so it could not cut from a file
// with holes, as it can from an MP4. The package also lists the frames of a local WebM or Matroska
// file, so that a decoder can be given only those that it needs.
package webmindex

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"time"
)

// ErrNoIndex means that a span cannot be read without the whole file.
var ErrNoIndex = errors.New("no usable WebM index")

// ErrNotWebM means that the file is of another kind.
var ErrNotWebM = errors.New("not a WebM file")

func noIndex(why string) error { return fmt.Errorf("%w: %s", ErrNoIndex, why) }

// Limits, far above what real files need.
const (
	maxElement     = 128 << 20
	maxTopElements = 64 // before the first cluster
)

// A Remote is a file whose bytes cost something to get.
type Remote interface {
	io.ReaderAt
	// Prefetch says that [start, end) is about to be read, in small steps.
	Prefetch(start, end int64) error
}

// A File is the index of a WebM file.
type File struct {
	remote       Remote
	segment      element
	firstCluster int64
	header       []byte // the EBML header
	description  []byte // Info and Tracks
	tick         time.Duration
	videoTrack   uint64 // 0 for none
	audioTracks  []uint64
	cues         []cue // by time
}

// A cue says in which cluster decoding can start, and at what time.
type cue struct {
	at      time.Duration
	cluster int64
}

// Read reads a file's head and its cues. An error from remote is passed on as it is.
func Read(remote Remote, size int64) (*File, error) {
	f := &File{remote: remote, tick: time.Millisecond}
	if err := f.readOpening(size); err != nil {
		return nil, err
	}
	cuesAt, err := f.readHead()
	if err != nil {
		return nil, err
	}
	return f, f.readCues(cuesAt)
}

// readOpening reads the EBML header, and finds the segment.
func (f *File) readOpening(size int64) error {
	header, err := f.element(0, size)
	if errors.Is(err, ErrNoIndex) || err == nil && header.id != idHeader {
		return ErrNotWebM
	}
	if err != nil {
		return err
	}
	if f.header, err = f.read(0, header.end); err != nil {
		return err
	}
	f.segment, err = f.element(header.end, size)
	return err
}

func (f *File) read(start, end int64) ([]byte, error) {
	if end-start > maxElement {
		return nil, noIndex(fmt.Sprintf("an element is larger than the limit of %d MiB", maxElement>>20))
	}
	data := make([]byte, end-start)
	if n, err := f.remote.ReadAt(data, start); n < len(data) {
		return nil, err
	}
	return data, nil
}

// element reads the header at offset, within a parent that ends at limit.
func (f *File) element(offset, limit int64) (element, error) {
	if offset < 0 || offset >= limit {
		return element{}, noIndex("it points past its end")
	}
	data, err := f.read(offset, min(offset+maxHeader, limit))
	if err != nil {
		return element{}, err
	}
	e, ok := parseElement(data, offset, limit)
	if !ok {
		return e, noIndex("an element does not state a size that fits")
	}
	return e, nil
}

// readHead reads what comes before the first cluster, and returns where the cues are.
func (f *File) readHead() (cuesAt int64, err error) {
	offset := f.segment.body
	for range maxTopElements {
		e, err := f.element(offset, f.segment.end)
		if err != nil {
			return 0, err
		}
		offset = e.end
		switch e.id {
		case idCluster:
			f.firstCluster = e.start
			return cuesAt, nil
		case idCues:
			cuesAt = e.start
		case idSeekHead, idInfo, idTracks:
			data, err := f.read(e.start, e.end)
			if err != nil {
				return 0, err
			}
			content := data[e.body-e.start:]
			if e.id == idSeekHead {
				cuesAt = cmp.Or(cuesAt, f.findCues(content))
			} else if err := f.describe(e.id, content); err != nil {
				return 0, err
			} else {
				f.description = append(f.description, data...)
			}
		}
	}
	return 0, noIndex("it has no clusters")
}

func (f *File) findCues(seekHead []byte) int64 {
	for id, seek := range children(seekHead) {
		if id == idSeek && number(child(seek, idSeekID)) == idCues {
			return f.segment.body + int64(number(child(seek, idSeekPosition)))
		}
	}
	return 0
}

// describe takes what is needed from the content of Info or Tracks.
func (f *File) describe(id uint64, content []byte) error {
	const videoType, audioType = 1, 2
	if id == idInfo {
		f.tick = cmp.Or(time.Duration(number(child(content, idTimestampScale))), f.tick)
		return nil
	}
	for id, entry := range children(content) {
		track, codec := number(child(entry, idTrackNumber)), string(child(entry, idCodec))
		switch kind := number(child(entry, idTrackType)); {
		case id != idTrackEntry:
		case kind == audioType:
			f.audioTracks = append(f.audioTracks, track)
		case kind == videoType && f.videoTrack == 0 && slices.Contains([]string{"V_VP8", "V_VP9", "V_AV1"}, codec):
			f.videoTrack = track
		case kind == videoType:
			// Other codecs store frames out of order, and may refer back past a keyframe.
			return noIndex("its video is not one track of VP8, VP9 or AV1")
		}
	}
	return nil
}

func (f *File) readCues(offset int64) error {
	if offset == 0 {
		return noIndex("it has no cues")
	}
	e, err := f.element(offset, f.segment.end)
	if err != nil {
		return err
	}
	content, err := f.read(e.body, e.end)
	if err != nil {
		return err
	}
	for id, point := range children(content) {
		place := child(point, idCuePositions)
		track := number(child(place, idCueTrack))
		if id != idCuePoint || track != f.videoTrack && (f.videoTrack != 0 || !slices.Contains(f.audioTracks, track)) {
			continue
		}
		c := cue{
			at:      time.Duration(number(child(point, idCueTime))) * f.tick,
			cluster: f.segment.body + int64(number(child(place, idCueCluster))),
		}
		if n := len(f.cues); n > 0 && (c.at < f.cues[n-1].at || c.cluster < f.cues[n-1].cluster) {
			return noIndex("its cues are out of order")
		}
		f.cues = append(f.cues, c)
	}
	if len(f.cues) == 0 {
		return noIndex("it has no cues")
	}
	return nil
}

// cueBefore is the place of the last cue at or before t, or else of the first.
func (f *File) cueBefore(t time.Duration) int {
	return max(0, sort.Search(len(f.cues), func(i int) bool { return f.cues[i].at > t })-1)
}

// estimateOffset is roughly where the bytes of a time are, at an even bit rate between two cues.
func (f *File) estimateOffset(t time.Duration) int64 {
	i := f.cueBefore(t)
	if i+1 == len(f.cues) || t <= f.cues[i].at {
		return f.cues[i].cluster
	}
	from, to := f.cues[i], f.cues[i+1]
	return from.cluster + int64(float64(to.cluster-from.cluster)*float64(t-from.at)/float64(to.at-from.at))
}
