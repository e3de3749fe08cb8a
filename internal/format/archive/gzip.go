package archive

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"sort"

	"github.com/klauspost/compress/flate"
)

const gzipMagic = "\x1f\x8b\x08"

// A checkpoint holds 32 KiB, so these keep an index under 64 MiB and a 32nd of its archive.
const (
	maxCheckpoints = 2048
	minSpacing     = 1 << 20
)

// A gzipReader decompresses one gzip stream after another. Unlike package gzip, it can start at a checkpoint.
type gzipReader struct {
	packed *bufio.Reader
	flate  io.Reader // nil between streams
	given  int64
	err    error // is kept, since io.ReadFull drops one that comes with the last bytes

	// index is nil for a reader that started at a checkpoint, and so cannot check a stream's checksum.
	index *gzipIndexer
}

// A gzipIndexer follows the first reading of a gzip file.
type gzipIndexer struct {
	stream      io.Reader
	read        int64
	crc         uint32
	spacing     int64
	checkpoints []flate.InflateCheckpoint
	// The stretch that is watched for a bomb began at these offsets.
	packedMark, givenMark int64
}

func (g *gzipIndexer) Read(p []byte) (int, error) {
	n, err := g.stream.Read(p)
	g.read += int64(n)
	return n, err
}

func (g *gzipIndexer) offer(c flate.InflateCheckpoint) {
	n := len(g.checkpoints)
	if !c.Final && (n == 0 || c.CompressedOffset >= g.checkpoints[n-1].CompressedOffset+g.spacing) {
		c.Window = bytes.Clone(c.Window)
		g.checkpoints = append(g.checkpoints, c)
	}
}

func resumeGzip(packed *bufio.Reader, from flate.InflateCheckpoint) *gzipReader {
	return &gzipReader{packed: packed, flate: flate.NewReaderOpts(packed, flate.WithResumeFrom(from))}
}

func (r *gzipReader) position() int64 { return r.given }

func (r *gzipReader) consumed() int64 { return r.index.read - int64(r.packed.Buffered()) }

func (r *gzipReader) Read(p []byte) (n int, _ error) {
	for n == 0 && r.err == nil && len(p) > 0 {
		if r.flate == nil {
			r.err = r.beginStream()
		} else {
			n, r.err = r.inflate(p)
		}
	}
	return n, r.err
}

func (r *gzipReader) inflate(p []byte) (int, error) {
	n, err := r.flate.Read(p)
	r.given += int64(n)
	if g := r.index; g != nil {
		g.crc = crc32.Update(g.crc, crc32.IEEETable, p[:n])
		if size := r.given - g.givenMark; isBomb(size, r.consumed()-g.packedMark) {
			return 0, errBomb
		} else if size > bombSize {
			g.packedMark, g.givenMark = r.consumed(), r.given
		}
	}
	if err == io.EOF { //nolint:errorlint // a wrapped one is the source's own
		err = r.endStream()
	}
	return n, err
}

func (r *gzipReader) beginStream() error {
	if next, err := r.packed.Peek(1); err != nil {
		return err
	} else if next[0] == 0 { // padding, as tar adds for a tape
		return io.EOF
	}
	if _, err := gzip.NewReader(r.packed); errors.Is(err, gzip.ErrHeader) { // which reads only the header
		return damaged("it has no gzip header where one belongs")
	} else if err != nil {
		return err
	}
	if r.index == nil {
		r.flate = flate.NewReader(r.packed)
		return nil
	}
	start := flate.InflateCheckpoint{CompressedOffset: r.consumed(), UncompressedOffset: r.given}
	r.index.offer(start)
	r.index.crc = 0
	r.flate = flate.NewReaderOpts(r.packed, flate.WithResumeFrom(start), flate.WithEobCallback(r.index.offer))
	return nil
}

func (r *gzipReader) endStream() error {
	r.flate = nil
	var trailer [8]byte
	switch _, err := io.ReadFull(r.packed, trailer[:]); {
	case err == io.EOF: //nolint:errorlint // a wrapped one is the source's own
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case r.index != nil && binary.LittleEndian.Uint32(trailer[:]) != r.index.crc:
		return damaged("its checksum is wrong")
	}
	return nil
}

func (x *Index) readTarGzip(ctx context.Context, src Source) error {
	size := sum(src.Sizes())
	stream, err := src.Stream(ctx, 0, size)
	if err != nil {
		return err
	}
	defer stream.Close()
	index := &gzipIndexer{stream: stream, spacing: max(size/maxCheckpoints, minSpacing)}
	r := &gzipReader{packed: bufio.NewReaderSize(index, bufferSize), index: index}
	buffer := make([]byte, bufferSize)
	err = x.scanTar(r, false, func(m *Member, content io.Reader) error {
		hash := crc32.NewIEEE()
		_, err := io.CopyBuffer(hash, content, buffer)
		m.CRC = hash.Sum32()
		return err
	})
	for _, m := range x.Members { // in the archive's order; the checkpoints within a large member are of no use
		needed, n := before(index.checkpoints, m.Offset), len(x.Checkpoints)
		if n == 0 || x.Checkpoints[n-1].CompressedOffset != needed.CompressedOffset {
			x.Checkpoints = append(x.Checkpoints, needed)
		}
	}
	return err
}

// before gives the last checkpoint that is not after an offset. There is one for every member.
func before(checkpoints []flate.InflateCheckpoint, offset int64) flate.InflateCheckpoint {
	after := sort.Search(len(checkpoints), func(i int) bool { return checkpoints[i].UncompressedOffset > offset })
	return checkpoints[after-1]
}
