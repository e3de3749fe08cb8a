package hub

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/format/hubcache"
)

// A Snapshot is a dataset at one commit, of which the cache may have any part. It is safe for concurrent use.
type Snapshot struct {
	repository
	commit string
	files  map[string]File
	names  []string // sorted
	// Unlisted is why the Hub gave no listing, if only the cached files are known.
	Unlisted error
}

type snapshotKey struct {
	repository
	commit  string
	offline bool
}

// opened keeps snapshots, since a build's files are found one by one.
var opened = struct {
	sync.Mutex
	snapshots map[snapshotKey]*Snapshot
}{snapshots: map[snapshotKey]*Snapshot{}}

// Open lists the dataset of an address. It needs no network for a commit that has been opened before.
func Open(ctx context.Context, a Address) (*Snapshot, error) {
	a, err := Pin(ctx, a, nil)
	if err != nil {
		return nil, err
	}
	key := snapshotKey{repository{readSettings(), a.Repository}, a.Revision, sessionOf(ctx).offline}
	opened.Lock()
	defer opened.Unlock()
	if s := opened.snapshots[key]; s != nil {
		return s, nil
	}
	s := &Snapshot{repository: key.repository, commit: key.commit}
	s.files, err = s.list(ctx, s.commit)
	if why := unavailable(err); why != nil {
		if s.files = s.listCached(s.commit); len(s.files) > 0 {
			sessionOf(ctx).logf("%s cannot be listed without the Hub, so only its cached files are read, "+
				"and there may be more.", a.Dataset())
			s.Unlisted, err = why, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Dataset(), err)
	}
	maps.DeleteFunc(s.files, func(name string, _ File) bool { return !isLocal(name) })
	s.names = slices.Sorted(maps.Keys(s.files))
	opened.snapshots[key] = s
	return s, nil
}

// Address is that of a file or folder, with the commit.
func (s *Snapshot) Address(name string) Address { return Address{s.id, s.commit, name} }

// File describes a file.
func (s *Snapshot) File(name string) (file File, ok bool) {
	file, ok = s.files[name]
	return file, ok
}

// Below lists the files in a folder and in all below it, sorted. The caller must not change the list.
func (s *Snapshot) Below(dir string) []string {
	if dir == "." {
		return s.names
	}
	first, _ := slices.BinarySearch(s.names, dir+"/")
	last, _ := slices.BinarySearch(s.names, dir+"0") // the character after "/"
	return s.names[first:last]
}

// Path is where a file or folder lies once it is downloaded.
func (s *Snapshot) Path(name string) string { return s.path(hubcache.Snapshots, s.commit, name) }

// CachedPath is Snapshot.Path for an address with a commit. It makes no request.
func (a Address) CachedPath() string {
	return repository{readSettings(), a.Repository}.path(hubcache.Snapshots, a.Revision, a.Path)
}

func (s *Snapshot) blob(name string) string { return s.path(hubcache.Blobs, s.files[name].ID()) }

// isInPlace reports whether the file at Path is whole. In a cache without links it is the content itself.
func (s *Snapshot) isInPlace(name string) bool {
	if target, err := os.Readlink(s.Path(name)); err == nil {
		if _, ok := hubcache.Blob(s.Path("."), filepath.FromSlash(name)); !ok || !strings.HasSuffix(target, s.files[name].ID()) {
			return false
		}
	}
	return sizeOf(s.Path(name)) == s.files[name].Size
}

// whole is the path of all of a file's content, or empty if the cache lacks it.
func (s *Snapshot) whole(name string) string {
	switch {
	case sizeOf(s.blob(name)) == s.files[name].Size:
		return s.blob(name)
	case s.isInPlace(name):
		return s.Path(name)
	}
	return ""
}

// DownloadSize is how many bytes Download would have to fetch.
func (s *Snapshot) DownloadSize(name string) int64 {
	if s.whole(name) != "" {
		return 0
	}
	return s.files[name].Size - min(max(sizeOf(s.blob(name)+hubcache.Incomplete), 0), s.files[name].Size)
}

// sizeOf is negative where there is no such file.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return -1
}
