package benchmarks

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/cliplist"
	"github.com/benchcut/benchcut/release/pivots"
	"github.com/benchcut/benchcut/release/recipe"
)

// AboutName is the file, in a release's folder, that says what only its author knows.
const AboutName = "about.yaml"

// nameFile carries the author's name for a release into its copies, which have no AboutName.
const nameFile = "benchcut-name"

// Rename gives the author's name to a release whose title is only that of its format's benchmark,
// so that an extension does not pass for the original. Copies of its Files keep the name.
func Rename(rel *release.Release, name string) {
	name = strings.Join(strings.Fields(name), " ")
	if name == "" || name == rel.Title || !borrowsTitle(rel) {
		return
	}
	rel.Title = name
	rel.Files = append(slices.DeleteFunc(slices.Clone(rel.Files), isNameFile),
		release.File{Name: nameFile, Text: name + "\n"})
}

// KeepName adds rel's name, if Rename gave it one, to files that were written in place of its own.
func KeepName(files []release.File, rel *release.Release) []release.File {
	if i := slices.IndexFunc(rel.Files, isNameFile); i >= 0 && !slices.ContainsFunc(files, isNameFile) {
		return append(files, rel.Files[i])
	}
	return files
}

func isNameFile(file release.File) bool { return file.Name == nameFile }

func borrowsTitle(rel *release.Release) bool {
	switch {
	case rel.Kind == cliplist.Adapter.Kind:
		return false
	case slices.Contains(Kinds(), rel.Kind):
		return rel.Licence != release.OwnTerms || rel.Title == pivots.Untitled ||
			slices.ContainsFunc(rel.Files, isNameFile)
	}
	return slices.Contains(recipe.Names(), rel.Kind)
}

// authorsName is empty where the folder gives none. Errors in the author's file are for publish to report.
func authorsName(root string) string {
	const maxBytes = 64 << 10
	read := func(name string) string {
		head, _ := records.In(root, name).Head(maxBytes)
		text, _ := head.Text()
		return text
	}
	about, err := yamlfile.Format{MaxBytes: maxBytes, FirstDocument: true}.Parse(AboutName, read(AboutName))
	if err == nil {
		if name := about.Member("name"); name != nil && name.Value.Kind == yamlfile.Scalar && name.Value.Text != "" {
			return name.Value.Text
		}
	}
	return read(nameFile)
}
