// Package store is where a user's media files lie. A store lists files by name, and gives one as a
// local file that ffmpeg can seek in.
//
// A new kind is one file that implements Store, one line in kinds, and a test that calls storetest.Run.
package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/hub"
)

// A Store is a read-only tree of files. It is safe for concurrent use.
//
// A name is a slash-separated path from the top, which is ".". Every method that takes a name refuses
// one that leads outside the store, with an error that wraps ErrOutside. The error for a name that the
// store does not have wraps fs.ErrNotExist.
//
// Only Open may download or unpack a file. A kind that needs an index reads it when the store is opened.
type Store interface {
	// List gives the files and folders directly in a folder, sorted by name.
	List(dir string) ([]Entry, error)
	// Stat describes a file.
	Stat(name string) (Info, error)
	// Check reports why Open would refuse to give a file that is listed.
	Check(name string) error
	// Open gives a file on the local disk.
	Open(ctx context.Context, name string) (*File, error)
	// Location is a name's absolute path or URL. It identifies the file in messages and records.
	Location(name string) string
}

// A Ranger is a store that can give parts of a file without fetching all of it.
type Ranger interface {
	// OpenRanges opens a file to be read at any offset, by several goroutines at once.
	OpenRanges(ctx context.Context, name string) (Ranges, error)
}

// Ranges are the bytes of a store's file.
type Ranges interface {
	io.ReaderAt
	io.Closer
	// Stream reads a long stretch from its start to its end, which costs less than many calls of ReadAt.
	Stream(ctx context.Context, offset, length int64) (io.ReadCloser, error)
}

// CachedRanges are Ranges that keep what they have fetched.
type CachedRanges interface {
	// DownloadSize is how many bytes of a stretch are yet to be fetched.
	DownloadSize(offset, length int64) int64
	// Forget has a stretch fetched again.
	Forget(offset, length int64)
}

// An Announcer is a store whose files cost a download.
type Announcer interface {
	// DownloadSize is how many bytes Open would have to download for a file.
	DownloadSize(name string) int64
}

// Errors that a store's methods wrap.
var (
	ErrOutside    = errors.New("the name leads outside the folder")
	ErrBrokenLink = errors.New("it is a link to a file that does not exist")
)

// An Entry is one name in a folder.
type Entry struct {
	Name  string // without the folder
	IsDir bool
}

// Info describes a file.
type Info struct {
	Size int64
	// Stamp changes when the file does, and not when the store is moved. Builds record it, so a kind
	// must never change how it is made.
	Stamp string
}

// A File is a store's file on the local disk.
type File struct {
	// Path has the base name that the file has in the store, since messages quote it.
	Path string
	// Release lets the store remove its copy, if it made one. Call it once.
	Release func()
}

// A kind is one type of store.
type kind struct {
	accepts func(location string) bool
	open    func(ctx context.Context, location string) (Store, error)
}

// kinds are tried in order. The folder comes last, and accepts any location.
var kinds = []kind{
	{hub.IsAddress, openHub},
	{func(string) bool { return true }, openFolder},
}

// Find is the reverse of Location: it gives the store and the name of a file that a build has recorded.
// The file need not be there still.
func Find(ctx context.Context, location string) (Store, string, error) {
	if folder, rate, isFrames := cutRate(location); isFrames {
		s, name, err := find(ctx, folder)
		return Frames{s, rate}, name, err
	}
	return find(ctx, location)
}

func find(ctx context.Context, location string) (Store, string, error) {
	if s, name, err := findMember(ctx, location); s != nil || err != nil {
		return s, name, err
	}
	if hub.IsAddress(location) {
		return findInHub(ctx, location)
	}
	s, err := openFolder(ctx, filepath.Dir(location))
	return s, filepath.Base(location), err
}

// LocalPath is where the file at a location lies on this disk, or would once it was downloaded. It is empty for
// one that exists only while it is open: an archive's member, or the video of a folder of frames.
func LocalPath(location string) string {
	if _, _, isFrames := cutRate(location); isFrames {
		return ""
	}
	if address, err := hub.Parse(location); err == nil {
		location = address.CachedPath()
	}
	_, err := os.Stat(location)
	if err != nil && slices.ContainsFunc(strings.Split(filepath.ToSlash(location), "/"), archive.Named) {
		return ""
	}
	return location
}

// Open opens the store at a location that the user gave.
func Open(ctx context.Context, location string) (Store, error) {
	if s, err := openNamedArchive(ctx, location); s != nil || err != nil { // it may lie in any kind of store
		return s, err
	}
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.accepts(location) })
	return kinds[i].open(ctx, location)
}
