package provider

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
)

type openAIStandIn struct{}

func (openAIStandIn) mediaKinds() []chat.Kind { return []chat.Kind{chat.Image, chat.Audio, chat.Video} }

func (openAIStandIn) read(r *http.Request) (key string, request chat.Request, err error) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" ||
		r.Header.Get("Content-Type") != "application/json" {
		return "", request, fmt.Errorf("%s %s is not a chat completion call", r.Method, r.URL)
	}
	var body struct {
		Model       string
		Limit       json.RawMessage `json:"max_completion_tokens"`
		Temperature json.RawMessage
		TopP        json.RawMessage `json:"top_p"`
		Messages    []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return "", request, err
	}
	request = chat.Request{Model: body.Model, Params: chat.Params{
		chat.TokenLimit: body.Limit, "temperature": body.Temperature, "top_p": body.TopP,
	}}
	for _, message := range body.Messages {
		parts, err := readOpenAIContent(message.Content)
		if err != nil {
			return "", request, err
		}
		request.Messages = append(request.Messages, chat.Message{Role: message.Role, Parts: parts})
	}
	_, key, _ = strings.Cut(r.Header.Get("Authorization"), "Bearer ")
	return key, request, nil
}

func readOpenAIContent(content []byte) (parts []chat.Part, err error) {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return []chat.Part{chat.TextPart(text)}, nil
	}
	var list []struct {
		Type, Text string
		Image      struct{ URL string }  `json:"image_url"`
		Video      struct{ URL string }  `json:"video_url"`
		Audio      struct{ Data []byte } `json:"input_audio"`
	}
	if err := json.Unmarshal(content, &list); err != nil {
		return nil, err
	}
	kinds := map[string]chat.Kind{
		"text": chat.Text, "image_url": chat.Image, "input_audio": chat.Audio, "video_url": chat.Video,
	}
	for _, p := range list {
		part := chat.Part{Kind: kinds[p.Type], Text: p.Text, Data: p.Audio.Data}
		if _, data, found := strings.Cut(cmp.Or(p.Image.URL, p.Video.URL), ";base64,"); found {
			if part.Data, err = base64.StdEncoding.DecodeString(data); err != nil {
				return nil, err
			}
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (openAIStandIn) reply(w http.ResponseWriter, reply chat.Reply) {
	finish := "stop"
	if reply.CutOff {
		finish = "length"
	}
	fmt.Fprintf(w, `{"model":%q,"choices":[{"finish_reason":%q,"message":{"content":%q,"reasoning_content":%q}}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		reply.Model, finish, reply.Text, reply.Reasoning, reply.Usage.Prompt, reply.Usage.Completion)
}

func (openAIStandIn) block(w http.ResponseWriter) {
	fmt.Fprint(w, `{"choices":[{"finish_reason":"content_filter","message":{"content":null}}]}`)
}

func (s openAIStandIn) rateLimit(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", fmt.Sprint(wait.Seconds()))
	s.fail(w, http.StatusTooManyRequests, "Rate limit reached")
}

func (openAIStandIn) fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"message":%q}}`, message)
}
