package inputs

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/media"
)

// cacheDir is the cache's folder in a build. It has a folder for each clip's file, named by its hash,
// and in that one for each choice of frames and one for the audio. It can be removed between runs.
const cacheDir = ".benchcut/inputs"

// indexName lists a folder's files with their hashes. Only files that match it are used,
// so no file needs to be synced, and what a killed run left is made again.
const indexName = "index.json"

// versionName holds the version of the ffmpeg that made a folder's files.
const versionName = "ffmpeg.txt"

// A Cache makes and keeps what is taken from one build's clips. It is safe for concurrent use,
// and for use by several processes.
type Cache struct {
	build  *manifest.Build
	making singleflight.Group
	known  sync.Map // a folder's files, once they have been checked

	versions memo.Map[string, []string] // of ffmpeg, by a folder or by a clip's id
	running  sync.Once
	version  string // of the ffmpeg that this process runs
}

// NewCache makes a cache. It touches no file yet.
func NewCache(build *manifest.Build) *Cache { return &Cache{build: build} }

// A storeFunc stores one file of a folder.
type storeFunc func(name string, data []byte) error

// A fillFunc fills a folder from the clip at a path.
type fillFunc func(ff *media.FFmpeg, clip string, keep storeFunc) error

func (c *Cache) files(ctx context.Context, source manifest.File, name string, fill fillFunc) ([]manifest.File, error) {
	// The hash is hashed again, since an untrusted lock can have any text there.
	dir := fmt.Sprintf("%s/%.8x/%s", cacheDir, sha256.Sum256([]byte(source.SHA256)), name)
	files, err, _ := c.making.Do(dir, func() (any, error) {
		if files, known := c.known.Load(dir); known {
			return files, nil
		}
		files := c.stored(dir)
		var err error
		if files == nil {
			files, err = c.make(ctx, source, dir, fill)
		}
		if err == nil {
			c.known.Store(dir, files)
		}
		return files, err
	})
	return files.([]manifest.File), err
}

// stored lists a folder's files, if all of them are whole.
func (c *Cache) stored(dir string) []manifest.File {
	index, err := os.ReadFile(filepath.Join(c.build.Dir, dir, indexName))
	var files []manifest.File
	if err != nil || json.Unmarshal(index, &files) != nil || len(files) == 0 {
		return nil
	}
	for _, file := range files {
		if path.Dir(file.Path) != dir || c.build.Copy(io.Discard, file) != nil {
			return nil
		}
	}
	return files
}

func (c *Cache) make(ctx context.Context, source manifest.File, dir string, fill fillFunc) ([]manifest.File, error) {
	root, err := os.OpenRoot(c.build.Dir) // no link in a build leads a write out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("frames and audio are cached in the build folder, which is not writable: %w", err)
	}
	if err := root.WriteFile(dir+".lock", nil, 0o666); err != nil {
		return nil, err
	}
	lock, err := filelock.Wait(ctx, filepath.Join(c.build.Dir, dir+".lock"))
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	if files := c.stored(dir); files != nil {
		return files, nil // another process made them meanwhile
	}

	ff, clip, err := open(c.build, source)
	if err != nil {
		return nil, err
	}
	var files []manifest.File
	err = fill(ff, clip, func(name string, data []byte) error {
		hash := fmt.Sprintf("%x", sha256.Sum256(data))
		file := manifest.File{Path: dir + "/" + name, Size: int64(len(data)), SHA256: hash}
		files = append(files, file)
		return root.WriteFile(file.Path, data, 0o666)
	})
	if err != nil {
		return nil, err
	}
	c.running.Do(func() { c.version, _ = ff.ShortVersion(ctx) }) // on failure, it is recorded as unknown
	if err := root.WriteFile(dir+"/"+versionName, []byte(c.version), 0o666); err != nil {
		return nil, err
	}
	index, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	return files, root.WriteFile(dir+"/"+indexName, index, 0o666)
}

// FFmpegVersions lists the versions of ffmpeg that made some files of a clip, as far as they are recorded.
func (c *Cache) FFmpegVersions(clipID string, files []manifest.File) []string {
	var all []string
	add := func(key string, read func() []string) {
		versions, _ := c.versions.Get(key, func() ([]string, error) { return read(), nil })
		all = append(all, versions...)
	}
	for _, file := range files {
		add(clipID, func() []string { return state.FFmpegVersions(c.build.Dir, clipID) })
		if dir := path.Dir(file.Path); strings.HasPrefix(dir, cacheDir) {
			add(dir, func() []string {
				version, _ := os.ReadFile(filepath.Join(c.build.Dir, dir, versionName)) // an older cache has none
				return strings.Fields(fmt.Sprintf("%.60s", version))
			})
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
