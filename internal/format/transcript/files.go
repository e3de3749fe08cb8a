package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Beside lists the English caption files that lie beside a video and are named after it, or after
// id if that is not empty.
func Beside(video, id string) []string {
	dir, name := filepath.Split(video)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // a folder that cannot be listed has none
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	var paths []string
	for _, name := range Among(names, strings.TrimSuffix(name, filepath.Ext(name)), id) {
		if info, err := os.Stat(dir + name); err == nil && info.Mode().IsRegular() {
			paths = append(paths, dir+name)
		}
	}
	return paths
}

var (
	// The usual languages and the formats, each in order of preference.
	languages = []string{".en", ".en-us", ".en-gb", ".en-orig", ""}
	formats   = []string{".json3", ".srv3", ".vtt", ".srt", ".srv1"}

	// yt-dlp adds a region or a track's name to the language, as in en-CA and en-Xy12abc.
	otherEnglish = regexp.MustCompile(`^\.en-[\w-]+$`)
	// It calls a machine's translation from German en-de, and from Brazilian Portuguese en-pt-BR.
	translated = regexp.MustCompile(`^\.en-[a-z]{2,3}(?:-|$)`)
)

// Among picks from a folder's names those of English caption files, the preferred first. Such a
// name is one of stems, perhaps a language, and a format.
func Among(names []string, stems ...string) []string {
	type candidate struct {
		name string
		rank []int
	}
	var found []candidate
	for _, name := range names {
		format := slices.Index(formats, strings.ToLower(filepath.Ext(name)))
		for i, stem := range stems {
			tag, named := strings.CutPrefix(strings.TrimSuffix(name, filepath.Ext(name)), stem)
			if format < 0 || stem == "" || !named {
				continue
			}
			language := slices.Index(languages, strings.ToLower(tag))
			if language < 0 && otherEnglish.MatchString(tag) && !translated.MatchString(tag) {
				language = len(languages)
			}
			if language >= 0 {
				found = append(found, candidate{name, []int{i, language, format}})
				break
			}
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(slices.Compare(a.rank, b.rank), strings.Compare(a.name, b.name))
	})
	var picked []string
	for _, c := range found {
		picked = append(picked, c.name)
	}
	return picked
}

// Read returns the best of a video's caption files: an uploaded track before an automatic one,
// then one with word times, then the first. It fails only if none can be read. The error names
// files by their base names, so that it can go into a lock.
func Read(paths ...string) (*Transcript, error) {
	var best *Transcript
	failure := errors.New("there is no caption file")
	for i, path := range paths {
		t, err := readFile(path)
		switch {
		case err != nil && i == 0:
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			failure = fmt.Errorf("%s: %w", filepath.Base(path), err)
		case err != nil:
		case best == nil || t.isBetterThan(best):
			best = t
			best.Name = filepath.Base(path)
		}
	}
	if best == nil {
		return nil, failure
	}
	return best, nil
}

func (t *Transcript) isBetterThan(other *Transcript) bool {
	if t.Automatic != other.Automatic {
		return other.Automatic
	}
	return t.wordTimes && !other.wordTimes
}

func readFile(path string) (*Transcript, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}
