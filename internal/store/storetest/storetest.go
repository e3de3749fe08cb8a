// Package storetest is the test suite that every kind of store must pass.
package storetest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Put makes the store at one location hold these files, by name, and returns that location. It keeps
// what it needs in dir. A second call with the same dir replaces the files' content.
type Put func(t *testing.T, dir string, files map[string]string) (location string)

// The video's name has characters that mean something to ffmpeg, to a shell and in a URL.
const video = "clips/part 1/-a:b #1 100%.mp4"

type suite struct {
	store.Store
	files map[string]string
}

// Run tests a kind of store. It opens it with store.Open, so the kind must be registered.
func Run(t *testing.T, put Put) {
	dir := t.TempDir()
	files := map[string]string{
		video:               testenv.ReadFile(t, testenv.Video{}.Make(t, filepath.Join(t.TempDir(), "video.mp4"))),
		"clips/talk.en.vtt": "WEBVTT\n",
		"clips/été.txt":     "summer",
		"empty":             "",
		"trims.json":        "{}",
	}
	open := func(t *testing.T, files map[string]string) suite {
		s, err := store.Open(t.Context(), put(t, dir, files))
		if err != nil {
			t.Fatal(err)
		}
		return suite{s, files}
	}
	s := open(t, files)
	t.Run("lists each folder in order", s.lists)
	t.Run("gives every file whole, to several readers at once", s.givesFiles)
	t.Run("ffmpeg can seek in a file", s.seeks)
	t.Run("names cannot lead outside", func(t *testing.T) {
		s.refusesOutside(t, testenv.WriteFile(t, filepath.Join(dir, "outside.txt"), "not the store's"))
	})
	t.Run("an absent name does not exist", s.lacks)
	t.Run("a stamp stays when the store is moved", func(t *testing.T) { staysWhenMoved(t, put) })
	t.Run("a stamp changes with its file", func(t *testing.T) {
		before := s.stat(t, "trims.json").Stamp
		if again := s.stat(t, "trims.json").Stamp; before == "" || again != before {
			t.Errorf("an unchanged file has the stamps %q and %q", before, again)
		}
		changed := maps.Clone(files)
		changed["trims.json"] = "[]" // of the same size
		if open(t, changed).stat(t, "trims.json").Stamp == before {
			t.Errorf("a changed file still has the stamp %q", before)
		}
	})
}

func staysWhenMoved(t *testing.T, put Put) {
	here, there := t.TempDir(), filepath.Join(t.TempDir(), "moved")
	stampAt := func(location string) string {
		s, err := store.Open(t.Context(), location)
		testenv.OK(t, err)
		return suite{Store: s}.stat(t, "a").Stamp
	}
	location := put(t, here, map[string]string{"a": "text"})
	before := stampAt(location)
	if !strings.Contains(location, here) {
		return // it is not on this disk, and cannot be moved
	}
	testenv.OK(t, os.Rename(here, there))
	if after := stampAt(strings.Replace(location, here, there, 1)); after != before {
		t.Errorf("the stamp %q became %q", before, after)
	}
}

func (s suite) stat(t *testing.T, name string) store.Info {
	t.Helper()
	info, err := s.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func (s suite) open(t *testing.T, name string) string {
	t.Helper()
	file, err := s.Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(file.Release)
	return file.Path
}

func (s suite) lists(t *testing.T) {
	for dir, want := range map[string][]store.Entry{
		".":             {{Name: "clips", IsDir: true}, {Name: "empty"}, {Name: "trims.json"}},
		"clips":         {{Name: "part 1", IsDir: true}, {Name: "talk.en.vtt"}, {Name: "été.txt"}},
		path.Dir(video): {{Name: path.Base(video)}},
	} {
		if got, err := s.List(dir); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s holds %v (%v), want %v", dir, got, err, want)
		}
	}
}

func (s suite) givesFiles(t *testing.T) {
	locations := map[string]bool{}
	for name, content := range s.files {
		if size := s.stat(t, name).Size; size != int64(len(content)) {
			t.Errorf("%s has the size %d, want %d", name, size, len(content))
		}
		if err := s.Check(name); err != nil {
			t.Error(err)
		}
		locations[s.Location(name)] = true

		var files [2]*store.File
		var errs [2]error
		var readers sync.WaitGroup
		for i := range files {
			readers.Go(func() { files[i], errs[i] = s.Open(t.Context(), name) })
		}
		readers.Wait()
		if err := errors.Join(errs[:]...); err != nil {
			t.Fatal(err)
		}
		for _, file := range files { // the second is read after the first is released
			if filepath.Base(file.Path) != path.Base(name) || testenv.ReadFile(t, file.Path) != content {
				t.Errorf("%s, at %s, has another base name or content", name, file.Path)
			}
			file.Release()
		}
	}
	if len(locations) != len(s.files) {
		t.Errorf("%d files have only the locations %v", len(s.files), locations)
	}
}

// The video's index is at its end, and the span is counted from its end, so a pipe would not do.
func (s suite) seeks(t *testing.T) {
	args := []string{"-sseof", "-2", "-i", "file:" + s.open(t, video), "-frames:v", "3"}
	got := testenv.ReadNumbers(testenv.FFmpeg(t, slices.Concat(args, testenv.NumberOptions(), []string{"-"})...))
	if want := testenv.Sequence(240, 242); !slices.Equal(got, want) {
		t.Errorf("2 s before the end, ffmpeg finds the frames %v, want %v", got, want)
	}
}

// errorsFor calls each method that reads. dir is for List, and name for the others.
func (s suite) errorsFor(t *testing.T, dir, name string) map[string]error {
	errs := map[string]error{}
	_, errs["List "+dir] = s.List(dir)
	_, errs["Stat "+name] = s.Stat(name)
	_, errs["Open "+name] = s.Open(t.Context(), name)
	return errs
}

func (s suite) refusesOutside(t *testing.T, outside string) {
	outside = filepath.ToSlash(outside)
	for _, name := range []string{
		"../outside.txt", "clips/../../outside.txt", outside, strings.Repeat("../", 40) + outside[1:],
	} {
		errs := s.errorsFor(t, path.Dir(name), name)
		errs["Check "+name] = s.Check(name)
		for call, err := range errs {
			if !errors.Is(err, store.ErrOutside) {
				t.Errorf("%s: got %v, want %v", call, err, store.ErrOutside)
			}
		}
	}
}

func (s suite) lacks(t *testing.T) {
	for call, err := range s.errorsFor(t, "absent", "clips/absent.mp4") {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want %v", call, err, fs.ErrNotExist)
		}
	}
}
