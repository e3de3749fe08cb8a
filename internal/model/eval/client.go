package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/benchcut/benchcut/internal/model/reply"
)

// maxResponse is far above any reply, and keeps a broken server from filling memory or a line of
// the predictions.
const maxResponse = 4 << 20

// A client asks one endpoint. The library waits and retries on 429, 5xx and broken connections,
// as Retry-After says or else twice as long each time.
type client struct {
	endpoint Endpoint
	model    string
	chat     openai.ChatCompletionService
	reached  atomic.Bool // some response has come
}

// A fatalError is a failure that every other request would meet too.
type fatalError struct{ error }

// An outageError is a failure that outlasted its retries and is not the request's fault.
type outageError struct{ error }

func newClient(endpoint Endpoint, model string, opts Options) *client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = opts.Concurrency, opts.Concurrency
	// Unlike openai.NewClient, a service takes no key from the environment by itself.
	return &client{endpoint: endpoint, model: model, chat: openai.NewChatCompletionService(
		option.WithBaseURL(endpoint.URL.String()),
		option.WithAPIKey(endpoint.key),
		option.WithHTTPClient(&http.Client{Transport: transport, Timeout: opts.Timeout}),
		option.WithMaxRetries(opts.Retries),
		option.WithMaxRetryDelay(2*time.Minute),
	)}
}

// ask sends the body of a chat completion call.
func (c *client) ask(ctx context.Context, body []byte) (reply.Completion, error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	// The last attempt's outcome is kept as it came: servers differ in how they word an error.
	var response []byte
	var failure error
	attempt := func(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		res, err := next(req)
		if err == nil {
			c.reached.Store(true)
			response, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, maxResponse))
			_ = res.Body.Close()
			res.Body = io.NopCloser(bytes.NewReader(response))
		}
		if err != nil {
			res, failure = nil, c.unreachable(err)
		} else {
			failure = c.refusal(res.StatusCode, response)
		}
		if errors.As(failure, new(fatalError)) {
			giveUp()
		}
		return res, err
	}
	_, err := c.chat.New(ctx, openai.ChatCompletionNewParams{},
		option.WithRequestBody("application/json", body), option.WithMiddleware(attempt), option.WithResponseBodyInto(new([]byte)))
	if failure != nil {
		return reply.Completion{}, failure
	}
	if err != nil && response == nil {
		return reply.Completion{}, err
	}
	completion, err := reply.DecodeCompletion(c.withoutKey(response))
	if err != nil {
		err = outageError{err}
	}
	return completion, err
}

// withoutKey is for servers that repeat the key in what they answer. A key such as EMPTY is no
// secret, and may be a word of the reply.
func (c *client) withoutKey(response []byte) []byte {
	if len(c.endpoint.key) < 8 {
		return response
	}
	return bytes.ReplaceAll(response, []byte(c.endpoint.key), []byte("[key]"))
}

func (c *client) unreachable(err error) error {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return outageError{fmt.Errorf("no reply in time, which --timeout sets: %w", err)}
	}
	if op, ok := errors.AsType[*net.OpError](err); !c.reached.Load() && (ok && op.Op != "read" && op.Op != "write" || neverWorks.MatchString(err.Error())) {
		return fatalError{fmt.Errorf("%s cannot be reached; check --base-url, and that the server is up: %w", c.endpoint.URL, err)}
	}
	return outageError{err}
}

var (
	neverWorks = regexp.MustCompile(`tls: |HTTP response to HTTPS client|invalid header`)
	noCredit   = regexp.MustCompile(`insufficient_quota|billing_hard_limit`)
	wrongKey   = regexp.MustCompile(`(?i)invalid.api.key|api.key.not.valid|incorrect api key|valid api key`)
	wrongModel = regexp.MustCompile(`(?i)model_not_found|(?:invalid|unknown|not a valid|no such) model|\bmodel\b.{0,120}(?:not found|not exist)`)
	wrongParam = regexp.MustCompile(`(?i)unsupported.(?:parameter|value)|(?:unknown|unrecognized).(?:request.)?(?:parameter|argument)`)
	noImages   = regexp.MustCompile(`(?i)at most \d+ image|not a multimodal|only supported by certain models|not support image`)
)

// refusal tells what a status other than success means for this request, and for the rest.
func (c *client) refusal(status int, body []byte) error {
	if status < 300 {
		return nil
	}
	err := fmt.Errorf("HTTP %d: %s", status, reply.ErrorMessage(c.withoutKey(body)))
	fatal := func(format string, args ...any) error {
		return fatalError{fmt.Errorf("%s; %s says %w", fmt.Sprintf(format, args...), c.endpoint.URL.Host, err)}
	}
	busy := status >= 500 || status == http.StatusTooManyRequests
	switch {
	case status == http.StatusPaymentRequired || noCredit.Match(body):
		return fatal("the account has no credit left")
	case busy:
		return outageError{err}
	case wrongModel.Match(body):
		return fatal("the model %q is not there; check --model", c.model)
	case status == http.StatusUnauthorized || status == http.StatusForbidden && !strings.Contains(strings.ToLower(string(body)), "moderation") || wrongKey.Match(body):
		if c.endpoint.key == "" {
			return fatal("the endpoint wants a key; set %s, or name a variable with --api-key-env", c.endpoint.keyFrom)
		}
		return fatal("the key in %s is refused", c.endpoint.keyFrom)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fatal("the model %q or the address %s is wrong; a base URL mostly ends in /v1", c.model, c.endpoint.URL)
	case wrongParam.Match(body):
		return fatal("the model refuses a sampling option; leave it out")
	case noImages.Match(body):
		return fatal("the model does not take these images; raise the server's limit, or try --no-video")
	}
	return err
}
