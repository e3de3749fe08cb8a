package recipe

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// These tell which files of a release would be read, while only their names are known. at is where the
// release will be, and names are slash-separated paths from its folder, sorted.

// OwnFiles are those by which a release says how it is read.
func OwnFiles() []string { return []string{storedName, listingName} }

// IsTable reports whether a file's extension names a format of records.
func IsTable(name string) bool { return formatByName(name) != "" && !isReserved(name) }

// Surveyed lists the files that are tried for a recipe whose path finds none that fits.
func Surveyed(at string, names []string) []string {
	if !isFolder(at) {
		return nil
	}
	top := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return strings.Contains(name, "/") || !IsTable(name)
	})
	return top[:min(len(top), maxSurveyFiles)]
}

// matching is find among names.
func (s *source) matching(names []string) (found []string) {
	for _, glob := range s.Path {
		for _, pattern := range []string{path.Clean(glob), path.Clean(glob) + ".gz"} {
			depth := strings.Count(pattern, "/")
			for _, name := range names {
				if strings.Count(name, "/") != depth {
					continue
				}
				if ok, _ := path.Match(pattern, name); ok && !isReserved(name) && !strings.HasPrefix(name, "../") {
					found = append(found, name)
				}
			}
			if found != nil {
				return found
			}
		}
	}
	return nil
}

// Telling lists the files by which a survey would recognise the recipe, apart from the Surveyed ones.
func (r *Recipe) Telling(at string, names []string) []string {
	if isFolder(at) {
		return r.main.matching(names)
	}
	if strings.Contains(r.Text, "$beside") && r.main.matching([]string{filepath.Base(at)}) != nil {
		return r.main.matching(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Dir(name) != "." }))
	}
	return nil
}

// Annotations lists the files that Read would read, apart from one that at names.
func (r *Recipe) Annotations(at string, names []string) (needed []string) {
	for _, side := range r.sides {
		needed = append(needed, side.matching(names)...)
	}
	var listed listing
	if records.In(RootOf(at), listingName).Decode(&listed) == nil && isFolder(at) {
		return append(needed, listed.Main...)
	}
	if !isFolder(at) {
		return needed
	}
	if mains := r.main.matching(names); mains != nil {
		return append(needed, mains...)
	}
	return append(needed, Surveyed(at, names)...)
}

// Annotations is Recipe.Annotations for one of Fits.
func (s *Survey) Annotations(r *Recipe, names []string) []string {
	needed, mains := r.Annotations(s.at, names), r.main.matching(names)
	if slices.ContainsFunc(s.fitting(r), func(file records.File) bool { return !slices.Contains(mains, file.Name) }) {
		needed = append(needed, Surveyed(s.at, names)...)
	}
	return needed
}
