package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/release"
)

// rootOf is the top of a release's folder. For one from the Hub, that has the files that are not downloaded too.
func rootOf(ctx context.Context, rel *release.Release) (storePath, error) {
	if rel.Hub == nil {
		return releasePath(rel.Root), nil
	}
	s, err := store.Open(ctx, rel.Hub.Root)
	return storePath{s, "."}, err
}

// downloadSize is 0 for a file that is on this disk.
func (p storePath) downloadSize() int64 {
	if remote, ok := p.store.(store.Announcer); ok {
		return remote.DownloadSize(p.name)
	}
	return 0
}

// archive is the one that a file or a folder of frames lies in, or nil.
func (p storePath) archive() *store.Archive {
	if frames, ok := p.store.(*frameStore); ok {
		p.store = frames.Store
	}
	a, _ := p.store.(*store.Archive)
	return a
}

// unsearched says why the Hub may have a video that was not found, or is nil. A download from elsewhere would
// give other frames than the dataset's.
func (l *library) unsearched(clip *release.Clip) error {
	err := store.Unlisted(l.root.store)
	for _, t := range l.media {
		err = cmp.Or(err, store.Unlisted(t.top.store))
	}
	if err != nil || !l.usesFallbacks(clip) {
		return err
	}
	for t := range l.fallbackTrees(false) {
		if len(t.unfetched) > 0 {
			return t.unfetched[0].err
		}
	}
	return nil
}

// unsearchedCaptions says why an archive of subtitles may have captions that were not found, or is nil.
func (f *Finder) unsearchedCaptions(clip *release.Clip, files []Candidate) error {
	var trees []*tree
	if len(clip.Subtitles) > 0 && !f.HasSubtitles(clip) {
		trees = slices.Collect(f.fallbackTrees(false))
	} else if len(files) > 0 && len(f.captionsFor(clip, files)) == 0 {
		trees = f.captionTrees(files[0])
	}
	for _, t := range trees {
		for _, p := range t.unfetched {
			name := t.pathTo(p.folder.join(p.whole))
			mayHaveNamed := len(clip.Subtitles) > 0 && store.IsUnfetched(p.err) && !strings.Contains(strings.ToLower(name), "video")
			if mayHaveNamed || subtitleFolder.MatchString(name) {
				why := explainStore(p.err)
				why.Reason = "the dataset on the Hub may have its subtitles, and could not be searched: " + why.Reason
				return why
			}
		}
	}
	return nil
}

// captionsFor lists the files that a clip's captions are read from, if its video is the first of files.
func (f *Finder) captionsFor(clip *release.Clip, files []Candidate) []storePath {
	if named, found := f.subtitlesOf(clip); found {
		return named.files
	} else if len(files) == 0 {
		return nil
	}
	return slices.Concat(f.captionFiles(files[0], clip).groups...)
}

// PlanDownloads counts what the stores would fetch for some clips: the first choice of each one's video, and its
// captions. Where that is nearly all of an archive, sessions will fetch the archive whole. Call it before any starts.
func (f *Finder) PlanDownloads(clips []*release.Clip) (files int, bytes int64) {
	seen, inArchive := map[string]bool{}, map[*store.Archive]int64{}
	for _, clip := range clips {
		found := f.Candidates(clip)
		needed := f.captionsFor(clip, found)
		if len(found) > 0 {
			needed = append(needed, found[0].path())
		}
		for _, p := range needed {
			if seen[p.location()] {
				continue
			}
			seen[p.location()] = true
			if size := p.downloadSize(); size > 0 {
				files, bytes = files+1, bytes+size
				if a := p.archive(); a != nil {
					inArchive[a] += size
				}
			}
		}
	}
	f.wholeArchives = map[*store.Archive]func(context.Context) error{}
	for a, needed := range inArchive {
		if whole := a.WholeSize(); needed >= whole/10*9 {
			bytes += whole - needed
			f.wholeArchives[a] = once(a.Download)
		}
	}
	return files, bytes
}

// once makes one call for all callers, with the context of the first.
func once(do func(context.Context) error) func(context.Context) error {
	var first sync.Once
	var err error
	return func(ctx context.Context) error {
		first.Do(func() { err = do(ctx) })
		return err
	}
}

// fetch opens a file of a store, as PlanDownloads has planned.
func (f *Finder) fetch(ctx context.Context, p storePath) (*store.File, error) {
	if download := f.wholeArchives[p.archive()]; download != nil {
		// After any other failure, each file is still tried by its ranges.
		if err := download(ctx); errors.Is(err, store.ErrWrongBytes) {
			return nil, err
		}
	}
	return p.store.Open(ctx, p.name)
}

// DownloadCaptions fails an origin whose captions a store cannot fetch now. The clip would else be recorded as
// one whose captions are unreadable, and no later run would try again.
func (f *Finder) DownloadCaptions(ctx context.Context, o *Origin) {
	chosen := max(0, slices.IndexFunc(o.Files, func(c Candidate) bool { return c.Location() == o.Path }))
	o.Err = cmp.Or(o.Err, f.unsearchedCaptions(o.Clip, o.Files[chosen:]))
	for _, p := range f.captionsFor(o.Clip, o.Files[chosen:]) {
		if o.Err != nil || !store.IsOnHub(p.store) || p.check() != nil {
			continue
		}
		if file, err := f.fetch(ctx, p); err == nil {
			file.Release()
		} else {
			o.Err = explainUnpacking(err)
		}
	}
}
