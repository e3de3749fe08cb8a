package openai

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
)

// A dialect is the variant of the API that a server accepts. It is learnt from the requests that
// the server rejects, which are not billed. The zero value is OpenAI's.
type dialect struct {
	limit      limitName
	stream     bool
	noSchema   bool
	audioURL   bool // older SGLang takes audio only as audio_url
	inputVideo bool // older llama.cpp takes video only as input_video
}

// limitName says under which names the token limit is sent.
type limitName int

const (
	newName   limitName = iota // OpenAI refuses the old name for its reasoning models
	bothNames                  // for a server that may silently ignore either
	oldName
)

var (
	wantsStream = anyOf(`only supports? stream`, `stream(?:ing)?.{0,30}(?:must be|required)`, `enable the stream`,
		`non-stream`)
	namesLimit      = regexp.MustCompile(`max_(?:completion_)?tokens`)
	namesSchema     = regexp.MustCompile(`(?i)response_format|json.?schema|structured.output|grammar`)
	expectsAudioURL = regexp.MustCompile(`should be .{0,2}audio_url`)
	unknownParam    = anyOf(`unsupported|not supported|unknown|unrecognized|unexpected|extra|both|same time`)
)

func (p provider) Adapt(r chat.Request, failure *chat.Error) chat.Provider {
	d := p.dialect
	switch status := failure.Status; {
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity &&
		status != http.StatusInternalServerError:
	case !d.stream && wantsStream.MatchString(failure.Body):
		d.stream = true
	case r.Params[chat.TokenLimit] != nil && namesLimit.MatchString(failure.Body) &&
		unknownParam.MatchString(failure.Body):
		if d.limit == bothNames {
			d.limit = newName
		} else {
			d.limit = oldName
		}
	case !d.audioURL && r.Count(chat.Audio) > 0 && expectsAudioURL.MatchString(failure.Body):
		d.audioURL = true
	case !d.inputVideo && r.Count(chat.Video) > 0 && strings.Contains(failure.Body, "unsupported content[].type"):
		d.inputVideo = true
	case r.Schema != nil && namesSchema.MatchString(failure.Body):
		d.noSchema = true
	}
	if d == p.dialect {
		return nil
	}
	p.dialect = d
	return p
}
