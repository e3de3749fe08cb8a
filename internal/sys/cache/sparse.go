package cache

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

const (
	sparseSuffix  = ".sparse"
	extentsSuffix = ".extents"
)

// An Extent is the bytes of a file from Start up to, but without, End.
type Extent struct{ Start, End int64 }

type extents []Extent // sorted, and none touches the next

func (held extents) bytes() (total int64) {
	for _, e := range held {
		total += e.End - e.Start
	}
	return total
}

func (held extents) with(more Extent) extents {
	all := append(slices.Clone(held), more)
	slices.SortFunc(all, func(a, b Extent) int { return cmp.Compare(a.Start, b.Start) })
	var merged extents
	for _, e := range all {
		if last := len(merged) - 1; last >= 0 && e.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, e.End)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// readExtents takes a list that it cannot read for an empty one: the bytes are downloaded again.
func readExtents(path string) (held extents) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &held) != nil {
		return nil
	}
	return held
}

// A Sparse is a file of a stream's full size that holds only some of its bytes. A list beside it
// says which, and never names a byte that is not yet safe on disk.
type Sparse struct {
	Path string

	cache   *Cache
	list    string
	file    *os.File
	held    extents
	unsaved int64
}

// Sparse opens or makes the sparse file for key, which must name one version of one stream.
func (e *Entry) Sparse(key string, size int64) (*Sparse, error) {
	s := &Sparse{Path: e.Path(key) + sparseSuffix, list: e.Path(key) + extentsSuffix, cache: e.cache}
	if info, err := os.Stat(s.Path); err == nil && info.Size() == size {
		s.held = readExtents(s.list)
	} else if err := os.Remove(s.list); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var err error
	if s.file, err = os.OpenFile(s.Path, os.O_CREATE|os.O_RDWR, 0o666); err != nil {
		return nil, err
	}
	if len(s.held) == 0 {
		allowHoles(s.file)
		if err := s.file.Truncate(size); err != nil {
			return nil, errors.Join(err, s.file.Close())
		}
	}
	return s, nil
}

// Gap returns the first part of want that the file lacks, and false if it has it all.
func (s *Sparse) Gap(want Extent) (Extent, bool) {
	for _, e := range s.held {
		if e.Start > want.Start {
			want.End = min(want.End, e.Start)
			break
		}
		want.Start = max(want.Start, e.End)
	}
	return want, want.Start < want.End
}

// Lacking is how many bytes of want an upload's sparse file does not hold. It takes no lock, and writes nothing.
func (c *Cache) Lacking(upload, key string, want Extent) int64 {
	held := readExtents(filepath.Join(c.Dir, uploadsDir, digest(upload), digest(key)) + extentsSuffix)
	return held.with(want).bytes() - held.bytes()
}

// saveEvery bounds what a killed process has to download again.
const saveEvery = 4 << 20

// Put stores bytes of the stream.
func (s *Sparse) Put(offset int64, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if _, err := s.file.WriteAt(data, offset); err != nil {
		return err
	}
	s.held = s.held.with(Extent{offset, offset + int64(len(data))})
	if s.unsaved += int64(len(data)); s.unsaved >= saveEvery {
		return s.save()
	}
	return nil
}

// Drop takes bytes for ones that the file lacks.
func (s *Sparse) Drop(bad Extent) error {
	var kept extents
	for _, e := range s.held {
		kept = append(kept, Extent{e.Start, min(e.End, bad.Start)}, Extent{max(e.Start, bad.End), e.End})
	}
	s.held = slices.DeleteFunc(kept, func(e Extent) bool { return e.Start >= e.End })
	return s.saveList()
}

// ReadAt reads bytes that the file holds.
func (s *Sparse) ReadAt(p []byte, offset int64) (int, error) { return s.file.ReadAt(p, offset) }

func (s *Sparse) save() error {
	if s.unsaved == 0 {
		return nil
	}
	s.cache.noteGrowth(s.unsaved)
	s.unsaved = 0
	return s.saveList()
}

func (s *Sparse) saveList() error {
	if err := s.file.Sync(); err != nil {
		return err
	}
	list, err := json.Marshal(s.held)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(s.list, list)
}

// Close records what was stored.
func (s *Sparse) Close() error { return errors.Join(s.save(), s.file.Close()) }
