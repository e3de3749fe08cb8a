package pack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// stateDir is hidden in a pack's folder. It has the pack being made, and the list of the names
// that packs have put in the folder, which are the only ones that a later pack may replace.
const stateDir = ".benchcut-pack"

// A folder stages a pack's files in a hidden folder, and moves them into place once all are complete.
type folder struct {
	dir, staging string
	lock         *filelock.Lock
	files        map[string]*file // by name
	log          io.Writer
}

func openFolder(dir string, log io.Writer) (*folder, error) {
	if err := output.Local(dir); err != nil {
		return nil, err
	}
	state := filepath.Join(dir, stateDir)
	if err := os.MkdirAll(state, 0o777); err != nil {
		return nil, err
	}
	lock, err := filelock.Try(filepath.Join(state, "lock"))
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("another pack is being written to %s; wait for it, or choose another folder", dir)
	} else if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, staging: filepath.Join(state, "partial"), lock: lock, files: map[string]*file{}, log: log}
	if err := errors.Join(os.RemoveAll(f.staging), os.Mkdir(f.staging, 0o777)); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// close removes whatever was not committed.
func (f *folder) close() {
	for _, open := range f.files {
		_ = open.Close()
	}
	_ = os.RemoveAll(f.staging)
	f.lock.Release()
}

func (f *folder) path(name string) string { return filepath.Join(f.staging, filepath.FromSlash(name)) }

// A file is one of a pack's, being written. The folder closes it at the latest.
type file struct {
	*bufio.Writer
	os *os.File
}

func (f *folder) create(name string) (*file, error) {
	created, err := os.Create(f.path(name))
	if err != nil {
		return nil, err
	}
	f.files[name] = &file{bufio.NewWriterSize(created, 1<<18), created}
	return f.files[name], nil
}

// addLine appends a value to a JSON Lines file, which the first call creates.
func (f *folder) addLine(name string, value any) error {
	if f.files[name] == nil {
		if _, err := f.create(name); err != nil {
			return err
		}
	}
	return writeLine(f.files[name], value)
}

func (f *file) Close() error {
	if f.os == nil {
		return nil
	}
	err := errors.Join(f.Flush(), f.os.Sync(), f.os.Close())
	*f = file{} // frees the buffer
	return err
}

func (f *folder) write(name string, data []byte) error {
	return atomicfile.WriteBytes(f.path(name), data)
}

// commit replaces the earlier pack, if any. The file named last is removed first and added last.
func (f *folder) commit(last string) (names []string, replaced bool, err error) {
	for _, open := range f.files {
		if err := open.Close(); err != nil {
			return nil, false, err
		}
	}
	listPath := filepath.Join(f.dir, stateDir, "names")
	list, err := os.ReadFile(listPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	earlier := slices.DeleteFunc(strings.Fields(string(list)), func(name string) bool {
		return name != filepath.Base(name) || name[0] == '.'
	})
	names, err = f.staged(earlier, last)
	if err != nil {
		return nil, false, err
	}

	if err := f.clear(earlier); err != nil {
		return nil, false, err
	}
	if err := atomicfile.WriteBytes(listPath, []byte(strings.Join(names, "\n")+"\n")); err != nil {
		return nil, false, err
	}
	for _, name := range names {
		if err := f.outputs().Place(f.path(name), filepath.Join(f.dir, name)); err != nil {
			return nil, false, err
		}
	}
	return names, len(earlier) > 0, nil
}

func (f *folder) outputs() output.Kind {
	return output.Kind{Name: "pack", LedgerDir: filepath.Join(f.dir, stateDir), Log: f.log}
}

// clear removes the earlier pack, unless any of it has been changed.
func (f *folder) clear(earlier []string) error {
	var paths []string
	for _, name := range slices.Backward(earlier) {
		paths = append(paths, filepath.Join(f.dir, name))
	}
	kind := f.outputs()
	if !slices.ContainsFunc(paths, kind.Recorded) { // nothing tells whether it was changed
		kind.KeepIn = filepath.Join(kind.LedgerDir, "kept")
	}
	if err := kind.Check(paths...); err != nil {
		return err
	}
	for _, path := range paths {
		if err := kind.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// staged lists the new pack's names in the order to show them in: folders of images before the
// files that refer to them. None may be a name of the user's own.
func (f *folder) staged(earlier []string, last string) ([]string, error) {
	entries, err := os.ReadDir(f.staging)
	if err != nil {
		return nil, err
	}
	var folders, files []string
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(f.dir, name)
		if _, err := os.Lstat(path); err == nil && !slices.Contains(earlier, name) {
			return nil, fmt.Errorf("%s is in the way, and is not part of an earlier pack; "+
				"move it, or choose another folder", path)
		}
		if entry.IsDir() {
			folders = append(folders, name)
		} else if name != last {
			files = append(files, name)
		}
	}
	return slices.Concat(folders, files, []string{last}), nil
}
