package chat

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
)

// A Service is one kind of API: where its maker hosts it, and how to speak it. Package provider
// lists the kinds.
type Service struct {
	Name string // for messages
	URL  string // the base URL of the maker's own host
	// URLVariable and KeyVariable are the environment variables that the maker's SDKs read.
	URLVariable, KeyVariable string
	// ChatPath is removed from the end of a base URL, where users often paste it.
	ChatPath string
	// New makes the Provider of one Client. makersHost says that the endpoint is on the host of URL.
	New func(makersHost, stream bool) Provider
}

func (s *Service) hosts(address *url.URL) bool {
	own, err := url.Parse(s.URL)
	return err == nil && own.Hostname() == address.Hostname()
}

// A Provider translates between this package's types and the wire format of one API. It opens no
// connection and never retries: the Client does that, and removes keys from each body before a
// Provider sees it. It must be safe for concurrent use.
//
// What only some APIs can do is an optional interface, such as Adapter or Transcriber.
type Provider interface {
	// Authorize adds an API key to the headers of a call.
	Authorize(header http.Header, key string)
	// Encode makes the call that sends a request. It adds the content of parts to the Body, and reads none.
	Encode(r Request) (Call, error)
	// Decode reads the body of a successful response, which may be an event stream that ends early.
	// Unless the model finished its reply or reached the token limit, it returns an *Error.
	Decode(body []byte) (Reply, error)
	// Classify says what a response with a status of 300 or above means.
	Classify(status int, body []byte) *Error
}

// A Call is one HTTP POST request to an endpoint.
type Call struct {
	Path   string // below the base URL
	Header http.Header
	Body   *Body
}

// Send makes one attempt at a call, with the Client's key, timeout and redirect policy. It returns
// the body of a successful response.
type Send func(context.Context, Call) ([]byte, error)

// An Adapter is a Provider whose servers differ in the requests that they accept.
type Adapter interface {
	// Adapt returns a Provider that encodes r in a way that may avoid the failure, or nil if it knows
	// of none. The Client tries that at once, and keeps it if it succeeds.
	Adapt(r Request, failure *Error) Provider
}

// A Transcriber is a Provider whose API has speech recognition.
type Transcriber interface {
	// Transcribe makes one attempt at Client.Transcribe.
	Transcribe(ctx context.Context, send Send, model, language string, wav []byte) (Transcription, error)
}

var eventStreamStart = regexp.MustCompile(`^\s*(?:data|event|id|retry|):`)

// IsEventStream reports whether a response's body consists of server-sent events.
func IsEventStream(body []byte) bool { return eventStreamStart.Match(body) }
