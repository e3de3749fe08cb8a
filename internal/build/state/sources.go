package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// Errors that Sources.Find wraps.
var (
	ErrSourceGone    = errors.New("is not there")
	ErrSourceChanged = errors.New("has changed since the build")
)

// Sources finds the files that a finished build reads in place. It is safe for concurrent use.
type Sources struct {
	out string
	// Distrust reads every source, even one whose stamp is as it was.
	Distrust bool
	hashes   memo.Map[[2]string, string] // by a file's location and stamp
	noted    map[string]bool             // stamps that prove nothing
}

// SourcesOf is for the build in out.
func SourcesOf(out string) *Sources { return &Sources{out: out, noted: falseStamps(out)} }

// A Place is a file in a store.
type Place struct {
	Store store.Store
	Name  string
}

// Find gives the source of an entry that has InPlace, if it is still the file that the lock names.
func (s *Sources) Find(ctx context.Context, entry *manifest.Entry) (Place, error) {
	r := RecordIn(s.out, entry.ID)
	// The record may be of a later build than the lock that the caller has read.
	current := r.Built != nil && r.Built.InPlace != nil && r.Built.InPlace.SHA256 == entry.InPlace.SHA256
	var changed error
	for _, location := range r.SourcePlaces(s.out) {
		place, info, err := stat(ctx, location)
		if errors.As(err, new(*store.ArchiveError)) {
			changed = fmt.Errorf("its source %s %w: %w", location, ErrSourceGone, err)
		}
		if err != nil {
			continue
		}
		if current && !s.Distrust && !s.noted[r.LastTried()] && r.HasSource(info.Stamp) {
			return place, nil
		}
		if same, err := s.Holds(ctx, location, entry.InPlace); same || err != nil {
			return place, err
		}
		changed = fmt.Errorf("its source %s %w; run the study or `benchcut build` again", location, ErrSourceChanged)
	}
	const advice = "put it back, or run the study or `benchcut build` again with its folder as"
	gone := fmt.Errorf("its source %s %w; %s %s", cmp.Or(r.SourcePath, "video"), ErrSourceGone, advice, option.Media)
	return Place{}, cmp.Or(ctx.Err(), changed, gone)
}

// Holds reports whether the file at a location has the bytes that a lock names. It reads each file once.
func (s *Sources) Holds(ctx context.Context, location string, want *manifest.Footage) (bool, error) {
	place, info, err := stat(ctx, location)
	if err != nil || info.Size != want.Size || info.Size == 0 { // a device has no size, and perhaps no end
		return false, err
	}
	hash, err := s.hashes.Get([2]string{location, info.Stamp}, func() (string, error) { return place.hash(ctx) })
	if err == nil && hash != want.SHA256 {
		place.forget()
	}
	return hash == want.SHA256, err
}

// Differs reports whether the file at a location is known to have other bytes than another.
func Differs(location string, other manifest.File) bool {
	ctx := context.Background()
	place, info, err := stat(ctx, location)
	if err != nil || info.Size != other.Size {
		return err == nil
	}
	hash, err := place.hash(ctx)
	return err == nil && hash != other.SHA256
}

func stat(ctx context.Context, location string) (place Place, info store.Info, err error) {
	if place.Store, place.Name, err = store.Find(ctx, location); err == nil {
		info, err = place.Store.Stat(place.Name)
	}
	return place, info, err
}

func (p Place) downloadSize() int64 {
	if remote, ok := p.Store.(store.Announcer); ok {
		return remote.DownloadSize(p.Name)
	}
	return 0
}

// Announce says how much reading the sources of some entries will download.
func (s *Sources) Announce(ctx context.Context, entries []manifest.Entry) {
	sizes, total := map[string]int64{}, int64(0)
	for _, entry := range entries {
		if entry.InPlace == nil {
			continue
		}
		if location := SourcePath(s.out, entry.ID); hub.IsAddress(location) && sizes[location] == 0 {
			if place, _, err := stat(ctx, location); err == nil && place.downloadSize() > 0 {
				sizes[location] = place.downloadSize()
				total += sizes[location]
			}
		}
	}
	if len(sizes) > 1 {
		hub.Announce(ctx, plural.Count(len(sizes), "source"), total)
	}
}

// OpenAs is Open for a source that a lock names. One that is downloaded again is checked by that hash, since
// nothing else checks a part of a tar.
func (p Place) OpenAs(ctx context.Context, want *manifest.Footage) (*store.File, error) {
	isCached := p.downloadSize() == 0
	file, err := p.Open(ctx)
	if err != nil || isCached {
		return file, err
	}
	found, err := HashFile(file.Path)
	if err == nil && found.SHA256 != want.SHA256 {
		p.forget()
		err = fmt.Errorf("its source %s came from the Hub with another hash than in the build; run again, "+
			"and if it recurs, run `benchcut verify` and build again", path.Base(p.Name))
	}
	if err != nil {
		file.Release()
		return nil, err
	}
	return file, nil
}

// forget has a packed file fetched again.
func (p Place) forget() {
	if a, isPacked := p.Store.(*store.Archive); isPacked {
		a.Forget(p.Name)
	}
}

// Open gives the file. If that takes a download, it says so first.
func (p Place) Open(ctx context.Context) (*store.File, error) {
	hub.Announce(ctx, path.Base(p.Name), p.downloadSize())
	return p.Store.Open(ctx, p.Name)
}

func (p Place) hash(ctx context.Context) (string, error) {
	file, err := p.Open(ctx)
	if err != nil {
		return "", err
	}
	defer file.Release()
	found, err := HashFile(file.Path)
	return found.SHA256, err
}
