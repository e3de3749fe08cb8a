package source

import (
	"context"
	"slices"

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

// captionsFor lists the files that a clip's captions are read from, if its video is the first of files.
func (f *Finder) captionsFor(clip *release.Clip, files []Candidate) []storePath {
	if named, found := f.subtitlesOf(clip); found {
		return []storePath{named.storePath}
	} else if len(files) == 0 {
		return nil
	}
	beside, _ := f.captionFiles(files[0], clip)
	return beside
}

// Downloads counts what the stores would fetch for some clips: the first choice of each one's video, and its captions.
func (f *Finder) Downloads(clips []*release.Clip) (files int, bytes int64) {
	seen := map[string]bool{}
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
			}
		}
	}
	return files, bytes
}

// DownloadCaptions fails an origin whose captions a store cannot fetch now. The clip would else be recorded as
// one whose captions are unreadable, and no later run would try again.
func (f *Finder) DownloadCaptions(ctx context.Context, o *Origin) {
	chosen := max(0, slices.IndexFunc(o.Files, func(c Candidate) bool { return c.Location() == o.Path }))
	for _, p := range f.captionsFor(o.Clip, o.Files[chosen:]) {
		if o.Err != nil || p.downloadSize() == 0 {
			continue
		}
		if file, err := p.store.Open(ctx, p.name); err == nil {
			file.Release()
		} else if p.downloadSize() > 0 && p.check() == nil { // and not a file that is damaged or refused
			o.Err = err
		}
	}
}
