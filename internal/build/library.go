package build

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// videoExts are the extensions of the files that count as video, the preferred first.
var videoExts = strings.Fields(".mp4 .m4v .mov .mkv .webm .avi .flv .ts .m2ts .mts .mpg .mpeg .ogv .ogg .wmv .3gp .mxf")

// titled matches the stem of the name that yt-dlp gives a download.
var titled = regexp.MustCompile(`\[([\w-]{11})\]$`)

// The layout of a folder of cuts.
const (
	cutsDir         = "video"
	cutsCaptionsDir = "transcript"
)

// A shelf is one folder's video files. It is listed once, however many clips there are.
type shelf struct {
	dir    string
	byStem map[string][]string
	byID   map[string][]string // "Title [id].ext"

	home string // for a shelf of cuts, the folder with their trims and captions
	// doubtful marks a shelf that is taken to hold cuts only because a trims file is near.
	doubtful bool
	confined bool // it is the release's, so no link may lead out of home
}

func readShelf(dir string) (*shelf, error) {
	entries, err := os.ReadDir(dir)
	s := &shelf{dir: dir, byStem: map[string][]string{}, byID: map[string][]string{}}
	rank := func(e fs.DirEntry) int { return slices.Index(videoExts, strings.ToLower(path.Ext(e.Name()))) }
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return rank(e) < 0 || e.IsDir() || strings.HasPrefix(e.Name(), "._") // macOS's resource forks
	})
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(rank(a), rank(b)) })
	for _, entry := range entries {
		name := entry.Name()
		s.byStem[stem(name)] = append(s.byStem[stem(name)], name)
		if m := titled.FindStringSubmatch(stem(name)); m != nil {
			s.byID[m[1]] = append(s.byID[m[1]], name)
		}
	}
	return s, err
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// A library is the user's own video files.
type library struct {
	media, cuts []*shelf
	trimFiles   []records.File
}

func openLibrary(opts *Options, rel *release.Release) (*library, error) {
	l := &library{}
	if opts.Trims != "" {
		l.trimFiles = append(l.trimFiles, records.Named(opts.Trims))
	}
	if opts.Cuts != "" {
		named, err := readNamedShelf("--siq2", opts.Cuts)
		if err != nil {
			return nil, err
		}
		if !l.addCuts(named, true) && len(named.byStem) == 0 {
			return nil, option.Errorf("--siq2 %s has neither %s nor a %s folder; give the folder that has them", opts.Cuts, trims.Name, cutsDir)
		}
	}
	for _, dir := range opts.Media {
		named, err := readNamedShelf("--media", dir)
		if err != nil {
			return nil, err
		}
		if sameFile(dir, filepath.Join(opts.Out, videosDir)) {
			return nil, option.Errorf("--media %s is where this build writes its clips, which would replace those files; give another folder with -o", dir)
		}
		l.media = append(l.media, named)
		l.addCuts(named, false)
	}
	if rel.Cuts != "" {
		own, _ := readShelf(filepath.Join(rel.Cuts, cutsDir)) // a release need not have the videos
		own.home, own.confined = rel.Cuts, true
		l.cuts = append(l.cuts, own)
		if file := records.In(rel.Cuts, trims.Name); file.Exists() {
			l.trimFiles = append(l.trimFiles, file)
		}
	}
	return l, nil
}

func readNamedShelf(flag, dir string) (*shelf, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s, err := readShelf(abs)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, option.Errorf("%s %s: %v; it takes a folder", flag, dir, cause.Err)
	}
	return s, err
}

// addCuts adds the cuts in a folder that the user has declared to hold some, or that has a trims
// file in it or beside it. It reports whether it found a trims file or a folder of videos.
func (l *library) addCuts(s *shelf, declared bool) (found bool) {
	home := s.dir
	below, err := readShelf(filepath.Join(home, cutsDir))
	hasTrims := func() bool { return records.In(home, trims.Name).Exists() }
	if err != nil && !hasTrims() {
		home = filepath.Dir(home)
	}
	if hasTrims() {
		l.trimFiles = append(l.trimFiles, records.Named(filepath.Join(home, trims.Name)))
	} else if !declared {
		return false
	}
	below.home = home
	s.home, s.doubtful = home, !declared && filepath.Base(s.dir) != cutsDir
	l.cuts = append(l.cuts, below, s)
	return err == nil || hasTrims()
}

// A candidate is a file that a clip may come from. Only its length can settle whether it does.
type candidate struct {
	kind  string // of manifest.Source
	name  string
	shelf *shelf
}

func (c candidate) path() string { return filepath.Join(c.shelf.dir, c.name) }

func (c candidate) stamp() string { return c.kind + "/" + stamp(c.path()) }

// candidates lists a clip's files in the order in which they are tried.
func (l *library) candidates(clip *release.Clip) []candidate {
	var named, cuts, uploads []candidate
	add := func(list *[]candidate, kind string, s *shelf, names ...string) {
		for _, name := range names {
			if c := (candidate{kind, name, s}); !slices.Contains(*list, c) {
				*list = append(*list, c)
			}
		}
	}
	for _, s := range l.cuts {
		if clip.FromCut {
			add(&cuts, manifest.FromCut, s, s.byStem[clip.YouTubeID]...)
		}
	}
	for _, s := range l.media {
		file := path.Base(videoName(clip))
		own := slices.Concat(s.byStem[stem(file)], s.byStem[clip.ID])
		if slices.Contains(own, file) {
			own = slices.Insert(own, 0, file)
		}
		for _, name := range own {
			// Read as a cut, the file gives the same frames, and its captions are found.
			if clip.Start > 0 || !slices.Contains(cuts, candidate{manifest.FromCut, name, s}) {
				add(&named, manifest.FromClip, s, name)
			}
		}
		switch {
		case clip.YouTubeID != "":
			add(&uploads, manifest.FromUpload, s, slices.Concat(s.byStem[clip.YouTubeID], s.byID[clip.YouTubeID])...)
		case !hasReference(clip) && !clip.Withheld:
			add(&uploads, manifest.FromUpload, s, own...)
		}
	}
	return slices.Concat(named, cuts, uploads)
}

// check refuses a file of the release's that is a link to something outside it.
func (c candidate) check() error {
	if !c.shelf.confined {
		return nil
	}
	f, err := records.In(c.shelf.home, cutsDir+"/"+c.name).Open()
	if err != nil {
		return err
	}
	return f.Close()
}

// captions lists the caption files that go with the candidate.
func (c candidate) captions(clip *release.Clip) []string {
	switch c.kind {
	case manifest.FromClip:
		return transcript.Beside(c.path(), clip.ID)
	case manifest.FromUpload:
		return transcript.Beside(c.path(), clip.YouTubeID)
	}
	home := c.shelf.home
	paths := append(transcript.Beside(filepath.Join(home, cutsCaptionsDir, c.name), ""), transcript.Beside(c.path(), "")...)
	return slices.DeleteFunc(paths, func(path string) bool {
		if !c.shelf.confined {
			return false
		}
		below, _ := filepath.Rel(home, path)
		f, err := records.In(home, filepath.ToSlash(below)).Open()
		return err != nil || f.Close() != nil
	})
}

func hasReference(clip *release.Clip) bool { return clip.YouTubeID != "" || clip.URL != "" }

// upload names the video that a clip is part of.
func upload(clip *release.Clip) string { return cmp.Or(clip.YouTubeID, clip.URL, clip.ID) }

func videoName(clip *release.Clip) string {
	return videosDir + "/" + cmp.Or(clip.File, clip.ID+".mp4")
}
