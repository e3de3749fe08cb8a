package label

import (
	"cmp"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A Video says where a clip comes from, as its release does.
type Video struct {
	Source    string `json:"source,omitempty"`
	YouTubeID string `json:"youtube_id,omitempty"`
	URL       string `json:"url,omitempty"`
	File      string `json:"file,omitempty"` // the author's own footage, within a release or a media folder
	// Footage is where the build found File. No release is told.
	Footage string          `json:"footage,omitempty"`
	Start   release.Seconds `json:"start_sec"`
	End     release.Seconds `json:"end_sec"`
	FromCut bool            `json:"from_cut,omitempty"` // as in release.Clip
}

// Length bounds the times of a clip's labels, which count from its start.
func (v Video) Length() release.Seconds { return v.End - v.Start }

// NewClip is a clip of the build, with no labels yet.
func NewClip(build *manifest.Build, clip release.Clip) Clip {
	video := Video{
		Source: clip.Source, YouTubeID: clip.YouTubeID, URL: clip.URL, File: clip.LocalFile,
		Start: release.Seconds(clip.Start), End: release.Seconds(clip.End), FromCut: clip.FromCut,
	}
	entry := build.Lock.Clip(clip.ID)
	if entry == nil || entry.Video == nil {
		return Clip{ID: clip.ID, Video: video}
	}
	if clip.EndIsLimit || entry.End < video.End {
		video.End = min(video.End, video.Start+entry.Video.Length)
	}
	if video.YouTubeID+video.URL+video.File == "" {
		// Nothing says where the clip came from, so the built clip is all the footage that there is.
		built, _ := filepath.Abs(filepath.Join(build.Dir, filepath.FromSlash(entry.Video.Path)))
		video = Video{File: "footage/" + clip.ID + ".mp4", Footage: built, End: video.Length()}
	}
	return Clip{ID: clip.ID, Video: video}
}

// neutral is the clip as a release describes it.
func (c *Clip) neutral() release.Clip {
	v, source := c.Video, "local"
	if v.YouTubeID != "" {
		source = "youtube"
	} else if v.URL != "" {
		source = "url"
	}
	return release.Clip{
		ID: c.ID, Source: cmp.Or(v.Source, source), YouTubeID: v.YouTubeID, URL: v.URL, LocalFile: v.File,
		Start: v.Start.Duration(), End: v.End.Duration(), FromCut: v.FromCut,
	}
}
