package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/hub"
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

// ErrWrongBytes is wrapped by a Download which shows that the store has sent other bytes than the archive's.
var ErrWrongBytes = errors.New("came with wrong bytes")

// Download has the store fetch all of the archive. Unlike ranges, that is checked against the store's hash,
// and stays however large it is.
func (a *Archive) Download(ctx context.Context) error {
	for _, p := range a.parts {
		file, err := a.base.Open(ctx, path.Join(a.dir, p.name))
		if errors.Is(err, hub.ErrWrongHash) {
			a.forgetIndex()
			a.forgetStretch(a.parts, 0, math.MaxInt64)
			return fmt.Errorf("%s %w: %w", p.name, ErrWrongBytes, hub.ErrWrongHash)
		} else if err != nil {
			return err
		}
		file.Release()
	}
	if a.index.Format == archive.TarGzip { // whose index came from checked bytes
		return nil
	}
	src := a.join(ctx, a.parts, a.index.Format)
	defer src.close()
	checked, err := archive.Read(ctx, src, a.index.Format)
	if ctx.Err() == nil && (err != nil || !slices.Equal(checked.Members, a.index.Members)) {
		a.forgetIndex()
		return fmt.Errorf("the index of %s %w, and has been dropped; run again", a.name, ErrWrongBytes)
	}
	return err
}

// Forget drops what was fetched by ranges of some files that have proved damaged, and of the index, which may be
// what is wrong. The other files stay, since they may have taken hours to come.
func (a *Archive) Forget(names ...string) {
	if _, isRemote := a.base.(Announcer); !isRemote || a.index.Format == archive.TarGzip {
		return
	}
	from, to, end := int64(math.MaxInt64), int64(0), int64(0)
	for _, name := range names {
		if m, err := a.member(name); err == nil {
			from, to = min(from, m.Offset), max(to, m.Offset+m.Extent)
		}
	}
	a.forgetStretch(a.parts, from, to)
	if a.index.Format == archive.Zip { // a tar's headers have checksums
		for _, m := range a.index.Members {
			end = max(end, m.Offset+m.Packed)
		}
		a.forgetStretch(a.parts, end, math.MaxInt64)
		a.forgetIndex()
	}
}

func (a *Archive) forgetIndex() {
	a.isDoubted.Store(true)
	_ = os.Remove(a.keptIndex(a.indexed).path) // there may be none
}

// forgetStretch counts its offsets through all the parts.
func (a *Archive) forgetStretch(parts []part, from, to int64) {
	ranger, ok := a.base.(Ranger)
	if !ok {
		return
	}
	for _, p := range parts {
		start, end := max(from, 0), min(to, p.Size)
		if from, to = from-p.Size, to-p.Size; start >= end {
			continue
		}
		if ranges, err := ranger.OpenRanges(a.ctx, path.Join(a.dir, p.name)); err == nil {
			if cached, ok := ranges.(CachedRanges); ok {
				cached.Forget(start, end-start)
			}
			_ = ranges.Close() // it was not read
		}
	}
}
