package chat_test

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// overBuffers is more than a connection's buffers take, so that a server can answer before all is sent.
const overBuffers = 24 << 20

// A clip is a build's file of random bytes, as a part.
type clip struct {
	chat.Part
	path    string
	content []byte
	reading atomic.Int32 // copies under way
}

func newClip(t *testing.T, size int) *clip {
	build := &manifest.Build{Dir: t.TempDir()}
	c := &clip{path: filepath.Join(build.Dir, "a.mp4"), content: make([]byte, size)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(c.content)
	testenv.WriteFile(t, c.path, string(c.content))
	locked := manifest.File{Path: "a.mp4", Size: int64(size), SHA256: fmt.Sprintf("%x", sha256.Sum256(c.content))}
	file, err := chat.NewFile(locked.Size, locked.SHA256, func(w io.Writer) error {
		c.reading.Add(1)
		defer c.reading.Add(-1)
		return build.Copy(w, locked)
	})
	testenv.OK(t, err)
	c.Part = chat.Part{Kind: chat.Video, File: file}
	t.Cleanup(func() {
		testenv.Await(t, 10*time.Second, time.Millisecond, func() error {
			if c.reading.Load() > 0 {
				return errors.New("the file is still open")
			}
			return nil
		})
	})
	return c
}

// damage changes the file and keeps its size.
func (c *clip) damage(t *testing.T) {
	testenv.WriteFile(t, c.path, string(append([]byte{^c.content[0]}, c.content[1:]...)))
}

func clientOf(t *testing.T, url, key string, retries int) *chat.Client {
	variables := map[string]string{"BENCHCUT_API_KEY": key}
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: url, Get: func(name string) string { return variables[name] }})
	testenv.OK(t, err)
	return chat.New(endpoint, chat.Options{Retries: retries})
}

// onEachProtocol runs a test with a way to serve a handler, which gives a client that retries twice.
func onEachProtocol(t *testing.T, test func(t *testing.T, serve func(http.HandlerFunc) *chat.Client)) {
	for _, protocol := range []string{"http", "https", "h2"} {
		t.Run(protocol, func(t *testing.T) {
			test(t, func(handler http.HandlerFunc) *chat.Client {
				server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if (r.ProtoMajor == 2) != (protocol == "h2") {
						t.Errorf("the request came by %s", r.Proto)
					}
					handler(w, r)
				}))
				t.Cleanup(server.Close)
				roots := x509.NewCertPool()
				if server.EnableHTTP2 = protocol == "h2"; protocol == "http" {
					server.Start()
				} else {
					server.StartTLS()
					roots.AddCert(server.Certificate())
				}
				client := clientOf(t, server.URL, "", 2)
				client.Trust(roots)
				return client
			})
		})
	}
}

func TestABodyIsItsTextAndItsParts(t *testing.T) {
	for _, size := range []int{0, 1, 2, 3, 511, 512, 513, 32<<10 - 1, 32 << 10, 32<<10 + 1, 100_000} {
		c := newClip(t, size)
		for _, part := range []chat.Part{c.Part, {Data: c.content}} {
			var body chat.Body
			fmt.Fprint(&body, "<")
			body.AddBase64(part)
			body.Add(part)
			fmt.Fprint(&body, ">")
			var got strings.Builder
			want := "<" + base64.StdEncoding.EncodeToString(c.content) + string(c.content) + ">"
			if err := body.Copy(&got); err != nil || got.String() != want || body.Size() != int64(len(want)) {
				t.Errorf("%d bytes gave %d of a stated %d, want %d: %v", size, got.Len(), body.Size(), len(want), err)
			}
			if part.SHA256() != c.SHA256() || part.ContentType() != http.DetectContentType(c.content) {
				t.Errorf("%d bytes are %s, %s", size, part.ContentType(), part.SHA256())
			}
		}
	}
}

func TestAChangedFileIsNeverReadToItsEnd(t *testing.T) {
	for _, size := range []int{1, 32 << 10, 100_000} {
		c := newClip(t, size)
		c.damage(t)
		if got, err := io.ReadAll(c.Open()); err == nil || len(got) >= size {
			t.Errorf("got %d of %d bytes, and %v", len(got), size, err)
		}
	}
	for _, content := range []string{"ab", "abcd"} {
		file, err := chat.NewFile(3, "", func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		})
		testenv.OK(t, err)
		if got, err := io.ReadAll(chat.Part{File: file}.Open()); err == nil || string(got) != "ab" {
			t.Errorf("%q as a file of 3 bytes gave %q, %v", content, got, err)
		}
	}
}

func TestAFileIsSentAgainForARetryARedirectAndAnotherForm(t *testing.T) {
	c := newClip(t, 1<<20+1)
	opening := `{"model":"m","messages":[{"role":"user","content":[{"type":"text","text":"Which one is it?"},`
	data := base64.StdEncoding.EncodeToString(c.content) + `"}}]}]}`
	asURL := opening + `{"type":"video_url","video_url":{"url":"data:video/mp4;base64,` + data
	asInput := opening + `{"type":"input_video","input_video":{"data":"` + data
	onEachProtocol(t, func(t *testing.T, serve func(http.HandlerFunc) *chat.Client) {
		var calls atomic.Int32
		client := serve(func(w http.ResponseWriter, r *http.Request) {
			call, want := calls.Add(1), asURL
			if call > 3 {
				want = asInput
			}
			if got, err := io.ReadAll(r.Body); err != nil || string(got) != want || r.ContentLength != int64(len(want)) {
				t.Errorf("call %d has %d of %d bytes, want %d: %v", call, len(got), r.ContentLength, len(want), err)
			}
			switch call {
			case 1:
				w.Header().Set("Retry-After", "0")
				http.Error(w, "busy", http.StatusServiceUnavailable)
			case 2:
				http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			case 3:
				http.Error(w, "unsupported content[].type", http.StatusBadRequest)
			default:
				answer(w, 10)
			}
		})
		if reply, err := client.Ask(t.Context(), asking(c.Part)); err != nil || reply.Text != "C" || calls.Load() != 4 {
			t.Errorf("got %+v, %v after %d calls", reply, err, calls.Load())
		}
	})
}

func TestAChangedFileGetsItsOwnErrorAndNoReply(t *testing.T) {
	c := newClip(t, overBuffers)
	c.damage(t)
	onEachProtocol(t, func(t *testing.T, serve func(http.HandlerFunc) *chat.Client) {
		for _, readsFirst := range []bool{true, false} {
			var calls atomic.Int32
			client := serve(func(w http.ResponseWriter, r *http.Request) {
				if calls.Add(1); readsFirst {
					if n, err := io.Copy(io.Discard, r.Body); err == nil {
						t.Errorf("the server got a whole request of %d bytes", n)
					}
				}
				answer(w, 10)
			})
			reply, err := client.Ask(t.Context(), asking(c.Part))
			if err == nil || !strings.HasPrefix(err.Error(), c.path+" has changed") || chat.CauseOf(err) != "" ||
				reply.Text != "" || calls.Load() != 1 {
				t.Errorf("got %+v, %v after %d calls", reply, err, calls.Load())
			}
		}
	})
}

var earlyAnswers = map[int]chat.Cause{
	http.StatusRequestEntityTooLarge: chat.Rejected, http.StatusUnauthorized: chat.WrongKey,
	http.StatusTooManyRequests: chat.RateLimited,
}

func wantEarlyAnswer(t *testing.T, client *chat.Client, part chat.Part, status int) {
	t.Helper()
	// The answer is read late, as on a busy machine, so the writer is the first to notice it.
	late := &httptrace.ClientTrace{GotFirstResponseByte: func() { time.Sleep(100 * time.Millisecond) }}
	_, err := client.Ask(httptrace.WithClientTrace(t.Context(), late), asking(part))
	if chat.CauseOf(err) != earlyAnswers[status] || !strings.Contains(err.Error(), fmt.Sprintf(`HTTP %d: "not this one"`, status)) {
		t.Fatalf("HTTP %d gave %v", status, err)
	}
}

func TestAnAnswerInTheMiddleOfARequestIsReported(t *testing.T) {
	c := newClip(t, overBuffers)
	onEachProtocol(t, func(t *testing.T, serve func(http.HandlerFunc) *chat.Client) {
		for status := range earlyAnswers {
			wantEarlyAnswer(t, serve(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "0")
				http.Error(w, "not this one", status)
			}), c.Part, status)
		}
	})
}

// Go's server waits before it hangs up. Others do not, and the client's next write then fails.
func TestAnAnswerBeforeAHangUpIsReported(t *testing.T) {
	c := newClip(t, overBuffers)
	for status := range earlyAnswers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testenv.OK(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				if r, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					_, _ = io.CopyN(io.Discard, r.Body, 100_000)
					text := strings.Repeat(" ", 8000) + "not this one" // more than net/http reads with the headers
					fmt.Fprintf(conn, "HTTP/1.1 %d No\r\nContent-Length: %d\r\n\r\n%s", status, len(text), text)
				}
				conn.Close()
			}
		}()
		wantEarlyAnswer(t, clientOf(t, "http://"+listener.Addr().String(), "", 0), c.Part, status)
	}
}

func TestAnErrorThatRepeatsTheRequestIsKeptWithoutItsMedia(t *testing.T) {
	c, key := newClip(t, 6<<20), "ey."+strings.Repeat("a", 2000)+".secret"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprintf(w, `{"input":%s,"message":"unknown part type for %s"}`, bytes.ReplaceAll(body, []byte("base64,"), []byte(`base64\u002c`)), key)
	}))
	defer server.Close()
	_, err := clientOf(t, server.URL, key, 0).Ask(t.Context(), asking(c.Part))
	failure, ok := errors.AsType[*chat.Error](err)
	if !ok || failure.Cause != chat.UnsupportedPart || len(failure.Body) > 1000 {
		t.Fatalf("got %v", err)
	}
	testenv.Contains(t, failure.Message, `HTTP 422: "unknown part type for [key]"`)
}
