package source

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/cliplist"
)

// maxReleaseFolders bounds the search of the release's folder, which may be the user's home.
const maxReleaseFolders = 20_000

// A fallback is a place that nobody named: the rest of the release's folder, or the archives in a folder.
// It is read only once a file is wanted that the places before it lack.
type fallback struct {
	tree func() *tree
	// isSlow marks large gzipped tars, which must be read to their end to be listed.
	isSlow bool
}

// addFallbacks is called once the media folders have been read. ctx must last as long as the library.
func (l *library) addFallbacks(ctx context.Context, opts *Options, rel *release.Release) {
	l.isOnline, l.isClipList = opts.Client != nil, rel.Kind == cliplist.Adapter.Kind
	var folders []func() *tree
	for _, t := range l.media {
		folders = append(folders, func() *tree { return t })
	}
	isRoot := func(t *tree) bool { return realPath(t.top.location()) == realPath(l.root.location()) }
	if rel.Root != "" && !slices.ContainsFunc(l.media, isRoot) {
		own := sync.OnceValue(func() *tree { return l.readRelease(opts.Out) })
		folders, l.fallbacks = append(folders, own), []fallback{{tree: own}}
	}
	for _, isSlow := range []bool{false, true} {
		for _, in := range folders {
			read := func() *tree { return l.readArchives(ctx, in(), isSlow, opts.Progress) }
			l.fallbacks = append(l.fallbacks, fallback{sync.OnceValue(read), isSlow})
		}
	}
}

// readRelease reads the release's folder as a media folder, but follows no link out of it.
func (l *library) readRelease(out string) *tree {
	t := newTree(l.list(l.root))
	t.isFallback, t.ofRelease = true, true
	inside := strings.TrimSuffix(realPath(l.root.location()), string(filepath.Separator)) + string(filepath.Separator)
	l.walk(t, t.top, out, func(f *folder) bool {
		if len(t.folders) == maxReleaseFolders {
			t.faults = []string{fmt.Sprintf("only %d folders of the release's were searched", maxReleaseFolders)}
			return false
		}
		return (f == t.top || !f.isOutput && strings.HasPrefix(realPath(f.location()), inside)) && !f.hasTrims()
	})
	return t
}

// hasTrims marks a dataset of excerpts, whose files a fallback would take for whole uploads.
func (f *folder) hasTrims() bool { return f.join(excerptSet.TrimsFile).exists() }

// fallbackTrees reads the fallbacks one by one, as far as the caller goes.
func (l *library) fallbackTrees(withSlow bool) iter.Seq[*tree] {
	return func(yield func(*tree) bool) {
		for _, f := range l.fallbacks {
			if (withSlow || !f.isSlow) && !yield(f.tree()) {
				return
			}
		}
	}
}

// needsLocalFile reports whether a clip cannot be downloaded, which is worth a slow search.
func (l *library) needsLocalFile(clip *release.Clip) bool { return !l.isOnline || !HasReference(clip) }

// usesFallbacks is false where nothing in them would be taken, so that they need not be read.
func (l *library) usesFallbacks(clip *release.Clip) bool {
	return !l.isClipList || clip.LocalFile != "" || len(l.media) > 0
}

// inFallbacks lists a clip's files in the first fallback that has a usable one, after any that are refused.
func (l *library) inFallbacks(clip *release.Clip) (found []Candidate) {
	if !l.usesFallbacks(clip) {
		return nil
	}
	for t := range l.fallbackTrees(l.needsLocalFile(clip)) {
		more := slices.DeleteFunc(l.candidatesIn([]*tree{t}, clip), func(c Candidate) bool {
			return c.tree == nil || t.ofRelease && !l.trustsInRelease(c, clip)
		})
		found = append(found, more...)
		if slices.ContainsFunc(more, func(c Candidate) bool { return c.aliasOf != "" || c.path().check() == nil }) {
			break
		}
	}
	return found
}

// trustsInRelease reports whether a file's name is evidence enough, where the user did not say that the
// folder has the videos. A clip list lies among any files, and an id such as 1 may be any file's name.
func (l *library) trustsInRelease(c Candidate, clip *release.Clip) bool {
	switch {
	case c.kind == manifest.FromUpload && clip.LocalFile != "":
		return true
	case l.isClipList, clip.FromExcerpt: // for which the file may be the upload or its excerpt
		return false
	case clip.YouTubeID != "":
		return strings.Contains(c.name, clip.YouTubeID)
	}
	return clip.LocalFile == "" && clip.URL == ""
}

// withFaults adds to why a clip is missing what kept the fallbacks from being searched.
func (l *library) withFaults(why *miss.Error, clip *release.Clip) *miss.Error {
	if why == nil || !l.usesFallbacks(clip) {
		return why
	}
	if faults := l.faults(l.needsLocalFile(clip)); faults != "" {
		why.Reason += faults
		why.Next = "put that right, or else " + why.Next
	}
	return why
}

// faults continues a sentence that says that a file was not found. It is empty if all was searched.
func (l *library) faults(withSlow bool) string {
	const most = 3
	var faults []string
	for t := range l.fallbackTrees(withSlow) {
		for _, fault := range t.faults {
			if len(faults) <= most && !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	if len(faults) > most {
		faults[most] = "and more"
	}
	if len(faults) == 0 {
		return ""
	}
	return "; but not everything could be searched (" + strings.Join(faults, ". ") + ")"
}
