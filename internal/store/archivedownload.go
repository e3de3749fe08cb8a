package store

import (
	"context"
	"path"
)

// WholeSize is how many bytes Download would fetch.
func (a *Archive) WholeSize() (size int64) {
	if remote, ok := a.base.(Announcer); ok {
		for _, p := range a.parts {
			name := path.Join(a.dir, p.name)
			size += min(remote.DownloadSize(name), a.lacking(name, 0, p.Size))
		}
	}
	return size
}

// Download has the store fetch all of the archive. Unlike ranges, that is checked against the store's hash,
// and stays however large it is.
func (a *Archive) Download(ctx context.Context) error {
	for _, p := range a.parts {
		file, err := a.base.Open(ctx, path.Join(a.dir, p.name))
		if err != nil {
			return err
		}
		file.Release()
	}
	return nil
}
