package hubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// PageSize is how many entries a page of a listing has. The real Hub's have a thousand.
const PageSize = 50

// A view is a commit as one request may see it.
type view struct {
	id, commit string
	files      map[string]string
	gated      bool // the request may list the files, and not read them
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	if code != "" {
		w.Header().Set("X-Error-Code", code)
	}
	w.Header().Set("X-Error-Message", message)
	http.Error(w, message, status)
}

// find answers a request that may see nothing. To those without a token, a missing dataset is like a private one.
func (h *Hub) find(w http.ResponseWriter, r *http.Request) (v view, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	v.id = r.PathValue("owner") + "/" + r.PathValue("name")
	d, token := h.datasets[v.id], strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	hidden := d == nil || d.access == Private && token != Token
	switch {
	case hidden && token == "":
		refuse(w, http.StatusUnauthorized, "", "Invalid username or password.")
	case hidden && token != Token && token != OtherToken:
		refuse(w, http.StatusUnauthorized, "", "Invalid credentials in Authorization header")
	case hidden:
		refuse(w, http.StatusNotFound, "RepoNotFound", "Repository not found")
	default:
		revision := cmp.Or(r.PathValue("revision"), "main")
		v.commit, v.gated = cmp.Or(d.refs[revision], revision), d.access == Gated && token != Token
		if v.files, ok = d.commits[v.commit]; !ok {
			refuse(w, http.StatusNotFound, "RevisionNotFound", "Invalid rev id: "+revision)
		}
	}
	return v, ok
}

func answer(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the client may have gone
}

func (h *Hub) serveInfo(w http.ResponseWriter, r *http.Request) {
	if v, ok := h.find(w, r); ok {
		answer(w, map[string]any{"id": v.id, "sha": v.commit})
	}
}

func (h *Hub) serveTree(w http.ResponseWriter, r *http.Request) {
	v, ok := h.find(w, r)
	if !ok {
		return
	}
	isFolder := map[string]bool{}
	for name := range v.files {
		isFolder[name] = false
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			isFolder[dir] = true
		}
	}
	names, query := slices.Sorted(maps.Keys(isFolder)), r.URL.Query()
	if !strings.EqualFold(query.Get("recursive"), "true") {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "/") })
	}
	first, _ := strconv.Atoi(query.Get("cursor")) // the first page has none
	if names = names[first:]; len(names) > PageSize {
		query.Set("cursor", strconv.Itoa(first+PageSize))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, h.URL, r.URL.EscapedPath(), query.Encode()))
		names = names[:PageSize]
	}
	page := []map[string]any{}
	for _, name := range names {
		content := v.files[name]
		entry := map[string]any{"type": "file", "path": name, "size": len(content), "oid": gitID(content)}
		switch id := BlobID(name, content); {
		case isFolder[name]:
			entry["type"] = "directory"
		case isLarge(name):
			entry["oid"] = gitID("a pointer to " + id)
			if v.gated {
				id = strings.Repeat("*", len(id))
			}
			entry["lfs"] = map[string]any{"oid": id, "size": len(content), "pointerSize": 130}
		}
		page = append(page, entry)
	}
	answer(w, page)
}

// serveResolve sends a small file itself, and for a large one a signed URL of the file server.
func (h *Hub) serveResolve(w http.ResponseWriter, r *http.Request) {
	v, ok := h.find(w, r)
	if !ok {
		return
	}
	name := r.PathValue("path")
	content, has := v.files[name]
	w.Header().Set("X-Repo-Commit", v.commit)
	switch etag := strconv.Quote(BlobID(name, content)); {
	case v.gated && r.Header.Get("Authorization") == "":
		refuse(w, http.StatusUnauthorized, "GatedRepo", "Access to dataset "+v.id+" is restricted.")
	case v.gated:
		refuse(w, http.StatusForbidden, "GatedRepo", "You are not in the authorized list.")
	case !has:
		refuse(w, http.StatusNotFound, "EntryNotFound", "Entry not found")
	case isLarge(name):
		w.Header().Set("X-Linked-Etag", etag)
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		query := url.Values{"id": {v.id}, "commit": {v.commit}, "name": {name}, "Signature": {h.signature()}}
		http.Redirect(w, r, h.cdn.URL+"/cdn?"+query.Encode(), http.StatusFound)
	default:
		w.Header().Set("ETag", etag)
		h.serveContent(w, r, name, content)
	}
}

func (h *Hub) signature() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Signature + strconv.Itoa(h.epoch)
}

func (h *Hub) serveSigned(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Get("Signature") != h.signature() {
		http.Error(w, "Request has expired", http.StatusForbidden)
		return
	}
	name := query.Get("name")
	h.mu.Lock()
	content := h.datasets[query.Get("id")].commits[query.Get("commit")][name]
	h.mu.Unlock()
	// huggingface_hub follows a redirect within one host name to its end, and reads these there.
	w.Header().Set("X-Repo-Commit", query.Get("commit"))
	w.Header().Set("ETag", strconv.Quote(BlobID(name, content)))
	h.serveContent(w, r, name, content)
}

func (h *Hub) serveContent(w http.ResponseWriter, r *http.Request, name, content string) {
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(counter{w, h, name}, r, "", time.Time{}, strings.NewReader(content))
}

type counter struct {
	http.ResponseWriter
	hub  *Hub
	name string
}

// Write counts first, so that no client has bytes which are not counted yet.
func (c counter) Write(p []byte) (int, error) {
	c.add(len(p))
	n, err := c.ResponseWriter.Write(p)
	c.add(n - len(p))
	return n, err
}

func (c counter) add(bytes int) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	if bytes != 0 {
		c.hub.sent[c.name] += int64(bytes)
	}
}

// CutAfter is a Fault for the file server: each of its answers breaks off after so many bytes.
func CutAfter(bytes int) Fault {
	return func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool {
		if IsForFileServer(r) {
			proper.ServeHTTP(&cutter{w, bytes}, r)
		}
		return IsForFileServer(r)
	}
}

// Alter is a Fault that serves other content for one file, under the headers of the right one.
func (h *Hub) Alter(name, content string) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		isIt := r.URL.Query().Get("name") == name || !isLarge(name) && strings.HasSuffix(r.URL.Path, "/"+name)
		if isIt {
			h.serveContent(w, r, name, content)
		}
		return isIt
	}
}

// IsForFileServer reports whether a request is for a large file's content.
func IsForFileServer(r *http.Request) bool { return r.URL.Path == "/cdn" }

type cutter struct {
	http.ResponseWriter
	left int
}

func (c *cutter) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	if c.left -= n; n < len(p) {
		err = http.ErrAbortHandler
	}
	return n, err
}
