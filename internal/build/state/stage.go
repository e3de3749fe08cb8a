package state

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A Stage holds a clip's new files until all are made, so that a failure harms none of the old.
type Stage struct {
	Dir string // for working files too, which other stages share

	out      *Folder
	mu       sync.Mutex
	temps    map[string]string // by the name that each is to have
	unplaced map[string]bool   // every temporary name that may still have a file
}

// NewStage makes an empty stage.
func (f *Folder) NewStage() *Stage {
	return &Stage{Dir: f.temp, out: f, temps: map[string]string{}, unplaced: map[string]bool{}}
}

// Discard removes what was not committed.
func (s *Stage) Discard() {
	for temp := range s.unplaced {
		_ = os.Remove(temp) // else the next run does
	}
}

// Temp is a new path, at which another program can write a file for Take.
func (s *Stage) Temp() string {
	temp := s.out.newTemp()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplaced[temp] = true
	return temp
}

func (s *Stage) add(name, temp string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.temps[name] = temp
}

// Write stages what fill writes. Several goroutines may call it at once.
func (s *Stage) Write(name string, fill func(io.Writer) error) (manifest.File, error) {
	temp, hash := s.Temp(), sha256.New()
	if err := atomicfile.Fill(temp, func(w io.Writer) error { return fill(io.MultiWriter(w, hash)) }); err != nil {
		return manifest.File{}, miss.Writing(err)
	}
	info, err := os.Stat(temp)
	if err != nil {
		return manifest.File{}, err
	}
	s.add(name, temp)
	return manifest.File{Path: name, Size: info.Size(), SHA256: hex.EncodeToString(hash.Sum(nil))}, nil
}

// WriteBytes is Write for content that is at hand.
func (s *Stage) WriteBytes(name string, data []byte) (*manifest.File, error) {
	file, err := s.Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	return &file, err
}

// Take stages a file that another program has written at a path from Temp.
func (s *Stage) Take(name, path string) (manifest.File, error) {
	file, err := HashFile(path)
	file.Path = name
	s.add(name, path)
	return file, err
}

// Commit replaces a clip's files and record, as Inspect gave it, with the staged files and next.
// A file that has not changed is left alone.
func (s *Stage) Commit(old, next *Record) error {
	if err := s.sync(); err != nil {
		return miss.Writing(err)
	}
	if err := s.swapFiles(old, next); err != nil {
		return err
	}
	return s.out.Save(next.Built.ID, next)
}

// sync waits until the disk has the staged files. They are synced together, so that the file
// system can serve all with one commit of its journal. Their folders need no sync: a record
// whose file is lost fails CheckFiles.
func (s *Stage) sync() error {
	var group errgroup.Group
	group.SetLimit(syncsAtOnce)
	for _, temp := range s.temps {
		group.Go(func() error {
			f, err := os.OpenFile(temp, os.O_RDWR, 0)
			if err != nil {
				return err
			}
			return errors.Join(f.Sync(), f.Close())
		})
	}
	return group.Wait()
}

const syncsAtOnce = 16

func (s *Stage) swapFiles(old, next *Record) error {
	out := s.out
	out.swapping.Lock()
	defer out.swapping.Unlock()
	leftOver := map[string]manifest.File{}
	if old.Built != nil {
		for _, file := range old.Built.Files() {
			leftOver[file.Path] = file
		}
	}
	next.ModTimes = map[string]int64{}
	for _, file := range next.Built.Files() {
		was, existed := leftOver[file.Path]
		delete(leftOver, file.Path)
		if was == file && old.Intact(file) {
			next.ModTimes[file.Path] = old.ModTimes[file.Path]
			continue
		}
		if existed && was != file {
			if err := out.dropLock(); err != nil {
				return err
			}
		}
		if !existed || !old.Intact(was) {
			if err := out.backUp(file.Path, file.SHA256, was.SHA256); err != nil {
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
		delete(s.unplaced, s.temps[file.Path])
	}
	return out.removeLeftOver(old, leftOver)
}

func (f *Folder) removeLeftOver(old *Record, files map[string]manifest.File) error {
	if len(files) == 0 {
		return nil
	}
	// A file that has changed since is no longer ours to remove: another clip may have its name.
	f.CheckFiles(old)
	for name, file := range files {
		if !old.Intact(file) {
			continue
		}
		if err := f.dropLock(); err != nil {
			return err
		}
		if err := f.remove(name); err != nil {
			return err
		}
	}
	return nil
}
