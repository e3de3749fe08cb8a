package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/format/imageseq"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// A GIF or a folder of frames is a substitute for a video file: it counts only where a clip has none, since
// datasets often have previews and frames beside their videos.

const (
	gifExt = ".gif"
	// aliasExt ends the name under which something that has no video's extension is looked for.
	aliasExt = ".alias"

	frameRateOption option.Name = "frame-rate"
)

// sidecarExts are those of files that go with a video, and that nobody would take for one.
var sidecarExts = strings.Fields(".jpg .jpeg .png .json .txt .csv .xml .md .description .npy .npz .pt .pkl .h5")

// noteOther takes note of a file that is neither a video nor captions.
func (l *library) noteOther(f *folder, name string) {
	f.hasFrames = f.hasFrames || imageseq.IsFrame(name)
	if l.namesByStem[name] != nil || !slices.Contains(sidecarExts, strings.ToLower(path.Ext(name))) {
		f.others = append(f.others, name)
	}
}

// widened is a view of the library in which more counts as video, so that it is found by the same rules. more
// lists what might in a folder, and counts is asked only of those that are looked for or lie in a tree.
func (l *library) widened(clips []release.Clip, more func(*folder) []file, counts func(file) bool) *library {
	view := &library{exts: slices.Concat(l.exts, []string{gifExt}), root: l.root, viewOf: l}
	view.namesByStem, view.isOnline, view.isClipList = view.groupNames(clips), l.isOnline, l.isClipList
	var indexes memo.Map[*folder, map[string][]file]
	view.more = func(f *folder, name string) []file {
		byStem, _ := indexes.Get(f, func() (map[string][]file, error) {
			byStem := map[string][]file{}
			for _, other := range more(f) {
				byStem[stem(other.name)] = append(byStem[stem(other.name)], other)
			}
			return byStem, nil
		})
		return slices.DeleteFunc(slices.Clone(byStem[name]), func(f file) bool { return !counts(f) })
	}
	widen := func(t *tree) *tree {
		wide := *t
		wide.byStem, wide.byID = map[string][]file{}, map[string][]file{}
		for _, f := range t.folders {
			wide.index(f.videos)
			wide.index(slices.DeleteFunc(more(f), func(f file) bool { return !counts(f) }))
		}
		return &wide
	}
	for _, t := range l.media {
		view.media = append(view.media, widen(t))
	}
	for _, f := range l.fallbacks {
		narrow := f.tree
		f.tree = sync.OnceValue(func() *tree { return widen(narrow()) })
		view.fallbacks = append(view.fallbacks, f)
	}
	return view
}

// videosIn lists a folder's videos of one stem.
func (l *library) videosIn(f *folder, stem string) []file {
	if l.more == nil {
		return f.byStem[stem]
	}
	return slices.Concat(f.byStem[stem], l.more(f, stem))
}

// aliases are a folder's subfolders as files. One that is called talk.mp4 stands for that video.
func (l *library) aliases(f *folder) (files []file) {
	for _, name := range f.subfolders {
		files = append(files, file{folder: f, name: l.folderStem(name) + aliasExt, aliasOf: name})
	}
	return files
}

func (l *library) folderStem(name string) string {
	if isGIF(name) {
		return stem(name)
	}
	return l.withoutExt(name)
}

func isGIF(name string) bool { return strings.EqualFold(path.Ext(name), gifExt) }

func (l *library) withSubstitutes(clips []release.Clip) *library {
	return l.widened(clips, func(f *folder) (files []file) {
		for _, name := range f.others {
			if isGIF(name) {
				files = append(files, file{folder: f, name: name})
			}
		}
		return append(files, l.aliases(f)...)
	}, func(f file) bool { return f.aliasOf == "" || l.list(f.folder.join(f.aliasOf)).hasFrames })
}

// withAnything has what cannot be used too, under its whole name and without its extension.
func (l *library) withAnything(clips []release.Clip) *library {
	return l.widened(clips, func(f *folder) (files []file) {
		for _, name := range f.others {
			if !isGIF(name) {
				files = append(files, file{folder: f, name: name + aliasExt, aliasOf: name},
					file{folder: f, name: stem(name) + aliasExt, aliasOf: name})
			}
		}
		return append(files, l.aliases(f)...)
	}, func(file) bool { return true })
}

// Candidates lists a clip's local files in the order in which they are tried.
func (f *Finder) Candidates(clip *release.Clip) []Candidate {
	if videos := f.library.Candidates(clip); len(videos) > 0 {
		return videos
	}
	return f.usable(clip, f.substitutes().Candidates(clip))
}

// usable makes videos of the folders among some substitutes. It leaves them out where their rate is not known,
// since a guess would put every span and timestamp wrong.
func (f *Finder) usable(clip *release.Clip, found []Candidate) (usable []Candidate) {
	rate := cmp.Or(clip.FrameRate, f.opts.FrameRate)
	isUnusable := func(file file) bool {
		isPreview := isGIF(file.name) && clip.YouTubeID != "" && clip.LocalFile == ""
		return isPreview || file.aliasOf != "" && rate == 0
	}
	for _, c := range found {
		if isUnusable(c.file) {
			continue
		}
		c.file, c.alternatives = f.asVideo(c.file, rate), slices.DeleteFunc(c.alternatives, isUnusable)
		for i, other := range c.alternatives {
			c.alternatives[i] = f.asVideo(other, rate)
		}
		usable = append(usable, c)
	}
	return usable
}

func (f *Finder) asVideo(alias file, rate float64) file {
	if alias.aliasOf == "" {
		return alias
	}
	frames, _ := f.frameStores.Get(frameStoreKey{alias.folder, rate}, func() (*frameStore, error) {
		return &frameStore{Frames: store.Frames{Store: alias.folder.store, Rate: rate}}, nil
	})
	return file{folder: alias.folder, name: alias.aliasOf, frames: frames}
}

// stemOf is the name by which a video's captions are found.
func (l *library) stemOf(f file) string {
	if f.frames != nil {
		return l.folderStem(f.name)
	}
	return stem(f.name)
}

type frameStoreKey struct {
	parent *folder
	rate   float64
}

// A frameStore looks over a folder's images once, however many clips they have.
type frameStore struct {
	store.Frames
	infos  memo.Map[string, store.Info]
	checks memo.Map[string, struct{}]
}

func (s *frameStore) Stat(dir string) (store.Info, error) {
	return s.infos.Get(dir, func() (store.Info, error) { return s.Frames.Stat(dir) })
}

func (s *frameStore) Check(dir string) error {
	_, err := s.checks.Get(dir, func() (struct{}, error) { return struct{}{}, s.Frames.Check(dir) })
	return err
}

func (s *frameStore) Open(ctx context.Context, dir string) (*store.File, error) {
	file, err := s.Frames.Open(ctx, dir)
	if why, ok := errors.AsType[*imageseq.Error](err); ok {
		return nil, miss.New(manifest.Failed, fmt.Sprintf("the folder %q is not a video: %s", path.Base(dir), why.Cause), why.Next)
	}
	return file, err
}

// checkFrameRate refuses a rate that contradicts the release's, since either might be the wrong one.
func checkFrameRate(rate float64, clips []release.Clip) error {
	for i := range clips {
		if stated := clips[i].FrameRate; rate != 0 && stated != 0 && stated != rate {
			return option.Errorf("%s is %v, but the release says that the frames of %s come at %v a second; leave it out, "+
				"or change clip.frame_rate in a copy of the recipe", frameRateOption, rate, clips[i].ID, stated)
		}
	}
	return nil
}

// explainUnusable puts the true cause in why a clip is missing, where something that cannot be used has its name.
func (f *Finder) explainUnusable(why *miss.Error, clip *release.Clip) {
	isAlias := func(c Candidate) bool { return c.aliasOf != "" }
	if cmp.Or(clip.FrameRate, f.opts.FrameRate) == 0 && slices.ContainsFunc(f.substitutes().Candidates(clip), isAlias) {
		why.Reason = "its video is a folder of frames, and nothing says how many of them make a second"
		why.Next = "give that with " + option.Key(frameRateOption) + ", or with clip.frame_rate in the recipe"
		return
	}
	found := f.anything().Candidates(clip)
	switch i := slices.IndexFunc(found, isAlias); {
	case i < 0:
	case slices.Contains(found[i].folder.subfolders, found[i].aliasOf):
		why.Reason = "what has its video's name is a folder, with no numbered JPEG or PNG file in it"
		why.Next = "put the frames directly in that folder, or " + why.Next
	default:
		kind := cmp.Or(strings.ToLower(path.Ext(found[i].aliasOf)), "no extension")
		why.Reason = fmt.Sprintf("the file that has its video's name is of a kind that is not read as video (%s)", kind)
		why.Next = "convert it to MP4 under the same name, or " + why.Next
	}
}
