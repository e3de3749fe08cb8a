package chat

import (
	"context"
	"fmt"
	"image"
	_ "image/jpeg" // for the sizes of images
	_ "image/png"
	"maps"
	"math"
	"slices"
	"sync"
	"unicode/utf8"
)

// Bounds that hold for the tokenizers and image encoders in use.
const (
	mostCharsPerToken  = 8
	leastCharsPerToken = 2
	templateTokens     = 100  // the most that a chat template adds
	leastImageTokens   = 64   // of a large image
	mostPixelsPerToken = 4096 // of a small one
)

// received is what a Client has found out about the parts that reach the model.
type received struct {
	mu          sync.Mutex
	accepted    map[Kind]bool   // some request with such a part was answered
	verdicts    map[Kind]error  // of checkKind
	blamed      map[string]bool // by file: a request that failed with it was answered without it
	imageTokens int             // what an image costs, where that was measured
}

func newReceived() *received {
	return &received{accepted: map[Kind]bool{}, verdicts: map[Kind]error{}, blamed: map[string]bool{}}
}

// CheckReceived tells from a reply's count of prompt tokens whether the model was given all of
// its request. Some servers answer 200 all the same: `transformers serve` leaves out the kinds of
// part that a model does not take, and Ollama what exceeds its context.
//
// A kind of part that is left out altogether is an error with a fatal cause. To be sure of that, the
// first request with audio or video is sent once more without it, for a reply of one token; so is
// one whose images seem to cost nothing. A count that is merely too low gives a warning for the user.
func (c *Client) CheckReceived(ctx context.Context, r Request, reply Reply) (warning string, err error) {
	got, chars := reply.Usage.Prompt, r.textLength()
	c.received.mu.Lock() // no reply passes while the first is being checked
	defer c.received.mu.Unlock()
	for part := range r.Parts() {
		c.received.accepted[part.Kind] = true
	}
	if got == 0 || r.Count(Image)+r.Count(Audio)+r.Count(Video) == 0 {
		return "", nil
	}
	least := chars / mostCharsPerToken
	for _, kind := range []Kind{Image, Audio, Video} {
		clearlyCounted := kind == Image && got > chars/leastCharsPerToken+templateTokens
		if r.Count(kind) > 0 && got >= least && !clearlyCounted {
			if err := c.checkKind(ctx, r, kind, reply); err != nil {
				return "", err
			}
		}
	}
	if reply.MayTruncate && r.Count(Image) > 1 && c.received.imageTokens == 0 {
		c.received.imageTokens = max(1, c.measureImage(ctx, r))
	}
	if got >= least+r.Count(Image)*max(c.received.imageTokens, leastImageTokens) {
		return "", nil // whatever the images' sizes, so none is read again
	}
	for part := range r.Parts() {
		if part.Kind == Image {
			least += max(c.received.imageTokens, leastTokens(part))
		}
	}
	if got >= least {
		return "", nil
	}
	return fmt.Sprintf("the server counted %d prompt tokens for a request that needs at least %d, "+
		"so it may have dropped images or text; raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH), "+
		"or send fewer or smaller frames", got, least), nil
}

// Diagnose finds out whether a failure of Ask that names no cause, such as a bare 500, is due to
// the request's audio or video. If the server has accepted none yet, it sends the request once without.
// When that helps for three different files, the error that it returns has a fatal cause.
func (c *Client) Diagnose(ctx context.Context, r Request, failure error) error {
	const enough = 3
	if cause := CauseOf(failure); cause != Outage && cause != Rejected {
		return failure
	}
	c.received.mu.Lock()
	defer c.received.mu.Unlock()
	for part := range r.Parts() {
		if part.Kind != Audio && part.Kind != Video || c.received.accepted[part.Kind] {
			continue
		}
		file := part.SHA256()
		if _, tried := c.received.blamed[file]; !tried {
			c.received.blamed[file] = c.countTokens(ctx, r, r.without(part.Kind)) > 0
		}
		if !c.received.blamed[file] {
			continue
		}
		blamed := 0
		for _, helped := range c.received.blamed {
			if helped {
				blamed++
			}
		}
		if blamed < enough {
			return fmt.Errorf("%w; the request succeeds without its %s", failure, part.Kind)
		}
		return &Error{Cause: UnsupportedPart, Message: fmt.Sprintf(
			"%s failed on the %s of %d clips and accepted none, but answers the same requests without it; "+
				"check the server's log, or choose a model that takes %[2]s: %[4]v",
			c.endpoint.URL.Host, part.Kind, blamed, failure)}
	}
	return failure
}

func (c *Client) checkKind(ctx context.Context, r Request, kind Kind, reply Reply) error {
	verdict, known := c.received.verdicts[kind]
	if known {
		return verdict
	}
	got := reply.Usage.Prompt
	without := c.countTokens(ctx, r, r.without(kind))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// Joining the texts around a part may change the count a little. A server that gives one count
	// for every prompt says nothing.
	const slack = 3
	same := without > 0 && max(got-without, without-got) <= slack
	if same && c.countTokens(ctx, r, []Message{User(TextPart("Hi"))}) != without {
		verdict = &Error{Cause: UnsupportedPart, Partial: reply, Message: fmt.Sprintf(
			"%s ignores the %s in a request: it counts %d prompt tokens with it and %d without; "+
				"choose a model that takes it",
			c.endpoint.URL.Host, kind, got, without)}
	}
	c.received.verdicts[kind] = verdict
	return verdict
}

// measureImage gives a little less than what the smallest of a request's images costs.
func (c *Client) measureImage(ctx context.Context, r Request) int {
	var smallest Part
	fewest := math.MaxInt
	for part := range r.Parts() {
		if part.Kind != Image {
			continue
		}
		if n := pixels(part); n < fewest {
			smallest, fewest = part, n
		}
	}
	text := TextPart("Hi")
	without := c.countTokens(ctx, r, []Message{User(text)})
	if without == 0 {
		return 0
	}
	return (c.countTokens(ctx, r, []Message{User(text, smallest)}) - without) * 95 / 100
}

// countTokens is the number of prompt tokens of r with other messages, or 0 if the server does not say.
func (c *Client) countTokens(ctx context.Context, r Request, messages []Message) int {
	params := Params{}
	maps.Copy(params, r.Params)
	delete(params, "max_tokens") // the user may have set the limit under this name too
	params[TokenLimit] = []byte("1")
	reply, _ := c.Ask(ctx, Request{Model: r.Model, Messages: messages, Params: params}) // a failure proves nothing
	return reply.Usage.Prompt
}

func (r Request) without(kind Kind) []Message {
	messages := slices.Clone(r.Messages)
	for i, message := range messages {
		messages[i].Parts = slices.DeleteFunc(slices.Clone(message.Parts), func(part Part) bool {
			return part.Kind == kind
		})
	}
	return messages
}

func (r Request) textLength() int {
	n := 0
	for part := range r.Parts() {
		n += utf8.RuneCountInString(part.Text)
	}
	return n
}

func leastTokens(p Part) int { return min(leastImageTokens, pixels(p)/mostPixelsPerToken) }

func pixels(p Part) int {
	content := p.Open()
	defer content.Close()
	size, _, _ := image.DecodeConfig(content) // another format counts as small
	return size.Width * size.Height
}
