package build

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// The folders of a build.
const (
	videosDir      = "videos"
	framesDir      = "frames"
	sheetsDir      = "sheets"
	transcriptsDir = "transcripts"
	assetsDir      = "assets"

	stateDir   = ".benchcut"
	recordsDir = stateDir + "/clips"
	runsDir    = stateDir + "/runs"
)

// A folder is OUT, opened for writing. Names in it are slash-separated.
type folder struct {
	dir  string   // absolute
	root *os.Root // so that no link leads a write out of dir
	// temp holds this run's unfinished files. Since they are nowhere else, the next run can
	// clear them away without a search and without harm to other shards.
	temp string

	// dropLock removes the lock, once it would describe files that are no longer there.
	dropLock func() error
	// swapping keeps one clip from removing a name just as another takes it over.
	swapping sync.Mutex
}

func openFolder(dir string) (*folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, option.Errorf("%s %s is a file; give a folder", option.Out, dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, writing(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, root: root}
	f.dropLock = sync.OnceValue(func() error { return f.remove(manifest.LockName) })
	for _, name := range []string{videosDir, framesDir, sheetsDir, transcriptsDir, assetsDir, manifest.ReleaseDir, stateDir, recordsDir, runsDir} {
		if err := f.checkLink(name); err != nil {
			root.Close()
			return nil, err
		}
	}
	return f, nil
}

// checkLink refuses a name that is a symbolic link to somewhere outside the folder.
func (f *folder) checkLink(name string) error {
	info, err := f.root.Lstat(name)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if _, err := f.root.Stat(name); err != nil {
			return fmt.Errorf("%s is a symbolic link that leads out of the output folder, where a build never writes; remove it, or give -o the folder on that disk", f.path(name))
		}
	}
	return nil
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// write makes the file name from what fill writes.
func (f *folder) write(name string, fill func(io.Writer) error) error {
	temp := filepath.Join(f.temp, rand.Text())
	if err := atomicfile.Write(temp, fill); err != nil {
		return writing(err)
	}
	return f.place(temp, name)
}

// place gives a finished, synced file its name.
func (f *folder) place(temp, name string) error {
	err := f.root.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = os.Rename(temp, f.path(name))
	}
	if err = writing(err); err == nil || isStop(err) {
		return err
	}
	for errors.Unwrap(err) != nil { // down to the cause, which names no path
		err = errors.Unwrap(err)
	}
	return &miss{Status: manifest.Failed, Reason: fmt.Sprintf("%s cannot be written: %v", name, err),
		Next: "remove what is in its way in the output folder, and run the build again"}
}

// remove removes a file if it is there, and its folder if that is then empty.
func (f *folder) remove(name string) error {
	if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writing(err)
	}
	if dir := path.Dir(name); path.Dir(dir) != "." { // other clips share the top folders
		_ = f.root.Remove(dir) // it fails if there is more in it
	}
	return nil
}

// A stopError ends the whole build, since every other clip would meet it too.
type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

func isStop(err error) bool { return errors.As(err, new(stopError)) }

// writing turns an error in writing to OUT into a stopError, if the fault is the disk's.
func writing(err error) error {
	if !isStop(err) && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		return stopError{fmt.Errorf("the output folder is read-only (%w); make it writable and run the same command again", err)}
	}
	return checkSpace(err)
}

// checkSpace turns an error into a stopError if a disk is full.
func checkSpace(err error) error {
	full := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
	if full && !isStop(err) {
		return stopError{fmt.Errorf("the disk is full (%w); free some space and run the same command again, which resumes", err)}
	}
	return err
}
