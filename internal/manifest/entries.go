package manifest

import (
	"fmt"

	"github.com/benchcut/benchcut/release"
)

// EntriesOf gives the built clips of a release by id, for a caller that reads the release from
// elsewhere than the build. It fails where the build is of another release, or of other spans.
func (b *Build) EntriesOf(rel *release.Release) (map[string]*Entry, error) {
	built, known := map[string]*Entry{}, false
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		entry := b.Lock.Clip(clip.ID)
		if entry == nil {
			continue
		}
		if known = true; entry.Status != OK {
			continue
		}
		otherVideo := entry.Source != nil && entry.Source.YouTubeID != clip.YouTubeID
		if otherVideo || entry.Start.Duration() != clip.Start || entry.End.Duration() != clip.End {
			return nil, fmt.Errorf("clip %s has changed since %s was built; run `benchcut build` on this release again",
				release.Printable(clip.ID), b.Dir)
		}
		built[clip.ID] = entry
	}
	if !known {
		return nil, fmt.Errorf("%s has none of this release's clips; name the folder that it was built in", b.Dir)
	}
	return built, nil
}
