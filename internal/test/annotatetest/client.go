// Package annotatetest has drafts for tests, and acts as the annotation page does.
package annotatetest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
)

// A Client talks to annotate at the address that it printed.
type Client struct {
	T   testing.TB
	URL string
}

// Serve serves a session until the test ends.
func Serve(t testing.TB, session *annotate.Session) Client {
	t.Helper()
	client, _ := ServeUntilStopped(t, session)
	return client
}

// ServeUntilStopped is Serve, and gives a function that ends the session sooner.
func ServeUntilStopped(t testing.TB, session *annotate.Session) (client Client, stop func()) {
	t.Helper()
	server, err := session.Listen("")
	if err != nil {
		t.Fatal(err)
	}
	// The test's own context ends before its browser has left the page.
	running, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	stopped := make(chan error)
	go func() { stopped <- server.Serve(running) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		_ = session.Close() // the test may have done so
	})
	t.Cleanup(stop)
	return Client{t, server.URL}, stop
}

// Do sends a request, and gives the reply's status and body.
func (c Client) Do(r *http.Request) (status int, body string) {
	c.T.Helper()
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		c.T.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		c.T.Fatal(err)
	}
	return response.StatusCode, string(content)
}

// Request makes a GET of a path below the address, or a POST if there is a body.
func (c Client) Request(path string, body any) *http.Request {
	c.T.Helper()
	method, content := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(content).Encode(body); err != nil {
			c.T.Fatal(err)
		}
	}
	r, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, content)
	if err != nil {
		c.T.Fatal(err)
	}
	return r
}

func call[T any](c Client, path string, body any) (reply T) {
	c.T.Helper()
	status, text := c.Do(c.Request(path, body))
	if err := json.Unmarshal([]byte(text), &reply); status != http.StatusOK || err != nil {
		c.T.Fatalf("%s: status %d: %s", path, status, text)
	}
	return reply
}

// About is what the page reads when it opens.
func (c Client) About() annotate.About {
	c.T.Helper()
	return call[annotate.About](c, "api/about", nil)
}

// View opens a clip.
func (c Client) View(id string) annotate.View {
	c.T.Helper()
	return call[annotate.View](c, "api/clip?id="+url.QueryEscape(id), nil)
}

// Save stores answers in the place of whatever the clip has under their keys.
func (c Client) Save(id string, answers label.Sheet) annotate.Status {
	c.T.Helper()
	view := c.View(id)
	save := annotate.Save{
		Clip: id, Basis: view.Basis, Answers: map[label.Key]*label.Answer{}, Was: map[label.Key]*label.Answer{},
	}
	for key, answer := range answers {
		save.Answers[key] = &answer
		if was, found := view.Answers[key]; found {
			save.Was[key] = &was
		}
	}
	return call[annotate.Status](c, "api/save", save)
}

// AnswerAll opens each clip in turn, and saves what answer makes of it. To accept all drafts, that
// is the view's Offered.
func (c Client) AnswerAll(answer func(annotate.View) label.Sheet) {
	c.T.Helper()
	for id := "1"; id != ""; {
		view := c.View(id)
		c.Save(view.ID, answer(view))
		id = view.Next
	}
}
