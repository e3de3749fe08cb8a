// Package drafttest gives tests an endpoint that answers every stage of the built-in drafting
// pipelines from a script.
package drafttest

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// An Endpoint serves chat completions on loopback, and remembers what it was asked.
type Endpoint struct {
	URL string // for --base-url

	mu    sync.Mutex
	calls []Call
}

// A Call is one request.
type Call struct {
	Model  string
	Key    string // the Authorization header
	Stage  string // the title of the reply's schema
	Text   string // of the first message
	Images [][]byte
	// Sent back are a bad reply and its fault, where the call is a repair.
	BadReply, Fault string
	Structured      bool // the schema was also given as the response's format

	schema schema
}

// A Response is a model's reply or, with a Status, a server's error.
type Response struct {
	Text   string
	CutOff bool
	Status int
}

// A Script answers calls, on several goroutines.
type Script func(Call) Response

// Serve starts an endpoint that lasts as long as the test. Serve(t, Good) never fails.
func Serve(t testing.TB, script Script) *Endpoint {
	e := new(Endpoint)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client was stopped
		}
		call, err := decode(body)
		if err != nil {
			t.Errorf("a request cannot be read: %v", err)
		}
		call.Key = r.Header.Get("Authorization")
		e.mu.Lock()
		e.calls = append(e.calls, call)
		e.mu.Unlock()
		respond(w, script(call))
	}))
	t.Cleanup(server.Close)
	e.URL = server.URL + "/v1"
	return e
}

// Take gives the calls since the last Take.
func (e *Endpoint) Take() []Call {
	e.mu.Lock()
	defer e.mu.Unlock()
	calls := slices.Clone(e.calls)
	e.calls = nil
	return calls
}

type object = map[string]any

func respond(w http.ResponseWriter, r Response) {
	w.Header().Set("Content-Type", "application/json")
	if r.Status != 0 {
		w.WriteHeader(r.Status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": r.Text}})
		return
	}
	finish := "stop"
	if r.CutOff {
		finish = "length"
	}
	_ = json.NewEncoder(w).Encode(object{
		"choices": []object{{"message": object{"role": "assistant", "content": r.Text}, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 10},
	})
}

// content is a message's parts, which may be written as one string.
type content []struct {
	Text  string
	Image struct{ URL string } `json:"image_url"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	type parts content
	if data[0] == '"' {
		*c = make(content, 1)
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*parts)(c))
}

func decode(body []byte) (Call, error) {
	var request struct {
		Model    string
		Messages []struct{ Content content }
		Format   json.RawMessage `json:"response_format"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return Call{}, err
	}
	call := Call{Model: request.Model, Structured: request.Format != nil}
	for _, part := range request.Messages[0].Content {
		call.Text += part.Text
		if _, encoded, found := strings.Cut(part.Image.URL, "base64,"); found {
			image, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				return call, err
			}
			call.Images = append(call.Images, image)
		}
	}
	if m := request.Messages; len(m) == 3 {
		call.BadReply, call.Fault = m[1].Content[0].Text, m[2].Content[0].Text
	}
	// The built-in prompts end with their schema.
	start := max(0, strings.LastIndex(call.Text, `{"title":`))
	err := json.NewDecoder(strings.NewReader(call.Text[start:])).Decode(&call.schema)
	call.Stage = call.schema.Title
	return call, err
}
