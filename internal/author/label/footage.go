package label

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

var footageLinks = output.Kind{Name: "link to footage"}

// A footagePlan hard-links the author's own videos, and their captions, into the release. That
// takes no space, and lets the release build by itself. Those of clips that it lacks are removed.
type footagePlan struct {
	videos map[string]Video  // of the release's clips, by their path in it
	links  map[string]string // the originals, by their path in the release
	// replaced has the paths of videos whose original has since been replaced. They stay as they are.
	replaced map[string]bool
	stale    []string
	notes    []string
}

func (s *Set) planFootage(f Folder) (*footagePlan, error) {
	p := &footagePlan{videos: map[string]Video{}, links: map[string]string{}, replaced: map[string]bool{}}
	if s.Kind.HasStory() {
		return p, nil
	}
	for _, clip := range s.Clips {
		if clip.IsReplacedIn(f.Build) {
			target := clip.Video.in(f.Dir)
			p.videos[target], p.replaced[target] = clip.Video, true
			p.notes = append(p.notes, fmt.Sprintf("the footage of clip %s has been replaced since it was labelled, "+
				"and is not linked; put it back and build again, or label the new footage", records.Quote(clip.ID)))
		}
	}
	var errs []error
	for _, clip := range s.Clips {
		v, target := clip.Video, clip.Video.in(f.Dir)
		if _, seen := p.videos[target]; seen || v.File == "" {
			continue
		}
		p.videos[target] = v
		maps.Copy(p.links, v.links(f.Dir))
		original, originalErr := os.Stat(v.Footage)
		if there, err := os.Stat(target); err == nil && originalErr == nil && there.Size() != original.Size() {
			errs = append(errs,
				fmt.Errorf("%s is a different video from %s; if the labels are about the second, "+
					"move the first and its captions out of the release", target, v.Footage))
		}
	}
	return p, errors.Join(append(errs, p.findStale(f))...)
}

// in is the path that the video has in a release.
func (v Video) in(dir string) string {
	target, ext := filepath.Join(dir, filepath.FromSlash(v.File)), filepath.Ext(v.Footage)
	if !strings.EqualFold(filepath.Ext(target), ext) {
		target += ext
	}
	return target
}

// links gives the video and its captions, by their paths in a release. Footage that has moved has none.
func (v Video) links(dir string) map[string]string {
	if info, err := os.Stat(v.Footage); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(v.File) {
		return nil
	}
	target := v.in(dir)
	links := map[string]string{target: v.Footage}
	if v.Captions != "" {
		links[strings.TrimSuffix(target, filepath.Ext(v.Footage))+".en.vtt"] = v.Captions
	}
	for _, captions := range transcript.Beside(v.Footage, "") {
		links[filepath.Join(filepath.Dir(target), filepath.Base(captions))] = captions
	}
	return links
}

// withCaptions lists those of a video and its captions that are there.
func withCaptions(video string) []string {
	paths := append(transcript.Beside(video, ""), video)
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}

// findStale looks for the footage of clips that the release lacks. What cannot be removed without
// loss stays, unless its clip is rejected: then it is an error.
func (p *footagePlan) findStale(f Folder) error {
	found, originals, rejected := f.recorded(footageLinks), map[string][]string{}, map[string]string{}
	seen, shared := map[Video]bool{}, map[string]bool{}
	for _, clip := range f.Known {
		v, target := clip.Video, clip.Video.in(f.Dir)
		if _, used := p.videos[target]; used && f.Rejected[clip.ID] && !shared[clip.ID] {
			shared[clip.ID] = true
			p.notes = append(p.notes, fmt.Sprintf("clip %s is rejected, but other clips need its video %s, "+
				"which still shows it; to remove it, reject those too", records.Quote(clip.ID), records.Quote(v.File)))
		} else if !used && filepath.IsLocal(v.File) && (!seen[v] || f.Rejected[clip.ID]) {
			seen[v] = true
			for path, original := range v.links(f.Dir) {
				originals[path] = append(originals[path], original)
			}
			for _, path := range withCaptions(target) {
				if found = append(found, path); f.Rejected[clip.ID] {
					rejected[path] = clip.ID
				}
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	wanted := map[string]bool{}
	for target := range p.videos {
		for _, path := range withCaptions(target) {
			wanted[path] = true
		}
	}
	var errs []error
	for _, path := range slices.Compact(slices.Sorted(slices.Values(found))) {
		if wanted[path] {
			continue
		}
		if err := checkRemoval(path, originals[path]); err == nil {
			p.stale = append(p.stale, path)
		} else if id := rejected[path]; id != "" {
			errs = append(errs, fmt.Errorf("clip %s is rejected, but %w", records.Quote(id), err))
		}
	}
	return errors.Join(errs...)
}

// checkRemoval checks that nothing is lost with a file: it is a link, or a copy of an original that remains.
func checkRemoval(path string, originals []string) error {
	if slices.ContainsFunc(originals, func(original string) bool { return isLink(path, original) }) {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := footageLinks.Check(path); err != nil {
		return err
	}
	isCopied := func(original string) bool {
		other, err := os.Stat(original)
		return err == nil && !os.SameFile(info, other) && other.Size() == info.Size()
	}
	if !hasOtherLink(info) && !slices.ContainsFunc(originals, isCopied) {
		return fmt.Errorf("%s may be the only copy of its footage, so it is left as it is; move or remove it", path)
	}
	return nil
}

// isLink reports whether path is a hard link to original, and not the very path that original resolves to.
func isLink(path, original string) bool {
	original, err := filepath.EvalSymlinks(original)
	samePlace := strings.EqualFold(filepath.Base(path), filepath.Base(original)) &&
		sameFile(os.Stat, filepath.Dir(path), filepath.Dir(original))
	return err == nil && !samePlace && sameFile(os.Lstat, path, original)
}

func sameFile(stat func(string) (os.FileInfo, error), a, b string) bool {
	first, firstErr := stat(a)
	second, secondErr := stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// apply returns notes on the videos that it cannot link.
func (p *footagePlan) apply() ([]string, error) {
	for _, path := range p.stale {
		// checkRemoval has approved a link that has no record, or was edited along with its original.
		if err := footageLinks.Adopt(path); err != nil {
			return nil, err
		}
		if err := footageLinks.Remove(path); err != nil {
			return nil, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.links)) {
		// Captions that cannot be linked are missed by the build, which says so.
		original := p.links[path]
		if hardLink(original, path) || isLink(path, original) && !footageLinks.Recorded(path) {
			if err := footageLinks.Adopt(path); err != nil {
				return nil, err
			}
		}
	}
	var unlinked []string
	for target, v := range p.videos {
		if (!exists(target) || !filepath.IsLocal(v.File)) && v.YouTubeID+v.URL == "" && !p.replaced[target] {
			unlinked = append(unlinked, v.File)
		}
	}
	if len(p.stale) > 0 {
		p.notes = append(p.notes, fmt.Sprintf(
			"removed the footage of clips that the release no longer has: %s, such as %s",
			plural.Count(len(p.stale), "file"), p.stale[0]))
	}
	if len(unlinked) > 0 {
		p.notes = append(p.notes, fmt.Sprintf("%s of your own could not be linked into the release, such as %s; "+
			"build it with %s and the folder that has them",
			plural.Count(len(unlinked), "video"), records.Quote(slices.Min(unlinked)), option.Media))
	}
	return p.notes, nil
}

// hardLink reports whether it made the link. It never replaces a file.
func hardLink(path, name string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && os.MkdirAll(filepath.Dir(name), 0o777) == nil && os.Link(path, name) == nil
}
