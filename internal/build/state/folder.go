// Package state keeps a build's folder: each clip's record, the files on their way in, the copy of
// the release, and the claims that keep runs apart. Nothing else writes a record.
package state

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
)

// The folders of a build that hold its clips' files.
const (
	VideosDir      = "videos"
	AudioDir       = "audio"
	FramesDir      = "frames"
	SheetsDir      = "sheets"
	TranscriptsDir = "transcripts"
	AssetsDir      = "assets"
)

const (
	recordsDir = manifest.StateDir + "/clips"
	runsDir    = manifest.StateDir + "/runs"
)

// VideoName is where a build has a clip's video.
func VideoName(clip *release.Clip) string {
	return VideosDir + "/" + cmp.Or(clip.File, clip.ID+".mp4")
}

// A Folder is a build, opened for writing. Names in it are slash-separated.
type Folder struct {
	Dir string // absolute

	root    *os.Root // so that no link leads a write out of Dir
	shard   Shard
	claim   *filelock.Lock // on the shard
	outputs output.Kind
	// temp holds this run's unfinished files. Since they are nowhere else, the next run can
	// clear them away without a search and without harm to other shards.
	temp string

	// dropLock removes the lock, once it would describe files that are no longer there.
	dropLock func() error
	// swapping keeps one clip from removing a name just as another takes it over.
	swapping sync.Mutex
}

// Open opens the folder dir, and makes it if need be. Claim comes before any write.
// log hears of files that are moved out of the way.
func Open(dir string, log io.Writer) (*Folder, error) {
	if err := output.Local(dir); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, option.Errorf("%s %s is a file; give a folder", option.Out, dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, miss.Writing(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, root: root, outputs: Outputs(dir, log)}
	f.dropLock = sync.OnceValue(func() error { return f.remove(manifest.LockName) })
	for _, name := range []string{
		VideosDir, AudioDir, FramesDir, SheetsDir, TranscriptsDir, AssetsDir,
		manifest.ReleaseDir, manifest.StateDir, recordsDir, runsDir,
	} {
		if err := f.checkLink(name); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// Outputs are the files of the build in dir. One that is not as the build left it is made again, since
// it must be what the lock says, and is first moved to a folder where it is not lost.
func Outputs(dir string, log io.Writer) output.Kind {
	state := filepath.Join(dir, manifest.StateDir)
	return output.Kind{Name: "build", LedgerDir: state, KeepIn: filepath.Join(state, "kept"), Log: log}
}

// backUp moves the file name to a safe place, unless it is absent or has one of these hashes.
func (f *Folder) backUp(name string, hashes ...string) error {
	if info, _ := os.Lstat(f.path(name)); info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	if found, _ := HashFile(f.path(name)); found.SHA256 != "" && slices.Contains(hashes, found.SHA256) {
		return nil
	}
	return miss.Writing(f.outputs.Keep(f.path(name)))
}

// Close releases the folder, and the claim on it.
func (f *Folder) Close() {
	if f.claim != nil {
		_ = f.root.RemoveAll(f.shard.temp()) // else the next run does
		f.claim.Release()
	}
	_ = f.root.Close() // nothing was written through it
}

// checkLink refuses a name that is a symbolic link to somewhere outside the folder.
func (f *Folder) checkLink(name string) error {
	info, err := f.root.Lstat(name)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if _, err := f.root.Stat(name); err != nil {
			return fmt.Errorf("%s is a symbolic link that leads out of the output folder, where a build never writes; "+
				"remove it, or give %s the folder on that disk", f.path(name), option.Out)
		}
	}
	return nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f *Folder) newTemp() string { return filepath.Join(f.temp, rand.Text()) }

// WriteLock replaces the lock. One that says the same in an earlier release's spelling is kept, since
// results cite a build by its lock's digest.
func (f *Folder) WriteLock(header manifest.Header, entries manifest.EntryList) error {
	temp := f.newTemp()
	err := atomicfile.Write(temp, func(w io.Writer) error { return manifest.Encode(w, header, entries) })
	if err != nil {
		return miss.Writing(err)
	}
	if !manifest.SameLock(f.path(manifest.LockName), temp) {
		if err := f.place(temp, manifest.LockName); err != nil {
			return err
		}
	}
	return errors.Join(atomicfile.SyncDir(f.Dir), f.remove(f.shard.journal()))
}

// write makes the file name from what fill writes.
func (f *Folder) write(name string, fill func(io.Writer) error) error {
	temp := f.newTemp()
	if err := atomicfile.Write(temp, fill); err != nil {
		return miss.Writing(err)
	}
	return f.place(temp, name)
}

// place gives a finished file its name.
func (f *Folder) place(temp, name string) error {
	err := f.root.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = os.Rename(temp, f.path(name))
	}
	if err = miss.Writing(err); err == nil || miss.IsStop(err) {
		return err
	}
	for errors.Unwrap(err) != nil { // down to the cause, which names no path
		err = errors.Unwrap(err)
	}
	return miss.New(manifest.Failed, fmt.Sprintf("%s cannot be written: %v", name, err),
		"remove what is in its way in the output folder, and run the build again")
}

// remove removes a file if it is there, and its folder if that is then empty.
func (f *Folder) remove(name string) error {
	if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return miss.Writing(err)
	}
	if dir := path.Dir(name); path.Dir(dir) != "." { // other clips share the top folders
		_ = f.root.Remove(dir) // it fails if there is more in it
	}
	return nil
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	x, errX := os.Stat(filepath.Clean(a))
	y, errY := os.Stat(filepath.Clean(b))
	return errX == nil && errY == nil && os.SameFile(x, y)
}
