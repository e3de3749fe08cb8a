package chat

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// Kind says what a part of a message holds.
type Kind string

// The kinds of Part.
const (
	Text  Kind = "text"
	Image Kind = "image"
	Audio Kind = "sound"
	Video Kind = "video"
)

// A Part is a piece of a message. The content of one that is not text is a JPEG, PNG, GIF or WebP image;
// WAV or MP3 audio; or an MP4 video. It is in Data or in File, and a Provider reads it through the methods.
type Part struct {
	Kind   Kind
	Text   string
	Data   []byte
	File   *File
	Detail string // of an image: low, high or auto; empty leaves it to the server
}

// TextPart makes a part of text.
func TextPart(text string) Part { return Part{Kind: Text, Text: text} }

// ImagePart makes a part of an image file's content.
func ImagePart(data []byte) Part { return Part{Kind: Image, Data: data} }

// Size is the length of the content in bytes.
func (p Part) Size() int64 {
	if p.File != nil {
		return p.File.size
	}
	return int64(len(p.Data))
}

// ContentType is the media type that the content's first bytes show.
func (p Part) ContentType() string {
	if p.File != nil {
		return p.File.contentType
	}
	return http.DetectContentType(p.Data)
}

// SHA256 identifies the content, in hexadecimal.
func (p Part) SHA256() string {
	if p.File != nil {
		return p.File.sha256
	}
	return fmt.Sprintf("%x", sha256.Sum256(p.Data))
}

// Copy writes the content. If that is a file that has changed, it fails before the last byte.
func (p Part) Copy(w io.Writer) error {
	if p.File != nil {
		return p.File.copyChecked(w)
	}
	_, err := w.Write(p.Data)
	return err
}

// Open gives what Copy writes. The reader must be closed.
func (p Part) Open() io.ReadCloser {
	if p.File != nil {
		return pipe(p.Copy)
	}
	return io.NopCloser(bytes.NewReader(p.Data))
}

// pipe reads what write writes, and then its error. Closing the reader makes further writes fail.
func pipe(write func(io.Writer) error) *io.PipeReader {
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	return r
}

// A File is content that stays on disk, and is read again each time that it is sent.
type File struct {
	size                int64
	sha256, contentType string
	write               func(io.Writer) error
}

// NewFile describes the content that write writes. write must fail unless that had the given size and
// digest, and may be called any number of times, from several goroutines. NewFile lets it write only the
// first bytes, which finds a missing file before anything is sent.
func NewFile(size int64, digest string, write func(io.Writer) error) (*File, error) {
	var start fileStart
	if err := write(&start); err != nil && len(start) < sniffedBytes {
		return nil, err
	}
	return &File{size: size, sha256: digest, contentType: http.DetectContentType(start), write: write}, nil
}

const sniffedBytes = 512 // as many as http.DetectContentType reads

// fileStart keeps the first bytes, and refuses more.
type fileStart []byte

func (s *fileStart) Write(p []byte) (int, error) {
	n := min(len(p), sniffedBytes-len(*s))
	if *s = append(*s, p[:n]...); n < len(p) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

// copyChecked holds the last byte back until the digest is known to be right, so that no server gets
// the whole of a changed file, even where nothing follows it in the body.
func (f *File) copyChecked(w io.Writer) error {
	held := &allButLast{w: w, left: f.size}
	if err := f.write(held); err != nil {
		return err
	}
	if held.left != 0 {
		return errors.New("a file changed its size while it was being sent")
	}
	_, err := w.Write(held.last)
	return err
}

// allButLast passes on all but the last of the bytes that it expects. It drops any beyond them.
type allButLast struct {
	w    io.Writer
	left int64
	last []byte
}

func (a *allButLast) Write(p []byte) (int, error) {
	passed := p
	if int64(len(p)) >= a.left {
		passed = p[:max(0, a.left-1)]
		if a.left > 0 {
			a.last = []byte{p[a.left-1]}
		}
	}
	a.left -= int64(len(p))
	if n, err := a.w.Write(passed); err != nil {
		return n, err
	}
	return len(p), nil
}
