package r3

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

const (
	videosName = "videos_and_durations.csv"
	chainsName = "chains.jsonl"
)

var (
	downloadName = regexp.MustCompile(`(?i)\br3[-_](bench|fdt)`)
	nonLetters   = regexp.MustCompile(`[^a-z]+`)
)

// detect also claims any table that has all of R3's required columns.
func detect(at string) bool {
	return IsDeclared(at) || slices.ContainsFunc(tablesAt(at), columnNames{}.fit)
}

// IsDeclared reports whether a table or folder is R3's by more than its columns: it has a mapping or a
// table of videos, or the name of a download. Unknown columns then get the error that shows a mapping.
func IsDeclared(at string) bool {
	abs, _ := filepath.Abs(at) // without it, only the files decide
	root := recipe.RootOf(at)
	named := downloadName.MatchString(filepath.ToSlash(abs))
	marked := records.In(root, mappingName).Exists() || records.In(root, videosName).Exists()
	if root == at && (marked || downloadName.MatchString(filepath.Base(abs))) {
		return true
	}
	if !named && !marked {
		return false
	}
	m, _ := readMapping(records.In(root, mappingName)) // reading the release reports its faults
	return slices.ContainsFunc(tablesAt(at), func(file records.File) bool {
		header := m.Columns.headerOf(file)
		has := func(names ...string) bool { return header.Column(names...) >= 0 }
		switch {
		case strings.EqualFold(path.Ext(file.Name), ".parquet"), has("question") && has("QID"), m.Columns.fit(file),
			slices.ContainsFunc(m.Tables, func(t tableMapping) bool { return t.File == file.Name }):
			return true
		case has("start_sec"):
			return false // a clip list, even if it carries questions
		}
		return named || has("question") && has("options", "candidates", "choices")
	})
}

// fit reports whether a table has a column for each required field.
func (c columnNames) fit(file records.File) bool {
	_, err := c.locate(c.headerOf(file), questionFields, "%s")
	return err == nil
}

// headerOf reads only the start of a file, since every release is shown to every adapter. An
// unreadable table has no columns.
func (c columnNames) headerOf(file records.File) *records.Table {
	head, _ := file.Head(1 << 20)
	table, err := recipe.OpenTable(head, c.known())
	if err != nil {
		return new(records.Table)
	}
	return table.Header
}

// tablesAt lists the table at a path, or those in a folder and in its subfolders that are called data
// or are named after a set. Other subfolders may hold a build or its predictions.
func tablesAt(at string) []records.File { return recipe.FindTables(at, tableDepth, holdsTables) }

const tableDepth = 2

func holdsTables(folder string) bool { return folder == "data" || taskOf(folder) != otherTask }

// annotations are the files that the mapping names, and the tables that tablesAt would find.
func annotations(at string, opts release.Options, names []string) []string {
	file := records.In(recipe.RootOf(at), mappingName)
	if opts.Mapping != "" {
		file = records.Named(opts.Mapping)
	}
	m, _ := readMapping(file) // reading the release reports its faults
	needed := []string{mappingName, videosName, chainsName, path.Clean(m.Videos.File), path.Clean(m.Chains)}
	for _, table := range m.Tables {
		needed = append(needed, path.Clean(table.File))
	}
	if recipe.RootOf(at) != at || len(m.Tables) > 0 {
		return needed
	}
	for _, name := range names {
		folders := strings.Split(name, "/")
		folders = folders[:len(folders)-1]
		if recipe.IsTable(name) && len(folders) <= tableDepth &&
			!slices.ContainsFunc(folders, func(folder string) bool { return !holdsTables(folder) }) {
			needed = append(needed, name)
		}
	}
	return needed
}

const otherTask = "qa"

// taskOf tells a table's set from the words in its name.
func taskOf(name string) string {
	for _, word := range slices.Backward(nonLetters.Split(strings.ToLower(name), -1)) {
		if titles[word] != "" {
			return word
		}
	}
	if strings.EqualFold(strings.TrimSuffix(path.Base(name), path.Ext(name)), "qas") {
		return "fdt"
	}
	return otherTask
}
