package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// What is taken from a build's clips for models stays in that build, where its report's page can show it. The
// cache has a note of each such build, and holds the inputs of one that cannot be written to.
const (
	// InputsDir is their folder in a build. It has a folder for each clip's footage.
	InputsDir = ".benchcut/inputs"

	buildsDir = "builds"
	noteName  = "path"
)

// InputsOf names the folder that has the inputs of the footage with an id. The id is hashed, since a
// stranger's lock can have any text there.
func InputsOf(id string) string { return InputsDir + "/" + digest(id)[:16] }

// Annex is the folder that stands in for a build, given by its absolute path, that cannot be written to.
func (c *Cache) Annex(build string) string { return filepath.Join(c.Dir, buildsDir, digest(build)) }

// NoteBuild makes a build's inputs known to InputsUsage and ClearInputs, and makes its Annex.
func (c *Cache) NoteBuild(build string) error {
	note := filepath.Join(c.Annex(build), noteName)
	if _, err := os.Stat(note); err == nil {
		return nil
	}
	return atomicfile.WriteBytes(note, []byte(build))
}

// InputsUsage is how much is kept of frames, sound and small videos.
type InputsUsage struct {
	Builds int   `json:"builds"`
	Bytes  int64 `json:"bytes"`
}

func (u InputsUsage) String() string {
	return FormatSize(u.Bytes) + " of frames and sound for " + plural.Count(u.Builds, "build")
}

// InputsUsage measures the inputs of every build that is noted.
func (c *Cache) InputsUsage() (InputsUsage, error) {
	return c.eachBuild(func(_, _ string) error { return nil })
}

// ClearInputs removes them. A running command makes again what it needs.
func (c *Cache) ClearInputs() (removed InputsUsage, err error) {
	return c.eachBuild(func(build, annex string) error {
		err := errors.Join(PruneInputs(build, nil), PruneInputs(annex, nil))
		if _, gone := os.Stat(build); errors.Is(gone, fs.ErrNotExist) {
			return os.RemoveAll(annex)
		}
		return err
	})
}

// eachBuild measures each noted build, then visits it.
func (c *Cache) eachBuild(visit func(build, annex string) error) (usage InputsUsage, err error) {
	annexes, err := os.ReadDir(filepath.Join(c.Dir, buildsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return usage, nil
	}
	for _, entry := range annexes {
		annex := filepath.Join(c.Dir, buildsDir, entry.Name())
		note, _ := os.ReadFile(filepath.Join(annex, noteName))
		if digest(string(note)) != entry.Name() {
			continue // it is not ours
		}
		if bytes := treeSize(string(note), InputsDir) + treeSize(annex, InputsDir); bytes > 0 {
			usage.Builds, usage.Bytes = usage.Builds+1, usage.Bytes+bytes
		}
		err = errors.Join(err, visit(string(note), annex))
	}
	return usage, err
}

func treeSize(dir, below string) (bytes int64) {
	_ = fs.WalkDir(os.DirFS(dir), below, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// PruneInputs removes the inputs in a build or an annex, except for the folders that keep has. Folders are
// named as InputsOf names them.
func PruneInputs(dir string, keep map[string]bool) error {
	root, err := os.OpenRoot(dir) // no link in a build leads a removal out of it
	if err != nil {
		return nil //nolint:nilerr // it has gone, and its inputs with it
	}
	defer root.Close()
	folders, _ := fs.ReadDir(root.FS(), InputsDir)
	for _, folder := range folders {
		if name := InputsDir + "/" + folder.Name(); !keep[name] {
			// A folder that a running command fills meanwhile stays.
			if failed := root.RemoveAll(name); failed != nil && !errors.Is(failed, fs.ErrExist) {
				err = errors.Join(err, fmt.Errorf("%s: %w", dir, failed))
			}
		}
	}
	return err
}
