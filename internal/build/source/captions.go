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
}

// captionFiles lists the caption files that go with a candidate. ofUpload says that they are the
// whole upload's, although the candidate is a finished clip.
func (l *library) captionFiles(c Candidate, clip *release.Clip) (files []storePath, ofUpload bool) {
	switch c.kind {
	case manifest.FromUpload:
		return c.folder.captionsOf(stem(c.name), clip.YouTubeID), false
	case manifest.FromExcerpt:
		apart := l.list(c.folder.dataset.join(excerptSet.CaptionsDir))
		return append(apart.captionsOf(stem(c.name)), c.folder.captionsOf(stem(c.name))...), false
	}
	if own := c.folder.captionsOf(stem(c.name), clip.ID); len(own) > 0 || clip.FromExcerpt {
		return own, false
	}
	return c.folder.captionsOf(clip.YouTubeID), true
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
func (l *library) localCaptions(ctx context.Context, c Candidate, o *Origin) Captions {
	clip := o.Clip
	files, ofUpload := l.captionFiles(c, clip)
	switch {
	case len(files) > 0:
	case clip.Subtitles != nil:
		return Captions{
			Missing: "neither the release's folder nor a media folder has " + strings.Join(clip.Subtitles, " or ") +
				", and no captions lie beside the video" + l.faults(false),
		}
	case c.kind == manifest.FromExcerpt:
		return Captions{
			Missing: "the excerpt has no captions; they are read from " + excerptSet.CaptionsDir + "/<youtube_id>.vtt",
		}
	default:
		return Captions{
			Missing: "no captions lie beside the video; they are read from <its name>.en.vtt, .srt, .srv3 or .json3",
		}
	}
	stamp := captionStamp(files, clip)
	words, err := readCaptions(ctx, files)
	switch {
	case err != nil:
		return Captions{Missing: err.Error(), Stamp: stamp}
	case ofUpload:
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
