package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

// Patterns in the error messages of known servers.
var (
	noCredit = anyOf(`billing_hard_limit`, `credit balance is too low`, `"arrearage"`,
		`free (?:allocated quota|tier of the model)`)
	// OpenAI's insufficient_quota means that the credit is used up, and DashScope's is a per-minute limit.
	quota      = anyOf(`insufficient_quota`)
	finalQuota = anyOf(`platform\.openai\.com`)
	wrongKey   = anyOf(`invalid.api.key`, `api.key.not.valid`, `incorrect api key`, `valid api key`)
	wrongModel = anyOf(`model_not_found`, `(?:invalid|unknown|not a valid|no such) model`,
		`\bmodel\b.{0,120}(?:not found|not exist)`)
	wrongParam = anyOf(`unsupported.(?:parameter|value|fields)`,
		`(?:unknown|unrecognized|unexpected).(?:request.)?(?:parameter|argument|fields|keys)`)
	filtered = anyOf(`content_filter`, `content.(?:management.)?policy`, `moderation`, `data_?inspection_?failed`,
		`prohibited_content`, `violat\w+ .{0,20}usage (?:polic|guideline)`)
	overRate   = anyOf(`request too large.{0,300}limit:? \d+, requested:? \d+`) // OpenAI's 429, Groq's 413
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

func (p provider) Classify(status int, body []byte) *chat.Error {
	failure := &chat.Error{
		Cause: causeOf(status, body), Status: status,
		Message: fmt.Sprintf("HTTP %d: %s", status, summarize(body)), Body: string(body),
	}
	failure.QuotaSpent = failure.Cause == chat.RateLimited && quota.Match(body)
	if failure.QuotaSpent && p.atOpenAI {
		failure.Cause = chat.NoCredit
	}
	return failure
}

func causeOf(status int, body []byte) chat.Cause {
	switch {
	case status == http.StatusPaymentRequired || noCredit.Match(body):
		return chat.NoCredit
	case quota.Match(body) && (status != http.StatusTooManyRequests || finalQuota.Match(body) || errorText(body) == ""):
		return chat.NoCredit
	case overRate.Match(body):
		return chat.TooLarge
	case status == http.StatusTooManyRequests:
		return chat.RateLimited
	case unsupported.Match(body):
		return chat.UnsupportedPart
	case manyImages.Match(body):
		return chat.TooManyImages
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return chat.Outage
	case filtered.Match(body):
		return chat.Refused
	case wrongModel.Match(body):
		return chat.WrongModel
	case status == http.StatusUnauthorized || status == http.StatusForbidden || wrongKey.Match(body):
		return chat.WrongKey
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status < http.StatusBadRequest:
		return chat.WrongAddress
	case wrongParam.Match(body):
		return chat.WrongParam
	}
	return chat.Rejected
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
	case isSet(object.Code) && causeOf(http.StatusBadRequest, body) != chat.Rejected:
		return http.StatusBadRequest
	}
	return http.StatusBadGateway
}

func errorText(body []byte) string {
	object := readError(body)
	return cmp.Or(object.Message, object.Detail)
}

// summarize shortens an error's body to one line.
func summarize(body []byte) string {
	return fmt.Sprintf("%.400q", strings.Join(strings.Fields(cmp.Or(errorText(body), string(body))), " "))
}
