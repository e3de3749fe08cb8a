package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

const (
	// slowSize is that of a gzipped tar which takes seconds to list.
	slowSize = 256 << 20
	// bulkySize is that of a member which is not kept unpacked together with a batch of others.
	bulkySize = 32 << 20
	// archivesAtOnce hides the round trips to a remote store.
	archivesAtOnce = 4
)

// A packed is an archive that lies in a folder.
type packed struct {
	folder *folder
	whole  string // its name without a part's counter
	// ways are the files by which it can be opened: itself, and one of its parts. A user who has joined
	// the parts has both.
	ways []string
	size int64

	opened *store.Archive
	err    error
}

func archivesIn(f *folder) (all []*packed) {
	byName := map[string]*packed{}
	for _, name := range f.archives {
		whole := archive.Whole(name)
		p := byName[whole]
		if p == nil {
			p = &packed{folder: f, whole: whole}
			byName[whole], all = p, append(all, p)
		}
		isLike := func(way string) bool { return archive.IsPart(way) == archive.IsPart(name) }
		if !slices.ContainsFunc(p.ways, isLike) {
			p.ways = append(p.ways, name)
		}
		if archive.IsCompressedTar(name) {
			p.size += f.join(name).info().Size
		}
	}
	return all
}

func (p *packed) open(ctx context.Context) {
	for _, name := range p.ways {
		at := p.folder.join(name)
		if p.opened, p.err = store.OpenArchive(ctx, at.store, at.name); p.err == nil {
			return
		}
	}
}

// readArchives makes one tree of the archives in another, either the slow ones or the rest. One that
// cannot be read is only a fault of the tree, since it may have nothing to do with the build.
func (l *library) readArchives(ctx context.Context, in *tree, isSlow bool, log io.Writer) *tree {
	t := newTree(in.top)
	t.isFallback, t.ofRelease, t.isSlow = true, in.ofRelease, isSlow
	var all []*packed
	for _, f := range in.folders {
		_, isNested := f.store.(*store.Archive)
		for _, p := range archivesIn(f) {
			switch {
			case (p.size > slowSize) != isSlow, f.isOutput && f != in.top, f.isBuild:
			case isNested:
				p.err = fmt.Errorf("%s is an archive in an archive; unpack the outer one", p.whole)
				all = append(all, p)
			case f.dataset != nil:
				p.err = fmt.Errorf("%s lies among a dataset's excerpts; unpack it, or give it to %s", p.whole, excerptsOption)
				all = append(all, p)
			default:
				all = append(all, p)
			}
		}
	}
	var opening errgroup.Group
	opening.SetLimit(archivesAtOnce)
	for _, p := range all {
		if p.err != nil {
			continue
		}
		if isSlow && log != nil {
			fmt.Fprintf(log, "Listing %s. The first time, that takes reading all its %s.\n", p.whole, cache.FormatSize(p.size))
		}
		opening.Go(func() error { p.open(ctx); return nil })
	}
	_ = opening.Wait() // each keeps its own error
	for _, p := range all {
		if p.err == nil {
			l.addArchive(t, p.opened)
		} else if fault := t.addFault(p, p.err); fault != "" && log != nil && ctx.Err() == nil {
			progress.Warn(log, manifest.Respell(fault))
		}
	}
	return t
}

func (l *library) addArchive(t *tree, a *store.Archive) {
	top := l.list(storePath{a, "."})
	if slices.Contains(t.archives, top) { // each of a zip's numbered pieces opens the same
		return
	}
	t.archives = append(t.archives, top)
	l.walk(t, top, "", func(f *folder) bool {
		if len(f.archives) > 0 {
			t.faults = append(t.faults, a.Name()+" has another archive in it; unpack the outer one")
		}
		if f.hasTrims() {
			t.faults = append(t.faults, fmt.Sprintf("%s has a dataset's excerpts; give it to `media` itself", a.Name()))
		}
		return !f.hasTrims()
	})
}

// addFault notes an archive that cannot be read, and words that without this machine's paths.
func (t *tree) addFault(p *packed, err error) string {
	fault := miss.Portable(err.Error(), []string{p.folder.location()})
	if dir := t.pathTo(p.folder.storePath); dir != "." {
		fault = dir + "/" + fault
	}
	if store.IsOnHub(p.folder.store) {
		t.unfetched = append(t.unfetched, p)
	}
	t.faults, t.unread = append(t.faults, fault), append(t.unread, archive.Stem(p.whole))
	return fault
}

// unpackedAs gives the folders, from the top of a tree, that an archive's own top may stand for: the one
// that it lies in, and one of its name in that. Users unpack either way, and recipes name files for either.
func (t *tree) unpackedAs(a *store.Archive) [2]string {
	dir := path.Dir(t.pathTo(storePath{a, "."}))
	return [2]string{dir, path.Join(dir, archive.Stem(a.Name()))}
}

// namesOf gives the paths that a file has from the top of a tree, or would have once it was unpacked.
func (t *tree) namesOf(f file) []string {
	a, isMember := f.folder.store.(*store.Archive)
	if !isMember {
		return []string{t.nameOf(f)}
	}
	dirs := t.unpackedAs(a)
	return []string{path.Join(dirs[0], f.path().name), path.Join(dirs[1], f.path().name)}
}

// location is that of the folder from which namesOf counts.
func (t *tree) location() string {
	location := filepath.ToSlash(t.top.location())
	if _, isArchive := t.top.store.(*store.Archive); isArchive {
		return path.Dir(location)
	}
	return location
}

// packedSubtitles finds a file of subtitles in the archives. A slow one is read only if the video is there.
func (l *library) packedSubtitles(clip *release.Clip) []storePath {
	if len(clip.Subtitles) == 0 {
		return nil
	}
	for _, t := range l.media {
		if found := t.packedFiles([]*folder{t.top}, clip.Subtitles); found != nil {
			return found
		}
	}
	for t := range l.fallbackTrees(false) {
		if found := t.packedFiles(t.archives, clip.Subtitles); found != nil {
			return found
		}
	}
	if files := l.Candidates(clip); len(files) > 0 && files[0].tree != nil && files[0].tree.isSlow {
		return files[0].tree.packedFiles(files[0].tree.archives, clip.Subtitles)
	}
	return nil
}

// packedFiles finds the first of some paths in the archives that have these tops, and lists all that fit it best.
func (t *tree) packedFiles(tops []*folder, names []string) []storePath {
	for _, name := range names {
		var exact, loose []storePath
		for _, top := range tops {
			a, isArchive := top.store.(*store.Archive)
			if !isArchive || !filepath.IsLocal(name) {
				continue
			}
			// An archive may lie elsewhere than the name expects, or have one folder around all that it holds.
			dirs := t.unpackedAs(a)
			members := []string{name}
			for _, dir := range []string{dirs[0], dirs[1], archive.Stem(a.Name())} {
				members = append(members, strings.TrimPrefix(name, dir+"/"))
			}
			if inner := slices.DeleteFunc(slices.Clone(top.subfolders), isMacFolder); len(inner) == 1 {
				members = append(members, path.Join(inner[0], name))
			}
			members = slices.DeleteFunc(members, func(member string) bool { return !top.join(member).exists() })
			if i := slices.IndexFunc(members, func(member string) bool {
				return slices.Contains(t.namesOf(file{folder: top, name: member}), path.Clean(name))
			}); i >= 0 {
				exact = append(exact, top.join(members[i]))
			} else if len(members) > 0 {
				loose = append(loose, top.join(members[0]))
			}
		}
		if exact != nil {
			return exact
		} else if loose != nil {
			return loose
		}
	}
	return nil
}

func isMacFolder(name string) bool { return name == "__MACOSX" }

// IsBulky reports whether the file takes much scratch space while it is open.
func (c Candidate) IsBulky() bool {
	_, isMember := c.folder.store.(*store.Archive)
	return (isMember || c.frames != nil) && c.path().info().Size > bulkySize
}

// isPackedCopy reports whether a file in an archive has the name and size of the unpacked one that a clip
// was cut from. A user who deletes what was unpacked has not changed the source. A clip that is read in
// place needs its source, and is indexed again from the archive.
func (c Candidate) isPackedCopy(old *state.Record) bool {
	_, isMember := c.folder.store.(*store.Archive)
	modified, isLike := strings.CutPrefix(old.LastTried(), fmt.Sprintf("%s/%s/%d/", c.kind, c.name, c.path().info().Size))
	return isMember && isLike && old.Built.InPlace == nil && strings.Trim(modified, "-0123456789") == "/"
}

// explainUnpacking words an archive's refusal as a clip's failure. Other errors stay as they are.
func explainUnpacking(err error) error {
	_, isUnpacking := errors.AsType[*store.UnpackError](err)
	isUnpacking = isUnpacking || errors.Is(err, store.ErrWrongBytes)
	if err = miss.CheckSpace(err); !isUnpacking || miss.IsStop(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return explainStore(err)
}

// explainStore words a store's error, which may end in its own advice, as a clip's failure.
func explainStore(err error) *miss.Error {
	reason, next := miss.Portable(err.Error(), nil), "run the build again"
	if remote, ok := errors.AsType[*fetch.Error](err); ok {
		next = manifest.Neutral(remote.Next)
		reason = strings.TrimSuffix(reason, "; "+next)
	} else if i := strings.LastIndex(reason, "; "); i >= 0 {
		reason, next = reason[:i], reason[i+2:]
	}
	return miss.New(manifest.Failed, reason, next)
}
