package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/benchcut/benchcut/internal/format/archive"
)

// joined reads an archive's parts as one file, and opens only those that it reads. It serves one goroutine.
type joined struct {
	ctx   context.Context
	parts []part
	open  func(name string) (Ranges, error)
	files []Ranges // nil until needed
}

// join reads by ranges where the store allows that, unless the format needs every byte anyway.
func (a *Archive) join(ctx context.Context, parts []part, format archive.Format) *joined {
	return &joined{ctx: ctx, parts: parts, files: make([]Ranges, len(parts)), open: func(name string) (Ranges, error) {
		if ranger, ok := a.base.(Ranger); ok && format != archive.TarGzip {
			return ranger.OpenRanges(ctx, path.Join(a.dir, name))
		}
		whole, err := a.base.Open(ctx, path.Join(a.dir, name))
		if err != nil {
			return nil, err
		}
		file, err := os.Open(whole.Path)
		if err != nil {
			whole.Release()
			return nil, err
		}
		return wholeFile{file, whole.Release}, nil
	}}
}

// A wholeFile is the Ranges of a file on the local disk.
type wholeFile struct {
	*os.File
	release func()
}

func (f wholeFile) Stream(_ context.Context, offset, length int64) (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(f, offset, length)), nil
}

func (f wholeFile) Close() error {
	defer f.release()
	return f.File.Close()
}

func (j *joined) close() {
	for _, file := range j.files {
		if file != nil {
			_ = file.Close() // it was only read
		}
	}
}

func (j *joined) opened() (parts []part) {
	for i, file := range j.files {
		if file != nil {
			parts = append(parts, j.parts[i])
		}
	}
	return parts
}

func (j *joined) Sizes() (sizes []int64) {
	for _, p := range j.parts {
		sizes = append(sizes, p.Size)
	}
	return sizes
}

// at gives the part that has an offset, the offset within it, and how much of it follows.
func (j *joined) at(offset int64) (file Ranges, within, left int64, err error) {
	for i, p := range j.parts {
		if offset >= p.Size {
			offset -= p.Size
			continue
		}
		if j.files[i] == nil {
			if file, err = j.open(p.name); err != nil {
				return nil, 0, 0, err
			}
			j.files[i] = file
		}
		return j.files[i], offset, p.Size - offset, nil
	}
	return nil, 0, 0, io.ErrUnexpectedEOF
}

func (j *joined) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		file, within, left, err := j.at(offset + int64(n))
		if err != nil {
			return n, err
		}
		piece := p[n:][:min(int64(len(p)-n), left)]
		got, err := file.ReadAt(piece, within)
		if n += got; got < len(piece) {
			return n, readFailure(err)
		}
	}
	return n, nil
}

// readFailure keeps a dropped connection from being taken for the end of the archive.
func readFailure(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("reading it stopped early (%w); run the command again", err)
	}
	return err
}

func (j *joined) Stream(_ context.Context, offset, length int64) (io.ReadCloser, error) {
	return &joinedStream{joined: j, offset: offset, end: offset + length}, nil
}

// A joinedStream makes one request of each part that it passes through.
type joinedStream struct {
	joined               *joined
	offset, end, partEnd int64
	part                 io.ReadCloser
}

func (s *joinedStream) Read(p []byte) (int, error) {
	if err := s.joined.ctx.Err(); err != nil {
		return 0, err
	} else if s.offset == s.end {
		return 0, io.EOF
	}
	if s.part == nil {
		file, within, left, err := s.joined.at(s.offset)
		if err != nil {
			return 0, err
		}
		s.partEnd = min(s.offset+left, s.end)
		part, err := file.Stream(s.joined.ctx, within, s.partEnd-s.offset)
		if err != nil {
			return 0, err
		}
		s.part = part
	}
	n, err := s.part.Read(p[:min(int64(len(p)), s.partEnd-s.offset)])
	if s.offset += int64(n); s.offset == s.partEnd {
		return n, s.Close()
	}
	return n, readFailure(err)
}

func (s *joinedStream) Close() error {
	if s.part != nil {
		_ = s.part.Close() // it was only read
		s.part = nil
	}
	return nil
}
