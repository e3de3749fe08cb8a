package archive

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

// maxGap is how much is read in vain to reach the next member without another request.
const maxGap = 256 << 10

// Extract writes the content of distinct members, in the archive's order, each to the writer that to gives for it.
// Neighbours are read in one stretch. After an error, what it wrote is worthless.
func (x *Index) Extract(ctx context.Context, src Source, members []*Member, to func(*Member) io.Writer) error {
	var size, packed int64
	for _, m := range members {
		if m.Refusal != "" {
			return errors.New(m.Refusal)
		}
		if size, packed = size+m.Size, packed+m.Extent; isBomb(size, packed) { // though each may be small
			return errBomb
		}
	}
	members = slices.SortedFunc(slices.Values(members), func(a, b *Member) int { return cmp.Compare(a.Offset, b.Offset) })
	for len(members) > 0 {
		n := 1
		for n < len(members) && x.follows(members[n-1], members[n]) {
			n++
		}
		if err := x.extractStretch(ctx, src, members[:n], to); err != nil {
			return explain(err)
		}
		members = members[n:]
	}
	return nil
}

func (m *Member) end() int64 { return m.Offset + m.Extent }

// follows reports whether reading on from one member costs less than starting anew for the next.
func (x *Index) follows(m, next *Member) bool {
	start := next.Offset
	if x.Format == TarGzip {
		start = before(x.Checkpoints, start).UncompressedOffset
	}
	return start-m.end() <= maxGap
}

func (x *Index) extractStretch(ctx context.Context, src Source, members []*Member, to func(*Member) io.Writer) error {
	at := members[0].Offset
	offset, end := at, members[len(members)-1].end()
	var from flate.InflateCheckpoint
	if x.Format == TarGzip {
		from = before(x.Checkpoints, at)
		at, offset, end = from.UncompressedOffset, from.CompressedOffset, sum(src.Sizes())
	}
	stream, err := src.Stream(ctx, offset, end-offset)
	if err != nil {
		return err
	}
	defer stream.Close()
	size := int(min(end-offset+1, bufferSize))
	var stretch io.Reader = stream
	if x.Format == TarGzip {
		stretch = resumeGzip(bufio.NewReaderSize(stream, size), from)
	}
	packed, buffer := bufio.NewReaderSize(nil, size), make([]byte, size)
	for _, m := range members {
		if _, err := io.CopyN(io.Discard, stretch, m.Offset-at); err != nil {
			return err
		}
		extent := &io.LimitedReader{R: stretch, N: m.Extent}
		packed.Reset(extent)
		if err := x.copyMember(to(m), packed, m, buffer); err != nil {
			return err
		}
		at = m.end() - extent.N
	}
	return nil
}

func (x *Index) copyMember(w io.Writer, packed *bufio.Reader, m *Member, buffer []byte) (err error) {
	var content io.Reader = packed
	if x.Format == Zip {
		if content, err = openZipMember(packed, m); err != nil {
			return err
		}
	}
	hash := crc32.NewIEEE()
	switch n, err := io.CopyBuffer(io.MultiWriter(w, hash), io.LimitReader(content, m.Size), buffer); {
	case err != nil:
		return err
	case n < m.Size:
		return io.ErrUnexpectedEOF
	case x.Format != Tar && hash.Sum32() != m.CRC:
		return damaged("its checksum is wrong")
	}
	return nil
}

const bufferSize = 256 << 10

// explain words an error that a member's bytes caused. One of the disk or the network stays as it is.
func explain(err error) error {
	switch {
	case errors.As(err, new(flate.CorruptInputError)):
		return damaged("its compressed data is invalid")
	case err == io.EOF, err == io.ErrUnexpectedEOF: //nolint:errorlint // a wrapped one is the source's own
		return damaged("its data ends early")
	}
	return err
}
