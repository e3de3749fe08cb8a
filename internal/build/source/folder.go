package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
)

var (
	// soundExts count beside video where only the sound is wanted.
	soundExts   = strings.Fields(".wav .flac .m4a .mp3 .aac .opus .oga .mka")
	captionExts = strings.Fields(".json3 .srv3 .vtt .srt .srv1")
)

// titled matches the stem of the name that yt-dlp gives a download.
var titled = regexp.MustCompile(`\[([\w-]{11})\]$`)

// A folder is one directory's videos and captions. It is listed once, however many clips there are.
type folder struct {
	dir      string
	videos   []string // by their extensions, the preferred first
	byStem   map[string][]string
	captions []string // sorted
	below    []string // the names of folders, and of links that may lead to one
	isBuild  bool

	// dataset is set where the folder lies in a dataset of excerpts: the folder with its trims.
	dataset string
	// doubtful marks a folder that is taken to hold excerpts only because a trims file is near.
	doubtful bool
	// within is set for a folder of the release's: no link may lead out of that.
	within string
}

// A lister lists each folder once. It is safe for concurrent use.
type lister struct {
	exts []string

	mu     sync.Mutex
	listed map[[2]string]listing
}

type listing struct {
	folder *folder
	err    error
}

// list gives a folder even with an error, which is then empty.
func (l *lister) list(dir, within string) (*folder, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := [2]string{dir, within}
	found, known := l.listed[key]
	if !known {
		found.folder, found.err = l.read(dir)
		found.folder.within = within
		l.listed[key] = found
	}
	return found.folder, found.err
}

func (l *lister) read(dir string) (*folder, error) {
	entries, err := os.ReadDir(dir)
	f := &folder{dir: dir, byStem: map[string][]string{}}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == manifest.StateDir || name == manifest.LockName:
			f.isBuild = true
		case strings.HasPrefix(name, "._"): // macOS's resource forks
		case !entry.IsDir() && l.rank(name) >= 0:
			f.videos = append(f.videos, name)
		case !entry.IsDir() && slices.Contains(captionExts, strings.ToLower(path.Ext(name))):
			f.captions = append(f.captions, name)
		case (entry.IsDir() || entry.Type() == fs.ModeSymlink) && !strings.HasPrefix(name, "."):
			f.below = append(f.below, name)
		}
	}
	slices.SortStableFunc(f.videos, func(a, b string) int { return l.rank(a) - l.rank(b) })
	for _, name := range f.videos {
		f.byStem[stem(name)] = append(f.byStem[stem(name)], name)
	}
	return f, err
}

// rank is negative for a name that is no video's.
func (l *lister) rank(name string) int { return slices.Index(l.exts, strings.ToLower(path.Ext(name))) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// allows fails for a file of the release's that is a link to something outside it.
func (f *folder) allows(name string) error {
	if f.within == "" {
		return nil
	}
	below, err := filepath.Rel(f.within, filepath.Join(f.dir, name))
	if err != nil {
		return err
	}
	file, err := records.In(f.within, filepath.ToSlash(below)).Open()
	if err != nil {
		return err
	}
	return file.Close()
}

// captionsOf lists the paths of the English caption files that are named after one of stems.
func (f *folder) captionsOf(stems ...string) (paths []string) {
	var names []string
	for _, stem := range slices.Compact(slices.Clone(stems)) {
		first, _ := slices.BinarySearch(f.captions, stem+".")
		last, _ := slices.BinarySearch(f.captions, stem+"/") // the character after "."
		names = append(names, f.captions[first:last]...)
	}
	for _, name := range slices.Compact(transcript.Among(names, stems...)) {
		if f.allows(name) == nil {
			paths = append(paths, filepath.Join(f.dir, name))
		}
	}
	return paths
}

// A file is a video in a folder.
type file struct {
	folder *folder
	name   string
}

func (f file) path() string { return filepath.Join(f.folder.dir, f.name) }

// A tree is the videos in a media folder and in all below it.
type tree struct {
	top    *folder
	byStem map[string][]file // those of top first
	byID   map[string][]file // "Title [id].ext"
}

// readTree visits each folder once, wherever links lead. It leaves out builds, whose files would
// be taken for sources, and the folder out, which may be about to become one.
func (l *lister) readTree(top *folder, out string, visit func(*folder)) *tree {
	t := &tree{top: top, byStem: map[string][]file{}, byID: map[string][]file{}}
	seen := map[string]bool{realPath(top.dir): true}
	if out != "" {
		seen[realPath(out)] = true
	}
	for queue := []*folder{top}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		visit(f)
		for _, name := range f.videos {
			t.byStem[stem(name)] = append(t.byStem[stem(name)], file{f, name})
			if m := titled.FindStringSubmatch(stem(name)); m != nil {
				t.byID[m[1]] = append(t.byID[m[1]], file{f, name})
			}
		}
		if f.isBuild {
			continue
		}
		for _, name := range f.below {
			dir := filepath.Join(f.dir, name)
			target := realPath(dir)
			if seen[target] || strings.HasPrefix(realPath(f.dir), target+string(filepath.Separator)) {
				continue
			}
			seen[target] = true
			if below, err := l.list(dir, ""); err == nil && !below.isBuild {
				queue = append(queue, below)
			}
		}
	}
	return t
}

func realPath(dir string) string {
	dir, _ = filepath.Abs(dir)
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// nameOf is a file's path from the tree's top, which depends on no machine.
func (t *tree) nameOf(f file) string {
	name, _ := filepath.Rel(t.top.dir, f.path()) // both are absolute
	return filepath.ToSlash(name)
}
