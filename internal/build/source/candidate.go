package source

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/release"
)

// A Candidate is a file that a clip may come from. Only its length can settle whether it does.
type Candidate struct {
	file
	kind string // of manifest.Source
	// tree is the media folder that it was found in, if any, and alternatives are the files in
	// other folders of that tree which fit the clip as well.
	tree         *tree
	alternatives []file
}

// Dir is the folder that it lies in.
func (c Candidate) Dir() string { return c.folder.location() }

// Stamp changes when the file does.
func (c Candidate) Stamp() string { return c.kind + "/" + c.path().info().Stamp }

// check says why its store refuses the file: a link leads out of the release, or an archive cannot give it.
func (c Candidate) check() error {
	const next = "if the file is yours, name its folder with "
	switch err := c.path().check(); {
	case err == nil, errors.As(err, new(*store.UnpackError)):
		return explainUnpacking(err)
	case c.kind == manifest.FromExcerpt:
		return miss.New(manifest.Failed, err.Error(), next+excerptsOption)
	default:
		return miss.New(manifest.Failed, err.Error(), next+"`media`")
	}
}

// Candidates lists a clip's local files in the order in which they are tried.
func (l *library) Candidates(clip *release.Clip) []Candidate {
	if found := l.candidatesIn(l.media, clip); len(found) > 0 {
		return found
	}
	return l.inFallbacks(clip)
}

func (l *library) candidatesIn(trees []*tree, clip *release.Clip) []Candidate {
	var finished, excerpts, uploads []Candidate
	if clip.LocalFile != "" {
		uploads = l.named(trees, clip.LocalFile)
	}
	named := uploads
	for _, f := range l.excerpts {
		for _, video := range f.byStem[clip.YouTubeID] {
			if clip.FromExcerpt {
				excerpts = append(excerpts, Candidate{file: video, kind: manifest.FromExcerpt})
			}
		}
	}
	for _, t := range trees {
		own := t.ownFiles(clip)
		// A named video, this clip's or another's, is not its finished clip, however it is called. And
		// read as an excerpt, a file gives the same frames, and its captions are found.
		asFinished := slices.DeleteFunc(slices.Clone(own), func(f file) bool {
			isNamed := clip.LocalFile != "" &&
				(stem(f.name) == l.withoutExt(path.Base(clip.LocalFile)) || l.isNamedVideo(trees, f))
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
				// An excerpt cannot be mistaken for its upload: their lengths tell them apart.
				comparable := (other.folder.dataset == nil) == (f.folder.dataset == nil)
				if other.folder != f.folder && comparable && !slices.Contains(c.alternatives, other) {
					c.alternatives = append(c.alternatives, other)
				}
			}
			list = append(list, c)
		}
	}
	return list
}

// conflicts names the candidate and those of its alternatives that are not copies of it. It is empty
// if there are none.
func (c Candidate) conflicts(ctx context.Context) (names []string, err error) {
	for _, other := range c.alternatives {
		same, err := sameContent(ctx, c.path(), other.path())
		if store.IsUnfetched(err) || errors.As(err, new(*store.UnpackError)) {
			return nil, explainUnpacking(err)
		} else if !same {
			names = append(names, c.tree.nameOf(other))
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	return slices.Insert(names, 0, c.tree.nameOf(c.file)), nil
}

func sameContent(ctx context.Context, a, b storePath) (bool, error) {
	if a.info().Size != b.info().Size {
		return false, nil
	}
	paths, release, err := openAll(ctx, []storePath{a, b})
	if err != nil {
		return false, err
	}
	defer release()
	if state.SameFile(paths[0], paths[1]) {
		return true, nil
	}
	hashA, errA := state.HashFile(paths[0])
	hashB, errB := state.HashFile(paths[1])
	return errA == nil && errB == nil && hashA == hashB, nil
}
