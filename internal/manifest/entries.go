package manifest

import (
	"fmt"
	"path"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// EntriesOf gives the built clips of a release by id, for a caller that reads the release from
// elsewhere than the build. It fails where the build is of another release, or of other videos or spans.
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
		if !entry.Fits(clip) || !b.hasSameVideo(rel.Kind, clip) {
			return nil, fmt.Errorf("clip %s has changed since %s was built; run `benchcut build` on this release again",
				release.Printable(clip.ID), b.Dir)
		}
		built[clip.ID] = entry
	}
	if !known {
		return nil, fmt.Errorf("%s has none of this release's clips; build the release, and name that folder", b.Dir)
	}
	return built, nil
}

// hasSameVideo compares a clip with the build's own, in what the lock does not hold. A release of
// another kind, as one that was labelled on the build is, names its videos in its own way.
func (b *Build) hasSameVideo(kind string, clip *release.Clip) bool {
	if b.Release == nil || b.Release.Kind != kind {
		return true
	}
	own := b.Release.FindClip(clip.ID)
	if own == nil {
		return true
	}
	return own.URL == clip.URL && own.LocalFile == clip.LocalFile &&
		own.FromExcerpt == clip.FromExcerpt && own.EndIsLimit == clip.EndIsLimit
}

// Fits reports whether a built entry is of a clip's video and span, as far as a lock tells.
func (e *Entry) Fits(clip *release.Clip) bool {
	if e.Start.Duration() != clip.Start || e.End.Duration() != clip.End {
		return false
	}
	switch s := e.Source; {
	case s == nil:
		return true
	case s.YouTubeID != clip.YouTubeID, s.Kind == FromURL && clip.URL == "":
		return false
	case s.Kind == FromUpload && clip.YouTubeID == "" && clip.LocalFile != "":
		// The release may give another extension, or none.
		stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
		named := path.Base(clip.LocalFile)
		return stem(s.Name) == named || stem(s.Name) == stem(named)
	}
	return true
}
