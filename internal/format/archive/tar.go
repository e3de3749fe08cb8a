package archive

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
)

const (
	tarBlock = 512
	// maxPadding is more zeros than any tar ends with. A download that was begun in place has more.
	maxPadding = 16 << 20
)

// A tarStream is a tar's bytes, which knows how many it has given or skipped.
type tarStream interface {
	io.Reader
	position() int64
}

// A finisher completes a member, given its content.
type finisher func(*Member, io.Reader) error

// scanTar adds a tar's members, and those of any tars that follow it. Only one that is split must have the
// zeros that mark its end.
func (x *Index) scanTar(r tarStream, isSplit bool, finish finisher) error {
	for first := []byte(nil); ; {
		entries, end := tar.NewReader(afterBlock(first, r)), r.position()
		for {
			header, err := entries.Next()
			if err == io.EOF { //nolint:errorlint // a wrapped one is the source's own
				break
			}
			if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				return explainTar(err)
			}
			if end = r.position(); !isSparse(header) {
				end += header.Size
			}
			if err := x.addTarEntry(header, r.position(), entries, finish); err != nil {
				return explainTar(err)
			}
		}
		if isSplit && r.position() < end+tarBlock {
			return ErrCutShort
		}
		var err error
		if first, err = skipPadding(r); first == nil {
			return explainTar(err)
		}
	}
}

func (x *Index) addTarEntry(h *tar.Header, offset int64, content io.Reader, finish finisher) error {
	if h.Typeflag == tar.TypeXGlobalHeader {
		return nil
	}
	name, err := safeName(h.Name)
	if err != nil || h.Typeflag == tar.TypeDir {
		return err
	}
	m := Member{Name: name, Size: h.Size, Offset: offset, Extent: h.Size}
	switch {
	case len(x.Members) == maxMembers:
		return errTooMany
	case isSparse(h):
		m.Refusal = "it is a sparse file, which may unpack to any size; if you trust it, unpack it first"
	case h.Typeflag != tar.TypeReg && h.Typeflag != tar.TypeCont:
		m.Refusal = refuseLink
	default:
		err = finish(&m, content)
	}
	x.Members = append(x.Members, m)
	return err
}

func isSparse(h *tar.Header) bool {
	for key := range h.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return h.Typeflag == tar.TypeGNUSparse
}

// skipPadding gives the first block that is not all zeros, or nil at the end.
func skipPadding(r io.Reader) ([]byte, error) {
	block := make([]byte, tarBlock)
	for range maxPadding / tarBlock {
		n, err := io.ReadFull(r, block)
		if len(bytes.TrimLeft(block[:n], "\x00")) > 0 {
			return block[:n], nil
		}
		if err == io.EOF { //nolint:errorlint // a wrapped one is the source's own
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ErrCutShort
}

// afterBlock puts a block back before a stream, and keeps the stream's ability to seek.
func afterBlock(block []byte, r io.Reader) io.Reader {
	joined := io.MultiReader(bytes.NewReader(block), r)
	if seeker, ok := r.(io.Seeker); ok {
		return struct {
			io.Reader
			io.Seeker
		}{joined, seeker}
	}
	return joined
}

func explainTar(err error) error {
	switch {
	case errors.Is(err, tar.ErrHeader), errors.Is(err, tar.ErrFieldTooLong):
		return damaged("it has no tar header where one belongs")
	case err == io.ErrUnexpectedEOF: //nolint:errorlint // a wrapped one is the source's own
		return ErrCutShort
	}
	return explain(err)
}

func (x *Index) readTar(ctx context.Context, src Source) error {
	r := &headerReader{ctx: ctx, src: src, size: sum(src.Sizes())}
	return x.scanTar(r, len(src.Sizes()) > 1, func(*Member, io.Reader) error { return nil })
}

// A headerReader reads a tar's headers with one request each, and little of what lies between them.
// Where the members are small, it reads ahead more and more.
type headerReader struct {
	ctx      context.Context
	src      Source
	size, at int64

	buffer []byte
	start  int64 // of buffer
}

func (r *headerReader) position() int64 { return r.at }

// Seek only counts from the current position, as package tar does.
func (r *headerReader) Seek(offset int64, _ int) (int64, error) {
	r.at += min(offset, r.size) // which cannot overflow
	return r.at, nil
}

func (r *headerReader) Read(p []byte) (int, error) {
	const least, most, near = 8 * tarBlock, 1 << 20, 16 << 10
	if r.at >= r.size {
		return 0, io.EOF
	}
	if gap := r.at - r.start - int64(len(r.buffer)); gap >= 0 {
		if err := r.ctx.Err(); err != nil {
			return 0, err
		}
		length := least
		if gap < near {
			length = min(max(2*len(r.buffer), least), most)
		}
		r.start, r.buffer = r.at, append(r.buffer[:0], make([]byte, min(int64(length), r.size-r.at))...)
		if _, err := r.src.ReadAt(r.buffer, r.at); err != nil {
			r.buffer = nil
			return 0, err
		}
	}
	n := copy(p, r.buffer[r.at-r.start:])
	r.at += int64(n)
	return n, nil
}
