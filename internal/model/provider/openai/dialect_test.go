package openai

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Each server rejects a body that contains one thing, and the client then keeps to another.
func TestDialects(t *testing.T) {
	r := chat.Request{
		Model: "m", Params: chat.Params{chat.TokenLimit: []byte("5")}, Schema: []byte(`{"type":"object"}`),
		Messages: []chat.Message{chat.User(
			chat.Part{Kind: chat.Audio, Data: []byte("RIFF\x00\x00\x00\x00WAVEfmt ")},
			chat.Part{Kind: chat.Video, Data: []byte("video")},
		)},
	}
	for _, c := range []struct{ refused, message, want string }{
		{"nothing", "", `"max_completion_tokens":5,"max_tokens":5,"response_format":{"type":"json_schema"`},
		{`"max_tokens"`, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", `"max_completion_tokens":5`},
		{`"max_completion_tokens"`, "Extra inputs are not permitted: max_completion_tokens", `"max_tokens":5`},
		{`}},"messages"`, "This model only support stream mode", `"stream":true`},
		{"response_format", "response_format is unavailable", `"max_tokens":5,"messages"`},
		{"video_url", "unsupported content[].type", `{"type":"input_video","input_video":{"data":"dmlkZW8="}}`},
		{"input_audio", "Input should be 'audio_url'", `{"url":"data:audio/wav;base64,UklGR`},
	} {
		bodies := make(chan string, 10)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bodies <- string(body); strings.Contains(string(body), c.refused) {
				http.Error(w, c.message, http.StatusBadRequest)
				return
			}
			fmt.Fprint(w, choice(`"message":{"content":"C"}`))
		}))
		t.Cleanup(server.Close)
		endpoint, err := Service.Endpoint(chat.Environment{BaseURL: server.URL, Get: func(string) string { return "" }})
		if err != nil {
			t.Fatal(err)
		}
		client := chat.New(endpoint, chat.Options{})
		_, first := client.Ask(t.Context(), r)
		for len(bodies) > 0 {
			<-bodies
		}
		if _, err := client.Ask(t.Context(), r); first != nil || err != nil || len(bodies) != 1 {
			t.Fatalf("%s: got %v, then %v after %d calls", c.message, first, err, len(bodies))
		}
		testenv.Contains(t, <-bodies, c.want)
	}
}

func TestOpenAIItselfDiffersFromCompatibleServers(t *testing.T) {
	const quota = `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota."}}`
	for atOpenAI, want := range map[bool]struct {
		body  string
		cause chat.Cause
	}{
		true:  {`{"model":"m","max_completion_tokens":5,"messages":[]}`, chat.NoCredit},
		false: {`{"model":"m","max_completion_tokens":5,"max_tokens":5,"messages":[]}`, chat.RateLimited},
	} {
		p := Service.New(atOpenAI, false)
		call, err := p.Encode(chat.Request{Model: "m", Params: chat.Params{chat.TokenLimit: []byte("5")}})
		testenv.OK(t, err)
		var body strings.Builder
		err = call.Body.Copy(&body)
		cause := p.Classify(http.StatusTooManyRequests, []byte(quota)).Cause
		if err != nil || body.String() != want.body || cause != want.cause {
			t.Errorf("at OpenAI: %v; got %s, %v and %s", atOpenAI, &body, err, cause)
		}
	}
}
