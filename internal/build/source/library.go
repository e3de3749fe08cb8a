package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/videofile"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// A library is the user's own video files.
type library struct {
	lister
	set      release.CutSet
	root     string // the release's folder
	media    []*tree
	excerpts []*folder
	trims    []records.File
	// sharedStems are the base names that the release gives to files in several folders.
	sharedStems map[string]bool
}

func openLibrary(opts *Options, rel *release.Release) (*library, error) {
	l := &library{lister: lister{exts: videofile.Extensions, listed: map[[2]string]listing{}}, set: excerptSet(rel.Clips)}
	if opts.SoundOnly {
		l.exts = slices.Concat(videofile.Extensions, soundExts)
	}
	l.root, l.sharedStems = realPath(rel.Root), l.findSharedStems(rel.Clips)
	if opts.Trims != "" {
		l.trims = append(l.trims, records.Named(opts.Trims))
	}
	if opts.Excerpts != "" {
		named, err := l.listNamed(option.Cuts, opts.Excerpts)
		if err != nil {
			return nil, err
		}
		if !l.addExcerpts(named, true) && len(named.videos) == 0 {
			return nil, option.Errorf("%s %s has neither %s nor a %s folder; give the folder that has them",
				option.Cuts, opts.Excerpts, l.set.TrimsFile, l.set.VideoDir)
		}
	}
	_, restores := rel.Benchmark.(release.Restorer)
	for _, dir := range opts.Media {
		top, err := l.listNamed(option.Media, dir)
		if err != nil {
			return nil, err
		}
		if opts.writesTo(dir) {
			return nil, option.Errorf("%s %s is where this build writes its clips, which would replace those files; "+
				"give another folder with %s", option.Media, dir, option.Out)
		}
		if !restores { // which searches its datasets itself
			l.media = append(l.media, l.readTree(top, opts.Out, l.noteDataset))
		}
	}
	if rel.Cuts != "" {
		own, _ := l.list(filepath.Join(rel.Cuts, l.set.VideoDir), rel.Cuts) // a release need not have the videos
		own.dataset = rel.Cuts
		l.excerpts = append(l.excerpts, own)
		if trims := records.In(rel.Cuts, l.set.TrimsFile); trims.Exists() {
			l.trims = append(l.trims, trims)
		}
	}
	return l, nil
}

func (o *Options) writesTo(dir string) bool {
	is := func(name string) bool { return o.Out != "" && state.SameFile(dir, filepath.Join(o.Out, name)) }
	return is(state.VideosDir) || o.SoundOnly && is(state.AudioDir)
}

// excerptSet tells of the dataset whose excerpts some of the clips count from.
func excerptSet(clips []release.Clip) release.CutSet {
	for i := range clips {
		if clips[i].FromCut {
			return clips[i].Cuts()
		}
	}
	return release.DefaultCuts()
}

// listNamed lists a folder that the user gave as this option.
func (l *library) listNamed(as option.Name, dir string) (*folder, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f, err := l.list(abs, "")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, option.Errorf("%s %s: %v; it takes a folder", as, dir, cause.Err)
	}
	return f, err
}

// noteDataset finds out whether a folder of a media tree belongs to a dataset of excerpts. Those
// deeper within one are not searched for excerpts, but their files are not trusted as uploads either.
func (l *library) noteDataset(f *folder) {
	if l.addExcerpts(f, false) {
		return
	}
	if above := l.listed[[2]string{filepath.Dir(f.dir), ""}].folder; above != nil {
		f.dataset = above.dataset
	}
}

// addExcerpts adds the excerpts in a folder that the user has declared to hold some, or that has a
// trims file in it or beside it. It reports whether it found a trims file or a folder of videos.
func (l *library) addExcerpts(f *folder, declared bool) (found bool) {
	if f.dataset != "" && slices.Contains(l.excerpts, f) {
		return true
	}
	hasTrims := func(dir string) bool { return records.In(dir, l.set.TrimsFile).Exists() }
	hasVideos := slices.Contains(f.below, l.set.VideoDir)
	dataset := f.dir
	if !hasVideos && !hasTrims(dataset) {
		dataset = filepath.Dir(dataset)
	}
	if hasTrims(dataset) {
		if trims := records.Named(filepath.Join(dataset, l.set.TrimsFile)); !slices.Contains(l.trims, trims) {
			l.trims = append(l.trims, trims)
		}
	} else if !declared {
		return false
	}
	if hasVideos {
		videos, _ := l.list(filepath.Join(f.dir, l.set.VideoDir), "")
		videos.dataset = dataset
		l.excerpts = append(l.excerpts, videos)
	}
	f.dataset, f.doubtful = dataset, !declared && filepath.Base(f.dir) != l.set.VideoDir
	l.excerpts = append(l.excerpts, f)
	return hasVideos || hasTrims(dataset)
}

// A Candidate is a file that a clip may come from. Only its length can settle whether it does.
type Candidate struct {
	file
	kind string // of manifest.Source
	// tree is the media folder that it was found in, if any, and rivals are the files in other
	// folders of that which fit the clip as well.
	tree   *tree
	rivals []file
}

// Dir is the folder that it lies in.
func (c Candidate) Dir() string { return c.folder.dir }

// Stamp changes when the file does.
func (c Candidate) Stamp() string { return c.kind + "/" + state.Stamp(c.path()) }

// candidates lists a clip's files in the order in which they are tried.
func (l *library) candidates(clip *release.Clip) []Candidate {
	var finished, excerpts, uploads []Candidate
	if clip.LocalFile != "" {
		uploads = l.named(clip.LocalFile)
	}
	named := uploads
	for _, f := range l.excerpts {
		for _, name := range f.byStem[clip.YouTubeID] {
			if clip.FromCut {
				excerpts = append(excerpts, Candidate{file: file{f, name}, kind: manifest.FromExcerpt})
			}
		}
	}
	for _, t := range l.media {
		own := t.ownFiles(clip)
		// A file that is the clip's named video is not its finished clip, however it is called. And
		// read as an excerpt, a file gives the same frames, and its captions are found.
		asFinished := slices.DeleteFunc(slices.Clone(own), func(f file) bool {
			isNamed := clip.LocalFile != "" && stem(f.name) == l.bare(path.Base(clip.LocalFile))
			return isNamed || has(named, f) || clip.Start == 0 && has(excerpts, f)
		})
		finished = t.add(finished, manifest.FromClip, asFinished)
		switch {
		case clip.YouTubeID != "":
			byID := slices.Concat(t.byStem[clip.YouTubeID], t.byID[clip.YouTubeID])
			uploads = t.add(uploads, manifest.FromUpload, byID)
		case clip.URL == "" && clip.LocalFile == "" && !clip.Withheld:
			uploads = t.add(uploads, manifest.FromUpload, own)
		}
	}
	return slices.Concat(finished, excerpts, uploads)
}

func has(candidates []Candidate, f file) bool {
	return slices.ContainsFunc(candidates, func(c Candidate) bool { return c.file == f })
}

// ownFiles are those that are named as the clip itself is, its very file name first.
func (t *tree) ownFiles(clip *release.Clip) []file {
	name := path.Base(state.VideoName(clip))
	own := slices.Concat(t.byStem[stem(name)], t.byStem[clip.ID])
	if i := slices.IndexFunc(own, func(f file) bool { return f.name == name }); i > 0 {
		own = slices.Insert(own, 0, own[i])
	}
	return own
}

// add appends files of the tree that all fit a clip, those at its top first.
func (t *tree) add(list []Candidate, kind string, files []file) []Candidate {
	for _, atTop := range []bool{true, false} {
		for _, f := range files {
			if (f.folder == t.top) != atTop || has(list, f) {
				continue
			}
			c := Candidate{file: f, kind: kind, tree: t}
			for _, other := range files {
				// An excerpt is no rival of its upload: their lengths tell them apart.
				comparable := (other.folder.dataset == "") == (f.folder.dataset == "")
				if other.folder != f.folder && comparable && !slices.Contains(c.rivals, other) {
					c.rivals = append(c.rivals, other)
				}
			}
			list = append(list, c)
		}
	}
	return list
}

// different names the candidate and those of its rivals that are not copies of it. It is empty if
// there are none.
func (c Candidate) different() (names []string) {
	for _, rival := range c.rivals {
		if !sameContent(c.path(), rival.path()) {
			names = append(names, c.tree.nameOf(rival))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return slices.Insert(names, 0, c.tree.nameOf(c.file))
}

func sameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	hashA, errA := state.HashFile(a)
	hashB, errB := state.HashFile(b)
	return errA == nil && errB == nil && hashA == hashB
}
