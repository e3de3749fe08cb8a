package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/benchcut/benchcut/fetch"
)

// errNoRanges says that the server sent a whole file for a part of it.
var errNoRanges = errors.New("the server does not send parts of files")

var errOtherVersion = &fetch.Error{
	Kind: kindFailed, Reason: "the server sends a file with another size or hash than the Hub lists", Next: ErrWrongHash.Next,
}

// A remote is a file on the Hub.
type remote struct {
	*Snapshot
	name string
	// signed is where the Hub last sent a request for it. Asking there spares the Hub's quota of requests.
	signed atomic.Pointer[string]
}

func (r *remote) size() int64 { return r.files[r.name].Size }

// request makes one try for the bytes from start up to end.
func (r *remote) request(ctx context.Context, start, end int64) (io.ReadCloser, error) {
	if err := r.checkDownload(ctx); err != nil {
		return nil, err
	}
	byteRange := fmt.Sprintf("bytes=%d-%d", start, end-1)
	var resp *http.Response
	if signed := r.signed.Swap(nil); signed != nil {
		resp, _ = r.send(ctx, *signed, byteRange) //nolint:bodyclose // It may have expired, and then the Hub is asked.
	}
	if resp == nil {
		parts := strings.Split(r.name, "/")
		for i := range parts {
			parts[i] = url.PathEscape(parts[i])
		}
		var err error
		address := r.endpoint + "/datasets/" + r.id + "/resolve/" + r.commit + "/" + strings.Join(parts, "/")
		if resp, err = r.send(ctx, address, byteRange); err != nil {
			return nil, err
		}
	}
	if r.isOtherVersion(resp) {
		resp.Body.Close()
		return nil, errOtherVersion
	}
	if final := resp.Request.URL.String(); !strings.HasPrefix(final, r.endpoint+"/") {
		r.signed.Store(&final)
	}
	switch isPart := resp.StatusCode == http.StatusPartialContent; {
	case !isPart && end-start < r.size():
		resp.Body.Close()
		return nil, errNoRanges
	case isPart && !r.startsAt(resp.Header.Get("Content-Range"), start):
		resp.Body.Close()
		return nil, notHub()
	}
	return resp.Body, nil
}

// isOtherVersion goes by the size, and by the hash that the Hub sends with its redirect. A file server's own
// ETag is not that hash.
func (r *remote) isOtherVersion(resp *http.Response) bool {
	_, total, _ := strings.Cut(resp.Header.Get("Content-Range"), "/")
	if size, err := strconv.ParseInt(total, 10, 64); err == nil && size != r.size() {
		return true
	}
	want := r.files[r.name].SHA256
	for ; resp != nil; resp = resp.Request.Response {
		if hash := strings.Trim(resp.Header.Get("X-Linked-Etag"), `W/"`); len(hash) == len(want) && hash != want {
			return true
		}
	}
	return false
}

func (r *remote) startsAt(contentRange string, start int64) bool {
	var first, last, size int64
	_, err := fmt.Sscanf(contentRange, "bytes %d-%d/%d", &first, &last, &size)
	return err == nil && first == start && size == r.size()
}

// A stream reads a stretch of a remote file, and goes on where a connection broke off.
type stream struct {
	*remote
	ctx     context.Context
	at, end int64
	body    io.ReadCloser // nil between connections
}

// Read gives what has come, so that a kill loses none of it.
func (s *stream) Read(p []byte) (n int, err error) {
	if s.at == s.end {
		return 0, io.EOF
	}
	session := sessionOf(s.ctx)
	read := func() (err error) {
		if s.body == nil {
			if s.body, err = s.request(s.ctx, s.at, s.end); err != nil {
				return err
			}
		}
		if n, err = s.body.Read(p[:min(int64(len(p)), s.end-s.at)]); err != nil {
			s.Close()
		}
		switch s.at += int64(n); {
		case n > 0:
			session.count(n)
			return nil
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		}
		return err
	}
	// A download that is flowing need not wait out another's pause.
	if s.body == nil || read() != nil {
		err = session.server.Retry(s.ctx, read)
	}
	return n, err
}

func (s *stream) Close() error {
	if s.body != nil {
		s.body.Close()
		s.body = nil
	}
	return nil
}
