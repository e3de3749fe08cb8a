package source

import (
	"context"
	"errors"
	"path"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/store"
)

// A storePath is a file or a folder in a store.
type storePath struct {
	store store.Store
	name  string
}

// releasePath is the top of a folder that comes with the release, which no link may lead out of.
func releasePath(dir string) storePath {
	return storePath{store.Folder{Dir: realPath(dir), Confined: true}, "."}
}

func (p storePath) location() string           { return p.store.Location(p.name) }
func (p storePath) join(name string) storePath { return storePath{p.store, path.Join(p.name, name)} }
func (p storePath) check() error               { return p.store.Check(p.name) }

// parent may lie above the store, since users name a dataset's folder of videos as often as the dataset.
func (p storePath) parent() storePath {
	if p.name == "." && filepath.IsAbs(p.location()) {
		return storePath{store.Folder{Dir: filepath.Dir(p.location())}, "."}
	}
	if above, ok := store.Above(p.store); ok && p.name == "." {
		return storePath{above, "."}
	}
	return storePath{p.store, path.Dir(p.name)}
}

// exists is true of a broken link too, which is an error to report.
func (p storePath) exists() bool {
	_, err := p.store.Stat(p.name)
	return err == nil || errors.Is(err, store.ErrBrokenLink)
}

// info is zero for a file that cannot be read.
func (p storePath) info() store.Info {
	info, _ := p.store.Stat(p.name)
	return info
}

// openAll gives the local paths of some files, which can be read until release is called.
func openAll(ctx context.Context, files []storePath) (paths []string, release func(), err error) {
	var opened []*store.File
	release = func() {
		for _, file := range opened {
			file.Release()
		}
	}
	for _, p := range files {
		file, err := p.store.Open(ctx, p.name)
		if err != nil {
			release()
			return nil, nil, err
		}
		opened, paths = append(opened, file), append(paths, file.Path)
	}
	return paths, release, nil
}
