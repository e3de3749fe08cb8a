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

// An update is the changes to a folder's files, footage aside.
type update struct {
	kind    output.Kind
	files   map[string][]byte // by path
	summary string            // its path
	stale   []string
	// unedited are files with no record, whose content shows that they are as they were written.
	unedited []string
}

// planUpdate finds what must change for the folder to hold these files and no others of a release.
func (s *Set) planUpdate(ctx context.Context, f Folder, files map[string][]byte) (*update, error) {
	u := &update{kind: releaseFiles, files: map[string][]byte{}}
	for name, data := range files {
		u.files[f.path(name)] = data
	}
	found := f.recorded(releaseFiles)
	if f.Summary != "" {
		u.summary = f.path(f.Summary)
		u.files[u.summary] = f.SummaryText
	}
	if exists(u.summary) && !releaseFiles.Recorded(u.summary) {
		unrecorded, unedited, err := s.unrecordedFiles(ctx, f, files)
		if err != nil {
			return nil, err
		}
		u.kind.Earlier = func(string) bool { return true }
		found, u.unedited = append(found, unrecorded...), unedited
	}
	u.stale = slices.DeleteFunc(found, func(path string) bool { _, wanted := u.files[path]; return wanted })
	return u, nil
}

func (u *update) check() error {
	paths := slices.Clone(u.stale)
	for _, path := range slices.Sorted(maps.Keys(u.files)) {
		if there, err := os.ReadFile(path); err != nil || !bytes.Equal(there, u.files[path]) {
			paths = append(paths, path)
		}
	}
	return u.kind.Check(paths...)
}

// apply returns notes on the files that it backed up.
func (u *update) apply() (notes []string, err error) {
	var log strings.Builder
	kind := u.kind.To(&log)
	for _, path := range u.unedited {
		if err := kind.Adopt(path); err != nil {
			return nil, err
		}
	}
	for _, path := range u.stale {
		if err := kind.Remove(path); err != nil {
			return nil, err
		}
	}
	paths := slices.Sorted(maps.Keys(u.files))
	if i := slices.Index(paths, u.summary); i >= 0 {
		paths = append(slices.Delete(paths, i, i+1), u.summary)
	}
	for _, path := range paths {
		if err := kind.WriteBytes(path, u.files[path]); err != nil {
			return nil, err
		}
	}
	for line := range strings.Lines(log.String()) {
		notes = append(notes, strings.TrimSpace(line))
	}
	return notes, nil
}

// replace makes the folder hold the files and the set's footage. It checks all before it changes any.
func (s *Set) replace(ctx context.Context, f Folder, files map[string][]byte) ([]string, error) {
	u, err := s.planUpdate(ctx, f, files)
	if err != nil {
		return nil, err
	}
	footage, footageErr := s.planFootage(f)
	if err := errors.Join(u.check(), footageErr); err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	kept, err := u.apply()
	if err != nil {
		return nil, err
	}
	notes, err := footage.apply()
	return slices.Concat(kept, notes), err
}
