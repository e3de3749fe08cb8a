package openai

import (
	"github.com/benchcut/benchcut/internal/model/chat"

	"errors"
	"strings"
	"testing"
)

func choice(members string) string { return `{"choices":[{` + members + `}]}` }

func events(chunks ...string) string { return "data: " + strings.Join(chunks, "\n\ndata: ") + "\n\n" }

func TestReplies(t *testing.T) {
	const stop = `"finish_reason":"stop",`
	for body, want := range map[string]chat.Reply{
		`{"model":"m","choices":[{"message":{"content":"B"}}],"usage":{"prompt_tokens":7,"completion_tokens":1}}`: {
			Model: "m", Text: "B", Usage: chat.Usage{Prompt: 7, Completion: 1},
		},
		`{"error":null,"choices":[{"finish_reason":"eos","message":{"content":"B"}}]}`: {Text: "B"},

		choice(stop + `"message":{"content":null,"refusal":"No."}`):                  {Text: "No."},
		choice(stop + `"message":{"content":""}`):                                    {},
		choice(stop + `"message":{"content":null,"reasoning_content":"###C###"}`):    {Text: "###C###", Reasoning: "###C###"},
		choice(stop + `"message":{"content":"\n","reasoning":"C"}`):                  {Text: "C", Reasoning: "C"},
		choice(stop + `"message":{"content":"B","reasoning":"A?"}`):                  {Text: "B", Reasoning: "A?"},
		choice(stop + `"message":{"content":null,"audio":{"transcript":"It is C"}}`): {Text: "It is C"},
		choice(stop + `"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"A"}]},{"type":"text","text":"B"}]}`): {
			Text: "B", Reasoning: "A",
		},
		choice(`"finish_reason":"length"`):                                       {CutOff: true},
		choice(`"finish_reason":"length","message":{"reasoning":"Say ###A###"}`): {CutOff: true, Reasoning: "Say ###A###"},

		": waiting\n\n" + events(
			choice(`"delta":{"reasoning_content":"Hm"}`), choice(`"delta":{"content":"It is"}`), choice(stop+`"delta":{"content":" C"}`),
			`{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":3}}`, "[DONE]",
		): {Text: "It is C", Reasoning: "Hm", Usage: chat.Usage{Prompt: 9, Completion: 3}},
		events(choice(`"delta":{"audio":{"transcript":"D"}}`), choice(stop+`"delta":{}`)): {Text: "D"},
	} {
		if got, err := DecodeResult(200, []byte(body)); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}

func TestUsage(t *testing.T) {
	for usage, want := range map[string]chat.Usage{
		`"prompt_tokens":20,"completion_tokens":5,"total_tokens":25`:  {Prompt: 20, Completion: 5},
		`"prompt_tokens":20,"completion_tokens":5,"total_tokens":625`: {Prompt: 20, Completion: 605},
		`"prompt_tokens":20,"completion_tokens":5,"total_tokens":0`:   {Prompt: 20, Completion: 5},
		`"total_tokens":25`: {},

		`"prompt_tokens":20,"completion_tokens":5,"prompt_tokens_details":null`:                 {Prompt: 20, Completion: 5},
		`"prompt_tokens":20,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":16}`: {Prompt: 20, Completion: 5, Cached: 16},
		`"prompt_tokens":20,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":99}`: {Prompt: 20, Completion: 5, Cached: 20},
	} {
		body := `{"choices":[{"message":{"content":"B"}}],"usage":{` + usage + `}}`
		if got, err := DecodeResult(200, []byte(body)); err != nil || got.Usage != want {
			t.Errorf("%s: got %+v, %v; want %+v", usage, got.Usage, err, want)
		}
	}
}

func TestFailures(t *testing.T) {
	fault := func(members string) string { return `{"error":{` + members + `}}` }
	for _, c := range []struct {
		status  int
		body    string
		want    chat.Cause
		partial string
	}{
		{200, choice(`"finish_reason":"abort","message":{"content":"The answer is A, unl"}`), chat.Aborted, "The answer is A, unl"},
		{200, choice(`"finish_reason":"insufficient_system_resource","message":{"content":"A"}`), chat.Aborted, "A"},
		{200, events(choice(`"delta":{"content":"A"}`)), chat.Aborted, "A"},
		{200, events(choice(`"delta":{"content":"A"}`), `{"choices":[{"del`), chat.Aborted, "A"},
		{200, events(choice(`"delta":{"content":"A"}`), fault(`"code":429`), "[DONE]"), chat.RateLimited, "A"},
		{200, fault(`"code":524,"message":"Provider timed out"`), chat.Outage, ""},
		{200, fault(`"code":"402","message":"Add credits"`), chat.NoCredit, ""},
		{200, fault(`"code":"invalid_api_key"`), chat.WrongKey, ""},
		{200, `{"object":"error","code":400,"message":"Too long"}`, chat.Rejected, ""},
		{200, choice(`"finish_reason":"error","error":{"code":401},"message":{"content":"B"}`), chat.WrongKey, "B"},
		{200, `{"choices":[]}`, chat.Outage, ""},
		{200, "<html>", chat.Outage, ""},

		{200, choice(`"finish_reason":"content_filter: PROHIBITED_CONTENT","index":0`), chat.Refused, ""},
		{200, choice(`"index":0`), chat.Refused, ""},
		{200, choice(`"finish_reason":"content_filter","message":{"content":"A"}`), chat.Refused, "A"},
		{200, `{"promptFeedback":{"blockReason":"OTHER"}}`, chat.Refused, ""},
		{400, fault(`"code":"data_inspection_failed"`), chat.Refused, ""},
		{403, fault(`"message":"It requires moderation, and the input was flagged"`), chat.Refused, ""},

		{429, fault(`"code":"insufficient_quota","message":"Allocated quota exceeded, please increase your quota limit."`), chat.RateLimited, ""},
		{429, fault(`"code":"insufficient_quota","message":"Check your plan. See https://platform.openai.com/docs"`), chat.NoCredit, ""},
		{500, fault(`"message":"image input is not supported - hint: provide the mmproj"`), chat.UnsupportedPart, ""},
		{400, fault(`"message":"invalid message format"`), chat.UnsupportedPart, ""},
		{400, fault(`"message":"Invalid value: 'video_url'. Supported values are: 'text', 'image_url'"`), chat.UnsupportedPart, ""},
		{400, `{"message":"At most 0 video(s) may be provided in one prompt."}`, chat.UnsupportedPart, ""},
		{400, `{"message":"At most 10 image(s) may be provided in one prompt."}`, chat.TooManyImages, ""},
		{400, `[` + fault(`"message":"API key not valid."`) + `]`, chat.WrongKey, ""},
		{413, "Request Entity Too Large", chat.Rejected, ""},

		{400, fault(`"code":"invalid_prompt","message":"It was flagged as potentially violating our usage policy."`), chat.Refused, ""},
		{400, fault(`"code":"invalid_prompt","message":"The prompt is empty."`), chat.Rejected, ""},
		{429, fault(`"message":"Request too large for m on tokens per min (TPM): Limit 30000, Requested 36278."`), chat.TooLarge, ""},
		{413, fault(`"message":"Request too large for model m: Limit 6000, Requested 7591"`), chat.TooLarge, ""},
		{200, fault(`"code":"rate_limit_exceeded","message":"Request too large: Limit 5, Requested 6"`), chat.TooLarge, ""},
		{429, fault(`"message":"Rate limit reached for m: Limit 30000, Used 29000, Requested 2000."`), chat.RateLimited, ""},
	} {
		_, err := DecodeResult(c.status, []byte(c.body))
		if failure, ok := errors.AsType[*chat.Error](err); !ok || failure.Cause != c.want || failure.Partial.Text != c.partial {
			t.Errorf("%d %s: got %#v, want %s with %q", c.status, c.body, err, c.want, c.partial)
		}
	}
}
