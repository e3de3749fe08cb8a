package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// ErrNoBuild is wrapped by the error for a folder that has no lock.
var ErrNoBuild = errors.New("no build")

// A Build is what `benchcut build` left in a folder.
type Build struct {
	Dir     string
	Lock    *Lock
	Release *release.Release // the build's own copy
}

// ReadBuildLock reads the lock of the build in dir.
func ReadBuildLock(dir string) (*Lock, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a build; run `benchcut build` on the release first, "+
			"then name the folder that it wrote", dir)
	}
	l, err := ReadLock(filepath.Join(dir, LockName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is %w: it has no %s; name the folder that `benchcut build %s` wrote",
			dir, ErrNoBuild, LockName, option.Out)
	}
	return l, err
}

// Open reads the lock and the release in dir.
func Open(dir string) (*Build, error) {
	l, err := ReadBuildLock(dir)
	if err != nil {
		return nil, err
	}
	rel, err := benchmarks.Open(filepath.Join(dir, ReleaseDir), release.Options{Kind: l.Benchmark})
	if err != nil {
		return nil, fmt.Errorf("the build's copy of its release cannot be read, and `benchcut build` restores it: %w",
			err)
	}
	return &Build{Dir: dir, Lock: l, Release: rel}, nil
}

// LockDigest is the start of the SHA-256 of the build's lock, by which results cite the build.
func (b *Build) LockDigest() (string, error) {
	lock, err := os.ReadFile(filepath.Join(b.Dir, LockName))
	return fmt.Sprintf("%.8x", sha256.Sum256(lock)), err
}

// content writes a file's bytes.
type content func(io.Writer) error

// From gives a file whose bytes Read and Copy get from write, and not from the build's folder.
func (f File) From(write func(io.Writer) error) File {
	f.content = (*content)(&write)
	return f
}

// PlannedFile is a file that a build would write. Read gives its content, so that a dry run can use it.
func PlannedFile(path string, data []byte) *File {
	file := File{Path: path, Size: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
	return new(file.From(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
}

// Read returns a file of the build, if it is still what the lock says.
func (b *Build) Read(file File) ([]byte, error) {
	var data bytes.Buffer
	data.Grow(int(max(0, min(file.Size, 16<<20))) + bytes.MinRead) // a damaged lock can state any size
	if err := b.Copy(&data, file); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// Copy is Read for a file too large to hold. After an error, what it wrote is not to be used.
func (b *Build) Copy(w io.Writer, file File) error {
	if file.content != nil {
		return (*file.content)(w)
	}
	path := filepath.Join(b.Dir, filepath.FromSlash(file.Path))
	damaged := func(how string) error {
		return fmt.Errorf("%s %s; run `benchcut verify` on the build, then the same `benchcut build` again", path, how)
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return damaged("is missing")
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() != file.Size) {
		return damaged("has changed since it was built")
	}
	f, err := os.OpenInRoot(b.Dir, filepath.FromSlash(file.Path)) // a build may come from a stranger
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(w, io.TeeReader(f, hash)); err != nil { // lets Read fill its buffer directly
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != file.SHA256 {
		return damaged("has changed since it was built")
	}
	return nil
}
