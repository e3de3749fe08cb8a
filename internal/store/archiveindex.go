package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

// A part is one of the files that an archive consists of.
type part struct {
	name string // without the folder
	Info
}

// indexed is an archive as it was when its index was read.
type indexed struct {
	name  string // of the part that stands for the archive
	parts []part
	stamp string // a digest of the parts'
	index *archive.Index

	isDoubted atomic.Bool // so the next to open the archive reads it again
}

// indexes has an *indexSlot for each location that was opened as an archive.
var indexes sync.Map

type indexSlot struct {
	sync.Mutex
	*indexed
}

// An ArchiveError says why an archive cannot be read at all.
type ArchiveError struct {
	Name string // without the folder
	Err  error
}

func (e *ArchiveError) Error() string { return fmt.Sprintf("%s cannot be read: %v", e.Name, e.Err) }
func (e *ArchiveError) Unwrap() error { return e.Err }

// load finds the index of the archive that has a file of this name. A failure is not remembered,
// since a missing part may still arrive.
func (a *Archive) load(ctx context.Context, name string) (err error) {
	found, _ := indexes.LoadOrStore(a.base.Location(path.Join(a.dir, name)), &indexSlot{})
	slot := found.(*indexSlot)
	slot.Lock()
	defer slot.Unlock()
	if slot.indexed == nil || slot.isDoubted.Load() || !a.unchanged(slot.parts) {
		slot.indexed, err = a.readAny(ctx, name)
	} else {
		_, err = a.stat(namesOf(slot.parts)) // another store's view of the same files may allow less
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		if !IsUnfetched(err) && ctx.Err() == nil { // the bytes may have been damaged on their way
			a.forgetStretch(a.unreadable, 0, math.MaxInt64)
		}
		return &ArchiveError{archive.Whole(name), err}
	}
	a.indexed = slot.indexed
	return nil
}

func namesOf(parts []part) (names []string) {
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func (a *Archive) unchanged(parts []part) bool {
	return !slices.ContainsFunc(parts, func(p part) bool {
		now, err := a.base.Stat(path.Join(a.dir, p.name))
		return err != nil || now != p.Info
	})
}

func missingPart(name string) error { return fmt.Errorf("its part %s is missing; download it", name) }

func (a *Archive) stat(names []string) (parts []part, err error) {
	for _, name := range names {
		info, err := a.base.Stat(path.Join(a.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, missingPart(name)
		} else if err == nil {
			err = a.base.Check(path.Join(a.dir, name))
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{name, info})
	}
	return parts, nil
}

// beside lists the files in the archive's folder.
func (a *Archive) beside() (names []string) {
	entries, _ := a.base.List(a.dir) // what is not listed is reported as missing
	for _, entry := range entries {
		if !entry.IsDir {
			names = append(names, entry.Name)
		}
	}
	return names
}

// readAny finds out which files belong with one, and reads their index.
func (a *Archive) readAny(ctx context.Context, name string) (*indexed, error) {
	if archive.IsPart(name) {
		return a.readSeries(ctx, name, archive.PartsOf(name, a.beside()))
	}
	name = archive.Whole(name)
	x, err := a.read(ctx, name, []string{name})
	if count, ok := errors.AsType[archive.SpannedError](err); ok {
		return a.read(ctx, name, archive.Spans(name, int(count)))
	}
	if !errors.Is(err, archive.ErrCutShort) && !errors.Is(err, archive.ErrLastPart) {
		return x, err
	}
	chunks := archive.ChunksOf(name, a.beside())
	if names := chunks.Names(); len(names) > 1 {
		last := names[len(names)-1:]
		switch _, lastErr := a.read(ctx, last[0], last); {
		case errors.Is(lastErr, archive.ErrLastPart):
			return a.readSeries(ctx, name, chunks)
		case errors.Is(lastErr, archive.ErrCutShort):
			return nil, fmt.Errorf("%w, or is a piece of a zip whose part %s is missing; finish the download",
				err, chunks.Next())
		case IsUnfetched(lastErr):
			return nil, lastErr
		}
	}
	return nil, fmt.Errorf("%w; finish the download", err)
}

// readSeries reads an archive that was split into pieces. Only its content can show that the last is missing.
func (a *Archive) readSeries(ctx context.Context, name string, series archive.Series) (*indexed, error) {
	names := series.Names()
	if len(names) == 0 {
		return nil, missingPart(name)
	} else if gap := series.Gap(); gap != "" {
		return nil, missingPart(gap)
	}
	x, err := a.read(ctx, names[0], names)
	isShort := errors.Is(err, archive.ErrCutShort) || errors.Is(err, archive.ErrLastPart)
	if !isShort && !errors.Is(err, archive.ErrDamaged) {
		return x, err
	}
	parts, statErr := a.stat(names)
	if statErr != nil {
		return nil, statErr
	}
	largest := slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(a.Size, b.Size) }).Size
	short := slices.IndexFunc(parts, func(p part) bool { return p.Size < largest-int64(len(parts)) })
	switch zeroth := series.Zeroth(); {
	case short >= 0 && (short < len(parts)-1 || isShort && zeroth == ""):
		return nil, fmt.Errorf("its part %s is cut short; finish the download", names[short])
	case zeroth != "" && short >= 0:
		return nil, fmt.Errorf("its part %s is missing, or %s is cut short or damaged; finish the download",
			zeroth, names[short])
	case isShort:
		return nil, fmt.Errorf("it ends early, so its part %s is missing, or %s is cut short; finish the download",
			series.Next(), names[len(names)-1])
	}
	return nil, err
}

// read indexes the archive that these files make.
func (a *Archive) read(ctx context.Context, name string, names []string) (x *indexed, err error) {
	x = &indexed{name: name}
	if x.parts, err = a.stat(names); err != nil {
		return nil, err
	}
	hash := sha256.New()
	for _, p := range x.parts {
		fmt.Fprintln(hash, p.Stamp)
	}
	x.stamp = fmt.Sprintf("%x", hash.Sum(nil)[:12])

	kept := a.keptIndex(x)
	if outcome := kept.load(); outcome != nil {
		if x.index = outcome.Index; x.index == nil {
			return nil, outcome.Failure
		}
		return x, nil
	}
	defer func(parts []part) {
		if err != nil {
			a.unreadable = append(a.unreadable, parts...)
		}
	}(x.parts)
	head := a.join(ctx, x.parts, 0)
	format, err := archive.Detect(head, name)
	head.close()
	if err != nil {
		return nil, err
	}
	src := a.join(ctx, x.parts, format)
	defer src.close()
	if x.index, err = archive.Read(ctx, src, format); err != nil {
		// Finding the fault again would take as long.
		isCutShort := errors.Is(err, archive.ErrCutShort)
		if format == archive.TarGzip && (isCutShort || errors.Is(err, archive.ErrDamaged)) {
			kept.save(&indexOutcome{Failure: keptError{err.Error(), isCutShort}})
		}
		return nil, err
	}
	if _, isRemote := a.base.(Announcer); format != archive.Zip || isRemote { // a local zip is its own index
		kept.save(&indexOutcome{Index: x.index})
	}
	return x, nil
}

// A keptIndex is an archive's index in the cache. Without a usable cache, it is read anew by each process.
type keptIndex struct{ path, stamp string }

// An indexOutcome is an index, or else why there is none.
type indexOutcome struct {
	Index   *archive.Index
	Failure keptError
}

// A keptError is that of an archive which is cut short or damaged.
type keptError struct {
	Text       string
	IsCutShort bool
}

func (e keptError) Error() string { return e.Text }

func (e keptError) Unwrap() error {
	if e.IsCutShort {
		return archive.ErrCutShort
	}
	return archive.ErrDamaged
}

// indexVersion changes with what an archive.Index holds or means.
const indexVersion = "1 "

func (a *Archive) keptIndex(x *indexed) keptIndex {
	c, err := cache.New("", 0)
	if err != nil {
		return keptIndex{}
	}
	return keptIndex{c.IndexPath(a.base.Location(path.Join(a.dir, x.name))), indexVersion + x.stamp}
}

// load is nil unless the file is whole and for this stamp. A wrong offset into a plain tar would go unnoticed.
func (k keptIndex) load() *indexOutcome {
	data, err := os.ReadFile(k.path)
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	data, digest := data[:len(data)-sha256.Size], data[len(data)-sha256.Size:]
	hash := sha256.New()
	hash.Write([]byte(k.stamp))
	hash.Write(data)
	var outcome indexOutcome
	if !bytes.Equal(hash.Sum(nil), digest) || gob.NewDecoder(bytes.NewReader(data)).Decode(&outcome) != nil {
		return nil
	}
	return &outcome
}

func (k keptIndex) save(outcome *indexOutcome) {
	if k.path == "" {
		return
	}
	_ = atomicfile.Write(k.path, func(w io.Writer) error { // at worst it is read again
		hash := sha256.New()
		hash.Write([]byte(k.stamp))
		if err := gob.NewEncoder(io.MultiWriter(w, hash)).Encode(outcome); err != nil {
			return err
		}
		_, err := w.Write(hash.Sum(nil))
		return err
	})
}
