package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// Captions are a source's transcript, or why it has none.
type Captions struct {
	Transcript *transcript.Transcript
	// Start is the time in Transcript at which the clip starts.
	Start   time.Duration
	Missing string
	Retry   bool   // another run may get them
	Stamp   string // of local files
	// Track is set where there is no caption file. It reads the subtitles in the source itself.
	Track func() Captions
}

// captionFiles finds the caption files that go with a candidate: those beside it, or else those in other folders.
func (f *Finder) captionFiles(c Candidate, clip *release.Clip) captionSet {
	name := f.stemOf(c.file)
	if c.kind == manifest.FromExcerpt {
		apart := f.list(c.folder.dataset.join(excerptSet.CaptionsDir))
		return oneGroup(append(apart.captionsOf(name), c.folder.captionsOf(name)...))
	}
	beside := func(stems ...string) captionSet { return oneGroup(c.folder.captionsOf(stems...)) }
	apart := func(stems ...string) captionSet { return f.captionsApart(c, clip, stems...) }
	var set captionSet
	for _, find := range []func(...string) captionSet{beside, apart} {
		if c.kind == manifest.FromUpload {
			set = find(name, clip.YouTubeID)
		} else if set = find(name, clip.ID); set.isEmpty() && !clip.FromExcerpt {
			set = find(clip.YouTubeID)
			set.ofUpload = true
		}
		if !set.isEmpty() {
			break
		}
	}
	return set
}

func oneGroup(files []storePath) captionSet {
	if len(files) == 0 {
		return captionSet{}
	}
	return captionSet{groups: [][]storePath{files}}
}

// captionStamp changes when any of a clip's caption files does, or the offset that they are read by.
func captionStamp(files []storePath, clip *release.Clip) (stamp string) {
	for _, file := range files {
		stamp += file.info().Stamp
	}
	if len(files) > 0 && clip.SubtitleOffset != 0 { // earlier builds stored none
		stamp += "offset=" + release.Seconds(clip.SubtitleOffset).String()
	}
	return stamp
}

// localCaptions reads the captions of an origin that was opened from c.
func (f *Finder) localCaptions(ctx context.Context, c Candidate, o *Origin) Captions {
	clip := o.Clip
	const nowhere = "no captions lie beside the video, in a folder of subtitles or in a track of the file"
	files := f.captionFiles(c, clip)
	switch {
	case !files.isEmpty():
	case clip.Subtitles != nil:
		return Captions{
			Missing: "neither the release's folder nor a media folder has " + strings.Join(clip.Subtitles, " or ") +
				", and " + nowhere + f.faults(false),
		}
	case c.kind == manifest.FromExcerpt:
		return Captions{
			Missing: "the excerpt has no captions; they are read from " + excerptSet.CaptionsDir + "/<youtube_id>.vtt",
		}
	default:
		return Captions{Missing: nowhere + "; they are read from <its name>.en.vtt, .srt, .srv3 or .json3"}
	}
	stamp := files.stamp(clip)
	words, err := files.read(ctx)
	switch {
	case err != nil:
		return Captions{Missing: err.Error(), Stamp: stamp}
	case files.ofUpload:
		return Captions{Transcript: words, Start: clip.Start + clip.SubtitleOffset, Stamp: stamp}
	case c.kind == manifest.FromClip && (clip.Start > 0 || clip.FromExcerpt) && runsPast(words, o.Length):
		// Their times may count from the upload, from an excerpt or from the clip.
		return Captions{Missing: explainLongCaptions(clip), Stamp: stamp}
	case c.kind == manifest.FromClip && clip.Start > 0: // they count from the clip, and not from its video
		return Captions{Transcript: words, Start: o.Start(), Stamp: stamp}
	}
	return Captions{Transcript: words, Start: o.Start() + clip.SubtitleOffset, Stamp: stamp}
}

// readCaptions gives the best of some caption files. One that cannot be opened does not spoil the others.
func readCaptions(ctx context.Context, files []storePath) (*transcript.Transcript, error) {
	var paths []string
	var failure error
	for _, p := range files {
		file, err := p.store.Open(ctx, p.name)
		if err != nil {
			failure = cmp.Or(failure, errors.New(miss.Portable(err.Error(), []string{p.parent().location()})))
			continue
		}
		defer file.Release()
		paths = append(paths, file.Path)
	}
	if len(paths) == 0 {
		return nil, failure
	}
	return transcript.Read(paths...)
}

// runsPast reports whether captions cannot be those of a video of this length. A last line may
// stay on screen for a while after the end.
func runsPast(words *transcript.Transcript, length time.Duration) bool {
	const overhang = 10 * time.Second
	return slices.ContainsFunc(words.Lines(), func(line transcript.Line) bool {
		return line.Start > length+clipExcess || line.End > length+overhang
	})
}

func explainLongCaptions(clip *release.Clip) string {
	const cause = "the captions beside the finished clip run past its end, so they are probably the whole upload's; "
	if clip.FromExcerpt || clip.YouTubeID == "" || clip.YouTubeID == clip.ID {
		return cause + "replace them with the clip's own, or give the whole video in place of the clip"
	}
	return cause + "if so, name them <youtube_id>.en.srt or .vtt, and they are read by the upload's times"
}
