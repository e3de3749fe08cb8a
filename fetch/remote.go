package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/cache"
)

const (
	headSize   = 4 << 10
	maxRequest = 8 << 20  // YouTube slows a range of over 10 MB
	maxFile    = 32 << 30 // for a download of a whole file
)

// rangeStyle is the way that a server lets a part of a file be asked for.
type rangeStyle int

const (
	untried rangeStyle = iota
	byQuery            // range=a-b, answered with 200: YouTube's own
	byHeader
	noRanges
)

// A remote is what is known of one stream's file. It outlives the stream's URLs.
type remote struct {
	style     rangeStyle
	size      int64 // 0 where unknown
	validator string
	head      []byte // until it is stored
	version   string // tells this file from another upload under the same name
}

// errNoRanges means that the parts of a file cannot be put together.
var errNoRanges = errors.New("the server does not send parts of it")

func validator(resp *http.Response) string {
	return cmp.Or(resp.Header.Get("ETag"), resp.Header.Get("Last-Modified"))
}

// request asks for a part of the stream, or with noRanges for all of it.
func (t *transfer) request(ctx context.Context, style rangeStyle, part cache.Extent) (*http.Response, error) {
	req, err := newRequest(t.format.url, t.format.header)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "identity")
	bounds := fmt.Sprintf("%d-%d", part.Start, part.End-1)
	switch style {
	case byQuery:
		req.URL.RawQuery = strings.TrimPrefix(req.URL.RawQuery+"&range="+bounds, "&")
	case byHeader:
		req.Header.Set("Range", "bytes="+bounds)
	}
	return t.client.send(ctx, req)
}

// contentRange reads where a 206 answer starts and how long the whole file is.
func contentRange(resp *http.Response) (start, size int64, ok bool) {
	var end int64
	_, err := fmt.Sscanf(resp.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &end, &size)
	return start, size, err == nil && resp.StatusCode == http.StatusPartialContent
}

// probe finds how the server takes ranges, by asking for the file's head: there the bytes are right
// even if the range is ignored.
func (t *transfer) probe(ctx context.Context) error {
	r := t.remote
	if r.style != untried {
		return nil
	}
	styles := []rangeStyle{byHeader}
	if t.upload.ref.YouTubeID != "" {
		if styles = []rangeStyle{byQuery, byHeader}; r.size == 0 {
			styles = []rangeStyle{byHeader, byQuery} // only the header's answer tells the size
		}
	}
	for _, style := range styles {
		if err := t.retry(ctx, func() error { return t.tryStyle(ctx, style) }); err != nil {
			return err
		}
		if r.style != untried {
			return nil
		}
	}
	r.style = noRanges
	return nil
}

func (t *transfer) tryStyle(ctx context.Context, style rangeStyle) error {
	r := t.remote
	if style == byQuery && r.size == 0 {
		return nil
	}
	want := min(headSize, cmp.Or(r.size, headSize))
	resp, err := t.request(ctx, style, cache.Extent{End: want})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	head, err := io.ReadAll(io.LimitReader(resp.Body, want+1))
	if err != nil {
		return err
	}
	size, honoured := r.size, int64(len(head)) <= want
	if style == byHeader {
		start, total, ok := contentRange(resp)
		if honoured = honoured && ok && start == 0; honoured {
			size = total
		} else if resp.StatusCode == http.StatusOK {
			size = cmp.Or(size, max(resp.ContentLength, 0))
		}
	}
	if honoured && int64(len(head)) < min(want, size) {
		return unreliable()
	}
	if strings.HasPrefix(http.DetectContentType(head), "text/html") {
		return &Error{Kind: kindFailed, Reason: "the server sends a web page, not a video file",
			Next: "give the URL of the file itself, or " + ownCopy(), refusal: ofThisVideo}
	}
	if honoured {
		r.style = style
	}
	r.size, r.validator, r.head = size, validator(resp), head[:min(int64(len(head)), want)]
	if r.version == "" {
		r.version = fmt.Sprintf("%s %d %x", t.format.itag, size, sha256.Sum256(r.head))
		if t.upload.ref.URL != "" {
			r.version += r.validator
		}
	}
	return nil
}

// readPart makes one try of a part of the file. With an error it returns what came before it.
func (t *transfer) readPart(ctx context.Context, part cache.Extent) ([]byte, error) {
	r := t.remote
	resp, err := t.request(ctx, r.style, part)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	want := part.End - part.Start
	start, size, ok := contentRange(resp)
	changed := t.upload.ref.URL != "" && validator(resp) != r.validator
	if r.style == byHeader && (!ok || start != part.Start || size != r.size || changed) || resp.ContentLength > want {
		return nil, errNoRanges
	}
	data := make([]byte, want+1)
	n, err := io.ReadFull(resp.Body, data)
	switch {
	case err == nil:
		return nil, errNoRanges
	case int64(n) < want:
		return data[:n], unreliable()
	}
	return data[:n], nil
}

// download saves the whole file from one answer, so that it is all of one version.
func (t *transfer) download(ctx context.Context, w io.Writer) error {
	resp, err := t.request(ctx, noRanges, cache.Extent{})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.ContentLength > maxFile {
		return tooLarge()
	}
	n, err := io.Copy(w, io.LimitReader(resp.Body, maxFile+1))
	switch {
	case n > maxFile:
		return tooLarge()
	case err == nil && (resp.StatusCode != http.StatusOK || n < t.format.size && resp.ContentLength < 0):
		return unreliable()
	}
	return err
}

func tooLarge() *Error {
	return &Error{Kind: kindFailed, Reason: "the file must be downloaded whole and is larger than the limit of " +
		strconv.Itoa(maxFile>>30) + " GiB", Next: ownCopy()}
}
