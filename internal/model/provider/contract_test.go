package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A standIn is the server's side of one API. It shares no code with the kind that it tests.
type standIn interface {
	// mediaKinds lists the kinds of part, besides text, that the API takes.
	mediaKinds() []chat.Kind
	read(r *http.Request) (key string, request chat.Request, err error)
	reply(w http.ResponseWriter, reply chat.Reply)
	// block responds as the service's content filter does.
	block(w http.ResponseWriter)
	rateLimit(w http.ResponseWriter, wait time.Duration)
	fail(w http.ResponseWriter, status int, message string)
}

var standIns = map[string]standIn{
	"openai": openAIStandIn{},
}

const testKey = "Zq9/secret+key=0123"

// A contract is one test of one kind.
type contract struct {
	*testing.T
	standIn
	service *chat.Service
}

func TestEveryKindKeepsTheContract(t *testing.T) {
	for kind, service := range kinds {
		if standIns[kind] == nil {
			t.Errorf("the kind %s needs an entry in standIns", kind)
			continue
		}
		for name, test := range map[string]func(contract){
			"parts arrive in order": testParts, "replies": testReplies, "refusal": testRefusal,
			"rate limit is retried": testRateLimitIsRetried, "rate limit's wait": testRateLimitWait,
			"failures": testFailures, "redirect": testRedirect, "malformed reply": testMalformed,
		} {
			t.Run(kind+"/"+name, func(t *testing.T) { test(contract{t, standIns[kind], service}) })
		}
	}
}

// connect serves respond on loopback, and returns a client of it and a count of its calls.
func (c contract) connect(opts chat.Options, respond http.HandlerFunc) (*chat.Client, *atomic.Int32) {
	calls := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		respond(w, r)
	}))
	c.Cleanup(server.Close)
	variables := map[string]string{"BENCHCUT_API_KEY": testKey}
	env := chat.Environment{BaseURL: server.URL + "/v1", Get: func(name string) string { return variables[name] }}
	endpoint, err := c.service.Endpoint(env)
	if err != nil {
		c.Fatal(err)
	}
	return chat.New(endpoint, opts), calls
}

var question = chat.Request{Model: "m", Messages: []chat.Message{chat.User(chat.TextPart("Which one?"))}}

func (c contract) ask(respond http.HandlerFunc) (chat.Reply, error) {
	client, _ := c.connect(chat.Options{}, respond)
	return client.Ask(c.Context(), question)
}

func testParts(c contract) {
	headers := map[chat.Kind]string{
		chat.Image: "\xff\xd8\xff\xe0", chat.Audio: "RIFF\x00\x00\x00\x00WAVEfmt ", chat.Video: "\x00\x00\x00\x0cftypmp42",
	}
	var parts []chat.Part
	for i, kind := range append(c.mediaKinds(), chat.Image) {
		parts = append(parts, chat.TextPart(fmt.Sprintf("Part \"%d\" <é>:\n", i)),
			chat.Part{Kind: kind, Data: fmt.Append([]byte(headers[kind]), i)})
	}
	params := chat.Params{chat.TokenLimit: []byte("64"), "temperature": []byte("0.5"), "top_p": []byte("0.9")}
	want := chat.Request{Model: "m", Params: params, Messages: []chat.Message{
		chat.System("Be brief."), chat.User(parts...), chat.Assistant("B"), chat.User(chat.TextPart("Why?")),
	}}
	client, calls := c.connect(chat.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if key, got, err := c.read(r); err != nil || key != testKey || !reflect.DeepEqual(got, want) {
			c.Errorf("the server got %+v with the key %q, %v; want %+v", got, key, err, want)
		}
		c.reply(w, chat.Reply{Text: "B"})
	})
	if _, err := client.Ask(c.Context(), want); err != nil || calls.Load() != 1 {
		c.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func testReplies(c contract) {
	for name, want := range map[string]chat.Reply{
		"text":                   {Text: "It is \"B\".\n", Model: "m-2026"},
		"thinking":               {Text: "B", Reasoning: "Not A."},
		"tokens":                 {Text: "B", Usage: chat.Usage{Prompt: 700, Completion: 12}},
		"cut off":                {Text: "It is", CutOff: true},
		"cut off while thinking": {Reasoning: "Perhaps A", CutOff: true},
	} {
		got, err := c.ask(func(w http.ResponseWriter, _ *http.Request) { c.reply(w, want) })
		if err != nil || got != want {
			c.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
	got, err := c.ask(func(w http.ResponseWriter, _ *http.Request) { c.reply(w, chat.Reply{Text: "It is " + testKey}) })
	if err != nil || got.Text != "It is [key]" {
		c.Errorf("a reply that repeats the key gave %+v, %v", got, err)
	}
}

// An empty reply would be scored as a wrong answer.
func testMalformed(c contract) {
	for _, body := range []string{"", "{}", `{"text": "B`, "<html>Sign in</html>"} {
		if got, err := c.ask(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }); err == nil {
			c.Errorf("the body %q gave the reply %+v", body, got)
		}
	}
}

func testRefusal(c contract) {
	client, calls := c.connect(chat.Options{Retries: 3}, func(w http.ResponseWriter, _ *http.Request) { c.block(w) })
	if _, err := client.Ask(c.Context(), question); chat.CauseOf(err) != chat.Refused || calls.Load() != 1 {
		c.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func testRateLimitIsRetried(c contract) {
	var limited atomic.Bool
	client, calls := c.connect(chat.Options{Retries: 1}, func(w http.ResponseWriter, _ *http.Request) {
		if limited.CompareAndSwap(false, true) {
			c.rateLimit(w, 0)
			return
		}
		c.reply(w, chat.Reply{Text: "B"})
	})
	if got, err := client.Ask(c.Context(), question); err != nil || got.Text != "B" || calls.Load() != 2 {
		c.Errorf("got %+v, %v after %d calls", got, err, calls.Load())
	}
}

// The test ends as soon as the client announces its wait. Package chat tests that it keeps to it.
func testRateLimitWait(c contract) {
	ctx, cancel := context.WithCancel(c.Context())
	defer cancel()
	var announced string
	opts := chat.Options{Retries: 1, Printf: func(format string, args ...any) {
		announced = fmt.Sprintf(format, args...)
		cancel()
	}}
	client, calls := c.connect(opts, func(w http.ResponseWriter, _ *http.Request) { c.rateLimit(w, 5*time.Minute) })
	if _, err := client.Ask(ctx, question); !errors.Is(err, context.Canceled) || calls.Load() != 1 {
		c.Errorf("got %v after %d calls", err, calls.Load())
	}
	testenv.Contains(c, announced, "waiting 300 s")
}

func testFailures(c contract) {
	for status, want := range map[int]chat.Cause{
		http.StatusBadRequest:          chat.Rejected,
		http.StatusUnauthorized:        chat.WrongKey,
		http.StatusTooManyRequests:     chat.RateLimited,
		http.StatusInternalServerError: chat.Outage,
		http.StatusServiceUnavailable:  chat.Outage,
	} {
		_, err := c.ask(func(w http.ResponseWriter, _ *http.Request) { c.fail(w, status, "It failed for "+testKey) })
		failure, ok := errors.AsType[*chat.Error](err)
		if !ok || failure.Cause != want || failure.Status != status {
			c.Errorf("HTTP %d: got %#v, want %s", status, err, want)
			continue
		}
		testenv.Contains(c, err.Error(), "It failed for [key]")
		if all := fmt.Sprintf("%#v", failure); strings.Contains(all, "secret") {
			c.Errorf("HTTP %d: the key is in %s", status, all)
		}
	}
}

func testRedirect(c contract) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.Errorf("another server got a request with the headers %v", r.Header)
		c.reply(w, chat.Reply{Text: "B"})
	}))
	defer other.Close()
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		_, err := c.ask(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL+r.URL.Path, status) })
		if chat.CauseOf(err) != chat.WrongAddress {
			c.Errorf("HTTP %d: got %v", status, err)
		}
	}
}
