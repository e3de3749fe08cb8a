package player

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// An index is a clip's video track and its packets, in decoding order.
type index struct {
	track   *mp4index.Track
	packets []mp4index.Sample
	audio   *mp4index.Track // nil for none
}

func readIndex(dir, path string) (*index, error) {
	file, err := os.OpenInRoot(dir, filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return indexOf(file)
}

func indexOf(file *os.File) (*index, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	movie, err := mp4index.Read(file, info.Size())
	if err != nil {
		return nil, err
	}
	if movie.Video == nil {
		return nil, errors.New("the clip has no video track")
	}
	packets, err := movie.Video.Samples(-time.Hour, movie.Video.Length()+time.Hour)
	if err == nil && !slices.ContainsFunc(packets, func(p mp4index.Sample) bool { return !p.Hidden }) {
		err = errors.New("the clip has no frames")
	}
	return &index{movie.Video, packets, movie.Audio}, err
}

// frameTimes is when each frame comes on screen, ascending.
func (x *index) frameTimes() []time.Duration {
	var times []time.Duration
	for _, packet := range x.packets {
		if !packet.Hidden {
			times = append(times, x.track.At(packet.PTS))
		}
	}
	slices.Sort(times)
	return times
}

// A Stream tells a browser's own decoder what to read of a clip's file.
type Stream struct {
	Codec       string   `json:"codec"`
	Description []byte   `json:"description"` // the track's parameter sets
	Packets     []Packet `json:"packets"`     // in decoding order
}

// A Packet is one coded frame.
type Packet struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
	Frame  int   `json:"frame"` // its place in the order shown, or -1 if it is never shown
	Key    bool  `json:"key,omitempty"`
}

// ReadStream reads the index of the clip at path in the build's folder.
func ReadStream(dir, path string) (*Stream, error) {
	x, err := readIndex(dir, path)
	if err != nil {
		return nil, err
	}
	entry, ok := x.track.Entry.(*mp4.VisualSampleEntryBox)
	if !ok || entry.AvcC == nil {
		return nil, errors.New("the clip is not H.264")
	}
	config := entry.AvcC.DecConfRec
	var description bytes.Buffer
	if err := config.Encode(&description); err != nil {
		return nil, err
	}
	stream := &Stream{Description: description.Bytes()}
	stream.Codec = fmt.Sprintf("avc1.%02x%02x%02x",
		config.AVCProfileIndication, config.ProfileCompatibility, config.AVCLevelIndication)
	times := x.frameTimes()
	for _, p := range x.packets {
		frame := -1
		if !p.Hidden {
			frame, _ = slices.BinarySearch(times, x.track.At(p.PTS))
		}
		stream.Packets = append(stream.Packets, Packet{p.Offset, p.Size, frame, p.Key})
	}
	return stream, nil
}
