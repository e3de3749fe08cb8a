package label

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// linkFootage gives the author's own videos, and their captions, a second name in the release. That
// takes no space, and lets the release build by itself. It notes the videos for which it cannot.
func (s *Set) linkFootage(dir string) (notes []string, err error) {
	seen, unlinked := map[string]bool{}, map[string]bool{}
	for _, clip := range s.Clips {
		v := clip.Video
		if v.File == "" || seen[v.File] {
			continue
		}
		seen[v.File] = true
		linked, err := v.link(dir)
		if err != nil {
			return nil, err
		}
		if !linked && v.YouTubeID+v.URL == "" {
			unlinked[v.File] = true
		}
	}
	if len(unlinked) == 0 {
		return nil, nil
	}
	first := slices.Min(slices.Collect(maps.Keys(unlinked)))
	return []string{fmt.Sprintf("%s of your own could not be linked into the release, such as %s; "+
		"build it with %s and the folder that has them",
		plural.Count(len(unlinked), "video"), records.Quote(first), option.Media)}, nil
}

// link reports whether dir now has the footage under the name File.
func (v Video) link(dir string) (bool, error) {
	info, err := os.Stat(v.Footage)
	if err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(v.File) {
		return false, nil //nolint:nilerr // footage that has moved is only noted
	}
	target, ext := filepath.Join(dir, filepath.FromSlash(v.File)), filepath.Ext(v.Footage)
	if !strings.EqualFold(filepath.Ext(target), ext) {
		target += ext
	}
	if there, err := os.Stat(target); err == nil && there.Size() != info.Size() {
		return false, fmt.Errorf("%s is another video than %s, which was labelled; remove it", target, v.Footage)
	} else if err != nil && !hardLink(v.Footage, target) {
		return false, nil
	}
	// Captions that cannot be linked are missed by the build, which says so.
	for _, captions := range transcript.Beside(v.Footage, "") {
		hardLink(captions, filepath.Join(filepath.Dir(target), filepath.Base(captions)))
	}
	if v.Captions != "" {
		hardLink(v.Captions, strings.TrimSuffix(target, ext)+".en.vtt")
	}
	return true, nil
}

func hardLink(path, name string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && os.MkdirAll(filepath.Dir(name), 0o777) == nil && os.Link(path, name) == nil
}
