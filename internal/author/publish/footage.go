package publish

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// checkFootage makes sure that the build shows the videos that the release names now, and that
// those are what was labelled. Users verify against the published lock, so they could never tell.
func (p *publication) checkFootage(rel *release.Release) error {
	seen, err := label.ReadFingerprints(rel.Root)
	if err != nil {
		return err
	}
	var stale, replaced []string
	videos, stories := videoComparer{}, build.OwnStoriesOf(rel, nil)
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		switch entry := p.Build.Lock.Clip(clip.ID); {
		case entry == nil || entry.Status != manifest.OK:
		case entry.OnlyInPlace(): // nothing would tell users whether another encoding shows the same
			return fmt.Errorf("nothing was published: %w", p.Build.CheckCut(entry))
		case entry.Fits(clip) && !(label.Video{Seen: seen[clip.ID]}).MatchesFootage(entry.Fingerprint):
			replaced = append(replaced, clip.ID)
		case !entry.Fits(clip) || p.namesOtherVideo(rel, clip) || state.SourceChanged(p.Build.Dir, clip.ID),
			stories.Changed(clip, entry),
			entry.Source != nil && entry.Source.Kind == manifest.FromUpload &&
				videos.differ(state.SourcePath(p.Build.Dir, clip.ID), rel.Root, clip.LocalFile):
			stale = append(stale, clip.ID)
		}
	}
	var faults []error
	if len(stale) > 0 {
		advice := "run `benchcut build` on this release again"
		if p.Build.Release.Kind != rel.Kind { // a folder holds one release
			advice += ", into a new folder, and give that"
		}
		faults = append(faults, fmt.Errorf("nothing was published: the video or span of %s has changed since %s "+
			"was built (%s); %s", plural.Count(len(stale), "clip"), p.Build.Dir, listOf(stale), advice))
	}
	if len(replaced) > 0 {
		faults = append(faults, fmt.Errorf("nothing was published: in %s, the video of %s (%s) is not the one "+
			"that was labelled; restore the video and build again, or label the new one. If you have checked that "+
			"a clip's labels still hold, delete its entry in %s",
			p.Build.Dir, plural.Count(len(replaced), "clip"), listOf(replaced),
			filepath.Join(rel.Root, label.FingerprintsFile)))
	}
	return errors.Join(faults...)
}

// namesOtherVideo compares a clip with the build's own. A release that was labelled on the build is
// of another kind, and names a file even for a clip that had none.
func (p *publication) namesOtherVideo(rel *release.Release, clip *release.Clip) bool {
	built := p.Build.Release.FindClip(clip.ID)
	if built == nil {
		return false
	}
	if built.LocalFile == "" && p.Build.Release.Kind != rel.Kind {
		return built.URL != clip.URL
	}
	return built.URL != clip.URL || built.LocalFile != clip.LocalFile
}

// A videoComparer caches its results, since many clips come from one long recording.
type videoComparer map[[2]string]bool

// differ reports whether the release has a file of that name which is not the build's source.
func (c videoComparer) differ(source, root, name string) bool {
	if source == "" || name == "" {
		return false
	}
	own := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(own); err != nil {
		own += filepath.Ext(source)
	}
	pair := [2]string{source, own}
	if _, known := c[pair]; !known && !state.SameFile(store.LocalPath(source), own) {
		ours, err := state.HashFile(own)
		c[pair] = err == nil && state.Differs(source, ours)
	}
	return c[pair]
}

func isOwnFootage(clip release.Clip) bool {
	return clip.YouTubeID == "" && clip.URL == "" && !clip.Withheld
}

// writeFootage includes the finished clips, and never the recordings that they were cut from.
func (p *publication) writeFootage() error {
	left := 0
	for _, clip := range p.release.Clips {
		entry := p.built[clip.ID]
		if !isOwnFootage(clip) || entry != nil && len(entry.Assets) > 0 {
			continue
		}
		if !p.WithFootage {
			left++
			continue
		}
		if entry == nil || entry.Video == nil {
			return option.Errorf("%s: the build has no video of clip %s; build it first", optionFootage, clip.ID)
		}
		files := map[string]*manifest.File{".mp4": &entry.Video.File}
		if entry.Transcript != nil && entry.Transcript.VTT != nil {
			files[".en.vtt"] = entry.Transcript.VTT
		}
		for extension, file := range files {
			name := footageDir + "/" + clip.ID + extension
			if err := p.write(name, func(w io.Writer) error { return p.Build.Copy(w, *file) }); err != nil {
				return err
			}
		}
		p.footage++
	}
	if left > 0 {
		p.note("Users cannot build %s whose video is your own file; give %s to include them.",
			plural.Count(left, "clip"), optionFootage)
	}
	return nil
}
