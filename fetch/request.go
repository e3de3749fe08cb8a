package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

func defaultTransport(stall time.Duration) http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: stall / 2}).DialContext, // fails as a dial, not as a stall
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
		// Without pings, the retry of a stalled request would share its dead connection.
		HTTP2: &http.HTTP2Config{SendPingTimeout: stall / 2, PingTimeout: stall / 2},
	}
}

// send makes one try of a request. It ends when nothing comes for the stall time-out. Its errors,
// and its body's, are *Error.
func (c *Client) send(ctx context.Context, req *http.Request) (*http.Response, error) {
	resp, err := c.exchange(ctx, req)
	if err == nil && !isSuccess(resp) {
		resp.Body.Close()
		return nil, statusError(resp.StatusCode, resp.Header)
	}
	return resp, err
}

func isSuccess(resp *http.Response) bool {
	return resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent
}

// exchange is send for an answer of any status.
func (c *Client) exchange(ctx context.Context, req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(ctx)
	stall := c.opts.StallTimeout
	body := &watchedBody{cancel: cancel, timer: time.AfterFunc(stall, cancel), stall: stall}
	req = req.Clone(ctx)
	if req.GetBody != nil {
		req.Body, _ = req.GetBody() // it is in memory
	}
	resp, err := c.http.Do(req)
	body.timer.Stop()
	if err != nil {
		cancel()
		return nil, networkError(err)
	}
	body.inner, resp.Body = resp.Body, body
	return resp, nil
}

type watchedBody struct {
	inner  io.ReadCloser
	cancel func()
	timer  *time.Timer
	stall  time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.stall)
	n, err := b.inner.Read(p)
	b.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreliable()
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel()
	return b.inner.Close()
}

func newRequest(address string, header http.Header) (*http.Request, error) {
	req, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		const reason = "the address is not an http or https URL"
		return nil, &Error{Kind: kindFailed, Reason: reason, Next: ownCopy(), refusal: ofThisVideo}
	}
	if header != nil {
		req.Header = header.Clone()
	}
	return req, nil
}

// read makes one try of a request whose answer has at most limit bytes.
func (c *Client) read(ctx context.Context, req *http.Request, limit int64) ([]byte, error) {
	resp, err := c.send(ctx, req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var data []byte
	if resp.ContentLength <= limit {
		if data, err = io.ReadAll(io.LimitReader(resp.Body, limit+1)); int64(len(data)) <= limit {
			return data, err
		}
	}
	reason := fmt.Sprintf("the answer is larger than the limit of %d MiB", limit>>20)
	return nil, &Error{Kind: kindFailed, Reason: reason, Next: ownCopy()}
}

// get is read with retries.
func (c *Client) get(
	ctx context.Context, s *site, kind requestKind, req *http.Request, limit int64,
) (data []byte, err error) {
	err = c.retry(ctx, s, kind, func() (err error) {
		data, err = c.read(ctx, req, limit)
		return err
	})
	return data, err
}
