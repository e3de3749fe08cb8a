package r3

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

const (
	videosName = "videos_and_durations.csv"
	chainsName = "chains.jsonl"
)

// detect claims any Parquet file, and whatever has the name of a download, so that a table with
// unknown columns gets the error which shows a mapping.
func detect(at string) bool {
	abs, _ := filepath.Abs(at) // without it, only the content decides
	named, files := downloadName.MatchString(filepath.ToSlash(abs)), []records.File{records.Named(at)}
	if isFolder(at) {
		if downloadName.MatchString(filepath.Base(abs)) ||
			slices.ContainsFunc([]string{mappingName, videosName}, func(name string) bool {
				return records.In(at, name).Exists()
			}) {
			return true
		}
		files = findTables(at, ".", 2)
	}
	return slices.ContainsFunc(files, func(file records.File) bool {
		return extension(file.Name) == ".parquet" || isTable(file.Name) && hasQuestions(file, named)
	})
}

// hasQuestions judges by the start of a file, since every release is shown to every adapter. It
// leaves alone a clip list, even one that happens to carry questions.
func hasQuestions(file records.File, presumed bool) bool {
	const linesToTry = 50
	tried := 0
	for line, err := range file.Lines() {
		if tried++; err != nil || tried > linesToTry {
			break
		}
		start := line.Data[:min(len(line.Data), 1<<14)]
		isClips := bytes.Contains(bytes.ToLower(start), []byte("start_sec"))
		if questionName.Match(start) && (qidName.Match(start) || optionsName.Match(start) && !isClips) {
			return true
		}
		presumed = presumed && !isClips
	}
	return presumed
}

var (
	downloadName = regexp.MustCompile(`(?i)\br3[-_](bench|fdt)`)
	qidName      = regexp.MustCompile(`(?i)\bqid\b`)
	questionName = regexp.MustCompile(`(?i)\bquestion\b`)
	optionsName  = regexp.MustCompile(`(?i)\b(options|candidates|choices)\b`)
	nonLetters   = regexp.MustCompile(`[^a-z]+`)
)

func isFolder(at string) bool {
	info, err := os.Stat(at)
	return err == nil && info.IsDir()
}

// findTables lists the files that may be tables: those in dir, and in the folders below it that
// are called data or are named after a set. Others may hold a build or its predictions.
func findTables(root, dir string, depth int) (files []records.File) {
	entries, _ := os.ReadDir(filepath.Join(root, dir)) // an unreadable folder has no tables
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			if depth > 0 && (entry.Name() == "data" || taskOf(entry.Name()) != otherTask) {
				files = append(files, findTables(root, name, depth-1)...)
			}
		case isTable(name):
			files = append(files, records.In(root, name))
		}
	}
	return files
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

// IsDeclared reports whether a table or folder is R3's by more than the look of its columns: it has
// a mapping or a table of videos, or the name of a download.
func IsDeclared(at string) bool {
	abs, _ := filepath.Abs(at)
	root := at
	if !isFolder(at) {
		root = filepath.Dir(at)
	}
	return (records.In(root, mappingName).Exists() || records.In(root, videosName).Exists() ||
		downloadName.MatchString(filepath.ToSlash(abs))) && detect(at)
}
