package build

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

const tenantName = stateDir + "/release.json"

// A tenant is the release that a folder holds. Unlike the lock, it is there from the start.
type tenant struct {
	manifest.Header
	Title string   `json:"title,omitempty"`
	Files []string `json:"files"` // of its copy
}

// prepare makes sure that OUT is this release's to build in, and brings its copy up to date.
func (b *builder) prepare() error {
	held, err := b.readTenant()
	if err != nil {
		return err
	}
	if err := b.checkTenant(held); err != nil {
		return err
	}
	return b.copyRelease(held)
}

// readTenant returns nil for a folder that holds no build.
func (b *builder) readTenant() (*tenant, error) {
	var held tenant
	data, err := os.ReadFile(b.out.path(tenantName))
	hasState := err == nil && json.Unmarshal(data, &held) == nil
	if held.Format > manifest.Format {
		return nil, &manifest.NewerError{Path: b.out.dir, Format: held.Format}
	}

	var header manifest.Header
	for entry, err := range manifest.Entries(b.out.path(manifest.LockName), &header) {
		switch {
		case errors.As(err, new(*manifest.NewerError)):
			return nil, err
		case hasState: // the records make the lock again, so a damaged one does no harm
			return &held, nil
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err == nil && header.Benchmark == b.release.Kind:
			err = b.out.adopt(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	held.Header = header
	return &held, nil
}

func (b *builder) checkTenant(held *tenant) error {
	refuse := func(why string) error {
		return fmt.Errorf("%s holds a build of another release%s; give another folder with -o", b.out.dir, why)
	}
	if held == nil {
		theirs, err := os.ReadDir(b.out.path(manifest.ReleaseDir))
		if err == nil && len(theirs) > 0 && !sameFile(b.out.path(manifest.ReleaseDir), b.release.Root) {
			return fmt.Errorf("%s has a folder %q that is not benchcut's, and a build would write there; give another folder with -o", b.out.dir, manifest.ReleaseDir)
		}
		return nil
	}
	name := ""
	if held.Title != "" {
		name = ", " + held.Title
	}
	if held.Benchmark != b.release.Kind {
		return refuse(fmt.Sprintf("%s: its kind is %s, and this one's is %s", name, held.Benchmark, b.release.Kind))
	}
	// An edited release keeps some of its clips.
	for i := range b.release.Clips {
		if b.out.load(b.release.Clips[i].ID).Built != nil {
			return nil
		}
	}
	for theirs := range b.out.records() {
		if theirs.Built != nil {
			return refuse(fmt.Sprintf("%s: this one has none of the clips built there, such as %s", name, theirs.Built.ID))
		}
	}
	return nil
}

// copyRelease keeps the annotations with the build, and notes their digest.
func (b *builder) copyRelease(held *tenant) error {
	now := tenant{Header: b.header(), Title: b.release.Title}
	var changed []release.File
	all := sha256.New()
	for _, file := range b.release.Files {
		if !manifest.IsInside(file.Name) {
			return fmt.Errorf("the release's file %q lies outside the release", file.Name)
		}
		if info, err := os.Stat(file.Path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s can be read only once, and a build keeps a copy of it; save it to a file first", file.Path)
		}
		theirs, err := hashFile(file.Path)
		if err != nil {
			return err
		}
		if ours, _ := hashFile(b.out.path(copyOf(file.Name))); ours != theirs {
			changed = append(changed, file)
		}
		now.Files = append(now.Files, file.Name)
		fmt.Fprintln(all, file.Name, theirs.SHA256)
	}
	b.releaseDigest = fmt.Sprintf("%x", all.Sum(nil))
	if held != nil && len(changed) == 0 && slices.Equal(held.Files, now.Files) {
		return nil
	}

	if len(changed) > 0 {
		if err := b.checkAlone(); err != nil {
			return err
		}
	}
	var dropped []string
	if held != nil {
		dropped = slices.DeleteFunc(held.Files, func(name string) bool { return slices.Contains(now.Files, name) })
	}
	for _, name := range dropped {
		if err := b.out.remove(copyOf(name)); err != nil {
			return err
		}
	}
	if err := b.out.write(tenantName, func(w io.Writer) error { return json.NewEncoder(w).Encode(now) }); err != nil {
		return err
	}
	var copies errgroup.Group // each waits for the disk, which can sync many at once
	copies.SetLimit(16)
	for _, file := range changed {
		copies.Go(func() error {
			if err := b.out.dropLock(); err != nil {
				return err
			}
			return b.out.write(copyOf(file.Name), func(w io.Writer) error { return copyFile(w, file.Path) })
		})
	}
	return copies.Wait()
}

// checkAlone fails if other shards are at work, which must be on another version of the release.
func (b *builder) checkAlone() error {
	runs, err := listRuns(b.out.dir)
	for _, run := range runs {
		if run.dir() != b.Shard.dir() && isRunning(b.out.dir, run) {
			return fmt.Errorf("its release differs from this one: %w", b.out.busy(run))
		}
	}
	return err
}

func (b *builder) header() manifest.Header {
	return manifest.Header{Format: manifest.Format, Benchmark: b.release.Kind}
}

func copyOf(name string) string { return path.Join(manifest.ReleaseDir, name) }

func copyFile(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(filepath.Clean(a))
	y, errY := os.Stat(filepath.Clean(b))
	return errX == nil && errY == nil && os.SameFile(x, y)
}
