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
	System string
	Text   string
	Frames []int  // the number on each image, in order
	Sound  []byte // WAV
	Video  []byte // MP4
}

// A part is a piece of a message's content.
type part struct {
	Type, Text string
	Image      struct{ URL string }          `json:"image_url"`
	Video      struct{ URL string }          `json:"video_url"`
	Sound      struct{ Data, Format string } `json:"input_audio"`
}

// Decode reads the body of a chat completion call whose images are of numbered video.
func Decode(body []byte) (m Message, err error) {
	var call struct {
		Model    string
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &call); err != nil {
		return m, err
	}
	// OpenAI's newer models call the system message the developer's.
	if len(call.Messages) > 0 && (call.Messages[0].Role == "system" || call.Messages[0].Role == "developer") {
		var parts []part
		if content := call.Messages[0].Content; json.Unmarshal(content, &parts) == nil && len(parts) == 1 {
			m.System = parts[0].Text
		} else if err := json.Unmarshal(content, &m.System); err != nil {
			return m, err
		}
		call.Messages = call.Messages[1:]
	}
	if call.Model == "" || len(call.Messages) != 1 || call.Messages[0].Role != "user" {
		return m, errors.New("expected a model and one user message")
	}
	var parts []part
	if content := call.Messages[0].Content; json.Unmarshal(content, &parts) != nil {
		return m, json.Unmarshal(content, &m.Text)
	}
	for _, part := range parts {
		if err := m.add(part); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (m *Message) add(p part) (err error) {
	const videoPrefix = "data:video/mp4;base64,"
	switch {
	case p.Type == "text":
		m.Text += p.Text
	case p.Type == "input_audio" && p.Sound.Format == "wav":
		m.Sound, err = base64.StdEncoding.DecodeString(p.Sound.Data)
	case p.Type == "video_url" && strings.HasPrefix(p.Video.URL, videoPrefix):
		m.Video, err = base64.StdEncoding.DecodeString(p.Video.URL[len(videoPrefix):])
	default:
		prefix, data, _ := strings.Cut(p.Image.URL, ";base64,")
		still, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		if err != nil || p.Type != "image_url" || prefix != "data:image/"+format {
			return fmt.Errorf("a part of type %q is no text, image, sound or video as data", p.Type)
		}
		m.Frames = append(m.Frames, numbered.Read(still))
	}
	return err
}

// Tokens counts the message's prompt tokens, as a real server might.
func (m Message) Tokens() int {
	return 10 + len(m.System+m.Text)/4 + 256*len(m.Frames) + (len(m.Sound)+len(m.Video))/1000
}

// Completion is the body of a response that carries reply. It bills ten tokens for the prompt
// and one for each word of the reply.
func Completion(reply string) []byte { return Billed(reply, 10) }

// Billed is Completion with another count of prompt tokens.
func Billed(reply string, promptTokens int) []byte {
	text, _ := json.Marshal(reply) // a string always can be
	words := len(bytes.Fields(text))
	return fmt.Appendf(nil, `{"object":"chat.completion","model":"stand-in","choices":[{"index":0,`+
		`"finish_reason":"stop","message":{"role":"assistant","content":%s}}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`,
		text, promptTokens, words, promptTokens+words)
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
	_, _ = w.Write(Billed(answer(m), m.Tokens()))
}
