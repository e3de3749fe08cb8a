package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/prediction"
)

// answered reads what earlier runs left in a predictions file, by item, if they were this run.
func answered(path string, run *prediction.Run) (done map[string]*prediction.Record, torn bool, err error) {
	done = map[string]*prediction.Record{}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return done, false, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, false, fmt.Errorf("%s is no regular file, which a run needs in order to resume; give -o a file's name", path)
	}
	file, err := prediction.Read(path)
	if err != nil {
		return nil, false, fmt.Errorf("%w\nThe file is left as it is. Mend it, or give -o a new one", err)
	}
	for _, set := range file.Sets {
		if set.Run.String() != run.String() || set.Run.Coverage == nil || !set.Records[0].Answered {
			return nil, false, fmt.Errorf("%s holds another run, and runs are not mixed; give -o a new file\n  in the file: %s\n  asked for:   %s", path, set.Run, run)
		}
		for _, record := range set.Records {
			done[record.ItemID] = record
		}
	}
	return done, file.Torn > 0, nil
}

// claim keeps other runs from a predictions file until release is called.
func claim(path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	// Where the file system has no locks, there is an error, and we go on without.
	if locked, err := lock.TryLock(); err == nil && !locked {
		return nil, fmt.Errorf("another eval is writing %s; wait for it, or give -o another file", path)
	}
	return func() {
		_ = os.Remove(lock.Path())
		_ = lock.Close()
	}, nil
}

// A journal is a predictions file that grows by whole replies.
type journal struct {
	mu     sync.Mutex
	file   *os.File
	synced time.Time
	err    error // after a write that failed, a later one would bury its torn line
}

// openJournal cuts off a torn last line, or ends a whole one that an editor left open.
func openJournal(path string, torn bool) (*journal, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := mend(f, torn); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &journal{file: f}, nil
}

func mend(f *os.File, torn bool) error {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return err
	}
	tail := make([]byte, min(size, records.MaxLine))
	from := size - int64(len(tail))
	if _, err := f.ReadAt(tail, from); err != nil {
		return err
	}
	switch {
	case bytes.IndexByte(tail, 0) >= 0:
		return fmt.Errorf("%s was saved as UTF-16; save it as UTF-8 to go on with it", f.Name())
	case torn:
		whole := from + int64(bytes.LastIndexByte(bytes.TrimRight(tail, " \r\n"), '\n')+1)
		if err = f.Truncate(whole); err == nil {
			_, err = f.Seek(whole, io.SeekStart)
		}
	case tail[len(tail)-1] != '\n':
		_, err = f.WriteString("\n")
	}
	return err
}

// add writes the lines of one reply at once. A killed process loses none that were added, and a
// machine that goes down loses those of its last seconds.
func (j *journal) add(answers []*prediction.Record) error {
	var lines []byte
	for _, record := range answers {
		lines = record.Append(lines)
	}
	j.mu.Lock()
	if j.err == nil {
		_, j.err = j.file.Write(lines)
	}
	err, due := j.err, time.Since(j.synced) > 5*time.Second
	if due {
		j.synced = time.Now()
	}
	j.mu.Unlock()
	if err == nil && due {
		err = j.file.Sync()
	}
	return err
}

func (j *journal) close() error { return errors.Join(j.file.Sync(), j.file.Close()) }
