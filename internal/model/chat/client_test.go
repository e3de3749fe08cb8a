package chat_test

import (
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"

	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A script answers calls in place of a network.
type script struct {
	respond func(body string, w http.ResponseWriter)
	bodies  []string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	s.bodies = append(s.bodies, string(body))
	w := httptest.NewRecorder()
	s.respond(string(body), w)
	return w.Result(), err
}

func scripted(t *testing.T, opts chat.Options, respond func(body string, w http.ResponseWriter)) (*chat.Client, *script) {
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: "http://127.0.0.1:1/v1", Get: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	c, s := chat.New(endpoint, opts), &script{respond: respond}
	c.SetTransport(s)
	return c, s
}

func answer(w io.Writer, promptTokens int) {
	fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":"C"}}],"usage":{"prompt_tokens":%d}}`, promptTokens)
}

var soundPart = chat.Part{Kind: chat.Audio, Data: []byte("RIFF\x00\x00\x00\x00WAVEfmt ")}

func asking(parts ...chat.Part) chat.Request {
	return chat.Request{Model: "m", Messages: []chat.Message{chat.User(append([]chat.Part{chat.TextPart("Which one is it?")}, parts...)...)}}
}

func TestAConnectionIsNotUsedAgainAfterACrash(t *testing.T) {
	var crashed atomic.Value // the address of the connection
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch crashed.Load() {
		case nil:
			crashed.Store(r.RemoteAddr)
			http.Error(w, "Internal Server Error", http.StatusInternalServerError)
		case r.RemoteAddr:
			panic(http.ErrAbortHandler)
		default:
			answer(w, 10)
		}
	}))
	defer server.Close()
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: server.URL, Get: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	client := chat.New(endpoint, chat.Options{})
	if _, err := client.Ask(t.Context(), asking()); chat.CauseOf(err) != chat.Outage {
		t.Fatalf("the first call gave %v, want an outage", err)
	}
	if _, err := client.Ask(t.Context(), asking()); err != nil {
		t.Errorf("the next call failed: %v", err)
	}
}

func TestWaits(t *testing.T) {
	const quota = `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota."}}`
	for name, c := range map[string]struct {
		retryAfter, body string
		limited          time.Duration
		want             chat.Cause
		said             string
	}{
		"as asked":          {"300", "", 300 * time.Second, "", "waiting 300 s"},
		"not for a day":     {"86400", "", 24 * time.Hour, chat.LongWait, ""},
		"a minute's quota":  {"", quota, time.Minute, "", ""},
		"a quota that ends": {"", quota, 24 * time.Hour, chat.NoCredit, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, said := time.Now(), ""
			opts := chat.Options{Retries: chat.DefaultRetries, Printf: func(format string, args ...any) { said += fmt.Sprintf(format, args...) }}
			client, s := scripted(t, opts, func(_ string, w http.ResponseWriter) {
				if time.Since(began) >= c.limited {
					answer(w, 1)
					return
				}
				w.Header().Set("Retry-After", c.retryAfter)
				http.Error(w, c.body, http.StatusTooManyRequests)
			})
			_, err := client.Ask(t.Context(), asking())
			if chat.CauseOf(err) != c.want || !strings.Contains(said, c.said) || c.retryAfter != "" && len(s.bodies) > 2 {
				t.Errorf("%s: got %v after %d calls, and said %q", name, err, len(s.bodies), said)
			}
		})
	}
}

func TestAnAbortedReplyIsAskedAgainAndBilled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		client, _ := scripted(t, chat.Options{Retries: 1}, func(_ string, w http.ResponseWriter) {
			if calls++; calls > 1 {
				answer(w, 7)
				return
			}
			fmt.Fprint(w, `{"choices":[{"finish_reason":"abort","message":{"content":"A"}}],"usage":{"prompt_tokens":7}}`)
		})
		if got, err := client.Ask(t.Context(), asking()); err != nil || got.Text != "C" || got.Usage.Prompt != 14 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestPartsThatNeverReachTheModel(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 640, 480))); err != nil {
		t.Fatal(err)
	}
	still := chat.ImagePart(picture.Bytes())
	for name, c := range map[string]struct {
		image, sound, context int // tokens
		fingerprint           string
		doubt                 bool
		want                  chat.Cause
	}{
		"all arrive":           {image: 300, sound: 50, context: 9000},
		"sound is ignored":     {image: 300, context: 9000, want: chat.UnsupportedPart},
		"images are ignored":   {sound: 50, context: 9000, want: chat.UnsupportedPart},
		"a context too small":  {image: 300, sound: 50, context: 200, doubt: true},
		"Ollama drops one":     {image: 300, sound: 50, context: 1000, fingerprint: "fp_ollama", doubt: true},
		"Ollama has room":      {image: 300, sound: 50, context: 9000, fingerprint: "fp_ollama"},
		"one count for all":    {image: 300, sound: 50, context: 10, doubt: true},
		"no count of any kind": {image: 300, sound: 50},
	} {
		client, _ := scripted(t, chat.Options{}, func(body string, w http.ResponseWriter) {
			tokens := 10 + 20*strings.Count(body, "Which") + c.image*strings.Count(body, "data:image")
			if tokens = min(tokens, c.context); c.context > 10 {
				tokens += c.sound * strings.Count(body, `"wav"`)
			}
			fmt.Fprintf(w, `{"system_fingerprint":%q,"choices":[{"message":{"content":"C"}}],"usage":{"prompt_tokens":%d}}`, c.fingerprint, tokens)
		})
		r := asking(still, still, still, still, soundPart)
		reply, err := client.Ask(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if doubt, err := client.CheckReceived(t.Context(), r, reply); (doubt != "") != c.doubt || chat.CauseOf(err) != c.want {
			t.Errorf("%s: got %q, %v", name, doubt, err)
		}
	}
}

func TestABare500IsTracedToTheVideo(t *testing.T) {
	client, _ := scripted(t, chat.Options{}, func(body string, w http.ResponseWriter) {
		if strings.Contains(body, "video_url") {
			http.Error(w, "Internal Server Error", http.StatusInternalServerError)
			return
		}
		answer(w, 20)
	})
	for i, want := range []chat.Cause{chat.Outage, chat.Outage, chat.Outage, chat.UnsupportedPart} {
		r := asking(chat.Part{Kind: chat.Video, Data: []byte{"aabc"[i]}})
		_, err := client.Ask(t.Context(), r)
		if err = client.Diagnose(t.Context(), r, err); chat.CauseOf(err) != want || !strings.Contains(err.Error(), "without") {
			t.Errorf("request %d: got %v, want %s", i, err, want)
		}
	}
}
