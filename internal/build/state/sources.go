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

// Open gives the file. If that takes a download, it says so first.
func (p Place) Open(ctx context.Context) (*store.File, error) {
	if remote, ok := p.Store.(store.Announcer); ok {
		hub.Announce(ctx, path.Base(p.Name), remote.DownloadSize(p.Name))
	}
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
