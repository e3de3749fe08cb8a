package source

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/output"
)

var (
	// audioExts count as media too where only the audio is wanted.
	audioExts   = strings.Fields(".wav .flac .m4a .mp3 .aac .opus .oga .mka")
	captionExts = strings.Fields(".json3 .srv3 .vtt .srt .srv1")
)

// idInTitle matches the stem of the name that yt-dlp gives a download.
var idInTitle = regexp.MustCompile(`\[([\w-]{11})\]$`)

// A folder is one directory's videos and captions. It is listed once, however many clips there are.
type folder struct {
	storePath
	err        error  // why it could not be listed
	videos     []file // by their extensions, the preferred first
	byStem     map[string][]file
	captions   []string // sorted
	subfolders []string
	archives   []string // and their parts
	others     []string // files that might be meant as a video
	hasFrames  bool
	isBuild    bool
	isOutput   bool // another command has written to it

	// dataset is set where the folder lies in a dataset of excerpts: the folder with its trims.
	dataset *storePath
	// guessed marks a folder that is taken to hold excerpts only because a trims file is near.
	guessed bool
}

// A folderKey keeps a folder of the release's apart from the same folder as the user named it.
type folderKey struct {
	location string
	confined bool
}

func (p storePath) key() folderKey {
	onDisk, _ := p.store.(store.Folder)
	return folderKey{p.location(), onDisk.Confined}
}

// list reads each folder once.
func (l *library) list(dir storePath) *folder {
	if l.viewOf != nil {
		return l.viewOf.list(dir)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	key := dir.key()
	if l.listed[key] == nil {
		l.listed[key] = l.read(dir)
	}
	return l.listed[key]
}

func (l *library) read(dir storePath) *folder {
	entries, err := dir.store.List(dir.name)
	f := &folder{storePath: dir, err: err, byStem: map[string][]file{}}
	for _, entry := range entries {
		switch name := entry.Name; {
		case name == manifest.StateDir || name == manifest.LockName:
			f.isBuild = true
		case name == output.LedgerName:
			f.isOutput = true
		case strings.HasPrefix(name, "._"): // macOS's resource forks
		case entry.IsDir && strings.HasPrefix(name, "."):
		case entry.IsDir:
			f.subfolders = append(f.subfolders, name)
		case l.rank(name) >= 0:
			f.videos = append(f.videos, file{folder: f, name: name})
		case slices.Contains(captionExts, strings.ToLower(path.Ext(name))):
			f.captions = append(f.captions, name)
		case archive.Named(name):
			f.archives = append(f.archives, name)
		default:
			l.noteOther(f, name)
		}
	}
	slices.SortStableFunc(f.videos, func(a, b file) int { return l.rank(a.name) - l.rank(b.name) })
	for _, video := range f.videos {
		f.byStem[stem(video.name)] = append(f.byStem[stem(video.name)], video)
	}
	return f
}

// rank is negative for a name that is not a video's.
func (l *library) rank(name string) int { return slices.Index(l.exts, strings.ToLower(path.Ext(name))) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// captionsOf lists the English caption files that are named after one of stems.
func (f *folder) captionsOf(stems ...string) (paths []storePath) {
	var names []string
	for _, stem := range slices.Compact(slices.Clone(stems)) {
		first, _ := slices.BinarySearch(f.captions, stem+".")
		last, _ := slices.BinarySearch(f.captions, stem+"/") // the character after "."
		names = append(names, f.captions[first:last]...)
	}
	for _, name := range slices.Compact(transcript.Among(names, stems...)) {
		if p := f.join(name); p.check() == nil {
			paths = append(paths, p)
		}
	}
	return paths
}

// A file is a video in a folder.
type file struct {
	folder *folder
	name   string

	aliasOf string      // its true name, where name is only what it is looked for by
	frames  *frameStore // set for a folder of frames, once its rate is known
}

func (f file) path() storePath {
	p := f.folder.join(f.name)
	if f.frames != nil {
		p.store = f.frames
	}
	return p
}

// A tree is the videos in a media folder and in all below it.
type tree struct {
	top    *folder
	byStem map[string][]file // those of top first
	byID   map[string][]file // "Title [id].ext"

	folders []*folder // all that were read

	isFallback, isSlow bool      // as in fallback
	ofRelease          bool      // it is the release's folder, or the archives in that
	archives           []*folder // the tops of those that it is made of
	unread             []string  // the stems of those that could not be read
	unfetched          []*packed // those on the Hub that could not be listed
	faults             []string  // what could not be searched, and why
}

func newTree(top *folder) *tree {
	return &tree{top: top, byStem: map[string][]file{}, byID: map[string][]file{}}
}

func (t *tree) index(videos []file) {
	for _, video := range videos {
		t.byStem[stem(video.name)] = append(t.byStem[stem(video.name)], video)
		if m := idInTitle.FindStringSubmatch(stem(video.name)); m != nil {
			t.byID[m[1]] = append(t.byID[m[1]], video)
		}
	}
}

func (l *library) readTree(top *folder, out string) *tree {
	t := newTree(top)
	l.walk(t, top, out, func(f *folder) bool { l.noteDataset(f); return true })
	return t
}

// walk adds to a tree each folder that admit lets in, once, wherever links lead. It leaves out builds, whose
// files would be taken for sources, and the folder out, which may be about to become one.
func (l *library) walk(t *tree, top *folder, out string, admit func(*folder) bool) {
	seen := map[string]bool{realPath(top.location()): true}
	if out != "" {
		seen[realPath(out)] = true
	}
	for queue := []*folder{top}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if !admit(f) {
			continue
		}
		t.folders = append(t.folders, f)
		t.index(f.videos)
		if f.isBuild {
			continue
		}
		for _, name := range f.subfolders {
			target := realPath(f.join(name).location())
			if seen[target] || strings.HasPrefix(realPath(f.location()), target+string(filepath.Separator)) {
				continue
			}
			seen[target] = true
			if below := l.list(f.join(name)); below.err == nil && !below.isBuild {
				queue = append(queue, below)
			}
		}
	}
}

// realPath is the same for two locations that symbolic links make one.
func realPath(location string) string {
	location, _ = filepath.Abs(location)
	if target, err := filepath.EvalSymlinks(location); err == nil {
		return target
	}
	return location
}

// nameOf is a file's path from the tree's top, which depends on no machine.
func (t *tree) nameOf(f file) string { return t.pathTo(f.folder.join(f.name)) }

func (t *tree) pathTo(p storePath) string {
	name, _ := filepath.Rel(t.top.location(), p.location()) // one lies below the other
	return filepath.ToSlash(name)
}
