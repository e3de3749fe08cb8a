package chat

import (
	"net/http"
	"regexp"
	"strings"
)

// A dialect is how a server wants to be asked. A Client learns it from the server's refusals,
// which cost nothing. The zero value is OpenAI's.
type dialect struct {
	limit      limitName
	stream     bool
	noSchema   bool
	audioURL   bool // SGLang took sound only as audio_url before it learnt input_audio
	inputVideo bool // llama.cpp took video only as input_video before it learnt video_url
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

// adapted is the dialect in which r may succeed after this failure. It is d if there is none.
func (d dialect) adapted(r Request, failure *Error) dialect {
	switch status := failure.Status; {
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity &&
		status != http.StatusInternalServerError:
	case !d.stream && wantsStream.MatchString(failure.body):
		d.stream = true
	case r.Params[TokenLimit] != nil && namesLimit.MatchString(failure.body) && unknownParam.MatchString(failure.body):
		if d.limit == bothNames {
			d.limit = newName
		} else {
			d.limit = oldName
		}
	case !d.audioURL && r.Count(Sound) > 0 && expectsAudioURL.MatchString(failure.body):
		d.audioURL = true
	case !d.inputVideo && r.Count(Video) > 0 && strings.Contains(failure.body, "unsupported content[].type"):
		d.inputVideo = true
	case r.Schema != nil && namesSchema.MatchString(failure.body):
		d.noSchema = true
	}
	return d
}
