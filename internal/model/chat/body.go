package chat

import (
	"bufio"
	"encoding/base64"
	"io"
	"sync/atomic"
)

// A Body is what a Call sends: text, and between it the content of parts. It holds no copy of the
// content, but reads it each time that it is sent. The zero value is empty.
type Body struct {
	pieces []piece
	text   []byte // after the last piece
	size   int64
}

// A piece is a part's content and the text before it.
type piece struct {
	text   []byte
	part   Part
	base64 bool
}

// Write adds text. It never fails.
func (b *Body) Write(text []byte) (int, error) {
	b.text = append(b.text, text...)
	b.size += int64(len(text))
	return len(text), nil
}

// Add adds a part's content as it is.
func (b *Body) Add(p Part) { b.add(piece{part: p}, p.Size()) }

// AddBase64 adds a part's content in padded base64.
func (b *Body) AddBase64(p Part) { b.add(piece{part: p, base64: true}, (p.Size()+2)/3*4) }

func (b *Body) add(p piece, size int64) {
	p.text, b.text = b.text, nil
	b.pieces = append(b.pieces, p)
	b.size += size
}

// Size is the number of bytes that Copy writes.
func (b *Body) Size() int64 { return b.size }

// copyBuffer is what net/http reads of a body at a time.
const copyBuffer = 32 << 10

// Copy writes the body. If one of its files has changed, it fails before the last byte.
func (b *Body) Copy(w io.Writer) error {
	out := bufio.NewWriterSize(w, int(min(b.size, copyBuffer)))
	for _, p := range b.pieces {
		if err := p.copy(out); err != nil {
			return err
		}
	}
	if _, err := out.Write(b.text); err != nil {
		return err
	}
	return out.Flush()
}

func (p piece) copy(w io.Writer) error {
	if _, err := w.Write(p.text); err != nil {
		return err
	}
	if !p.base64 {
		return p.part.Copy(w)
	}
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	if err := p.part.Copy(encoder); err != nil {
		return err
	}
	return encoder.Close()
}

// An upload sends a Body in one HTTP request and its redirects. It tells a file's errors from the
// network's, which net/http does not.
type upload struct {
	body    *Body
	fileErr atomic.Pointer[error]
	whole   atomic.Bool // the body was read to its end, so its files are right
}

// open is an http.Request's GetBody.
func (u *upload) open() (io.ReadCloser, error) {
	return pipe(func(w io.Writer) error {
		wire := &watchedWriter{w: w}
		err := u.body.Copy(wire)
		if err == nil {
			u.whole.Store(true)
		} else if !wire.failed {
			u.fileErr.Store(&err)
		}
		return err
	}), nil
}

// failure is the error of a file that ended the upload, or nil.
func (u *upload) failure() error {
	if err := u.fileErr.Load(); err != nil {
		return *err
	}
	return nil
}

// checkFiles must pass before a reply is used, since a server may give one before it has the whole request.
func (u *upload) checkFiles() error {
	if u.whole.Load() {
		return nil
	}
	for _, p := range u.body.pieces {
		if err := p.part.Copy(io.Discard); err != nil {
			return err
		}
	}
	return nil
}

type watchedWriter struct {
	w      io.Writer
	failed bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	w.failed = w.failed || err != nil
	return n, err
}
