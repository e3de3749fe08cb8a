package media

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// listGIF reads the delays of a GIF's frames, in hundredths of a second. Versions of ffmpeg disagree on the
// shortest, so its timestamps are not used, and a frame is found by counting. Package image/gif would decode
// every frame, and hold them all.
func listGIF(path string) (listing, error) {
	file, err := os.Open(path)
	if err != nil {
		return listing{}, err
	}
	defer file.Close()

	// Browsers show a frame with less than the shortest delay for the usual one.
	const shortestDelay, usualDelay = 2, 10
	const extension, image, trailer, graphicControl = 0x21, 0x2c, 0x3b, 0xf9
	r := gifReader{in: bufio.NewReader(file)}
	r.skipPalette(r.next(13)[10])
	l, delay := listing{tick: 1, counted: true}, int64(0)
	for r.err == nil && len(l.packets) <= maxPackets {
		switch kind, err := r.in.ReadByte(); {
		case err != nil && !errors.Is(err, io.EOF):
			return l, err
		case err != nil || kind == trailer: // many writers leave the trailer out
			if len(l.packets) == 0 {
				return l, errors.New("it has no frames")
			}
			return l, nil
		case kind == extension:
			label := r.next(1)[0]
			if first := r.blocks(); label == graphicControl && len(first) >= 3 {
				delay = int64(binary.LittleEndian.Uint16(first[1:]))
			}
		case kind == image:
			r.skipPalette(r.next(9)[8])
			r.next(1) // the size of its codes
			r.blocks()
			if delay < shortestDelay {
				delay = usualDelay
			}
			l.packets = append(l.packets, mp4index.Sample{PTS: l.end, Duration: delay, Key: l.end == 0})
			l.end, delay = l.end+delay, 0
		default:
			return l, fmt.Errorf("it is %w after frame %d", ErrDamaged, len(l.packets))
		}
	}
	if r.err != nil {
		return l, fmt.Errorf("it is %w: it ends within a frame", ErrDamaged)
	}
	return l, fmt.Errorf("it has more than %d frames, which is the limit", maxPackets)
}

// A gifReader gives zeros after its first error.
type gifReader struct {
	in  *bufio.Reader
	err error
}

func (r *gifReader) next(n int) []byte {
	data := make([]byte, n)
	if r.err == nil {
		_, r.err = io.ReadFull(r.in, data)
	}
	return data
}

func (r *gifReader) skipPalette(flags byte) {
	if flags&0x80 != 0 {
		r.next(3 << (flags&7 + 1))
	}
}

// blocks reads a run of blocks, and gives the first.
func (r *gifReader) blocks() (first []byte) {
	for size := r.next(1)[0]; size > 0; size = r.next(1)[0] {
		if block := r.next(int(size)); first == nil {
			first = block
		}
	}
	return first
}
