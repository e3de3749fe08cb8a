package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Cause says why a request got no answer. Its text is stored, and shown in coverage.
type Cause string

// Causes that may pass, so that a Client tries again.
const (
	Outage      Cause = "server_error"
	RateLimited Cause = "rate_limited"
	TimedOut    Cause = "timed_out"
	Aborted     Cause = "aborted" // the server broke off a reply
)

// Causes that lie in the one request.
const (
	Refused       Cause = "refused" // by the service's filter; a model's own refusal is a reply
	TooManyImages Cause = "too_many_images"
	Rejected      Cause = "rejected" // any other fault of the request, such as its length
)

// Causes that every other request would meet too.
const (
	Unreachable     Cause = "unreachable"
	NoCredit        Cause = "no_credit"
	WrongKey        Cause = "wrong_key"
	WrongModel      Cause = "wrong_model"
	WrongAddress    Cause = "wrong_address"
	WrongParam      Cause = "wrong_parameter"
	UnsupportedPart Cause = "unsupported_input"
	LongWait        Cause = "long_wait" // the server asks for more patience than a run has
)

// Passing reports whether the same request may succeed later.
func (c Cause) Passing() bool {
	return c == Outage || c == RateLimited || c == TimedOut || c == Aborted
}

// Fatal reports whether there is no use in sending other requests.
func (c Cause) Fatal() bool {
	return c != "" && !c.Passing() && c != Refused && c != TooManyImages && c != Rejected
}

// An Error is a request that got no answer.
type Error struct {
	Cause  Cause
	Status int // of HTTP, or that an error inside a 200 states; 0 if there was none
	// Partial is what came of the reply, and the tokens that all attempts were billed for.
	Partial Reply

	message, body string
	wait          time.Duration // as the server asks
	err           error
}

func (e *Error) Error() string { return e.message }
func (e *Error) Unwrap() error { return e.err }

// CauseOf is the cause of an *Error in err's chain, or empty.
func CauseOf(err error) Cause {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Cause
	}
	return ""
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

// How servers word their errors.
var (
	noCredit = anyOf(`billing_hard_limit`, `credit balance is too low`, `"arrearage"`,
		`free (?:allocated quota|tier of the model)`)
	// OpenAI's insufficient_quota is the end of the credit, and DashScope's is a limit per minute.
	quota      = anyOf(`insufficient_quota`)
	finalQuota = anyOf(`platform\.openai\.com`)
	wrongKey   = anyOf(`invalid.api.key`, `api.key.not.valid`, `incorrect api key`, `valid api key`)
	wrongModel = anyOf(`model_not_found`, `(?:invalid|unknown|not a valid|no such) model`,
		`\bmodel\b.{0,120}(?:not found|not exist)`)
	wrongParam = anyOf(`unsupported.(?:parameter|value|fields)`,
		`(?:unknown|unrecognized|unexpected).(?:request.)?(?:parameter|argument|fields|keys)`)
	filtered = anyOf(`content_filter`, `content.(?:management.)?policy`, `moderation`, `data_?inspection_?failed`,
		`prohibited_content`)
	manyImages = anyOf(`at most [1-9]\d* image`, `too many images`, `image count \d+ exceeds`,
		`(?:up to|maximum(?: of)?) \d+ images`)
	unsupported = anyOf(
		`(?:image|audio|video) input is not supported`, // llama.cpp
		`unsupported content\[\]\.type`,
		`at most 0 (?:image|audio|video)`, // vLLM
		`not a multimodal`,
		`unknown part type`,
		`only supported by certain models`, // OpenAI
		`invalid value: .{0,2}(?:video_url|input_audio)`,
		`content blocks are expected to be`,
		`invalid message format`, // Ollama
		`missing data required for (?:image|audio)`,
		`not support (?:image|audio|video|vision|multi-?modal)`,
		`no endpoints found that support \w+ (?:input|url)`, // OpenRouter
		`(?:unknown variant|unsupported|invalid content type).{0,20}(?:image_url|video_url|input_audio)`,
	)
)

// statusError tells what a status other than success means.
func statusError(status int, body []byte) *Error {
	return &Error{
		Cause: causeOf(status, body), Status: status,
		message: fmt.Sprintf("HTTP %d: %s", status, gist(body)), body: string(body),
	}
}

func causeOf(status int, body []byte) Cause {
	switch {
	case status == http.StatusPaymentRequired || noCredit.Match(body):
		return NoCredit
	case quota.Match(body) && (status != http.StatusTooManyRequests || finalQuota.Match(body) || errorText(body) == ""):
		return NoCredit
	case status == http.StatusTooManyRequests:
		return RateLimited
	case unsupported.Match(body):
		return UnsupportedPart
	case manyImages.Match(body):
		return TooManyImages
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return Outage
	case filtered.Match(body):
		return Refused
	case wrongModel.Match(body):
		return WrongModel
	case status == http.StatusUnauthorized || status == http.StatusForbidden || wrongKey.Match(body):
		return WrongKey
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status < http.StatusBadRequest:
		return WrongAddress
	case wrongParam.Match(body):
		return WrongParam
	}
	return Rejected
}

// errorObject is an error as servers send it: by itself, or under "error".
type errorObject struct {
	Code, Status json.RawMessage
	Message      string
	Detail       string
	Error        json.RawMessage
}

// readError takes what it can: a body of another shape is shown as it is.
func readError(body []byte) errorObject {
	var outer, inner errorObject
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &outer) // Gemini sends a list of one
	if !isSet(outer.Error) {
		return outer
	}
	if json.Unmarshal(outer.Error, &inner.Message) != nil {
		_ = json.Unmarshal(outer.Error, &inner)
	}
	return inner
}

// statusInside is the status that an error inside a 200 stands for.
func statusInside(body []byte) int {
	object := readError(body)
	for _, code := range []json.RawMessage{object.Code, object.Status} {
		if n, err := strconv.Atoi(strings.Trim(string(code), `"`)); err == nil && n >= 400 && n < 600 {
			return n
		}
	}
	switch {
	case quota.Match(body) || bytes.Contains(body, []byte("rate_limit")):
		return http.StatusTooManyRequests
	case isSet(object.Code) && causeOf(http.StatusBadRequest, body) != Rejected:
		return http.StatusBadRequest
	}
	return http.StatusBadGateway
}

func errorText(body []byte) string {
	object := readError(body)
	return cmp.Or(object.Message, object.Detail)
}

// gist is an error's body as one short line.
func gist(body []byte) string {
	return fmt.Sprintf("%.400q", strings.Join(strings.Fields(cmp.Or(errorText(body), string(body))), " "))
}
