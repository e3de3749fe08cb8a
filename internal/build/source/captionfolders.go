package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/release"
)

// subtitleFolder matches the names that a release's folder of subtitles may have. The rest of its folder is not
// searched, since a file of annotations may lie anywhere, even in the user's home.
var subtitleFolder = regexp.MustCompile(`(?i)(^|[^a-z])(sub|subtitle|caption|transcript|srt|vtt)s?($|[^a-z])`)

// A captionIndex has, by a video's stem, the folders that may have captions for it.
type captionIndex struct {
	folders    map[string][]*folder
	hasArchive bool // of subtitles, by its name
}

func newCaptionIndex() *captionIndex { return &captionIndex{folders: map[string][]*folder{}} }

// add takes a folder with its path from where the search began.
func (index *captionIndex) add(f *folder, way string) {
	if len(f.captions) == 0 || isForeignPath(way) {
		return
	}
	for _, name := range f.captions {
		for _, key := range []string{stem(name), stem(stem(name))} { // without a language, and with one
			if folders := index.folders[key]; len(folders) == 0 || folders[len(folders)-1] != f {
				index.folders[key] = append(folders, f)
			}
		}
	}
}

func (index *captionIndex) noteArchives(f *folder) {
	index.hasArchive = index.hasArchive || slices.ContainsFunc(f.archives, subtitleFolder.MatchString)
}

var languageFolder = regexp.MustCompile(`^(?i:(?:sub(?:title)?s?|captions?)[-_.])?([a-z]{2})(?:[-_](?:[A-Z]{2}|Han[st]))?$`)

// isForeignPath reports whether a folder is for another language, as subs/de/s01 and subs_de.zip/a are. Above the
// folder of subtitles, two letters may mean anything.
func isForeignPath(way string) bool {
	names := strings.Split(way, "/")
	first := slices.IndexFunc(names, subtitleFolder.MatchString)
	if first < 0 {
		first = len(names) - 1
	}
	return slices.ContainsFunc(names[first:], func(name string) bool { return isForeign(archive.Stem(name)) })
}

// isForeign reports whether a folder is named after a language other than English, as de and subs_zh-CN are.
func isForeign(name string) bool {
	m := languageFolder.FindStringSubmatch(name)
	if m == nil || m[1] == "en" {
		return false
	}
	_, err := language.ParseBase(m[1])
	return err == nil
}

// captionTrees are those that may have captions for a video: the media folders, the tree that it was found in, and
// the archives, if one is named as subtitles are.
func (l *library) captionTrees(c Candidate) []*tree {
	trees := slices.Clone(l.media)
	if c.tree != nil && c.tree.isFallback {
		trees = append(trees, c.tree)
	}
	isPacked := l.subtitlesUnder(l.list(l.root)).hasArchive
	for _, t := range trees {
		isPacked = isPacked || l.captionsIn(t).hasArchive
	}
	if isPacked {
		trees = slices.AppendSeq(trees, l.fallbackTrees(false))
	}
	return trees
}

func (l *library) captionsIn(t *tree) *captionIndex {
	index, _ := l.captionIndexes.Get(t, func() (*captionIndex, error) {
		index := newCaptionIndex()
		for _, f := range t.folders {
			if index.noteArchives(f); !t.ofRelease || subtitleFolder.MatchString(t.pathTo(f.storePath)) {
				index.add(f, path.Join(filepath.Base(t.top.location()), t.pathTo(f.storePath)))
			}
		}
		return index, nil
	})
	return index
}

// foldersWithCaptions lists those in some trees, and in the release's folders of subtitles that lie beside the
// named video or beside a folder above it.
func (l *library) foldersWithCaptions(stem string, clip *release.Clip, trees []*tree) (found []*folder) {
	for dir := path.Clean(clip.LocalFile); filepath.IsLocal(dir); {
		dir = path.Dir(dir)
		if found = append(found, l.subtitlesUnder(l.list(l.root.join(dir))).folders[stem]...); dir == "." {
			break
		}
	}
	for _, t := range trees {
		found = append(found, l.captionsIn(t).folders[stem]...)
	}
	return found
}

// subtitlesUnder indexes the folders of subtitles directly in one of the release's, with their subfolders.
func (l *library) subtitlesUnder(parent *folder) *captionIndex {
	index, _ := l.captionIndexes.Get(parent, func() (*captionIndex, error) {
		const maxDepth = 3 // links can lead in circles
		index := newCaptionIndex()
		index.noteArchives(parent)
		var visit func(f *folder, way string, depth int)
		visit = func(f *folder, way string, depth int) {
			for _, name := range f.subfolders {
				if depth > 0 || subtitleFolder.MatchString(name) {
					below, way := l.list(f.join(name)), path.Join(way, name)
					if index.add(below, way); depth+1 < maxDepth && !below.isBuild {
						visit(below, way, depth+1)
					}
				}
			}
		}
		if !parent.isBuild { // whose transcripts are cut to its clips
			visit(parent, ".", 0)
		}
		return index, nil
	})
	return index
}

// captionsApart finds the captions that are named after one of stems in other folders than the video's.
func (f *Finder) captionsApart(c Candidate, clip *release.Clip, stems ...string) (set captionSet) {
	if clip.FromExcerpt { // they might count from the excerpt or from the upload
		return set
	}
	l := f.library
	if c.frames != nil || isGIF(c.name) { // then others of its kind may own captions too
		l = f.substitutes()
	}
	var seen []string
	trees := l.captionTrees(c)
	for _, name := range stems {
		for _, dir := range l.foldersWithCaptions(name, clip, trees) {
			// Those beside another video are its own, and those of a dataset of excerpts count from the excerpt.
			files := dir.captionsOf(stems...)
			if len(files) == 0 || len(l.videosIn(dir, name)) > 0 || dir.dataset != nil || slices.Contains(seen, dir.location()) {
				continue
			}
			seen = append(seen, dir.location())
			switch owner, rival := l.ownerOf(dir, name, c, clip, trees); owner {
			case thisVideo:
				set.groups = append(set.groups, files)
			case eitherVideo:
				set.doubt = fmt.Sprintf("%s could be the subtitles of %s or of %s; put each video's beside it",
					shortName(files[0]), clip.LocalFile, rival)
			}
		}
	}
	return set
}

// An owner says whose the captions in some folder are, where several videos have one stem.
type owner int

const (
	thisVideo owner = iota
	otherVideo
	eitherVideo
)

// ownerOf goes by whose path has the most folders in common with that of the captions, as a/videos/1.mp4 has with
// a/subs/1.srt and with subs/a/1.srt.
func (l *library) ownerOf(
	dir *folder, stem string, c Candidate, clip *release.Clip, trees []*tree,
) (_ owner, rival string) {
	theirs := strings.Split(filepath.ToSlash(dir.location()), "/")
	inCommon := func(folders string) (count int) {
		left := slices.Clone(theirs)
		for name := range strings.SplitSeq(filepath.ToSlash(folders), "/") {
			if i := slices.Index(left, name); i >= 0 {
				left, count = slices.Delete(left, i, i+1), count+1
			}
		}
		return count
	}
	for _, t := range trees {
		for _, other := range t.byStem[stem] {
			if inCommon(other.folder.location()) > inCommon(c.Dir()) && !has(l.candidatesIn([]*tree{t}, clip), other) {
				return otherVideo, ""
			}
		}
	}
	own := path.Dir(path.Clean(clip.LocalFile))
	for _, name := range l.namesByStem[stem] {
		switch lead := inCommon(own) - inCommon(path.Dir(name)); {
		case clip.LocalFile == "" || path.Dir(name) == own:
		case lead < 0:
			return otherVideo, ""
		case lead == 0:
			rival = name
		}
	}
	if rival != "" {
		return eitherVideo, rival
	}
	return thisVideo, ""
}

// shortName is a file's name and its folder's, or its path in an archive and the archive's name.
func shortName(p storePath) string {
	if a := p.archive(); a != nil {
		return a.Name() + "/" + p.name
	}
	return filepath.Base(p.parent().location()) + "/" + path.Base(p.name)
}

// A captionSet is the caption files that may be a video's.
type captionSet struct {
	groups [][]storePath // each of one folder, or beside the video
	doubt  string        // why some files that have the video's name may not be its own
	// ofUpload says that they are the whole upload's, although the video is a finished clip.
	ofUpload bool
}

func (s captionSet) isEmpty() bool { return len(s.groups) == 0 && s.doubt == "" }

// stamp is empty for an empty set.
func (s captionSet) stamp(clip *release.Clip) string {
	if len(s.groups) == 0 {
		return s.doubt
	}
	return captionStamp(slices.Concat(s.groups...), clip)
}

// read gives the words, on which all the folders must agree.
func (s captionSet) read(ctx context.Context) (first *transcript.Transcript, err error) {
	if len(s.groups) == 0 {
		return nil, errors.New(s.doubt)
	}
	for _, files := range s.groups {
		words, err := readCaptions(ctx, files)
		switch {
		case err != nil:
			return nil, err
		case first == nil:
			first = words
		case !bytes.Equal(first.VTT(), words.VTT()):
			return nil, fmt.Errorf("different files could be its subtitles: %s and %s; remove the wrong one",
				shortName(s.groups[0][0]), shortName(files[0]))
		}
	}
	return first, nil
}
