package source

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// Captions are a source's words, or why it has none.
type Captions struct {
	Words *transcript.Transcript
	// Start is the time in Words at which the clip starts.
	Start   time.Duration
	Missing string
	Retry   bool   // they may be had another time
	Stamp   string // of local files
}

// captionFiles lists the caption files that go with a candidate. ofUpload says that they are the
// whole upload's, although the candidate is a finished clip.
func (l *library) captionFiles(c Candidate, clip *release.Clip) (paths []string, ofUpload bool) {
	switch c.kind {
	case manifest.FromUpload:
		return c.folder.captionsOf(stem(c.name), clip.YouTubeID), false
	case manifest.FromExcerpt:
		apart, _ := l.list(filepath.Join(c.folder.dataset, l.set.CaptionsDir), c.folder.within)
		return append(apart.captionsOf(stem(c.name)), c.folder.captionsOf(stem(c.name))...), false
	}
	if own := c.folder.captionsOf(stem(c.name), clip.ID); len(own) > 0 || clip.FromCut {
		return own, false
	}
	return c.folder.captionsOf(clip.YouTubeID), true
}

// localCaptions reads the captions of an origin that was opened from c.
func (l *library) localCaptions(c Candidate, clip *release.Clip, o *Origin) Captions {
	paths, ofUpload := l.captionFiles(c, clip)
	switch {
	case len(paths) > 0:
	case c.kind == manifest.FromExcerpt:
		return Captions{
			Missing: "the cut has no captions; they are read from " + l.set.CaptionsDir + "/<youtube_id>.vtt",
		}
	default:
		return Captions{
			Missing: "no captions lie beside the video; they are read from <its name>.en.vtt, .srt, .srv3 or .json3",
		}
	}
	stamp := state.Stamp(paths...)
	words, err := transcript.Read(paths...)
	switch {
	case err != nil:
		return Captions{Missing: err.Error(), Stamp: stamp}
	case ofUpload:
		return Captions{Words: words, Start: clip.Start, Stamp: stamp}
	case c.kind == manifest.FromClip && (clip.Start > 0 || clip.FromCut) && outlasts(words, o.Length):
		// Their times may count from the upload, from an excerpt or from the clip.
		return Captions{Missing: outlastingCaptions(clip), Stamp: stamp}
	}
	return Captions{Words: words, Start: o.Start(clip), Stamp: stamp}
}

// outlasts reports whether captions cannot be those of a video of this length. A last line may
// stay on screen for a while after the end.
func outlasts(words *transcript.Transcript, length time.Duration) bool {
	const overhang = 10 * time.Second
	return slices.ContainsFunc(words.Lines(), func(line transcript.Line) bool {
		return line.Start > length+clipExcess || line.End > length+overhang
	})
}

func outlastingCaptions(clip *release.Clip) string {
	const cause = "the captions beside the finished clip run past its end, so they are probably the whole upload's; "
	if clip.FromCut || clip.YouTubeID == "" || clip.YouTubeID == clip.ID {
		return cause + "replace them with the clip's own, or give the whole video in place of the clip"
	}
	return cause + "if so, name them <youtube_id>.en.srt or .vtt, and they are read by the upload's times"
}
