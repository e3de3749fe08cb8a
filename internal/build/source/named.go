package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// named finds the video that a release names by a local path: in the release's folder, then in each
// tree. The extension may be another, since copies of a dataset differ in that.
func (l *library) named(trees []*tree, name string) (found []Candidate) {
	name = path.Clean(name)
	own := l.list(l.root.join(path.Dir(name)))
	for _, f := range withExtension(name, l.videosIn(own, l.withoutExt(path.Base(name)))) {
		found = append(found, Candidate{file: f, kind: manifest.FromUpload})
	}
	for _, t := range trees {
		found = t.add(found, manifest.FromUpload, withExtension(name, l.inTree(t, name)))
	}
	return found
}

// withoutExt is a name without its extension, if that is a video's. An id may have dots of its own.
func (l *library) withoutExt(name string) string {
	if l.rank(name) < 0 {
		return name
	}
	return stem(name)
}

// withExtension keeps the files that have name's extension, if any have.
func withExtension(name string, files []file) []file {
	exact := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.name != path.Base(name) })
	if len(exact) > 0 {
		return exact
	}
	return files
}

// inTree lists the files of a media folder that best fit a name: the one at that very path; else
// those whose path ends in it; else those in other folders, unless the release uses the base name
// for several videos, which only their folders tell apart.
func (l *library) inTree(t *tree, name string) []file {
	wanted := l.withoutExt(name)
	base := path.Base(wanted)
	isShared := len(l.namesByStem[base]) > 1
	var exact, ending []file
	for _, f := range t.byStem[base] {
		switch {
		case t.hasName(f, func(have string) bool { return have == wanted }):
			exact = append(exact, f)
		case t.hasName(f, func(have string) bool { return strings.HasSuffix(path.Join(t.location(), have), "/"+wanted) }):
			ending = append(ending, f)
		}
	}
	switch {
	case len(exact) > 0:
		return exact
	case isShared && wanted == base:
		return nil
	case len(ending) > 0 || isShared:
		return ending
	case slices.ContainsFunc(t.unread, func(stem string) bool { return strings.Contains("/"+wanted, "/"+stem+"/") }):
		return nil // the right one is probably in the archive that cannot be read
	}
	// The user's copy may have fewer folders above the file, but none that contradicts the name.
	return slices.DeleteFunc(slices.Clone(t.byStem[base]), func(f file) bool {
		return !t.hasName(f, func(have string) bool {
			return strings.HasSuffix(wanted, "/"+have) || strings.HasSuffix(wanted, "/"+videoFolder.ReplaceAllString(have, ""))
		})
	})
}

// hasName reports whether one of a file's paths in the tree fits, without its extension.
func (t *tree) hasName(f file, fits func(string) bool) bool {
	return slices.ContainsFunc(t.namesOf(f), func(name string) bool { return fits(stem(name)) })
}

// videoFolder matches a download's folder of videos at the start of a path. It contradicts no name.
var videoFolder = regexp.MustCompile(`^(?i:videos?)/`)

// isNamedVideo reports whether a file is the video that some clip names.
func (l *library) isNamedVideo(trees []*tree, f file) bool {
	return slices.ContainsFunc(l.namesByStem[stem(f.name)], func(name string) bool { return has(l.named(trees, name), f) })
}

func (l *library) groupNames(clips []release.Clip) map[string][]string {
	names, seen := map[string][]string{}, map[string]bool{}
	for i := range clips {
		name := path.Clean(clips[i].LocalFile)
		if video := l.withoutExt(name); clips[i].LocalFile != "" && !seen[video] {
			seen[video] = true
			names[path.Base(video)] = append(names[path.Base(video)], name)
		}
	}
	return names
}
