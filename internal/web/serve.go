package web

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// Handle serves a page that has no data at the root of mux, with page.css and page.js beside it.
// The caller sets the content security policy as a header.
func (p Page) Handle(mux *http.ServeMux) {
	var html strings.Builder
	if err := p.execute(&html, layout{Linked: true}); err != nil {
		panic(err) // the template is part of the program
	}
	mux.Handle("GET /{$}", Content("text/html", html.String()))
	mux.Handle("GET /page.css", Content("text/css", p.joined(".css")))
	mux.Handle("GET /page.js", Content("text/javascript", p.Script()))
}

// Content answers every request with the same text.
func Content(mediaType, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
		_, _ = io.WriteString(w, text) // it fails only if the browser has left
	}
}

// Serve answers until ctx ends. It waits for no request: whatever a page shows as saved is on disk.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
