package chat

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
)

// A Message is one turn of a conversation.
type Message struct {
	Role  string
	Parts []Part
}

// System makes the message that instructs a model.
func System(text string) Message { return Message{"system", []Part{TextPart(text)}} }

// User makes a message to a model.
func User(parts ...Part) Message { return Message{"user", parts} }

// Assistant makes an earlier reply of the model.
func Assistant(text string) Message { return Message{"assistant", []Part{TextPart(text)}} }

// A Request is a conversation for a model to reply to.
type Request struct {
	Model    string
	Messages []Message
	Params   Params
	// Schema is a JSON Schema that the reply should follow. Some servers ignore it, and one that
	// refuses it is asked without it, so the caller still checks the reply.
	Schema json.RawMessage
}

// Params are further members of a request's body, such as temperature and TokenLimit.
type Params map[string]json.RawMessage

// Set adds a member. A value that is not JSON is a string.
func (p *Params) Set(name, value string) error {
	if slices.Contains([]string{"", "model", "messages", "stream"}, name) || (*p)[name] != nil {
		return option.Errorf("the request parameter %q cannot be set, or is set twice", name)
	}
	compact, err := json.Marshal(json.RawMessage(value))
	if err != nil {
		if strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") {
			return option.Errorf("the value of %s is not valid JSON", name)
		}
		compact, _ = json.Marshal(value) // a string always can be
	}
	if *p == nil {
		*p = Params{}
	}
	(*p)[name] = compact
	return nil
}

// TokenLimit is the member of Params that limits a reply's length. Digests hold this name, and each
// Provider sends the limit under the name that its server reads.
const TokenLimit = "max_completion_tokens"

// Count is how many parts of a kind the request has.
func (r Request) Count(kind Kind) int {
	n := 0
	for part := range r.Parts() {
		if part.Kind == kind {
			n++
		}
	}
	return n
}

// Parts yields the parts of all messages, in order.
func (r Request) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for _, message := range r.Messages {
			for _, part := range message.Parts {
				if !yield(part) {
					return
				}
			}
		}
	}
}
