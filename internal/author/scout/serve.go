package scout

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"

	"github.com/benchcut/benchcut/internal/web"
)

// Serve serves the sheet at a free loopback port until ctx ends, and tells ready its address. That has
// a token which no other user of the machine, and no other site, can guess.
func (s *Sheet) Serve(ctx context.Context, ready func(url string)) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	root, mux := "/"+rand.Text()+"/", http.NewServeMux()
	mux.Handle("GET "+root+"{$}", web.Content("text/html", s.page))
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("GET "+root+"api/list", s.getList)
	mux.HandleFunc("POST "+root+"api/list", s.postStrike)
	ready("http://" + listener.Addr().String() + root)
	return web.Serve(ctx, listener, http.NewCrossOriginProtection().Handler(mux))
}

func (s *Sheet) getList(w http.ResponseWriter, _ *http.Request) {
	ids, err := s.listed()
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(map[string][]string{"listed": ids}) // the browser has left
}

func (s *Sheet) postStrike(w http.ResponseWriter, r *http.Request) {
	var click struct {
		ID   string `json:"id"`
		Keep bool   `json:"keep"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<16)).Decode(&click); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if err := s.set(click.ID, click.Keep); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	} else {
		s.getList(w, r)
	}
}
