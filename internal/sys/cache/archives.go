package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	indexesDir = "archives"
	// scratchDir has a folder for each process that has files unpacked, which holds that folder's lock.
	scratchDir = "unpacked"
)

// IndexPath is where the index of the archive at a location is kept.
func (c *Cache) IndexPath(location string) string {
	return filepath.Join(c.Dir, indexesDir, digest(location))
}

// scratch is what this process has unpacked.
var scratch = struct {
	sync.Mutex
	areas map[string]*scratchArea // by their caches' folders
}{areas: map[string]*scratchArea{}}

type scratchArea struct {
	Entry
	files map[string]*scratchFile
}

type scratchFile struct {
	path  string
	users int // under scratch's lock

	sync.Mutex
	filled bool
}

// Scratch gives a file of this base name, which fill writes unless another caller has the same key open.
// It is removed once all have called release or, if the process is killed, by the next one that needs scratch.
func (c *Cache) Scratch(key, name string, fill func(*os.File) error) (path string, release func(), err error) {
	file, release, err := c.reserve(key, name)
	if err != nil {
		return "", nil, fmt.Errorf("the cache has no place for it (%w); set BENCHCUT_CACHE to a writable folder", err)
	}
	file.Lock()
	defer file.Unlock()
	if !file.filled {
		if err := file.fill(fill); err != nil {
			release()
			return "", nil, err
		}
		file.filled = true
	}
	return file.path, release, nil
}

func (f *scratchFile) fill(fill func(*os.File) error) error {
	if err := os.Mkdir(filepath.Dir(f.path), 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	out, err := os.Create(f.path)
	if err != nil {
		return err
	}
	return cmp.Or(fill(out), out.Close())
}

func (c *Cache) reserve(key, name string) (_ *scratchFile, release func(), err error) {
	scratch.Lock()
	defer scratch.Unlock()
	area := scratch.areas[c.Dir]
	if area == nil {
		c.sweepScratch()
		area = &scratchArea{files: map[string]*scratchFile{}}
		area.dir = filepath.Join(c.Dir, scratchDir, digest(rand.Text()))
		if err := area.hold(context.Background()); err != nil { // only a sweep can make it wait
			return nil, nil, err
		}
		scratch.areas[c.Dir] = area
	}
	file := area.files[key]
	if file == nil {
		file = &scratchFile{path: filepath.Join(area.dir, rand.Text(), name)}
		area.files[key] = file
	}
	file.users++
	return file, sync.OnceFunc(func() { c.unreserve(area, key) }), nil
}

// unreserve leaves to a later sweep what it cannot remove.
func (c *Cache) unreserve(area *scratchArea, key string) {
	scratch.Lock()
	defer scratch.Unlock()
	file := area.files[key]
	if file.users--; file.users > 0 {
		return
	}
	_ = os.Remove(file.path)
	_ = os.Remove(filepath.Dir(file.path))
	if delete(area.files, key); len(area.files) == 0 {
		delete(scratch.areas, c.Dir)
		area.use.Release()
		_ = os.RemoveAll(area.dir)
	}
}

// sweepScratch removes what killed processes had unpacked.
func (c *Cache) sweepScratch() {
	root := filepath.Join(c.Dir, scratchDir)
	entries, _ := os.ReadDir(root)
	own := Entry{dir: filepath.Join(root, digest(rand.Text()))}
	if len(entries) == 0 || own.hold(context.Background()) != nil {
		return
	}
	defer os.RemoveAll(own.dir)
	defer own.use.Release()
	// A folder that goes although it is held shows that the file system has no locks. Then only age tells.
	noLocks, _ := evict(own.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && ownFolder.MatchString(entry.Name()) && (!noLocks || time.Since(info.ModTime()) > 24*time.Hour) {
			_, _ = evict(filepath.Join(root, entry.Name()))
		}
	}
}

// ArchivesUsage is how much is kept of archives' indexes, and of files that are unpacked.
type ArchivesUsage struct {
	Bytes int64 `json:"bytes"`
}

func (u ArchivesUsage) String() string {
	return FormatSize(u.Bytes) + " of archives' indexes and unpacked files"
}

// ArchivesUsage measures them.
func (c *Cache) ArchivesUsage() ArchivesUsage {
	return ArchivesUsage{treeSize(c.Dir, indexesDir) + treeSize(c.Dir, scratchDir)}
}

// ClearArchives removes the indexes of archives, and what killed processes had unpacked.
func (c *Cache) ClearArchives() (removed ArchivesUsage, err error) {
	before := c.ArchivesUsage()
	c.sweepScratch()
	err = os.RemoveAll(filepath.Join(c.Dir, indexesDir))
	return ArchivesUsage{max(0, before.Bytes-c.ArchivesUsage().Bytes)}, err
}
