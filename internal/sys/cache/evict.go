package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// Usage is what a cache holds.
type Usage struct {
	Videos int   `json:"videos"`
	Bytes  int64 `json:"bytes"` // downloaded ones; the holes of a sparse file do not count
}

func (u Usage) String() string {
	return FormatSize(u.Bytes) + " of " + plural.Count(u.Videos, "video")
}

type folder struct {
	path  string
	bytes int64
	used  time.Time
}

// ownFolder keeps eviction off whatever else the user has put there.
var ownFolder = regexp.MustCompile(`^[0-9a-f]{32}$`)

// folders lists the uploads, least recently used first.
func (c *Cache) folders() ([]folder, error) {
	root := filepath.Join(c.Dir, uploadsDir)
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var folders []folder
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.IsDir() && ownFolder.MatchString(entry.Name()) {
			path := filepath.Join(root, entry.Name())
			folders = append(folders, folder{path, folderBytes(path), info.ModTime()})
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return a.used.Compare(b.used) })
	return folders, nil
}

func folderBytes(dir string) (bytes int64) {
	files, _ := os.ReadDir(dir) // another process may just have evicted it
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		switch info, err := file.Info(); {
		case err != nil || strings.HasSuffix(path, sparseSuffix):
		case strings.HasSuffix(path, extentsSuffix):
			bytes += readExtents(path).bytes()
		default:
			bytes += info.Size()
		}
	}
	return bytes
}

// Usage measures the cache.
func (c *Cache) Usage() (Usage, error) {
	folders, err := c.folders()
	return usageOf(folders), err
}

func usageOf(folders []folder) (usage Usage) {
	for _, f := range folders {
		if f.bytes > 0 {
			usage.Videos++
			usage.Bytes += f.bytes
		}
	}
	return usage
}

// Shrink removes the least recently used uploads until at most limit bytes are left, but none
// that any process is using.
func (c *Cache) Shrink(limit int64) (removed, left Usage, err error) {
	folders, err := c.folders()
	left = usageOf(folders)
	for _, f := range folders {
		if left.Bytes <= limit && limit != 0 {
			break
		}
		evicted, evictErr := evict(f.path)
		if err = errors.Join(err, evictErr); evicted && f.bytes > 0 {
			removed = Usage{removed.Videos + 1, removed.Bytes + f.bytes}
			left = Usage{left.Videos - 1, left.Bytes - f.bytes}
		}
	}
	return removed, left, err
}

func evict(dir string) (bool, error) {
	lockPath := filepath.Join(dir, useLock)
	lock, err := filelock.Try(lockPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case errors.Is(err, filelock.ErrHeld):
		return false, nil
	case err != nil:
		return false, err
	}
	defer lock.Release()
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if file.Name() != useLock {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file.Name())))
		}
	}
	// The lock goes last: from then on a newcomer may fill the folder, which then stays.
	if err == nil && os.Remove(lockPath) == nil {
		_ = os.Remove(dir)
	}
	return err == nil, err
}

func (c *Cache) noteGrowth(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added += bytes
}

// evictIfDue keeps the cache within its limit. Measuring the cache reads every folder, so it is done only
// once a twentieth of the limit has been added, and leaves room for that much.
func (c *Cache) evictIfDue() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.added <= c.room {
		return
	}
	step := c.limit / 20
	_, left, _ := c.Shrink(c.limit - step) // what cannot be removed now is tried again
	c.added, c.room = 0, min(step, c.limit-left.Bytes)
}
