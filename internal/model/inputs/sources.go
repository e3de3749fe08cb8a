package inputs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

// openBytes bounds the sources that are open at once, since a store may have to unpack them. There is always
// room for one more than there are cores.
const openBytes = 128 << 20

// footage is a file on the local disk that a clip's frames and sound are taken from.
type footage struct {
	path    string
	inPlace bool // it is the clip's source, and not its own file

	indexing sync.Once
	source   *media.Source
	err      error
}

// video indexes the file, once.
func (f *footage) video(ctx context.Context, ff *media.FFmpeg) (*media.Source, error) {
	f.indexing.Do(func() {
		f.err = schedule.Timeout(0).Indexing(ctx, f.path, func(ctx context.Context) (err error) {
			f.source, err = ff.Open(ctx, media.Input{Video: f.path})
			return err
		})
	})
	return f.source, f.err
}

func (f *footage) close() {
	if f.source != nil {
		_ = f.source.Close() // it was only read
	}
}

// sources opens the footage of a build's clips. Clips that are in use at once share a source.
type sources struct {
	build *manifest.Build
	*state.Sources
	room *semaphore.Weighted

	mu   sync.Mutex
	open map[string]*openSource // by hash
}

type openSource struct {
	users   int
	footage func() (*footage, error)
	close   func()
}

func newSources(build *manifest.Build) *sources {
	return &sources{
		build: build, Sources: state.SourcesOf(build.Dir), room: semaphore.NewWeighted(openBytes),
		open: map[string]*openSource{},
	}
}

// use gives read a clip's source if that is read in place, or else its video. The video also stands in for a source
// that has gone.
func (s *sources) use(ctx context.Context, entry *manifest.Entry, read func(*footage) error) error {
	if entry.InPlace == nil {
		return s.useBuilt(entry.Video.File, read)
	}
	place, err := s.Find(ctx, entry)
	if errors.Is(err, state.ErrSourceGone) && entry.Video != nil {
		return s.useBuilt(entry.Video.File, read)
	} else if err != nil {
		return err
	}
	err = s.useShared(ctx, place, entry.InPlace, read)
	for errors.Is(err, context.Canceled) && ctx.Err() == nil { // the run that was opening it has stopped
		err = s.useShared(ctx, place, entry.InPlace, read)
	}
	// A source that changed meanwhile gives the wrong frames, or explains the error.
	if _, changed := s.Find(ctx, entry); errors.Is(changed, state.ErrSourceChanged) {
		return changed
	}
	return err
}

// useShared gives read the source at a place. The last of its users closes it.
func (s *sources) useShared(
	ctx context.Context, place state.Place, of *manifest.Footage, read func(*footage) error,
) error {
	s.mu.Lock()
	source := cmp.Or(s.open[of.SHA256], &openSource{close: func() {}})
	if source.users++; source.users == 1 {
		s.open[of.SHA256] = source
		source.footage = sync.OnceValues(func() (*footage, error) { return s.openAt(ctx, place, of, source) })
	}
	s.mu.Unlock()

	f, err := source.footage()
	if err == nil {
		err = read(f)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if source.users--; source.users == 0 {
		source.close()
	}
	if s.open[of.SHA256] == source && (source.users == 0 || err != nil) {
		delete(s.open, of.SHA256)
	}
	return err
}

// openAt waits for room, and tells source how to close the file.
func (s *sources) openAt(ctx context.Context, place state.Place, of *manifest.Footage, source *openSource) (*footage, error) {
	size := max(0, min(of.Size, openBytes/int64(runtime.GOMAXPROCS(0)+1)))
	if err := s.room.Acquire(ctx, size); err != nil {
		return nil, err
	}
	file, err := place.OpenAs(ctx, of)
	if err != nil {
		s.room.Release(size)
		return nil, err
	}
	f := &footage{path: file.Path, inPlace: true}
	source.close = func() {
		f.close()
		file.Release()
		s.room.Release(size)
	}
	return f, nil
}

// useBuilt gives read a file of the build, if it is still what the lock says.
func (s *sources) useBuilt(file manifest.File, read func(*footage) error) error {
	if err := s.build.Copy(io.Discard, file); err != nil {
		return err
	}
	path, err := filepath.Abs(filepath.Join(s.build.Dir, filepath.FromSlash(file.Path)))
	if err != nil {
		return err
	}
	f := &footage{path: path}
	defer f.close()
	return read(f)
}

// CheckSource fails if a clip's source, which is read in place, is no longer the file that the lock names.
// One that has only gone has not changed.
func (c *Cache) CheckSource(ctx context.Context, entry *manifest.Entry) error {
	if entry.InPlace == nil {
		return nil
	}
	if _, err := c.sources.Find(ctx, entry); errors.Is(err, state.ErrSourceChanged) {
		return err
	}
	return ctx.Err()
}

// Origin names the file that a clip's frames are taken from, for people.
func Origin(entry *manifest.Entry) string {
	switch {
	case entry.InPlace != nil && entry.Source != nil:
		return "the source " + entry.Source.Name
	case entry.Video != nil:
		return entry.Video.Path
	}
	return "the source"
}
