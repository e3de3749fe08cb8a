package chat

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// These limits are far above any reply or error, and keep a broken server from filling memory or a line
// of a journal. A stream wraps each token in some 200 bytes.
const (
	maxResponse = 4 << 20
	maxStream   = 64 << 20
	maxError    = 256 << 10 // without the media that it repeats
)

// readResponse gives as much of the body as arrived, without the keys, which some servers repeat.
// sent is the size of the request.
func readResponse(res *http.Response, sent int64, keys []string) (body []byte, err error) {
	switch {
	case res.StatusCode >= http.StatusMultipleChoices:
		// No run inside a key is left out, since the rest of the key would then not be recognized.
		text := errorText{longestRun: 1024 + len(strings.Join(keys, ""))}
		_, err = io.Copy(&text, io.LimitReader(res.Body, maxResponse+2*sent))
		body = text.kept
	case strings.HasPrefix(res.Header.Get("Content-Type"), "text/event-stream"):
		body, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, maxStream))
	default:
		body, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, maxResponse))
	}
	text := string(body)
	for _, key := range keys {
		text = scrub.Key(text, key)
	}
	return bytes.TrimSpace([]byte(text)), err
}

// errorText keeps an error's body without its long runs of base64. Servers that validate with pydantic
// repeat the request in their errors, and may say what is wrong only after it.
type errorText struct {
	kept       []byte
	run        int // the length of the run that the body ends in so far
	longestRun int // that is kept
}

var isBase64 = func() (table [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = true
	}
	return table
}()

func (e *errorText) Write(p []byte) (int, error) {
	for i, c := range p {
		if e.run++; !isBase64[c] {
			e.run = 0
		}
		switch {
		case e.run > e.longestRun+1:
		case e.run > e.longestRun:
			const start = len("u002c") // stays, as it may be the end of an escape in JSON
			e.kept = append(e.kept[:len(e.kept)-e.longestRun+start], "..."...)
		case len(e.kept) >= maxError:
			return i, io.ErrShortWrite
		default:
			e.kept = append(e.kept, c)
		}
	}
	return len(p), nil
}
