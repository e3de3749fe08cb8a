// Package cache keeps the downloaded parts of videos on disk, shared between processes and within a
// size limit.
//
// Each upload has a folder with two lock files. Whoever reads the folder holds the first, shared,
// and eviction needs it alone; whoever adds to the folder holds the second too.
package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/filelock"
)

// DefaultLimit holds about a thousand 30 s spans of 720p.
const DefaultLimit = 10_000_000_000

const (
	uploadsDir = "uploads"
	useLock    = "use.lock"
	writeLock  = "write.lock"
)

// A Cache is one cache folder. It is safe for concurrent use.
type Cache struct {
	Dir   string
	limit int64

	mu    sync.Mutex
	added int64 // since the last eviction
	room  int64 // what may be added before the next
}

// New returns the cache in dir or, if that is empty, in $BENCHCUT_CACHE or the user's cache
// folder. It does not touch the disk. A limit of 0 means DefaultLimit.
func New(dir string, limit int64) (*Cache, error) {
	if dir = cmp.Or(dir, os.Getenv("BENCHCUT_CACHE")); dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no folder for the cache (%w); set BENCHCUT_CACHE", err)
		}
		dir = filepath.Join(base, "benchcut")
	}
	dir, err := filepath.Abs(dir)
	return &Cache{Dir: dir, limit: cmp.Or(limit, DefaultLimit)}, err
}

// digest makes a file name of any key. Ids that differ only in case must not meet on a disk that
// ignores it.
func digest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:16])
}

// An Entry is one upload's folder. No process evicts it until Release.
type Entry struct {
	cache      *Cache
	dir        string
	use, write *filelock.Lock
}

// Acquire opens an upload's folder, waiting for any other writer of it. The caller alone may add
// to it until Share or Release.
func (c *Cache) Acquire(ctx context.Context, key string) (*Entry, error) {
	e := &Entry{cache: c, dir: filepath.Join(c.Dir, uploadsDir, digest(key))}
	err := e.hold(ctx)
	if err != nil {
		return nil, err
	}
	if e.write, err = filelock.Wait(ctx, filepath.Join(e.dir, writeLock)); err != nil {
		e.use.Release()
		return nil, err
	}
	now := time.Now()
	_ = os.Chtimes(e.dir, now, now) // only the order of eviction depends on it
	e.removeLeftovers()
	return e, nil
}

// hold takes the shared lock, and starts over if an eviction removed the folder meanwhile.
func (e *Entry) hold(ctx context.Context) error {
	for {
		if err := os.MkdirAll(filepath.Dir(e.dir), 0o777); err != nil {
			return err
		}
		if err := os.Mkdir(e.dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		var err error
		if e.use, err = filelock.WaitShared(ctx, filepath.Join(e.dir, useLock)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
}

// removeLeftovers clears up after a writer that was killed.
func (e *Entry) removeLeftovers() {
	names, _ := fs.Glob(os.DirFS(e.dir), atomicfile.TempPattern) // its one error is a bad pattern
	for _, name := range names {
		_ = os.RemoveAll(filepath.Join(e.dir, name))
	}
}

// Path is the place of a whole file in the entry. It may not exist yet.
func (e *Entry) Path(key string) string { return filepath.Join(e.dir, digest(key)) }

// Make writes the file at Path(key), as atomicfile.Make does.
func (e *Entry) Make(key string, create func(temp string) error) error {
	if err := atomicfile.Make(e.Path(key), create); err != nil {
		return err
	}
	info, err := os.Stat(e.Path(key))
	if err == nil {
		e.cache.noteGrowth(info.Size())
	}
	return err
}

// Share ends the caller's writing, so that others may add to the entry while it reads.
func (e *Entry) Share() { e.write.Release() }

// Release lets the entry be evicted, and brings the cache back within its limit.
func (e *Entry) Release() {
	e.Share()
	e.use.Release()
	e.cache.evictIfDue()
}

// Try does to the cache's disk what a download would: it makes a folder, and writes and locks a file.
func (c *Cache) Try() error {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(c.Dir, atomicfile.TempPattern)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	lock, err := filelock.Try(filepath.Join(dir, useLock))
	if err != nil {
		return err
	}
	defer lock.Release()
	return os.WriteFile(filepath.Join(dir, "trial"), []byte("trial"), 0o666)
}
