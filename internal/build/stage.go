package build

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A stage holds a clip's new files until all are made, so that a failure harms none of the old.
type stage struct {
	dir string

	mu    sync.Mutex
	temps map[string]string // by the name that each is to have
}

func newStage(out *folder) (*stage, error) {
	s := &stage{dir: filepath.Join(out.temp, rand.Text()), temps: map[string]string{}}
	return s, writing(os.Mkdir(s.dir, 0o777))
}

func (s *stage) discard() { _ = os.RemoveAll(s.dir) } // else the next run does

func (s *stage) reserve(name string) string {
	temp := filepath.Join(s.dir, rand.Text())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.temps[name] = temp
	return temp
}

// write stages what fill writes.
func (s *stage) write(name string, fill func(io.Writer) error) (manifest.File, error) {
	temp, hash := s.reserve(name), sha256.New()
	if err := atomicfile.Write(temp, func(w io.Writer) error { return fill(io.MultiWriter(w, hash)) }); err != nil {
		return manifest.File{}, writing(err)
	}
	info, err := os.Stat(temp)
	if err != nil {
		return manifest.File{}, err
	}
	return manifest.File{Path: name, Size: info.Size(), SHA256: hex.EncodeToString(hash.Sum(nil))}, nil
}

func (s *stage) writeBytes(name string, data []byte) (*manifest.File, error) {
	file, err := s.write(name, func(w io.Writer) error { _, err := w.Write(data); return err })
	return &file, err
}

// take stages a file that another program has written in the stage's folder.
func (s *stage) take(name, path string) (manifest.File, error) {
	file, err := hashFile(path)
	if err != nil {
		return file, err
	}
	file.Path = name
	return file, writing(atomicfile.Commit(path, s.reserve(name)))
}

// commit replaces a task's old files and record with the staged ones and next. A file that has
// not changed is left alone.
func (s *stage) commit(out *folder, t *task, next *record) error {
	if err := s.swapFiles(out, t, next); err != nil {
		return err
	}
	return out.save(t.clip.ID, next)
}

func (s *stage) swapFiles(out *folder, t *task, next *record) error {
	out.swapping.Lock()
	defer out.swapping.Unlock()
	old := map[string]manifest.File{}
	if t.old.Built != nil {
		for _, file := range t.old.Built.Files() {
			old[file.Path] = file
		}
	}
	next.ModTimes = map[string]int64{}
	for _, file := range next.Built.Files() {
		was, existed := old[file.Path]
		delete(old, file.Path)
		if was == file && t.intact[file.Path] {
			next.ModTimes[file.Path] = t.old.ModTimes[file.Path]
			continue
		}
		if existed && was != file {
			if err := out.dropLock(); err != nil {
				return err
			}
		}
		info, err := os.Stat(s.temps[file.Path])
		if err != nil {
			return err
		}
		next.ModTimes[file.Path] = info.ModTime().UnixNano()
		if err := out.place(s.temps[file.Path], file.Path); err != nil {
			return err
		}
	}
	if len(old) == 0 {
		return nil
	}
	// A file that has changed since is no longer ours to remove: another clip may have its name.
	stillOurs, _ := out.audit(t.old)
	for name := range old {
		if !stillOurs[name] {
			continue
		}
		if err := out.dropLock(); err != nil {
			return err
		}
		if err := out.remove(name); err != nil {
			return err
		}
	}
	return nil
}
