package label

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/output"
)

var releaseFiles = output.Kind{Name: "file of a release"}

// IsEdited reports whether a file of a release has changed since it was merged.
func IsEdited(path string) bool {
	return releaseFiles.Recorded(path) && releaseFiles.Check(path) != nil
}

// A Folder is where a release goes. It may hold an earlier one.
type Folder struct {
	Dir string
	// Build is the one that was labelled. If it is nil, no footage is known to have been replaced.
	Build *manifest.Build
	// Summary names a file that marks a folder as a release's, and is written last, with SummaryText.
	Summary     string
	SummaryText []byte
	// Known are all clips that an earlier release may have had. Rejected has the ids of those of
	// which no footage may stay.
	Known    []Clip
	Rejected map[string]bool
}

// HoldsRelease reports whether some file in the folder was written as part of a release.
func (f Folder) HoldsRelease() bool { return len(f.recorded(releaseFiles)) > 0 }

func (f Folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// recorded lists the files that a kind has written, but for those of another release in a subfolder.
func (f Folder) recorded(kind output.Kind) (paths []string) {
	_ = fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := f.path(name); {
		case err != nil:
		case entry.IsDir() && name != "." && f.Summary != "" && exists(filepath.Join(path, f.Summary)):
			return fs.SkipDir
		case entry.Type().IsRegular() && kind.Recorded(path):
			paths = append(paths, path)
		}
		return nil //nolint:nilerr // what cannot be listed is left alone
	})
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// replace makes the folder hold these files, the set's footage, and no others of a release. It checks
// all before it changes any.
func (s *Set) replace(ctx context.Context, f Folder, files map[string][]byte) (notes []string, err error) {
	var log strings.Builder
	kind, found := releaseFiles.To(&log), f.recorded(releaseFiles)
	var unedited []string
	if summary := f.path(f.Summary); f.Summary != "" && exists(summary) && !kind.Recorded(summary) {
		var unrecorded []string
		if unrecorded, unedited, err = s.unrecordedFiles(ctx, f, files); err != nil {
			return nil, err
		}
		kind.Recognize, found = func(string) bool { return true }, append(found, unrecorded...)
	}
	paths, content := f.inWritingOrder(files)
	stale := slices.DeleteFunc(found, func(path string) bool { _, wanted := content[path]; return wanted })
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(content)), func(path string) bool {
		there, err := os.ReadFile(path)
		return err == nil && bytes.Equal(there, content[path])
	})
	footage, footageErr := s.planFootage(f)
	if err := errors.Join(kind.Check(slices.Concat(stale, changed)...), footageErr); err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}

	for _, path := range unedited {
		if err := kind.Adopt(path); err != nil {
			return nil, err
		}
	}
	for _, path := range stale {
		if err := kind.Remove(path); err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		if err := kind.WriteBytes(path, content[path]); err != nil {
			return nil, err
		}
	}
	backups := strings.FieldsFunc(log.String(), func(r rune) bool { return r == '\n' })
	notes, err = footage.apply()
	return slices.Concat(backups, notes), err
}

// inWritingOrder gives the paths of the files and then of the summary, and the content of each.
func (f Folder) inWritingOrder(files map[string][]byte) (paths []string, content map[string][]byte) {
	content = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths, content[f.path(name)] = append(paths, f.path(name)), files[name]
	}
	if f.Summary != "" {
		paths, content[f.path(f.Summary)] = append(paths, f.path(f.Summary)), f.SummaryText
	}
	return paths, content
}
