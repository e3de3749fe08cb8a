// Package chat makes one call to a model, whatever its provider. It has the types of requests, replies
// and failures, finds the endpoint and the key, limits concurrency, and retries where that can help.
// A Provider supplies the wire format.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// The default Options.
const (
	DefaultRetries = 8 // together about two minutes, which outlasts a limit per minute
	DefaultTimeout = 10 * time.Minute
)

// Options say how a Client asks.
type Options struct {
	Retries int           // further attempts after a transient failure
	Timeout time.Duration // of one attempt; 0 for DefaultTimeout
	// Concurrency, if above 0, is the most calls under way at once. Further ones wait their turn.
	Concurrency int
	Stream      bool // ask for streams at once, and not only when the server insists
	// Printf, which may be nil, is told of long waits. It is called from several goroutines.
	Printf func(format string, args ...any)
}

// A Client asks one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint  Endpoint
	opts      Options
	http      *http.Client
	slots     *semaphore.Weighted // for the calls under way
	reached   atomic.Bool         // some response has come
	successes atomic.Int64        // of HTTP

	mu       sync.Mutex
	provider Provider  // an Adapter is replaced by the variant that works
	resume   time.Time // the server has asked for no request before then

	received *received
}

// New makes a client. It connects to nothing yet.
func New(endpoint Endpoint, opts Options) *Client {
	return &Client{
		endpoint: endpoint, opts: opts, received: newReceived(),
		slots:    semaphore.NewWeighted(int64(cmp.Or(max(opts.Concurrency, 0), math.MaxInt))),
		provider: endpoint.service.New(endpoint.service.hosts(endpoint.URL), opts.Stream),
		http: &http.Client{
			Transport: newTransport(), Timeout: cmp.Or(opts.Timeout, DefaultTimeout), CheckRedirect: stayOnHost,
		},
	}
}

// stayOnHost keeps the key and the footage from going where the user did not send them.
func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// Ask sends a request until the model has answered it. A failure of the call is an *Error.
// That of a part's file is the file's own error, and is not retried.
func (c *Client) Ask(ctx context.Context, r Request) (Reply, error) {
	var reply Reply
	err := c.retry(ctx, r.Model, func() (err error) {
		reply, err = c.attempt(ctx, r)
		return err
	}, &reply.Usage)
	return reply, err
}

func (c *Client) currentProvider() Provider {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.provider
}

// attempt sends a request once, and again for each other encoding that an Adapter proposes.
func (c *Client) attempt(ctx context.Context, r Request) (Reply, error) {
	provider := c.currentProvider()
	_, secrets := scrub.Params(r.Params)
	for adapted := false; ; adapted = true {
		call, err := provider.Encode(r)
		if err != nil {
			return Reply{}, err
		}
		body, err := c.post(ctx, call, secrets)
		failure, failed := errors.AsType[*Error](err)
		if adapter, ok := provider.(Adapter); ok && failed {
			if other := adapter.Adapt(r, failure); other != nil {
				provider = other
				continue
			}
		}
		if err != nil && !IsEventStream(body) {
			return Reply{}, err
		}
		if adapted {
			c.mu.Lock()
			c.provider = provider
			c.mu.Unlock()
		}
		return provider.Decode(body) // a broken stream is decoded too, for the text that arrived
	}
}

// post makes one HTTP request, and returns the body of a success. If the connection broke, it returns
// what had arrived along with the error. The key and the secrets are removed from either.
func (c *Client) post(ctx context.Context, call Call, secrets []string) ([]byte, error) {
	address := c.endpoint.URL.JoinPath(call.Path).String()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, nil)
	if err != nil {
		return nil, err
	}
	provider := c.currentProvider()
	maps.Copy(req.Header, call.Header)
	if c.endpoint.key != "" {
		provider.Authorize(req.Header, c.endpoint.key)
	}
	sending := &upload{body: call.Body}
	req.ContentLength, req.GetBody = call.Body.Size(), sending.open
	req.Body, _ = sending.open()
	res, err := c.http.Do(req)
	if err != nil {
		return nil, cmp.Or[error](sending.failure(), c.brokenConnection(err))
	}
	c.reached.Store(true)
	body, err := readResponse(res, req.ContentLength, append(secrets, c.endpoint.key))
	_ = res.Body.Close()
	if res.StatusCode == http.StatusInternalServerError {
		// After a crash, uvicorn drops the connection unannounced, which would fail the next call.
		c.http.CloseIdleConnections()
	}
	if err := sending.failure(); err != nil {
		return nil, err
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		failure := provider.Classify(res.StatusCode, body)
		failure.Wait = cmp.Or(failure.Wait, retryAfter(res.Header))
		return nil, failure
	}
	if err := sending.checkFiles(); err != nil {
		return nil, err
	}
	if err != nil {
		return body, c.brokenConnection(err)
	}
	c.successes.Add(1)
	return body, nil
}

var misconfigured = regexp.MustCompile(`(?i)tls: |HTTP response to HTTPS client|invalid header`)

func (c *Client) brokenConnection(err error) *Error {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		message := fmt.Sprintf("the request timed out; %s sets the limit: %v", option.Timeout, err)
		return &Error{Cause: TimedOut, err: err, Message: message}
	}
	op, ok := errors.AsType[*net.OpError](err)
	if !c.reached.Load() && (ok && op.Op != "read" && op.Op != "write" || misconfigured.MatchString(err.Error())) {
		return &Error{Cause: Unreachable, err: err, Message: fmt.Sprintf(
			"%s cannot be reached; check %s, and that the server is up: %v", c.endpoint.URL, URLOption, err)}
	}
	return &Error{Cause: Outage, err: err, Message: err.Error()}
}

// advice says what the user can do about a failure, if anything.
func (c *Client) advice(cause Cause, model string) string {
	switch cause {
	case NoCredit:
		return "the account has no credit left"
	case WrongModel:
		return fmt.Sprintf("the model %q was not found; check %s", model, option.Model)
	case WrongKey:
		if c.endpoint.key == "" {
			return fmt.Sprintf("the endpoint needs an API key; set %s, or name a variable with %s",
				c.endpoint.keyFrom, KeyOption)
		}
		return fmt.Sprintf("the key in %s is refused", c.endpoint.keyFrom)
	case WrongAddress:
		return fmt.Sprintf("the model %q or the address %s is wrong; a base URL usually ends in /v1",
			model, c.endpoint.URL)
	case WrongParam:
		return "the model does not accept a sampling option; leave it out"
	case UnsupportedPart:
		return "the model or its server does not accept the images, audio or video that it was sent"
	case TooManyImages:
		return "the request has more images than the server takes; raise the server's limit, or show fewer frames"
	case TooLarge:
		return "the request alone is over the account's rate limit; show fewer or smaller frames, " +
			"or lower the limit on the reply's tokens"
	case LongWait:
		return fmt.Sprintf("the server asks for a wait of more than %.0f minutes; run the same command later to resume",
			maxWait.Minutes())
	}
	return ""
}
