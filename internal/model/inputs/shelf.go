package inputs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/memo"
)

// indexName lists a folder's files with their hashes. Only files that match it are used,
// so no file needs to be synced, and what a killed run left is made again.
const indexName = "index.json"

// versionName holds the version of the ffmpeg that made a folder's files.
const versionName = "ffmpeg.txt"

// The most that is read of those two.
const maxIndex, maxVersion = 8 << 20, 60

// errLost is for a cached file that has gone or changed.
var errLost = errors.New("was removed from the cache")

// ErrNoRoom means that nothing can be kept, of any clip.
var ErrNoRoom = errors.New("frames and audio cannot be kept")

// A shelf keeps folders of files in a build or, if that cannot be written to, in its annex.
type shelf struct {
	roots []string     // the build, then its annex if the user has a cache
	note  func() error // tells the user's cache of the build
	tidy  func()       // clears the annex of what the build no longer has

	known   sync.Map // *folder by its name, once its files have been checked
	writing memo.Map[string, *sync.Mutex]
}

func newShelf(build string) *shelf {
	build, _ = filepath.Abs(build) // it was opened
	s := &shelf{roots: []string{build}}
	user, err := cache.New("", 0)
	if s.note = func() error { return err }; err != nil {
		return s
	}
	s.roots = append(s.roots, user.Annex(build))
	s.note = sync.OnceValue(func() error { return user.NoteBuild(build) })
	s.tidy = sync.OnceFunc(func() { tidyAnnex(build, user.Annex(build)) })
	return s
}

// tidyAnnex does for an annex what a build does for its own folder.
func tidyAnnex(build, annex string) {
	keep := map[string]bool{}
	for entry, err := range manifest.Entries(filepath.Join(build, manifest.LockName), new(manifest.Header)) {
		if err != nil {
			return
		}
		entry.NoteInputs(keep)
	}
	_ = cache.PruneInputs(annex, keep) // what is left is never used, and costs only space
}

// A blob is a file that was just made.
type blob struct {
	name string
	data []byte
}

// A folder is the files of one choice of frames, or the audio.
type folder struct {
	root    string
	files   []manifest.File
	version string
	blobs   []blob // only for the caller that made them
}

// copy writes the i-th file. Its error is errLost, with nothing written, unless that is still the file wanted.
func (f *folder) copy(w io.Writer, i int, want manifest.File) error {
	if i >= len(f.files) || f.files[i].SHA256 != want.SHA256 {
		return errLost
	}
	if f.blobs != nil {
		_, err := w.Write(f.blobs[i].data)
		return err
	}
	file, err := os.OpenInRoot(f.root, filepath.FromSlash(want.Path)) // a build may come from a stranger
	if err != nil {
		return errLost
	}
	defer file.Close()
	if 0 <= want.Size && want.Size <= readOnceBytes {
		buffer := readBuffers.Get().(*[readOnceBytes]byte)
		defer readBuffers.Put(buffer)
		data := buffer[:want.Size]
		if _, err := io.ReadFull(file, data); err != nil || fmt.Sprintf("%x", sha256.Sum256(data)) != want.SHA256 {
			return errLost
		}
		_, err = w.Write(data)
		return err
	}
	send := func(w io.Writer) (right bool, err error) {
		hash := sha256.New()
		_, err = io.Copy(io.MultiWriter(w, hash), io.NewSectionReader(file, 0, want.Size))
		return hexOf(hash.Sum(nil)) == want.SHA256, err
	}
	if right, err := send(io.Discard); err != nil || !right {
		return errLost
	} else if w == io.Discard {
		return nil
	}
	if right, err := send(w); err != nil || right { // w may be an upload, which can take minutes
		return err
	}
	return fmt.Errorf("%s changed while it was in use; run the same command again", want.Path)
}

// readOnceBytes is the size up to which a file is checked in memory, and not read twice.
const readOnceBytes = 1 << 20

var readBuffers = sync.Pool{New: func() any { return new([readOnceBytes]byte) }}

func hexOf(sum []byte) string { return fmt.Sprintf("%x", sum) }

// find gives a folder whose files are whole, or nil.
func (s *shelf) find(dir string) *folder {
	if known, ok := s.known.Load(dir); ok {
		f := known.(*folder)
		if _, err := os.Stat(filepath.Join(f.root, dir, indexName)); err == nil {
			return f
		}
	}
	for _, root := range s.roots {
		if f := readFolder(root, dir); f != nil {
			_ = s.note() // the build may have been copied here; without the note, only the count misses it
			s.known.Store(dir, f)
			return f
		}
	}
	return nil
}

func readFolder(root, dir string) *folder {
	f := &folder{root: root}
	if json.Unmarshal(readIn(root, dir+"/"+indexName, maxIndex), &f.files) != nil || len(f.files) == 0 {
		return nil
	}
	for i, file := range f.files {
		if path.Dir(file.Path) != dir || f.copy(io.Discard, i, file) != nil {
			return nil
		}
	}
	f.version = string(readIn(root, dir+"/"+versionName, maxVersion))
	return f
}

// readIn gives the start of a file, or nothing. No link in a build leads it out of root.
func readIn(root, name string, most int64) []byte {
	file, err := records.In(root, name).Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, most)) // a part is no index
	return data
}

func (s *shelf) forget(dir string) { s.known.Delete(dir) }

// version is that of the ffmpeg which made a folder that was found or put.
func (s *shelf) version(dir string) string {
	if known, ok := s.known.Load(dir); ok {
		return known.(*folder).version
	}
	return ""
}

// locate gives the paths that a folder's files have, or would get in a build that can be written to.
func (s *shelf) locate(dir string, names ...string) []string {
	has := func(root string) bool {
		_, err := os.Stat(filepath.Join(root, dir, indexName))
		return err == nil
	}
	root := s.roots[max(0, slices.IndexFunc(s.roots, has))]
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(root, dir, name)
	}
	return paths
}

// lock keeps other goroutines and processes from making the same folders, and says where they can be put.
func (s *shelf) lock(ctx context.Context, name string) (root string, unlock func(), err error) {
	mu, _ := s.writing.Get(name, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
	mu.Lock()
	failure := s.note()
	for i, root := range s.roots {
		if i > 0 {
			s.tidy()
		}
		err := writeIn(root, name+".lock", nil)
		var lock *filelock.Lock
		if err == nil {
			lock, err = filelock.Wait(ctx, filepath.Join(root, name+".lock"))
		}
		if err == nil {
			return root, func() { lock.Release(); mu.Unlock() }, nil
		} else if wasCleared(root, err) {
			return root, mu.Unlock, nil
		}
		failure = cmp.Or(failure, err)
	}
	mu.Unlock()
	if ctx.Err() != nil {
		return "", nil, ctx.Err()
	}
	return "", nil, fmt.Errorf("%w in the build or in benchcut's cache (%w); "+
		"set BENCHCUT_CACHE to a folder that you can write to", ErrNoRoom, failure)
}

// wasCleared reports whether a write failed only because the cache was being removed at that moment.
func wasCleared(root string, err error) bool {
	_, rootErr := os.Stat(root)
	return rootErr == nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) && !isBlocked(root))
}

// isBlocked reports whether something other than a folder has the name of the one for inputs.
func isBlocked(root string) bool {
	info, err := os.Lstat(filepath.Join(root, cache.InputsDir))
	return err == nil && !info.IsDir()
}

// put keeps a folder's files.
func (s *shelf) put(root, dir string, blobs []blob, version string) (*folder, error) {
	f := folder{root: root, version: version}
	for _, b := range blobs {
		sum := sha256.Sum256(b.data)
		f.files = append(f.files, manifest.File{Path: dir + "/" + b.name, Size: int64(len(b.data)), SHA256: hexOf(sum[:])})
	}
	index, _ := json.Marshal(f.files) // its fields are plain values
	for _, b := range slices.Concat(blobs, []blob{{versionName, []byte(version)}, {indexName, index}}) {
		if err := writeIn(root, dir+"/"+b.name, b.data); err != nil && !wasCleared(root, err) {
			return nil, fmt.Errorf("%w (%w); free some space, and run the same command again", ErrNoRoom, err)
		}
	}
	s.known.Store(dir, new(f))
	f.blobs = blobs
	return &f, nil
}

// writeIn writes a file, and the folders above it. No link in a build leads it out of root.
func writeIn(root, name string, data []byte) error {
	r, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.WriteFile(name, data, 0o666); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := r.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return r.WriteFile(name, data, 0o666)
}
