package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
)

// response is a chat completion, or one chunk of a stream.
type response struct {
	Model          string
	Fingerprint    string `json:"system_fingerprint"`
	Usage          *usage
	Error          json.RawMessage
	PromptFeedback struct{ BlockReason string }
	Choices        []struct {
		Index          int
		FinishReason   string `json:"finish_reason"`
		Message, Delta *message
		Error          json.RawMessage
	}
}

type usage struct {
	chat.Usage
	Total   int `json:"total_tokens"`
	Details struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

// billed includes the thinking that Gemini and Grok bill as output, but count only in the total.
func (u usage) billed() chat.Usage {
	if u.Prompt > 0 {
		u.Completion = max(u.Completion, u.Total-u.Prompt)
		u.Cached = max(0, min(u.Details.Cached, u.Prompt))
	}
	return u.Usage
}

type message struct {
	Content          content
	Refusal          string
	Reasoning        content
	ReasoningContent content `json:"reasoning_content"`
	Audio            struct{ Transcript string }
}

// content is a message's text, which some servers send as a list of parts.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type, Text string
		Thinking   content
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		if part.Type == "text" {
			c.text += part.Text
		}
		c.thinking += part.Thinking.text
	}
	return nil
}

// A replyBuilder gathers a reply from a whole response, or from the chunks of a stream.
type replyBuilder struct {
	provider provider

	text, spoken, reasoning strings.Builder

	model, fingerprint, finish string
	usage                      chat.Usage
	hasChoice, hasMessage      bool
	errorBody                  []byte
}

func (b *replyBuilder) add(body []byte) error {
	var r response
	if err := json.Unmarshal(body, &r); err != nil {
		message := fmt.Sprintf("the response is not a chat completion: %.200q", body)
		return &chat.Error{Cause: chat.Outage, Message: message}
	}
	b.model = cmp.Or(r.Model, b.model)
	b.fingerprint = cmp.Or(r.Fingerprint, b.fingerprint)
	if r.Usage != nil {
		b.usage = r.Usage.billed()
	}
	if isSet(r.Error) {
		b.errorBody = body
	}
	if r.PromptFeedback.BlockReason != "" {
		b.finish = "blocked: " + r.PromptFeedback.BlockReason
	}
	for _, choice := range r.Choices {
		if choice.Index != 0 {
			continue
		}
		b.hasChoice, b.finish = true, cmp.Or(choice.FinishReason, b.finish)
		if isSet(choice.Error) {
			b.errorBody = fmt.Appendf(nil, `{"error":%s}`, choice.Error)
		}
		if m := cmp.Or(choice.Message, choice.Delta); m != nil {
			b.hasMessage = true
			b.text.WriteString(cmp.Or(m.Content.text, m.Refusal))
			b.spoken.WriteString(m.Audio.Transcript)
			b.reasoning.WriteString(cmp.Or(m.ReasoningContent.text, m.Reasoning.text, m.Content.thinking))
		}
		break
	}
	return nil
}

func isSet(value json.RawMessage) bool {
	return len(value) > 0 && string(value) != "null" && string(value) != `""` && string(value) != "{}"
}

// The values of finish_reason, over all servers. Any other means that the reply was aborted.
var (
	finished = anyOf(`^(?:stop|eos|eos_token|end_turn|stop_sequence|complete|tool_calls|function_call)$`)
	cutOff   = anyOf(`^(?:length|max_tokens|model_length|model_context_window_exceeded|repetition)$`)
	blocked  = anyOf(`content_filter|safety|recitation|prohibited|block|spii|sensitive|refusal|guardrail`)
)

// reply turns what was gathered from body into a reply or a failure. complete says that the response
// did not end early.
func (b *replyBuilder) reply(body []byte, complete bool) (chat.Reply, error) {
	r := chat.Reply{
		Model: b.model, Text: b.text.String(), Reasoning: b.reasoning.String(),
		Usage: b.usage, Fingerprint: b.fingerprint, MayTruncate: b.fingerprint == "fp_ollama",
	}
	if strings.TrimSpace(r.Text) == "" {
		r.Text = cmp.Or(b.spoken.String(), r.Text)
	}
	fail := func(cause chat.Cause, message string) (chat.Reply, error) {
		return chat.Reply{}, &chat.Error{Cause: cause, Partial: r, Message: message}
	}
	switch {
	case b.errorBody != nil:
		failure := b.provider.Classify(statusInside(b.errorBody), b.errorBody)
		failure.Partial = r
		return chat.Reply{}, failure
	case blocked.MatchString(b.finish):
		return fail(chat.Refused, fmt.Sprintf("the service blocked the reply (%.60q)", b.finish))
	case cutOff.MatchString(b.finish):
		r.CutOff = true
		return r, nil // reasoning that was cut off is no answer
	case b.finish != "" && !finished.MatchString(b.finish):
		return fail(chat.Aborted, fmt.Sprintf("the server aborted the reply (%.60q)", b.finish))
	case b.finish == "" && !complete:
		return fail(chat.Aborted, "the stream ended before the reply did")
	case b.hasChoice && !b.hasMessage:
		return fail(chat.Refused, "the service withheld the reply")
	case !b.hasChoice && statusInside(body) != http.StatusBadGateway: // an error with no "error" around it
		return chat.Reply{}, b.provider.Classify(statusInside(body), body)
	case !b.hasChoice || b.finish == "" && r.Text == "" && r.Reasoning == "":
		return fail(chat.Outage, "the response contains no reply: "+summarize(body))
	}
	if strings.TrimSpace(r.Text) == "" {
		r.Text = cmp.Or(r.Reasoning, r.Text)
	}
	return r, nil
}

// DecodeResult reads one response in the results file of a batch. Unless the model finished its
// reply or reached the token limit, it returns a *chat.Error.
func DecodeResult(status int, body []byte) (chat.Reply, error) {
	if status >= http.StatusMultipleChoices {
		return chat.Reply{}, provider{}.Classify(status, body)
	}
	return provider{}.Decode(body)
}

func (p provider) Decode(body []byte) (chat.Reply, error) {
	b := replyBuilder{provider: p}
	if chat.IsEventStream(body) {
		return b.readStream(body)
	}
	if err := b.add(body); err != nil {
		return chat.Reply{}, err
	}
	return b.reply(body, true)
}

// readStream reads server-sent events, each of which has its JSON on one line.
func (b *replyBuilder) readStream(body []byte) (chat.Reply, error) {
	for line := range bytes.Lines(body) {
		field, data, _ := bytes.Cut(line, []byte(":"))
		switch data = bytes.TrimSpace(data); {
		case string(field) == "error": // as llama.cpp sends one
			b.errorBody = data
		case string(field) != "data" || len(data) == 0:
		case string(data) == "[DONE]":
			return b.reply(nil, true)
		case b.add(data) != nil:
			b.finish = ""
			return b.reply(nil, false)
		}
	}
	return b.reply(nil, false)
}
