// Package manifest reads and writes benchcut.lock, the publishable record of what a build holds,
// and opens a finished build for reading.
package manifest

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

const (
	// LockName is the lock's name in a build.
	LockName = "benchcut.lock"
	// ReleaseDir is the folder of a build that holds the copy of its release.
	ReleaseDir = "release"
	// StateDir is the folder of a build that holds its working state.
	StateDir = ".benchcut"
	// Format is the version of the lock that this program writes.
	Format = 1
)

// A Lock is a header and the clips, sorted by id.
type Lock struct {
	Header
	Clips []Entry
}

// Header is the lock's first line.
type Header struct {
	Format    int    `json:"format"`
	Benchmark string `json:"benchmark"` // the release's Kind
	// Revisions has the commit of each dataset on Hugging Face's Hub that was read, by its address as it was named.
	Revisions map[string]string `json:"revisions,omitempty"`
}

// Clip finds a clip's entry, or returns nil.
func (l *Lock) Clip(id string) *Entry {
	i, found := slices.BinarySearchFunc(l.Clips, id, func(e Entry, id string) int { return strings.Compare(e.ID, id) })
	if !found {
		return nil
	}
	return &l.Clips[i]
}

// ReadLock reads the lock at path. The error wraps fs.ErrNotExist if there is none.
func ReadLock(path string) (*Lock, error) {
	var l Lock
	for entry, err := range Entries(path, &l.Header) {
		if err != nil {
			return nil, err
		}
		l.Clips = append(l.Clips, *entry)
	}
	slices.SortFunc(l.Clips, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	return &l, nil
}

// Entries is ReadLock for a lock too large to hold: it fills header, then yields the clips in the
// file's order. An error comes last.
func Entries(path string, header *Header) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		*header = Header{}
		seen := map[string]int{}
		for line, err := range records.Named(path).AnyLength().Lines() {
			var entry *Entry
			switch {
			case err != nil:
			case header.Format == 0:
				if err = header.read(line); err == nil {
					continue
				}
			default:
				entry, err = readEntry(line, seen)
			}
			if !yield(entry, err) || err != nil {
				return
			}
		}
		if header.Format == 0 {
			yield(nil, fmt.Errorf("%s is empty, so it is not a lock; 'benchcut build' writes one", path))
		}
	}
}

// A NewerError means that a later benchcut wrote a lock.
type NewerError struct {
	Path   string
	Format int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has format %d, which is newer than this benchcut's format %d; upgrade benchcut",
		e.Path, e.Format, Format)
}

func (h *Header) read(line records.Record) error {
	// The format alone is read first: a later one may have changed the rest.
	var version struct {
		Format int `json:"format"`
	}
	if err := line.Decode(&version); err != nil || version.Format < 1 {
		return fmt.Errorf(`%s:%d: this is not a %s, whose first line is a header such as {"format":%d}`,
			line.Pos.File, line.Pos.Line, LockName, Format)
	}
	if version.Format > Format {
		return &NewerError{line.Pos.File, version.Format}
	}
	return line.Decode(h)
}

// readEntry notes in seen the line that each id is on.
func readEntry(line records.Record, seen map[string]int) (*Entry, error) {
	var entry Entry
	if err := line.Decode(&entry); err != nil {
		return nil, err
	}
	err := entry.Check()
	if first, repeated := seen[entry.ID]; repeated {
		err = fmt.Errorf("clip %s is on line %d already", records.Quote(entry.ID), first)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w; use the lock as 'benchcut build' wrote it",
			line.Pos.File, line.Pos.Line, err)
	}
	seen[entry.ID] = line.Pos.Line
	return &entry, nil
}

// Write replaces the lock at path.
func (l *Lock) Write(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Encode(w, l.Header, l.Each) })
}

// An EntryList calls use for each of some entries, sorted by id, and stops at the first error.
type EntryList func(use func(*Entry) error) error

// Each is the lock's clips as an EntryList.
func (l *Lock) Each(use func(*Entry) error) error {
	for i := range l.Clips {
		if err := use(&l.Clips[i]); err != nil {
			return err
		}
	}
	return nil
}

// Encode writes a lock.
func Encode(w io.Writer, header Header, entries EntryList) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(header); err != nil {
		return err
	}
	return entries(func(entry *Entry) error { return enc.Encode(entry) })
}
