package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/videofile"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// excerptSet describes the excerpts that some spans count from, and excerpt is what messages call one.
var (
	excerptSet = release.Excerpts()
	excerpt    = fmt.Sprintf("%s s excerpt", release.Seconds(excerptSet.Length))
)

// excerptsOption is named as a lock names options, in the form that manifest.Respell translates.
const excerptsOption = "`" + string(option.Excerpts) + "`"

// A library is the user's own video files. It is safe for concurrent use.
type library struct {
	exts       []string  // of the files that count, the preferred first
	root       storePath // the release's folder
	media      []*tree
	excerpts   []*folder
	trimsFiles []storePath
	// namesByStem has the paths by which the release names videos, one for each folder.
	namesByStem map[string][]string

	fallbacks            []fallback
	isOnline, isClipList bool

	mu     sync.Mutex
	listed map[folderKey]*folder

	captionIndexes memo.Map[any, *captionIndex] // by a tree, or a folder of the release's
	// These are set in a widened view of another library.
	viewOf *library
	more   func(f *folder, stem string) []file
}

func openLibrary(ctx context.Context, opts *Options, rel *release.Release) (*library, error) {
	l := &library{exts: videofile.Extensions, listed: map[folderKey]*folder{}}
	if opts.AudioOnly {
		l.exts = slices.Concat(videofile.Extensions, audioExts)
	}
	root, err := rootOf(ctx, rel)
	if err != nil {
		return nil, err
	}
	l.root, l.namesByStem = root, l.groupNames(rel.Clips)
	if opts.Excerpts != "" {
		top, err := l.openStore(ctx, option.Excerpts, opts.Excerpts)
		if err != nil {
			return nil, err
		}
		if !l.addExcerpts(top, true) && len(top.videos) == 0 {
			return nil, option.Errorf("%s %s has neither %s nor a %s folder; give the folder that has them",
				option.Excerpts, opts.Excerpts, excerptSet.TrimsFile, excerptSet.VideoDir)
		}
	}
	_, restores := rel.Benchmark.(release.Restorer)
	for _, location := range opts.Media {
		top, err := l.openStore(ctx, option.Media, location)
		if err != nil {
			return nil, err
		}
		if opts.writesTo(location) {
			return nil, option.Errorf("%s %s is where this build writes its clips, which would replace those files; "+
				"give another folder with %s", option.Media, location, option.Out)
		}
		if !restores { // which searches its datasets itself
			l.media = append(l.media, l.readTree(top, opts.Out))
		}
	}
	if rel.ExcerptsDir != "" {
		dataset := l.root
		if rel.ExcerptsDir != rel.Root {
			dataset = releasePath(rel.ExcerptsDir)
		}
		l.addDataset(l.list(dataset.join(excerptSet.VideoDir)), dataset) // a release need not have the videos
		l.addTrims(dataset)
	}
	l.addFallbacks(ctx, opts, rel)
	return l, nil
}

func (o *Options) writesTo(dir string) bool {
	is := func(name string) bool { return o.Out != "" && state.SameFile(dir, filepath.Join(o.Out, name)) }
	return is(state.VideosDir) || o.AudioOnly && is(state.AudioDir)
}

// openStore lists the top of a store that the user gave as this option.
func (l *library) openStore(ctx context.Context, as option.Name, location string) (*folder, error) {
	s, err := store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	top := l.list(storePath{s, "."})
	if cause, ok := errors.AsType[*fs.PathError](top.err); ok {
		return nil, option.Errorf("%s %s: %v; it takes a folder, or a zip or tar archive", as, location, cause.Err)
	}
	return top, top.err
}

// noteDataset finds out whether a folder of a media tree belongs to a dataset of excerpts. Those
// deeper within one are not searched for excerpts, but their files are not trusted as uploads either.
func (l *library) noteDataset(f *folder) {
	if l.addExcerpts(f, false) {
		return
	}
	if above := l.listed[f.parent().key()]; above != nil {
		f.dataset = above.dataset
	}
}

// addExcerpts adds the excerpts in a folder that the user has declared to hold some, or that has a
// trims file in it or beside it. It reports whether it found a trims file or a folder of videos.
func (l *library) addExcerpts(f *folder, declared bool) (found bool) {
	if f.dataset != nil && slices.Contains(l.excerpts, f) {
		return true
	}
	hasVideos := slices.Contains(f.subfolders, excerptSet.VideoDir)
	dataset := f.storePath
	if !hasVideos && !dataset.join(excerptSet.TrimsFile).exists() {
		dataset = dataset.parent()
	}
	hasTrims := l.addTrims(dataset)
	if !hasTrims && !declared {
		return false
	}
	if hasVideos {
		l.addDataset(l.list(f.join(excerptSet.VideoDir)), dataset)
	}
	l.addDataset(f, dataset)
	f.guessed = !declared && filepath.Base(f.location()) != excerptSet.VideoDir
	return hasVideos || hasTrims
}

func (l *library) addDataset(excerpts *folder, dataset storePath) {
	excerpts.dataset = &dataset
	l.excerpts = append(l.excerpts, excerpts)
}

// addTrims adds a dataset's trims file, and reports whether it has one.
func (l *library) addTrims(dataset storePath) bool {
	trims := dataset.join(excerptSet.TrimsFile)
	if !trims.exists() {
		return false
	}
	if !slices.ContainsFunc(l.trimsFiles, func(p storePath) bool { return p.key() == trims.key() }) {
		l.trimsFiles = append(l.trimsFiles, trims)
	}
	return true
}
