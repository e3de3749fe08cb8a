package annotate

import (
	"bytes"
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/internal/web/player"
)

//go:embed page/*.js page/*.css page/*.html
var pageFiles embed.FS

var annotatePage = web.Page{Sources: []web.Sources{web.Base, player.Sources, web.Files(pageFiles,
	"page.html", "page.css", "types.js", "server.js", "labels.js", "controls.js", "pairs.js", "graph.js", "chains.js",
	"motivations.js", "baseline.js", "typed.js", "votes.js", "render.js", "actions.js", "undo.js", "input.js",
	"main.js",
)}}

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; " +
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	// maxSave is far above the labels of one clip.
	maxSave = 1 << 20
	// ownReply is a header by which the page tells this server from another that has taken its port.
	ownReply = "Benchcut-Annotate"
)

func (s *Session) handler(token string) http.Handler {
	mux := http.NewServeMux()
	annotatePage.Handle(mux)
	mux.Handle("GET /api/about", api(func(*http.Request) (About, error) { return s.describe(), nil }))
	mux.Handle("GET /api/clip", api(s.getClip))
	mux.Handle("GET /api/stream", api(s.getStream))
	mux.Handle("POST /api/save", http.MaxBytesHandler(api(s.postSave), maxSave))
	mux.HandleFunc("GET /", s.getFile)
	return guard(token, http.StripPrefix("/"+token, mux))
}

// guard lets through only what the session's own page asks for. Any port will do in Host, since
// ssh may forward another.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": pagePolicy, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache",
			"Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		given, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "This page is served only at localhost or 127.0.0.1.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This page does not accept requests from other sites.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			http.Error(w, "Open the whole address that 'benchcut annotate' printed.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(w, r, "/"+token+"/", http.StatusFound)
		default:
			w.Header().Set(ownReply, "1")
			next.ServeHTTP(w, r)
		}
	})
}

// api answers with JSON, or with an error's text.
func api[T any](answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		value, err := answer(r)
		switch {
		case errors.Is(err, errUnknownClip):
			http.Error(w, err.Error(), http.StatusNotFound)
		case errors.Is(err, errConflict), errors.Is(err, errNeeded),
			errors.Is(err, errBaseless), errors.Is(err, errReplaced):
			http.Error(w, err.Error(), http.StatusConflict)
		case errors.Is(err, errBadAnswer):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(value) // the browser has left
		}
	}
}

// getClip takes a clip's id or, where no clip has that id, its number in the list.
func (s *Session) getClip(r *http.Request) (*View, error) {
	id := r.FormValue("id")
	if _, known := s.place[id]; !known {
		if number, err := strconv.Atoi(id); err == nil && number >= 1 && number <= len(s.ids) {
			id = s.ids[number-1]
		}
	}
	return s.view(r.Context(), id)
}

func (s *Session) getStream(r *http.Request) (*player.Stream, error) {
	path := r.FormValue("path")
	if _, allowed := s.files.Load(path); !allowed {
		return nil, errUnknownClip
	}
	return player.ReadStream(s.build.Dir, path)
}

func (s *Session) postSave(r *http.Request) (Status, error) {
	var change Save
	if err := json.NewDecoder(r.Body).Decode(&change); err != nil {
		return Status{}, fmt.Errorf("%w: %w", errBadAnswer, err)
	}
	return s.save(r.Context(), change)
}

// A reader gives the content of a file that need not lie in the build's folder.
type reader func(context.Context) ([]byte, error)

// allow lets the page load a file of the build. No other is served, so never the release with its
// answers, nor a file of ratings that lies in the build's folder.
func (s *Session) allow(path string, read reader) { s.files.Store(path, read) }

func (s *Session) getFile(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/")
	stored, allowed := s.files.Load(path)
	if !allowed {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'") // a build may come from a stranger
	if read := stored.(reader); read != nil {
		if content, err := read(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(content))
		}
		return
	}
	file, err := os.OpenInRoot(s.build.Dir, filepath.FromSlash(path))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	var modified time.Time
	if info, err := file.Stat(); err == nil {
		modified = info.ModTime()
	}
	http.ServeContent(w, r, path, modified, file)
}
