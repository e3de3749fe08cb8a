package output

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// LedgerName is the hidden file that records what commands have written to its folder. Each line
// has a kind, a name and a fingerprint. Lines are only added, so that commands need no lock.
const LedgerName = ".benchcut-written"

// A ledger is the lines about one file of one kind.
type ledger struct{ path, prefix string }

func (k Kind) ledger(file string) ledger {
	dir, name := filepath.Dir(file), filepath.Base(file)
	if relative, err := filepath.Rel(k.LedgerDir, file); k.LedgerDir != "" && err == nil {
		dir, name = k.LedgerDir, filepath.ToSlash(relative)
	}
	return ledger{filepath.Join(dir, LedgerName), fmt.Sprintf("%q %q ", k.Name, name)}
}

// digests lists every version of the file that was written. A ledger that cannot be read vouches for none.
func (l ledger) digests() []string {
	latest.Lock()
	defer latest.Unlock()
	latest.update(l.path)
	return slices.Clone(latest.digests[l.prefix])
}

// latest is the ledger that was last read, since a command asks about thousands of files in one.
var latest index

// An index is what a ledger says up to an offset.
type index struct {
	sync.Mutex
	path     string
	offset   int64
	lastLine string              // ends at offset, unless the ledger was replaced
	digests  map[string][]string // by prefix
}

// update reads the whole lines that were added since, also by other processes.
func (x *index) update(path string) {
	text, same := strings.CutPrefix(textFrom(path, x.offset-int64(len(x.lastLine))), x.lastLine)
	if !same || path != x.path {
		x.path, x.offset, x.lastLine, x.digests = path, 0, "", map[string][]string{}
		text = textFrom(path, 0)
	}
	for line := range strings.Lines(text[:strings.LastIndexByte(text, '\n')+1]) {
		at := strings.LastIndexByte(line, ' ') + 1
		x.digests[line[:at]] = append(x.digests[line[:at]], strings.TrimSpace(line[at:]))
		x.offset, x.lastLine = x.offset+int64(len(line)), line
	}
}

func textFrom(path string, offset int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, offset, math.MaxInt64-offset))
	return string(text)
}

func (l ledger) add(digest string) error {
	if slices.Contains(l.digests(), digest) {
		return nil
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return nil // as where it is another user's; the file then counts as unrecorded
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(l.prefix + digest + "\n")
	return errors.Join(err, file.Close())
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// fingerprint is the size and the CRC of a file, or of all files of a folder with their names. It
// detects edits but not forgeries, and is quick enough for videos. What a file browser or Python leaves
// in a folder does not count.
func fingerprint(path string) (string, error) {
	sum, size := crc32.New(castagnoli), int64(0)
	buffer := make([]byte, 1<<16)
	path = filepath.Clean(path)
	err := filepath.WalkDir(path, func(each string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case each != path && entry.Name() == "__pycache__":
			return fs.SkipDir
		case each != path && slices.Contains([]string{".DS_Store", "Thumbs.db", LedgerName}, entry.Name()),
			entry.IsDir():
			return nil
		}
		fmt.Fprint(sum, filepath.ToSlash(strings.TrimPrefix(each, path)))
		if !entry.Type().IsRegular() {
			return nil
		}
		file, err := os.Open(each)
		if err != nil {
			return err
		}
		n, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, buffer) // a bare file would not use the buffer
		size += n
		return errors.Join(err, file.Close())
	})
	return fmt.Sprintf("%d-%08x", size, sum.Sum32()), err
}
