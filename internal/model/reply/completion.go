package reply

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A Completion is a model's reply, out of the chat completion that carried it.
type Completion struct {
	Model  string
	Text   string
	CutOff bool // it ran into the token limit
	Usage  Usage
}

// Usage counts the tokens that a request was billed for.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
}

// DecodeCompletion reads the body of a successful response, from an endpoint or from a batch's
// results. A body with no reply in it is a failed request, not an unparsed answer.
func DecodeCompletion(body []byte) (Completion, error) {
	var wire struct {
		Model   string
		Usage   Usage
		Choices []struct {
			FinishReason string `json:"finish_reason"`
			Message      *struct {
				Content content
				Refusal string
			}
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Completion{}, fmt.Errorf("the response is not a chat completion: %.200q", body)
	}
	if len(wire.Choices) == 0 || wire.Choices[0].Message == nil || wire.Choices[0].FinishReason == "error" {
		return Completion{}, errors.New("the response holds no reply: " + ErrorMessage(body))
	}
	choice := wire.Choices[0]
	return Completion{
		Model:  wire.Model,
		Text:   cmp.Or(string(choice.Message.Content), choice.Message.Refusal),
		CutOff: choice.FinishReason == "length",
		Usage:  wire.Usage,
	}, nil
}

// content is a message's text, which some servers send as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
}

// ErrorMessage is the gist of an error's body, as one short line.
func ErrorMessage(body []byte) string {
	var wire struct {
		Message string
		Error   struct{ Message string }
	}
	_ = json.Unmarshal(body, &wire) // a body of another shape is shown as it is
	return fmt.Sprintf("%.400q", strings.Join(strings.Fields(cmp.Or(wire.Error.Message, wire.Message, string(body))), " "))
}
