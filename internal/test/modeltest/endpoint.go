package modeltest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
)

// An Endpoint serves chat completions on loopback, and remembers what it was sent.
type Endpoint struct {
	URL string // for --base-url

	mu    sync.Mutex
	calls []Call
}

// A Call is one request to an Endpoint.
type Call struct {
	standin.Message
	Number int // in order of arrival, from 0
	Header http.Header
	Body   string
}

// Serve starts an endpoint that lasts as long as the test.
func Serve(t testing.TB, respond func(Call, http.ResponseWriter)) *Endpoint {
	return ServeAny(t, standin.Decode, respond)
}

// ServeAny is Serve for requests of any form, whose Message is what decode gives.
func ServeAny(
	t testing.TB, decode func([]byte) (standin.Message, error), respond func(Call, http.ResponseWriter),
) *Endpoint {
	e := new(Endpoint)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client was killed
		}
		message, err := decode(body)
		if err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("%s: %v in %.300s", r.URL, err, body)
		}
		e.mu.Lock()
		call := Call{message, len(e.calls), r.Header, string(body)}
		e.calls = append(e.calls, call)
		e.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		respond(call, w)
	}))
	t.Cleanup(server.Close)
	e.URL = server.URL + "/v1"
	return e
}

// Answering is an endpoint that never fails.
func Answering(t testing.TB, model standin.Model) *Endpoint {
	return Serve(t, func(c Call, w http.ResponseWriter) { Reply(w, model(c.Message)) })
}

// Reply responds with what a model wrote.
func Reply(w http.ResponseWriter, text string) { _, _ = w.Write(standin.Completion(text)) }

// Calls lists the requests so far.
func (e *Endpoint) Calls() []Call {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.calls)
}
