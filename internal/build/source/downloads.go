package source

import (
	"context"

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

// Downloads counts what the stores would fetch for some clips: the first choice of each one's video, and its captions.
func (l *library) Downloads(clips []*release.Clip) (files int, bytes int64) {
	seen := map[string]bool{}
	for _, clip := range clips {
		var needed []storePath
		named, hasNamed := l.subtitlesOf(clip)
		if hasNamed {
			needed = append(needed, named.storePath)
		}
		if found := l.Candidates(clip); len(found) > 0 {
			needed = append(needed, found[0].path())
			if !hasNamed {
				beside, _ := l.captionFiles(found[0], clip)
				needed = append(needed, beside...)
			}
		}
		for _, p := range needed {
			remote, isRemote := p.store.(store.Announcer)
			if !isRemote || seen[p.location()] {
				continue
			}
			seen[p.location()] = true
			if size := remote.DownloadSize(p.name); size > 0 {
				files, bytes = files+1, bytes+size
			}
		}
	}
	return files, bytes
}
