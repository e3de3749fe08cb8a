package label

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/release"
)

// A Video says where a clip comes from, as its release does.
type Video struct {
	Source    string `json:"source,omitempty"`
	YouTubeID string `json:"youtube_id,omitempty"`
	URL       string `json:"url,omitempty"`
	File      string `json:"file,omitempty"` // the author's own footage, within a release or a media folder
	// Footage is where the build found File, and Captions where its captions are, if not beside it.
	// Neither is written into a release.
	Footage  string          `json:"footage,omitempty"`
	Captions string          `json:"captions,omitempty"`
	Start    release.Seconds `json:"start_sec"`
	End      release.Seconds `json:"end_sec"`
	FromCut  bool            `json:"from_cut,omitempty"` // as in release.Clip
	// Seen is the built clip's fingerprint, by which footage that is replaced later is noticed.
	Seen *frames.Fingerprint `json:"fingerprint,omitempty"`
}

// Length bounds the times of a clip's labels, which count from its start.
func (v Video) Length() release.Seconds { return v.End - v.Start }

// NewClip is a clip of the build, with no labels yet.
func NewClip(build *manifest.Build, clip release.Clip) Clip {
	video := Video{
		Source: clip.Source, YouTubeID: clip.YouTubeID, URL: clip.URL, File: clip.LocalFile,
		Start: release.Seconds(clip.Start), End: release.Seconds(clip.End), FromCut: clip.FromExcerpt,
	}
	entry := build.Lock.Clip(clip.ID)
	if entry == nil || entry.Status != manifest.OK {
		return Clip{ID: clip.ID, Video: video}
	}
	if clip.EndIsLimit || entry.Clamped {
		video.End = min(video.End, video.Start+release.Seconds(entry.Length()))
	}
	absolute := func(file manifest.File) string {
		path, _ := filepath.Abs(filepath.Join(build.Dir, file.Path)) // without it, nothing is linked
		return path
	}
	switch {
	case video.File != "":
		// The clip may have come from another file, such as a finished clip, with other times.
		if path := store.LocalPath(state.SourcePath(build.Dir, clip.ID)); isNamed(path, video.File) {
			video.Footage = path
		}
	case video.YouTubeID+video.URL == "" && entry.Video != nil:
		// Nothing says where the clip came from, so the built clip is all the footage that there is.
		video = Video{File: builtClipFile(clip.ID), Footage: absolute(entry.Video.File), End: video.Length()}
		if t := entry.Transcript; t != nil && t.VTT != nil {
			video.Captions = absolute(*t.VTT)
		}
	}
	video.Seen = entry.Fingerprint
	return Clip{ID: clip.ID, Video: video}
}

// builtClipFile names the footage of a clip that is its own source. Its times count from the clip's start.
func builtClipFile(id string) string { return "footage/" + id + ".mp4" }

// isNamed reports whether path is a file that a release's name for it, which may lack the extension, can mean.
func isNamed(path, name string) bool {
	base, wanted := filepath.Base(path), filepath.Base(name)
	return path != "" && (strings.EqualFold(base, wanted) || strings.EqualFold(base, wanted+filepath.Ext(base)))
}

// releaseClip is the clip as a release describes it.
func (c *Clip) releaseClip() release.Clip {
	v, source := c.Video, "local"
	if v.YouTubeID != "" {
		source = "youtube"
	} else if v.URL != "" {
		source = "url"
	}
	return release.Clip{
		ID: c.ID, Source: cmp.Or(v.Source, source), YouTubeID: v.YouTubeID, URL: v.URL, LocalFile: v.File,
		Start: v.Start.Duration(), End: v.End.Duration(), FromExcerpt: v.FromCut,
	}
}

// qualified makes an id of the clip's unique in a release.
func (c *Clip) qualified(id string) string { return c.ID + "__" + id }
