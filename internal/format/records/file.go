// Package records reads the files that users hand to benchcut: text, JSON, JSON Lines and
// tables, as people save them, within stated limits, and with a position for everything wrong.
package records

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/release"
)

// The limits of what is read. The manual states them.
const (
	maxFile  = 1 << 30  // bytes
	MaxLine  = 16 << 20 // bytes in a line of JSON Lines, or in a row of a table
	MaxDepth = 64       // of nested arrays and objects

	maxDigits = 1000 // of a number that a schema judges
)

// A File is a file to be read. Every error of its methods is an *Error.
type File struct {
	Name string // what positions call it

	dir     string // the folder that it may not leave, if any
	below   string // its path from dir
	path    string
	within  fs.FS   // where it is, if not on disk
	long    bool    // maxFile does not apply
	gzipped bool    // it is compressed with gzip
	head    *string // the start of its text, where only that is wanted
}

// In is the file name, slash-separated, of a folder that is not trusted. Neither ".."
// nor a symbolic link can lead out of dir, and only a regular file is read. The exception is
// a snapshot in Hugging Face's cache, whose files are links to its own repository's blobs.
func In(dir, name string) File {
	below := filepath.FromSlash(name)
	return File{Name: name, dir: dir, below: below, path: filepath.Join(dir, below)}
}

// Named is a file that the user named, which may be a link or a pipe.
func Named(path string) File { return File{Name: path, path: path} }

// Embedded is a file of benchcut's own.
func Embedded(files fs.FS, name string) File { return File{Name: name, path: name, within: files} }

// As gives f another name in positions, such as its base name where it is a release by itself.
func (f File) As(name string) File {
	f.Name = name
	return f
}

// AnyLength lifts the limit of size, for a file of benchcut's own that grows with a build and is read by
// Lines.
func (f File) AnyLength() File {
	f.long = true
	return f
}

// Unpacking makes a file whose name ends in .gz read as what it holds. The limit of size applies to that.
func (f File) Unpacking() File {
	f.gzipped = strings.EqualFold(filepath.Ext(f.Name), ".gz")
	return f
}

// Head is a file of f's first size bytes of text, for judging what a file is without reading it all.
func (f File) Head(size int) (File, error) {
	var data []byte
	err := f.read(func(r io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(r, int64(size)))
		return err
	})
	f.head = new(strings.ToValidUTF8(string(data), "")) // the last character may have been cut in two
	return f, err
}

// Path is where the file is.
func (f File) Path() string { return f.path }

// Listed is the file's entry in release.Release.Files.
func (f File) Listed() release.File { return release.File{Name: f.Name, Path: f.path} }

// Exists reports whether something has the file's name, readable or not.
func (f File) Exists() bool {
	_, err := os.Lstat(f.path)
	return err == nil
}

// Open opens a file on disk for its bytes, whatever its size.
func (f File) Open() (*os.File, error) {
	file, err := f.open()
	if err != nil {
		return nil, f.unreadable(err)
	}
	return file, nil
}

func (f File) open() (*os.File, error) {
	if f.dir == "" {
		return os.Open(f.path)
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(f.below)
	if err != nil {
		if blob, ok := hubcache.Blob(f.dir, f.below); ok {
			return os.Open(blob)
		}
		if _, outside := os.Stat(f.path); outside == nil {
			return nil, errors.New("a link or its name leads out of the folder; " +
				"put a copy of the file there (cp -RL copies what links lead to)")
		}
		return nil, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, errors.New("it is not a regular file")
	}
	return root.Open(f.below)
}

// read hands use the file's text, as UTF-8.
func (f File) read(use func(io.Reader) error) error {
	if f.head != nil {
		return use(strings.NewReader(*f.head))
	}
	var file fs.File
	var err error
	if f.within != nil {
		file, err = f.within.Open(f.path)
	} else {
		file, err = f.open()
	}
	if err != nil {
		return f.unreadable(err)
	}
	defer file.Close()
	limit := int64(maxFile)
	if f.long {
		limit = 1 << 62
	}
	tooLarge := errorAt(f.at(0), RuleLimit, "the file is larger than the limit of %d MiB; split it", maxFile>>20)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return tooLarge
	}
	limited := &io.LimitedReader{R: file, N: limit + 1}
	if f.gzipped {
		if limited.R, err = gzip.NewReader(file); err != nil {
			return f.unreadable(err)
		}
	}
	if err := use(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return f.unreadable(err)
	}
	if limited.N == 0 {
		return tooLarge
	}
	return nil
}

// Text reads the whole file, with its line ends made "\n".
func (f File) Text() (string, error) {
	data, err := f.bytes()
	return string(data), err
}

func (f File) bytes() ([]byte, error) {
	var text bytes.Buffer
	if err := f.read(func(r io.Reader) error { _, err := text.ReadFrom(r); return err }); err != nil {
		return nil, err
	}
	data := text.Bytes()
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if err := checkText(f.at(number), line); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func checkText(pos release.Position, line []byte) error {
	if utf8.Valid(line) && bytes.IndexByte(line, 0) < 0 {
		return nil
	}
	return errorAt(pos, RuleEncoding, "this is not UTF-8 text; save the file as UTF-8")
}

func (f File) at(line int) release.Position { return release.Position{File: f.Name, Line: line} }

func (f File) unreadable(err error) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	cause := err
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err
	}
	e := errorAt(f.at(0), RuleUnreadableFile, "cannot be read: %v", cause)
	e.cause = err
	return e
}
