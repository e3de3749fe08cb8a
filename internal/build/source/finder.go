// Package source finds where a clip comes from, and opens it: a finished clip, a dataset's excerpt
// of the upload, a whole video in a store, or the network.
//
// An excerpt is the stretch of an upload that a dataset publishes, and that some spans count from.
// Its trim is the time in the upload at which it starts. The lock stores that kind as "cut".
package source

import (
	"context"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// Options say where to look.
type Options struct {
	Out      string   // the build, which holds no source
	Media    []string // stores of finished clips and whole videos
	Excerpts string   // a dataset's folder of excerpts, with their trims and captions
	Trims    string   // a file of trims
	// FrameRate is that of the folders of frames for which the release gives none.
	FrameRate float64
	// Offsets replace trims. A key is a clip's id or an upload's.
	Offsets map[string]time.Duration
	// Match is the authors' lock, whose clips are looked for around the stated spans.
	Match *manifest.Lock
	// Client is nil for a build that stays offline.
	Client *fetch.Client

	AudioOnly bool
	FFmpeg    *media.FFmpeg
	Timeout   schedule.Timeout
	Progress  io.Writer // is told of archives that are slow or cannot be read; it may be nil
}

// A Finder finds the sources of one release's clips. It is safe for concurrent use.
type Finder struct {
	*library
	opts Options

	substitutes, anything func() *library // views that are made when a clip has no video file
	frameStores           memo.Map[frameStoreKey, *frameStore]

	trims trims.Table // from the user's files
	// downloadTrims is set only where there is no such file, and called only when a trim is needed.
	downloadTrims func() (trims.Table, error)
	// wholeArchives downloads each archive that is not to be read by ranges.
	wholeArchives map[*store.Archive]func(context.Context) error
}

// NewFinder lists the folders and reads the trims in them. It does not use the network yet.
func NewFinder(ctx context.Context, rel *release.Release, opts Options) (f *Finder, err error) {
	if err := checkFrameRate(opts.FrameRate, rel.Clips); err != nil {
		return nil, err
	}
	f = &Finder{opts: opts}
	f.substitutes = sync.OnceValue(func() *library { return f.withSubstitutes(rel.Clips) })
	f.anything = sync.OnceValue(func() *library { return f.withAnything(rel.Clips) })
	if f.library, err = openLibrary(ctx, &opts, rel); err == nil {
		err = f.readTrims(ctx)
	}
	return f, err
}

// HasReference reports whether the network could have a clip's video.
func HasReference(clip *release.Clip) bool { return clip.YouTubeID != "" || clip.URL != "" }

// NamedFile is the base name of the file that a clip's LocalFile stands for, or empty if there is none.
func (f *Finder) NamedFile(clip *release.Clip) string {
	if !filepath.IsLocal(clip.LocalFile) {
		return ""
	}
	files := f.named(f.media, clip.LocalFile)
	if len(files) == 0 {
		files = f.inFallbacks(clip)
	}
	if len(files) == 0 {
		files = f.usable(clip, f.substitutes().Candidates(clip))
	}
	for _, file := range files {
		if file.kind == manifest.FromUpload && file.path().check() == nil {
			return file.name
		}
	}
	return ""
}

// Offset is the one that the user gave for a clip, if any.
func (f *Finder) Offset(clip *release.Clip) (time.Duration, bool) {
	if offset, ok := f.opts.Offsets[clip.ID]; ok {
		return offset, true
	}
	offset, ok := f.opts.Offsets[clip.YouTubeID]
	return offset, ok
}

// LocalTrim is a clip's trim, if one of the user's files has it.
func (f *Finder) LocalTrim(clip *release.Clip) (time.Duration, bool) {
	trim, known := f.trims[clip.YouTubeID]
	return trim, known
}

// MatchTarget is the authors' clip that is to be looked for, if any. An offset from the user wins.
func (f *Finder) MatchTarget(clip *release.Clip) *manifest.Entry {
	if _, given := f.Offset(clip); given || f.opts.Match == nil {
		return nil
	}
	if authors := f.opts.Match.Clip(clip.ID); authors != nil && authors.Fingerprint != nil {
		return authors
	}
	return nil
}

// Unreachable says why a clip that has no local file cannot be downloaded either, or is nil.
func (f *Finder) Unreachable(clip *release.Clip) *miss.Error {
	why := f.unreachable(clip)
	if why == nil {
		if err := f.unsearched(clip); err != nil {
			why = explainStore(err)
			why.Reason = "the dataset on the Hub may have its video, and could not be searched: " + why.Reason
			return why
		}
	}
	if why != nil && !clip.FromExcerpt { // whose dataset has frames and sound under the same names
		f.explainUnusable(why, clip)
	}
	return f.withFaults(why, clip)
}

func (f *Finder) unreachable(clip *release.Clip) *miss.Error {
	const offline = "no local folder has it, and `offline` keeps the network off"
	_, given := f.Offset(clip)
	_, hasTrim := f.LocalTrim(clip)
	switch {
	case !HasReference(clip) && clip.LocalFile != "":
		return miss.New(manifest.Missing,
			"the file that the release names for it is neither in the release's folder nor in a `media` folder",
			"give `media` the folder that has the videos; no other place is read")
	case !HasReference(clip) && clip.Withheld:
		return miss.New(manifest.Withheld, "the authors withhold its video's id",
			"if you have the finished clip, put it in a `media` folder under the clip's own name")
	case !HasReference(clip):
		return miss.New(manifest.Missing,
			"the release gives no YouTube id or URL for it, and no `media` folder has it",
			"put its video in a `media` folder, under the clip's own name")
	case f.opts.Client == nil && clip.FromExcerpt:
		return miss.New(manifest.Missing, offline,
			"run without `offline`, give the dataset's excerpts with "+excerptsOption+" DIR, "+
				"or give `media` a folder that has the upload as <youtube_id>.mp4")
	case f.opts.Client == nil:
		return miss.New(manifest.Missing, offline,
			"run without `offline`, or give `media` a folder that has the clip, or its upload as <youtube_id>.mp4")
	case clip.FromExcerpt && !given && !hasTrim && f.downloadTrims == nil:
		return noTrim(nil)
	}
	return nil
}

// SameOffset reports whether a clip that was built from source would get the offset that it has.
func (f *Finder) SameOffset(source *manifest.Source, clip *release.Clip) bool {
	is := func(from string, offset time.Duration) bool {
		return source.OffsetFrom == from && source.Offset.Duration() == offset
	}
	given, isGiven := f.Offset(clip)
	switch {
	case f.MatchTarget(clip) != nil:
		return source.OffsetFrom == manifest.OffsetFromMatch
	case source.Kind == manifest.FromClip || source.Kind == manifest.FromExcerpt:
		return source.OffsetFrom == ""
	case isGiven:
		return is(manifest.OffsetFromFlag, given)
	case clip.FromExcerpt:
		trim, known := f.LocalTrim(clip)
		return is(manifest.OffsetFromTrim, trim) || !known && source.OffsetFrom == manifest.OffsetFromTrim
	}
	return source.OffsetFrom == ""
}
