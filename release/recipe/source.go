package recipe

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A source is one entry of a recipe's files.
type source struct {
	Path      jsonfile.Strings `json:"path"`
	Format    string           `json:"format"`
	Header    *bool            `json:"header"`
	Separator string           `json:"separator"`
	Comment   string           `json:"comment"`
	Each      bool             `json:"each"`
	Within    jsonfile.Strings `json:"within"`
	Index     records.ID       `json:"index"`
	Optional  bool             `json:"optional"`

	name  string
	pos   release.Position // in the recipe
	index *program
}

func (s *source) checkPaths() error {
	for _, glob := range s.Path {
		problem := ""
		if _, err := path.Match(glob, ""); err != nil {
			problem = "which is not a valid glob"
		} else if !filepath.IsLocal(glob) || strings.Contains(glob, `\`) {
			problem = `but a recipe reads nothing outside the release; expected a relative path, with "/" and no ".."`
		}
		if problem != "" {
			return records.Errorf(s.pos, ruleRecipe, "files."+s.name+".path",
				"found %s, %s", records.Quote(glob), problem)
		}
	}
	return nil
}

// find lists the files in root that the first glob with any match finds, gzipped or not.
func (s *source) find(root string) (files []records.File) {
	within, err := os.OpenRoot(root)
	if err != nil {
		return nil
	}
	defer within.Close()
	for _, glob := range s.Path {
		for _, pattern := range []string{path.Clean(glob), path.Clean(glob) + ".gz"} {
			names, _ := fs.Glob(within.FS(), pattern) // its one error is a bad pattern
			if plain := records.In(root, pattern); len(names) == 0 && plain.Exists() {
				names = []string{pattern} // a link out of the release, which reading will report
			}
			for _, name := range slices.DeleteFunc(names, isReserved) {
				files = append(files, records.In(root, name))
			}
			if len(files) > 0 {
				return files
			}
		}
	}
	return nil
}

// others lists the files beside the main ones that the source's globs find too.
func (s *source) others(root string, mains []records.File) (names []string) {
	for _, glob := range s.Path {
		for _, file := range (&source{Path: []string{glob}}).find(root) {
			isRead := slices.ContainsFunc(mains, func(main records.File) bool { return main.Name == file.Name })
			if !isRead && path.Dir(file.Name) == path.Dir(mains[0].Name) {
				names = withNew(names, file.Name)
			}
		}
	}
	return names[:min(len(names), 5)]
}

// isReserved is true of hidden files and benchcut's own, which a glob such as *.json does not mean.
func isReserved(name string) bool {
	return name == storedName || name == listingName || strings.HasPrefix(path.Base(name), ".")
}

const (
	formatCSV     = "csv"
	formatTSV     = "tsv"
	formatJSON    = "json"
	formatJSONL   = "jsonl"
	formatParquet = "parquet"
	formatLines   = "lines"
)

// formatByName is empty for a name that does not say.
func formatByName(name string) string {
	switch ext := strings.TrimPrefix(path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")), "."); ext {
	case formatCSV, formatTSV, formatJSON, formatJSONL, formatParquet:
		return ext
	case "ndjson":
		return formatJSONL
	}
	return ""
}

func (s *source) formatOf(file records.File) string {
	return cmp.Or(s.Format, formatByName(file.Name), formatCSV)
}

// namesOf gives what $file is for each of a source's files: its path within the release. In format 1 it is the name
// alone, unless two of the files have the same.
func (rd *reader) namesOf(files []records.File) []string {
	var paths, names []string
	for _, file := range files {
		paths, names = append(paths, file.Name), append(names, path.Base(file.Name))
	}
	if rd.format > 1 || !rd.namesAlone && len(distinct(slices.Clone(names))) < len(names) {
		return paths
	}
	return names
}

func (s *source) hasHeader() bool { return s.Header == nil || *s.Header }
