// Package standin serves chat completions from a Go function, in place of a model. The demo, the
// tests and the benchmarks ask it through the real client.
package standin

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // stills
	_ "image/png"  // stills
	"io"
	"net/http"
	"strings"

	"github.com/benchcut/benchcut/internal/demo/numbered"
)

// A Message is what a model is shown in one request.
type Message struct {
	Text   string
	Frames []int // the number on each image, in order
}

// Decode reads the body of a chat completion call whose images are of numbered video.
func Decode(body []byte) (m Message, err error) {
	var call struct {
		Model    string
		Messages []struct {
			Role    string
			Content []struct {
				Type, Text string
				Image      struct{ URL string } `json:"image_url"`
			}
		}
	}
	if err := json.Unmarshal(body, &call); err != nil {
		return m, err
	}
	if call.Model == "" || len(call.Messages) != 1 || call.Messages[0].Role != "user" {
		return m, errors.New("expected a model and one user message")
	}
	for _, part := range call.Messages[0].Content {
		if part.Type == "text" {
			m.Text += part.Text
			continue
		}
		prefix, data, _ := strings.Cut(part.Image.URL, ";base64,")
		still, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		if err != nil || part.Type != "image_url" || prefix != "data:image/"+format {
			return m, fmt.Errorf("a part of type %q is neither text nor an image's data URL", part.Type)
		}
		m.Frames = append(m.Frames, numbered.Read(still))
	}
	return m, nil
}

// Completion is the body of a response that carries reply. It bills ten tokens for the prompt
// and one for each word of the reply.
func Completion(reply string) []byte {
	text, _ := json.Marshal(reply) // a string always can be
	return fmt.Appendf(nil, `{"object":"chat.completion","model":"stand-in","choices":[{"index":0,"finish_reason":"stop",`+
		`"message":{"role":"assistant","content":%s}}],"usage":{"prompt_tokens":10,"completion_tokens":%d}}`, text, len(bytes.Fields(text)))
}

// A Model words its reply to a message. It is a handler of POST /v1/chat/completions.
type Model func(Message) string

func (answer Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		http.NotFound(w, r)
		return
	}
	var m Message
	body, err := io.ReadAll(r.Body)
	if err == nil {
		m, err = Decode(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(Completion(answer(m)))
}
