package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/format/records"
)

// A Folder is a store on the local disk, whose files are read where they lie.
type Folder struct {
	Dir string // absolute
	// Confined is for a folder that comes from a stranger: Check and Open refuse a file that a symbolic
	// link puts outside Dir. It is still listed, so that the user can be told why it is not used. The
	// links in a user's own folder are followed wherever they lead.
	Confined bool
}

func openFolder(_ context.Context, location string) (Store, error) {
	dir, err := filepath.Abs(location)
	return Folder{Dir: dir}, err
}

// Location is a name's absolute path.
func (f Folder) Location(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f Folder) path(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("%s: %w", records.Quote(name), ErrOutside)
	}
	return f.Location(name), nil
}

// List takes a link to a folder for a folder.
func (f Folder) List(dir string) ([]Entry, error) {
	path, err := f.path(dir)
	if err != nil {
		return nil, err
	}
	found, err := os.ReadDir(path)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), IsDir: entry.IsDir()}
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Stat(filepath.Join(path, entry.Name()))
			entries[i].IsDir = err == nil && target.IsDir()
		}
	}
	return entries, err
}

// Stat makes the stamp from the file's base name, size and modification time. A link in Hugging Face's
// cache adds its blob's name, since two blobs may agree in all of those.
func (f Folder) Stat(name string) (Info, error) {
	path, err := f.path(name)
	if err != nil {
		return Info{}, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && records.Named(path).Exists() {
		err = &fs.PathError{Op: "stat", Path: path, Err: ErrBrokenLink}
	}
	if err != nil {
		return Info{}, err
	}
	stamp := fmt.Sprintf("%s/%d/%d/", info.Name(), info.Size(), info.ModTime().UnixNano())
	if blob, ok := hubcache.Blob(filepath.Dir(path), info.Name()); ok {
		stamp += filepath.Base(blob) + "/"
	}
	return Info{Size: info.Size(), Stamp: stamp}, nil
}

// Check applies Confined.
func (f Folder) Check(name string) error {
	if _, err := f.path(name); err != nil || !f.Confined {
		return err
	}
	file, err := records.In(f.Dir, name).Open()
	if err != nil {
		return err
	}
	return file.Close()
}

// Open gives the file itself.
func (f Folder) Open(_ context.Context, name string) (*File, error) {
	if err := f.Check(name); err != nil {
		return nil, err
	}
	if _, err := f.Stat(name); err != nil {
		return nil, err
	}
	return &File{Path: f.Location(name), Release: func() {}}, nil
}
