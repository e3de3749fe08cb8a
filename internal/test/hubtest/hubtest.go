// Package hubtest is a stand-in for Hugging Face's Hub and its file server, on loopback. It answers as
// huggingface_hub expects, which a peers test checks.
package hubtest

import (
	"crypto/sha1" //nolint:gosec // It is how git names a file.
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The secrets, which no log or file may have.
const (
	Token      = "hf_tokenWithAccess0123456789"
	OtherToken = "hf_tokenWithoutAccess0123456" // valid, but of an account that may see only public datasets
	Signature  = "signature0123456789"
)

// Access says who may read a dataset.
type Access int

// The kinds of access. Token may read all.
const (
	Public Access = iota
	Gated
	Private
)

// A Hub has datasets, and counts what it sends. It is safe for concurrent use.
type Hub struct {
	URL  string
	Home string // a temporary HF_HOME

	hub, cdn *httptest.Server

	mu       sync.Mutex
	datasets map[string]*dataset
	sent     map[string]int64 // bytes of content, by the file's name
	requests []string
	fault    Fault
	epoch    int // of the signed URLs that are valid
}

// A Fault sees each request first, and reports whether it has answered it. proper gives the usual answer.
type Fault func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool

type dataset struct {
	access  Access
	refs    map[string]string
	commits map[string]map[string]string
}

// New starts a Hub for one test. It fails the test if the file server ever gets a token.
func New(t testing.TB) *Hub {
	t.Helper()
	h := &Hub{Home: t.TempDir(), datasets: map[string]*dataset{}, sent: map[string]int64{}}
	hub := http.NewServeMux()
	hub.HandleFunc("GET /api/datasets/{owner}/{name}", h.serveInfo)
	hub.HandleFunc("GET /api/datasets/{owner}/{name}/revision/{revision}", h.serveInfo)
	hub.HandleFunc("GET /api/datasets/{owner}/{name}/tree/{revision}", h.serveTree)
	hub.HandleFunc("GET /datasets/{owner}/{name}/resolve/{revision}/{path...}", h.serveResolve)
	h.hub = httptest.NewServer(h.observed(hub))
	h.cdn = httptest.NewServer(h.observed(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// huggingface_hub tells servers apart by their names, and these two differ only in the port.
		if r.Header.Get("Authorization") != "" && strings.HasPrefix(r.UserAgent(), "benchcut") {
			t.Error("the file server was sent a token")
		}
		h.serveSigned(w, r)
	})))
	h.URL = h.hub.URL
	t.Cleanup(h.Close)
	return h
}

// Close takes the Hub down.
func (h *Hub) Close() {
	h.hub.Close()
	h.cdn.Close()
}

// WithoutSettings takes from an environment all that huggingface_hub and benchcut read about the Hub.
func WithoutSettings(environment []string) []string {
	return slices.DeleteFunc(slices.Clone(environment), isSetting)
}

func isSetting(entry string) bool {
	return slices.ContainsFunc([]string{"HF_", "HUGGINGFACE_", "HUGGING_FACE_", "TRANSFORMERS_OFFLINE"},
		func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

// Env points a process at this Hub and at Home.
func (h *Hub) Env() []string {
	return []string{"HF_ENDPOINT=" + h.URL, "HF_HOME=" + h.Home, "BENCHCUT_CACHE=" + filepath.Join(h.Home, "benchcut")}
}

// Use gives the test's own process Env, and none of the machine's settings.
func (h *Hub) Use(t testing.TB) *Hub {
	t.Helper()
	for _, entry := range slices.DeleteFunc(os.Environ(), func(e string) bool { return !isSetting(e) }) {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
	}
	for _, entry := range h.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return h
}

// Cached is a path in a dataset's folder of the cache in Home.
func (h *Hub) Cached(id string, below ...string) string {
	return filepath.Join(h.Home, "hub", "datasets--"+strings.Replace(id, "/", "--", 1), filepath.Join(below...))
}

// Commit makes a revision of the dataset OWNER/NAME have these files, by name, and returns the commit.
func (h *Hub) Commit(id, revision string, files map[string]string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.datasets[id] == nil {
		h.datasets[id] = &dataset{refs: map[string]string{}, commits: map[string]map[string]string{}}
	}
	d := h.datasets[id]
	commit := gitID(fmt.Sprint(id, len(d.commits)))
	d.refs[revision], d.commits[commit] = commit, maps.Clone(files)
	return commit
}

// Restrict sets who may read a dataset.
func (h *Hub) Restrict(id string, access Access) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.datasets[id].access = access
}

// Download puts all of a commit's files in the cache as huggingface_hub does, and returns the snapshot's folder.
func (h *Hub) Download(t testing.TB, id, commit string) string {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, content := range h.datasets[id].commits[commit] {
		blob := testenv.WriteFile(t, h.Cached(id, "blobs", BlobID(name, content)), content)
		link := h.Cached(id, "snapshots", commit, name)
		target, err := filepath.Rel(filepath.Dir(link), blob)
		testenv.OK(t, errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(target, link)))
	}
	return h.Cached(id, "snapshots", commit)
}

// FilesOf reads a folder, for Commit.
func FilesOf(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testenv.OK(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testenv.ReadFile(t, filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

// SetFault replaces the Fault. Nil is none.
func (h *Hub) SetFault(fault Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fault = fault
}

// ExpireSignatures makes the file server refuse every URL that was given out so far.
func (h *Hub) ExpireSignatures() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.epoch++
}

// Sent gives the bytes of each file that were sent since the last call.
func (h *Hub) Sent() map[string]int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	sent := h.sent
	h.sent = map[string]int64{}
	return sent
}

// Requests gives the method and path of each request since the last call.
func (h *Hub) Requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

func (h *Hub) observed(proper http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests = append(h.requests, r.Method+" "+r.URL.Path)
		fault := h.fault
		h.mu.Unlock()
		if fault == nil || !fault(w, r, proper) {
			proper.ServeHTTP(w, r)
		}
	})
}

func gitID(content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))) //nolint:gosec // As git.
}

func isLarge(name string) bool {
	return slices.Contains([]string{".mp4", ".zip", ".tar", ".gz", ".parquet", ".bin"}, path.Ext(name))
}

// BlobID is the name that a file's content has in the cache.
func BlobID(name, content string) string {
	if isLarge(name) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return gitID(content)
}
