package state

import (
	"io"
	"os"

	"github.com/benchcut/benchcut/internal/manifest"
)

// inPlaceNote marks a folder that a study began, and that reads its sources in place.
const inPlaceNote = manifest.StateDir + "/in-place"

// ReadsInPlace reports whether a study began the folder. With begin, one does so now unless there is a build already.
func (f *Folder) ReadsInPlace(begin bool) (bool, error) {
	has := func(name string) bool {
		_, err := os.Stat(f.path(name))
		return err == nil
	}
	if has(inPlaceNote) || has(manifest.LockName) || has(releaseNoteName) || !begin {
		return has(inPlaceNote), nil
	}
	return true, f.write(inPlaceNote, func(io.Writer) error { return nil })
}
