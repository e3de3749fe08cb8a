// Package drafttest gives tests an endpoint that answers every stage of the built-in drafting
// pipelines from a script.
package drafttest

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
)

// An Endpoint serves chat completions on loopback, and remembers what it was asked.
type Endpoint struct {
	*modeltest.Endpoint
	t     testing.TB
	taken int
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
	noMessage := func([]byte) (m standin.Message, err error) { return m, nil } // a repair has several
	serve := func(c modeltest.Call, w http.ResponseWriter) { respond(w, script(decode(t, c))) }
	return &Endpoint{Endpoint: modeltest.ServeAny(t, noMessage, serve), t: t}
}

// Take gives the calls since the last Take.
func (e *Endpoint) Take() (calls []Call) {
	for _, c := range e.Calls()[e.taken:] {
		calls = append(calls, decode(e.t, c))
	}
	e.taken += len(calls)
	return calls
}

type object = map[string]any

func respond(w http.ResponseWriter, r Response) {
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

func decode(t testing.TB, c modeltest.Call) Call {
	var request struct {
		Model    string
		Messages []struct{ Content content }
		Format   json.RawMessage `json:"response_format"`
	}
	if err := json.Unmarshal([]byte(c.Body), &request); err != nil {
		t.Errorf("a request cannot be read: %v", err)
		return Call{}
	}
	call := Call{Model: request.Model, Key: c.Header.Get("Authorization"), Structured: request.Format != nil}
	for _, part := range request.Messages[0].Content {
		call.Text += part.Text
		if _, encoded, found := strings.Cut(part.Image.URL, "base64,"); found {
			image, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				t.Errorf("an image cannot be read: %v", err)
			}
			call.Images = append(call.Images, image)
		}
	}
	if m := request.Messages; len(m) == 3 {
		call.BadReply, call.Fault = m[1].Content[0].Text, m[2].Content[0].Text
	}
	// The built-in prompts end with their schema.
	start := max(0, strings.LastIndex(call.Text, `{"title":`))
	if err := json.NewDecoder(strings.NewReader(call.Text[start:])).Decode(&call.schema); err != nil {
		t.Errorf("a request's schema cannot be read: %v", err)
	}
	call.Stage = call.schema.Title
	return call
}
