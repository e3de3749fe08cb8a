package runner

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// A Journal is a file of JSON lines that grows by whole results, and that one run has to itself.
// A killed process loses no line that was added, and a machine that goes down loses those of its
// last seconds. It is safe for concurrent use.
//
// If the file is removed or replaced meanwhile, as `sed -i` and editors do, the journal follows
// the name, and puts back the lines of this run that the new file lacks.
type Journal struct {
	path string
	key  func(line []byte) string
	lock *filelock.Lock

	mu      sync.Mutex
	file    *os.File
	size    int64           // as the last write left it; -1 before the first
	added   map[string]bool // the keys of this run's lines
	changed bool
	synced  time.Time
	err     error // after a write that failed, a later one would bury its torn line
}

// ErrBusy is wrapped by the error for a journal that another process has open.
var ErrBusy = errors.New("another run is writing it")

// LockPath names the hidden file whose lock a journal's writer holds.
func LockPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
}

// OpenJournal locks the file at path, and creates it if need be. It changes no content before the
// first Append, so the caller can Read it and refuse it. key says which result a line holds, so
// that an edited line is known again; with nil, it is the whole line.
func OpenJournal(path string, key func(line []byte) string) (*Journal, error) {
	if err := output.Local(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file, which a run needs in order to resume", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock, err := filelock.Try(LockPath(path))
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("%s: %w; wait for it to finish, or choose another file", path, ErrBusy)
	} else if err != nil {
		return nil, err
	}
	if key == nil {
		key = func(line []byte) string { return string(bytes.TrimSpace(line)) }
	}
	j := &Journal{path: path, key: key, lock: lock, size: -1, added: map[string]bool{}}
	if j.file, err = openToAppend(path); err != nil {
		lock.Release()
		return nil, err
	}
	return j, nil
}

func openToAppend(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	head := make([]byte, 4)
	if n, _ := f.ReadAt(head, 0); bytes.IndexByte(head[:n], 0) >= 0 {
		return nil, errors.Join(fmt.Errorf("%s was saved as UTF-16; save it as UTF-8 to resume",
			path), f.Close())
	}
	return f, nil
}

// Add appends a value as a line of JSON.
func (j *Journal) Add(value any) error {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return err
	}
	return j.Append(line.Bytes())
}

// Append writes whole lines at once.
func (j *Journal) Append(lines []byte) error {
	var keys []string
	for line := range bytes.Lines(lines) {
		keys = append(keys, j.key(line))
	}
	j.mu.Lock()
	if j.err == nil {
		j.err = j.write(lines)
	}
	for _, key := range keys {
		j.added[key] = true
	}
	file, err := j.file, j.err
	due := err == nil && time.Since(j.synced) > 5*time.Second
	if due {
		j.synced = time.Now()
	}
	j.mu.Unlock()
	if !due {
		return err
	}
	// A busy disk can take seconds, for which the other writers need not wait. They may close the file.
	if err := file.Sync(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}

// Replace writes the file anew, as one step. It comes before the first Append.
func (j *Journal) Replace(lines []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	path, err := filepath.EvalSymlinks(j.path) // a link stays one
	if err != nil {
		return err
	}
	if err := j.file.Close(); err != nil { // Windows cannot replace an open file
		return err
	}
	written := atomicfile.WriteBytes(path, lines)
	if file, err := openToAppend(j.path); err == nil {
		j.file, j.size = file, -1
	} else {
		j.err = err
	}
	return cmp.Or(written, j.err)
}

// Sync returns once the lines that were added would outlast a power cut.
func (j *Journal) Sync() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil {
		j.synced, j.err = time.Now(), j.file.Sync()
	}
	return j.err
}

func (j *Journal) write(lines []byte) error {
	if err := j.follow(); err != nil {
		return err
	}
	n, err := j.file.Write(lines)
	j.size += int64(n)
	return err
}

// follow makes sure that the open file is the one of that name, and that it ends with a whole line.
func (j *Journal) follow() error {
	held, err := j.file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(j.path)
	switch removed := errors.Is(err, fs.ErrNotExist); {
	case err != nil && !removed:
		return err
	case removed || !os.SameFile(held, named):
		j.changed = true
		return j.reopen(removed)
	case held.Size() != j.size:
		j.changed = j.changed || j.size >= 0
		j.size, err = repairLastLine(j.file)
	}
	return err
}

// reopen moves to the file that now has the name, and copies from the old one what would be lost.
func (j *Journal) reopen(removed bool) error {
	current, err := openToAppend(j.path)
	if err != nil {
		return err
	}
	old := j.file
	defer old.Close()
	j.file = current
	if j.size, err = repairLastLine(current); err != nil {
		return err
	}
	present := map[string]bool{}
	if err := eachLine(current, func(line []byte) error { present[j.key(line)] = true; return nil }); err != nil {
		return err
	}
	return eachLine(old, func(line []byte) error {
		if key := j.key(line); present[key] || !removed && !j.added[key] {
			return nil
		}
		n, err := current.Write(line)
		j.size += int64(n)
		return err
	})
}

// eachLine visits a file's lines that have their line end.
func eachLine(f *os.File, visit func(line []byte) error) error {
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(f); ; {
		line, err := lines.ReadBytes('\n')
		if err == nil {
			err = visit(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// repairLastLine cuts off a torn last line, or ends a whole one that an editor left open. It returns the size.
func repairLastLine(f *os.File) (int64, error) {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return 0, err
	}
	tail := make([]byte, min(size, maxTornLine))
	from := size - int64(len(tail))
	if _, err := f.ReadAt(tail, from); err != nil {
		return 0, err
	}
	text := bytes.TrimRight(tail, " \r\n")
	last := bytes.LastIndexByte(text, '\n') + 1
	switch {
	case isTorn(text[last:]):
		size = from + int64(last)
		return size, os.Truncate(f.Name(), size) // Windows cannot truncate through a handle that appends
	case tail[len(tail)-1] != '\n':
		_, err = f.WriteString("\n")
		size++
	}
	return size, err
}

// maxTornLine is above the longest line that a reply can make.
const maxTornLine = 32 << 20

// isTorn reports whether a line is the start of a JSON object. Nothing else may be cut off a file.
func isTorn(line []byte) bool {
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return bytes.HasPrefix(line, []byte("{")) && errors.Is(err, io.ErrUnexpectedEOF)
}

// Changed reports whether something else removed, replaced or edited the file while it was open.
func (j *Journal) Changed() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.changed
}

// Close syncs the file and frees it for other runs. It may be called again.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if errors.Is(j.err, os.ErrClosed) {
		return nil
	}
	defer j.lock.Release()
	var err error
	if j.err == nil && len(j.added) > 0 {
		err = j.follow()
	}
	j.err = os.ErrClosed
	return errors.Join(err, j.file.Sync(), j.file.Close())
}

// Read decodes the lines of a journal, except for a last one that its writer did not finish.
// A file that is not there has none.
func Read[T any](path string) ([]T, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var values []T
	var broken error
	for record, err := range records.Named(path).AnyLength().Lines() {
		if err != nil || broken != nil {
			return nil, errors.Join(broken, err)
		}
		var value T
		if broken = record.Decode(&value); broken == nil {
			values = append(values, value)
		} else if !isTorn(record.Data) {
			return nil, broken
		}
	}
	return values, nil
}
