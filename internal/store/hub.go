package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/hub"
)

// A hubFolder is a folder of a dataset on Hugging Face's Hub, at one commit. Its files are downloaded
// into the cache of huggingface_hub.
type hubFolder struct {
	snapshot *hub.Snapshot
	dir      string
}

func openHub(ctx context.Context, location string) (Store, error) {
	snapshot, name, err := openSnapshot(ctx, location)
	return hubFolder{snapshot, name}, err
}

func findInHub(ctx context.Context, location string) (Store, string, error) {
	snapshot, name, err := openSnapshot(ctx, location)
	return hubFolder{snapshot, "."}, name, err
}

func openSnapshot(ctx context.Context, location string) (*hub.Snapshot, string, error) {
	address, err := hub.Parse(location)
	if err != nil {
		return nil, "", err
	}
	snapshot, err := hub.Open(ctx, address)
	return snapshot, address.Path, err
}

// Above gives the folder that a folder of a dataset on the Hub lies in. It is false for any other store.
func Above(s Store) (Store, bool) {
	h, ok := s.(hubFolder)
	return hubFolder{h.snapshot, path.Dir(h.dir)}, ok
}

// IsUnfetched reports whether an error is the Hub's or the network's, and so tells nothing about a file.
func IsUnfetched(err error) bool { return errors.As(err, new(*fetch.Error)) }

// IsOnHub reports whether a store is a folder on the Hub, or lies in one.
func IsOnHub(s Store) bool { return hub.IsAddress(s.Location(".")) }

// Unlisted says why a store may have files that it does not list, or is nil.
func Unlisted(s Store) error {
	if h, ok := s.(hubFolder); ok {
		return h.snapshot.Unlisted
	}
	return nil
}

// Location has the commit, so it stands for the same bytes for ever.
func (h hubFolder) Location(name string) string {
	return h.snapshot.Address(path.Join(h.dir, name)).String()
}

// full is a name's path from the dataset's top.
func (h hubFolder) full(name string) (string, error) {
	if !fs.ValidPath(path.Clean(name)) {
		return "", fmt.Errorf("%s: %w", records.Quote(name), ErrOutside)
	}
	return path.Join(h.dir, name), nil
}

// file is full for a name that must be a file's.
func (h hubFolder) file(name string) (string, error) {
	full, err := h.full(name)
	if _, ok := h.snapshot.File(full); err == nil && !ok {
		err = &fs.PathError{Op: "open", Path: h.Location(name), Err: fs.ErrNotExist}
	}
	return full, err
}

func (h hubFolder) List(dir string) (entries []Entry, err error) {
	full, err := h.full(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range h.snapshot.Below(full) {
		first, _, isDir := strings.Cut(strings.TrimPrefix(name, full+"/"), "/")
		if entry := (Entry{first, isDir}); len(entries) == 0 || entries[len(entries)-1] != entry {
			entries = append(entries, entry)
		}
	}
	if _, isFile := h.snapshot.File(full); isFile {
		return nil, &fs.PathError{Op: "list", Path: h.Location(dir), Err: syscall.ENOTDIR}
	} else if entries == nil && full != "." {
		return nil, &fs.PathError{Op: "list", Path: h.Location(dir), Err: fs.ErrNotExist}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Stat makes the stamp from the id of the content, so that a new commit leaves it alone unless the file changes.
func (h hubFolder) Stat(name string) (Info, error) {
	full, err := h.file(name)
	if err != nil {
		return Info{}, err
	}
	file, _ := h.snapshot.File(full)
	return Info{Size: file.Size, Stamp: fmt.Sprintf("%s/%d/%s/", path.Base(full), file.Size, file.ID())}, nil
}

func (h hubFolder) Check(name string) error {
	_, err := h.full(name)
	return err
}

func (h hubFolder) Open(ctx context.Context, name string) (*File, error) {
	full, err := h.file(name)
	if err == nil && archive.Named(path.Base(name)) {
		err = h.snapshot.DownloadArchive(ctx, full)
	} else if err == nil {
		err = h.snapshot.Download(ctx, full)
	}
	if err != nil {
		return nil, err
	}
	return &File{Path: h.snapshot.Path(full), Release: func() {}}, nil
}

func (h hubFolder) OpenRanges(ctx context.Context, name string) (Ranges, error) {
	full, err := h.file(name)
	if err != nil {
		return nil, err
	}
	return h.snapshot.Ranges(ctx, full), nil
}

func (h hubFolder) DownloadSize(name string) int64 {
	full, err := h.file(name)
	if err != nil {
		return 0
	}
	return h.snapshot.DownloadSize(full)
}
