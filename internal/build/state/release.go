package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const releaseNoteName = manifest.ReleaseNoteName

// A releaseNote says which release a folder holds. Unlike the lock, it is there from the start.
type releaseNote struct {
	manifest.Header
	Title string   `json:"title,omitempty"`
	Files []string `json:"files"` // of its copy
	// Hashes are those that the files had when they were copied, by which an edit to the copy is told.
	Hashes map[string]string `json:"hashes,omitempty"`
}

// HeaderOf is the header of a release's lock.
func HeaderOf(rel *release.Release) manifest.Header {
	return manifest.Header{Format: manifest.Format, Benchmark: rel.Kind}
}

// SyncRelease checks that the folder has no build of another release, and brings its copy
// of the release up to date. It returns a digest of the release's files.
func (f *Folder) SyncRelease(rel *release.Release, header manifest.Header) (digest string, err error) {
	held, err := f.readReleaseNote(rel.Kind)
	if err != nil {
		return "", err
	}
	if err := f.checkRelease(held, rel); err != nil {
		return "", err
	}
	return f.copyRelease(held, rel, header)
}

// readReleaseNote returns nil for a folder that holds no build. Where there is a lock of this kind
// and no state, it adopts the lock's entries.
func (f *Folder) readReleaseNote(kind string) (*releaseNote, error) {
	var held releaseNote
	hasState := readJSON(f.path(releaseNoteName), &held)
	if held.Format > manifest.Format {
		return nil, &manifest.NewerError{Path: f.Dir, Format: held.Format}
	}

	var header manifest.Header
	var adopt func(*manifest.Entry) error
	for entry, err := range manifest.Entries(f.path(manifest.LockName), &header) {
		switch {
		case errors.As(err, new(*manifest.NewerError)):
			return nil, err
		case hasState: // the records make the lock again, so a damaged one does no harm
			return &held, nil
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err == nil && header.Benchmark == kind:
			if adopt == nil {
				adopt = f.adopter(kind)
			}
			err = adopt(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	held.Header = header
	return &held, nil
}

func (f *Folder) checkRelease(held *releaseNote, rel *release.Release) error {
	if held == nil {
		dir := f.path(manifest.ReleaseDir)
		if theirs, err := os.ReadDir(dir); err == nil && len(theirs) > 0 && !SameFile(dir, rel.Root) {
			return fmt.Errorf("%s has a folder %q that is not benchcut's, and a build would write there; "+
				"give another folder with %s", f.Dir, manifest.ReleaseDir, option.Out)
		}
		return nil
	}
	if held.Benchmark != rel.Kind {
		what := "another release"
		if held.Title != "" {
			what += ", " + held.Title
		}
		return fmt.Errorf("%s holds a build of %s: its kind is %s, and this one's is %s; "+
			"give another folder with %s", f.Dir, what, held.Benchmark, rel.Kind, option.Out)
	}
	// An edited release keeps some of its clips.
	var foreignClip string
	for theirs := range f.records() {
		if theirs.Built == nil {
			continue
		}
		if rel.FindClip(theirs.Built.ID) != nil {
			return nil
		}
		foreignClip = cmp.Or(foreignClip, theirs.Built.ID)
	}
	if foreignClip != "" {
		return fmt.Errorf("none of the clips in %s (such as %s) is in this release; if it is another release, "+
			"or you changed spans or ids, build in a new folder with %s", f.Dir, foreignClip, option.Out)
	}
	return nil
}

// compareRelease finds the files that the folder's copy lacks or has in another version.
func (f *Folder) compareRelease(rel *release.Release) (
	changed []release.File, hashes map[string]string, digest string, err error,
) {
	all, hashes := sha256.New(), map[string]string{}
	for _, file := range rel.Files {
		if !manifest.IsInside(file.Name) {
			return nil, nil, "", fmt.Errorf("the release's file %q lies outside the release", file.Name)
		}
		if info, err := os.Stat(file.Path); err == nil && !info.Mode().IsRegular() {
			const format = "%s can be read only once, and a build keeps a copy of it; save it to a file first"
			return nil, nil, "", fmt.Errorf(format, file.Path)
		}
		hash := sha256.New()
		if err := copyFile(hash, file); err != nil {
			return nil, nil, "", err
		}
		theirs := hex.EncodeToString(hash.Sum(nil))
		if ours, _ := HashFile(f.path(copyOf(file.Name))); ours.SHA256 != theirs {
			changed = append(changed, file)
		}
		hashes[file.Name] = theirs
		fmt.Fprintln(all, file.Name, theirs)
	}
	return changed, hashes, hex.EncodeToString(all.Sum(nil)), nil
}

// copyRelease keeps the annotations with the build.
func (f *Folder) copyRelease(held *releaseNote, rel *release.Release, header manifest.Header) (digest string, err error) {
	changed, hashes, digest, err := f.compareRelease(rel)
	if err != nil {
		return "", err
	}
	now := releaseNote{Header: header, Title: rel.Title, Hashes: hashes}
	for _, file := range rel.Files {
		now.Files = append(now.Files, file.Name)
	}
	had := cmp.Or(held, new(releaseNote))
	samePins := maps.Equal(had.Revisions, now.Revisions)
	if held != nil && len(changed) == 0 && samePins && slices.Equal(had.Files, now.Files) && maps.Equal(had.Hashes, hashes) {
		return digest, nil
	}

	if len(changed) > 0 || !samePins {
		if err := f.checkAlone(); err != nil {
			return "", err
		}
	}
	for _, name := range had.Files {
		if slices.Contains(now.Files, name) {
			continue
		}
		if err := f.backUp(copyOf(name), had.Hashes[name]); err != nil {
			return "", err
		}
		if err := f.remove(copyOf(name)); err != nil {
			return "", err
		}
	}
	for _, file := range changed {
		if err := cmp.Or(f.dropLock(), f.backUp(copyOf(file.Name), had.Hashes[file.Name])); err != nil {
			return "", err
		}
	}
	if err := f.write(releaseNoteName, func(w io.Writer) error { return json.NewEncoder(w).Encode(now) }); err != nil {
		return "", err
	}
	var copies errgroup.Group
	copies.SetLimit(syncsAtOnce)
	for _, file := range changed {
		copies.Go(func() error {
			return f.write(copyOf(file.Name), func(w io.Writer) error { return copyFile(w, file) })
		})
	}
	return digest, copies.Wait()
}

// checkAlone fails if other shards are at work, which must be on another version of the release.
func (f *Folder) checkAlone() error {
	runs, err := Runs(f.Dir)
	for _, run := range runs {
		if run.dir() != f.shard.dir() && IsRunning(f.Dir, run) {
			return fmt.Errorf("a shard is building another version of this release: %w", f.busy(run))
		}
	}
	return err
}

func copyOf(name string) string { return path.Join(manifest.ReleaseDir, name) }

func copyFile(w io.Writer, file release.File) error {
	f, err := file.Open()
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
