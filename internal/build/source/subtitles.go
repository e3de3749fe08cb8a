package source

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// subtitles is the file of captions that a release names for a clip.
type subtitles struct {
	files []storePath // several where archives have it, which must agree
	clip  *release.Clip
}

// subtitlesOf finds the first of a clip's Subtitles that the release's folder or a media folder has.
// It does not look above a media folder, since the paths come from strangers.
func (l *library) subtitlesOf(clip *release.Clip) (_ subtitles, found bool) {
	for _, name := range clip.Subtitles {
		if !filepath.IsLocal(name) {
			continue
		}
		own := l.root.join(name)
		inRelease := own.exists()
		if inRelease && own.check() == nil {
			return subtitles{[]storePath{own}, clip}, true
		}
		for _, t := range l.media {
			if p := t.top.join(name); p.exists() {
				return subtitles{[]storePath{p}, clip}, true
			}
		}
		if inRelease { // reading it fails, and tells the user why
			return subtitles{[]storePath{own}, clip}, true
		}
	}
	// The user may have given the folder of subtitles by itself.
	for _, name := range clip.Subtitles {
		dir, below, _ := strings.Cut(path.Clean(name), "/")
		if !filepath.IsLocal(below) || !subtitleFolder.MatchString(dir) {
			continue
		}
		for _, t := range l.media {
			if p := t.top.join(below); filepath.Base(t.top.location()) == dir && p.exists() {
				return subtitles{[]storePath{p}, clip}, true
			}
		}
	}
	files := l.packedSubtitles(clip)
	return subtitles{files, clip}, files != nil
}

// HasSubtitles reports whether a file that the release names for a clip's captions is there.
func (l *library) HasSubtitles(clip *release.Clip) bool {
	_, found := l.subtitlesOf(clip)
	return found
}

// preferSubtitles puts the file that the release names, if it is there, in place of a source's captions.
func (l *library) preferSubtitles(ctx context.Context, o *Origin) {
	if named, found := l.subtitlesOf(o.Clip); found {
		o.Captions = func() Captions { return named.read(ctx) }
	}
}

func (s subtitles) stamp() string {
	return fmt.Sprintf("subtitles=%q/%s", s.files[0].name, captionStamp(s.files, s.clip))
}

// read needs no source: the file keeps the release's time, wherever the clip lies in the user's copy.
func (s subtitles) read(ctx context.Context) Captions {
	captions := Captions{Start: s.clip.Start + s.clip.SubtitleOffset, Stamp: s.stamp()}
	var err error
	set := captionSet{groups: slices.Collect(slices.Chunk(s.files, 1))}
	if captions.Transcript, err = set.read(ctx); err != nil {
		captions.Missing = err.Error()
	}
	return captions
}
