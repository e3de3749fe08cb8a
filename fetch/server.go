package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// A Server lends the retries, the shared back-off and the stall time-out of downloads to a caller that
// makes its own requests. It is safe for concurrent use.
type Server struct {
	client *Client
	site   *site
}

// NewServer returns a server that messages call name. Of the options it uses StallTimeout, Transport and Log.
func NewServer(name string, o Options) *Server {
	o.StallTimeout = cmp.Or(o.StallTimeout, DefaultStallTimeout)
	client := &http.Client{Transport: o.Transport, CheckRedirect: keepCredentials}
	if o.Transport == nil {
		client.Transport = defaultTransport(o.StallTimeout)
	}
	return &Server{&Client{opts: o, tick: defaultTick, http: client}, &site{name: name}}
}

// keepCredentials is stricter than net/http, which passes them on to a subdomain or another port.
func keepCredentials(req *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	if first := via[0].URL; req.URL.Scheme != first.Scheme || req.URL.Host != first.Host {
		req.Header.Del("Authorization")
	}
	req.Header.Del("Referer") // it may be a signed URL
	return nil
}

// Send makes one try of a request. An answer other than 200 or 206 is an *Error: one that Retry tries again
// if it may pass, and else what refused makes of it.
func (s *Server) Send(
	ctx context.Context, req *http.Request, refused func(*http.Response) *Error,
) (*http.Response, error) {
	resp, err := s.client.exchange(ctx, req)
	if err != nil || isSuccess(resp) {
		return resp, err
	}
	resp.Body.Close()
	e := statusError(resp.StatusCode, resp.Header)
	if e.tries == 0 {
		return nil, refused(resp)
	}
	if m := rateLimitReset.FindStringSubmatch(resp.Header.Get("RateLimit")); m != nil && e.Kind == kindThrottled {
		seconds, _ := strconv.Atoi(m[1]) // the pattern has only digits
		e.retryAfter = cmp.Or(e.retryAfter, new(time.Duration(seconds)*time.Second))
	}
	return nil, e
}

// rateLimitReset finds the seconds until a used-up quota is renewed.
var rateLimitReset = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,6})\b`)

// Retry calls try until it succeeds, fails for good or has used up its tries.
// io.ErrUnexpectedEOF counts as a broken connection.
func (s *Server) Retry(ctx context.Context, try func() error) error {
	err := s.client.retry(ctx, s.site, streamRequest, func() error {
		err := try()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = unreliable()
		}
		if e := asError(err); e.retryAfter != nil && *e.retryAfter <= longestQuotaWait {
			e.patient = true
		}
		return err
	})
	if e := asError(err); e.Kind == kindThrottled {
		e.Next = "run again later; what was downloaded is kept"
	}
	return err
}

// longestQuotaWait covers a quota that is renewed every five minutes, which a long download would else give up on.
const longestQuotaWait = 6 * time.Minute
