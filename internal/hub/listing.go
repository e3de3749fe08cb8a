package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// The limits of a listing. The manual states the first.
const (
	maxFiles = 500_000
	maxPages = 20_000
)

// A File is one file of a commit, as huggingface_hub stores it in trees/COMMIT.json.
type File struct {
	Size    int64  `json:"size"`
	GitID   string `json:"blob_id"`
	SHA256  string `json:"lfs_sha256,omitempty"` // of a large file, for which git holds only a pointer
	LFSSize *int64 `json:"lfs_size,omitempty"`
	XetHash string `json:"xet_hash,omitempty"`
}

// ID identifies the file's content, and names its blob.
func (f File) ID() string { return cmp.Or(f.SHA256, f.GitID) }

var idPattern = regexp.MustCompile(`^[0-9a-f]{40}(?:[0-9a-f]{24})?$`)

func (f File) isValid(name string) bool {
	return fs.ValidPath(name) && name != "." && f.Size >= 0 && idPattern.MatchString(f.ID())
}

type storedListing struct {
	Format int             `json:"format_version"`
	Files  map[string]File `json:"files"`
}

// list gives a commit's files by name. They never change, so the Hub is asked only once.
func (r repository) list(ctx context.Context, commit string) (map[string]File, error) {
	path := r.path("trees", commit+".json")
	if files := readListing(path); files != nil {
		return files, nil
	}
	files, err := r.askListing(ctx, commit)
	if err != nil {
		return nil, err
	}
	data, _ := json.Marshal(storedListing{1, files}) // strings and numbers always marshal
	if os.MkdirAll(r.path(hubcache.Snapshots, commit), 0o777) == nil {
		_ = atomicfile.WriteBytes(path, data) // a read-only cache can still be read
	}
	return files, nil
}

// readListing is nil for a file that is missing or damaged.
func readListing(path string) map[string]File {
	var stored storedListing
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &stored) != nil || stored.Format != 1 {
		return nil
	}
	for name, file := range stored.Files {
		if !file.isValid(name) {
			return nil
		}
	}
	return stored.Files
}

type listedFile struct {
	Type, Path, OID, XetHash string
	Size                     int64
	LFS                      *struct {
		OID  string
		Size int64
	}
}

func (r repository) askListing(ctx context.Context, commit string) (map[string]File, error) {
	files, told := map[string]File{}, time.Now()
	for query, pages := "recursive=true&expand=false", 0; query != ""; pages++ {
		if len(files) > maxFiles || pages > maxPages {
			return nil, fmt.Errorf("it has over %d files, which is the limit; download the part that you need "+
				"with `hf download`, and name that folder", maxFiles)
		}
		var page []listedFile
		var header http.Header
		if err := retry(ctx, func() (err error) {
			header, err = r.ask(ctx, "tree/"+commit+"?"+query, &page)
			return err
		}); err != nil {
			return nil, err
		}
		if err := r.addPage(files, page); err != nil {
			return nil, err
		}
		if query = nextQuery(header); time.Since(told) > progressInterval {
			told = time.Now()
			sessionOf(ctx).logf("Listed %d files of %s so far.", len(files), prefix+r.id)
		}
	}
	return files, nil
}

func (r repository) addPage(files map[string]File, page []listedFile) error {
	for _, listed := range page {
		if listed.Type != "file" {
			continue
		}
		file := File{Size: listed.Size, GitID: listed.OID, XetHash: listed.XetHash}
		if lfs := listed.LFS; lfs != nil {
			file.SHA256, file.Size, file.LFSSize = lfs.OID, lfs.Size, &lfs.Size
		}
		switch {
		case strings.Contains(file.ID()+file.XetHash, "*"): // the hashes are hidden from those without access
			return r.gated()
		case !file.isValid(listed.Path):
			reason := fmt.Sprintf("the Hub lists %.80q with an unsafe name, or without a size or hash", listed.Path)
			return &fetch.Error{Kind: kindBlocked, Reason: reason, Next: "check HF_ENDPOINT"}
		}
		files[listed.Path] = file
	}
	return nil
}

var nextLink = regexp.MustCompile(`<([^>]*)>[^,]*;\s*rel="?next\b`)

// nextQuery takes only the query of the link to the next page, since a mirror's link may name the Hub itself.
func nextQuery(header http.Header) string {
	if m := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ",")); m != nil {
		if next, err := url.Parse(m[1]); err == nil {
			return next.RawQuery
		}
	}
	return ""
}

// listCached gives the files that a snapshot has, for one that came without a listing.
func (r repository) listCached(commit string) map[string]File {
	top, files := r.path(hubcache.Snapshots, commit), map[string]File{}
	_ = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, _ error) error { // its errors hide files
		info, err := os.Stat(filepath.Join(top, name))
		if blob, ok := hubcache.Blob(top, name); ok && err == nil {
			files[name] = File{Size: info.Size(), GitID: filepath.Base(blob)}
		} else if err == nil && entry != nil && entry.Type().IsRegular() { // a cache without links keeps no ids
			files[name] = File{Size: info.Size(), GitID: commit + "-" + url.PathEscape(name)}
		}
		return nil
	})
	return files
}
