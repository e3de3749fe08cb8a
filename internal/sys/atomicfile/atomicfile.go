// Package atomicfile writes files so that a final name only ever holds a whole file.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// TempPattern matches the base names of what a killed writer leaves behind.
const TempPattern = ".partial-*"

// Write makes path, and its folder, from what fill writes. If fill fails, path stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	return Make(path, func(temp string) error { return Fill(temp, fill) })
}

// Fill writes the temporary file of Make.
func Fill(temp string, fill func(io.Writer) error) error {
	f, err := os.Create(temp)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 1<<16)
	if err = fill(w); err == nil {
		err = w.Flush()
	}
	return errors.Join(err, f.Close())
}

// WriteBytes is Write for content that is in memory.
func WriteBytes(path string, data []byte) error {
	return Make(path, func(temp string) error { return os.WriteFile(temp, data, 0o666) })
}

// Make is Write for a maker that needs a name: create writes the file temp, beside path.
func Make(path string, create func(temp string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temp := filepath.Join(dir, ".partial-"+rand.Text())
	err := create(temp)
	if err == nil {
		err = commit(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // it may never have been made
	}
	return err
}

// commit syncs the finished file temp and gives it the name path, on the same file system.
func commit(temp, path string) error {
	f, err := os.OpenFile(temp, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp, path); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// SyncDir makes the names in a folder outlast a power cut. Windows and some network file systems
// cannot be asked to, which is no error.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	if err = f.Sync(); errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil
	}
	return errors.Join(err, f.Close())
}
