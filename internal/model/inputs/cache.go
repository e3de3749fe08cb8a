package inputs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

// An order asks for one folder of the cache.
type order struct {
	dir string
	// lock is the same for the orders that one make can fill.
	lock string
	// make gives the files of that folder, and perhaps of others.
	make func(*tools) (map[string][]blob, error)
}

// files gives the files of an order. They can be read even if the cache is cleared meanwhile.
func (c *Cache) files(ctx context.Context, entry *manifest.Entry, o order) ([]manifest.File, error) {
	if err := c.CheckSource(ctx, entry); err != nil {
		return nil, err
	}
	held, err := c.fill(ctx, o)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	current := func(lost *folder) (_ *folder, err error) {
		mu.Lock()
		defer mu.Unlock()
		if held == lost {
			c.shelf.forget(o.dir)
			if lost, err = c.fill(ctx, o); err == nil {
				held = lost
			}
		}
		return held, err
	}
	files := slices.Clone(held.files)
	for i, file := range files {
		files[i] = file.From(func(w io.Writer) error {
			const tries = 4
			var lost *folder
			for range tries {
				f, err := current(lost)
				if err == nil {
					err = f.copy(w, i, file)
				}
				if lost = f; !errors.Is(err, errLost) {
					return err
				}
			}
			return fmt.Errorf("%s %w while it was in use; run the same command again", file.Path, errLost)
		})
	}
	return files, nil
}

// fill makes an order's folder, unless that is kept.
func (c *Cache) fill(ctx context.Context, o order) (*folder, error) {
	if f := c.shelf.find(o.dir); f != nil {
		return f, nil
	}
	root, unlock, err := c.shelf.lock(ctx, o.lock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if f := c.shelf.find(o.dir); f != nil {
		return f, nil // another run made it meanwhile
	}
	if failure, failed := c.failures.Load(o.dir); failed {
		return nil, failure.(error)
	}
	t, err := c.tools()
	if err != nil {
		return nil, err
	}
	made, err := o.make(t)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, state.ErrSourceGone) {
			c.failures.Store(o.dir, err) // or each of the clip's questions would decode it again
		}
		return nil, err
	}
	var wanted *folder
	for dir, blobs := range made {
		f, err := c.shelf.put(root, dir, blobs, t.version())
		if err != nil {
			return nil, err
		} else if dir == o.dir {
			wanted = f
		}
	}
	return wanted, nil
}

// FFmpegVersions lists the versions of ffmpeg that made some files of a clip, as far as they are recorded.
func (c *Cache) FFmpegVersions(entry *manifest.Entry, files []manifest.File) []string {
	var all []string
	for _, file := range files {
		dir := path.Dir(file.Path)
		isTaken := strings.HasPrefix(dir, cache.InputsDir)
		if isTaken {
			all = append(all, strings.Fields(c.shelf.version(dir))...)
		}
		if !isTaken || entry.InPlace == nil {
			built, _ := c.builtBy.Get(entry.ID, func() ([]string, error) {
				return state.FFmpegVersions(c.build.Dir, entry.ID), nil
			})
			all = append(all, built...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
