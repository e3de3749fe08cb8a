package benchmarks

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/cliplist"
	"github.com/benchcut/benchcut/release/r3"
	"github.com/benchcut/benchcut/release/recipe"
)

// How much is fetched of the files that one adapter or recipe would read, before it is known to be the right one.
const (
	sampleFiles = 40
	sampleBytes = 64 << 20
)

// A Remote is a release whose files are not all on the disk yet.
type Remote struct {
	// Path is where the release will be: a folder that exists, or one of the Sizes' files.
	Path string
	// Sizes has every file that can be fetched, by its slash-separated path from the release's folder.
	Sizes map[string]int64
	// Fetch puts some of those on the disk, unless they are there.
	Fetch func(names []string) error
}

// OpenRemote is Open for a Remote. It fetches the files that decide which benchmark it is, and then all
// that that benchmark reads, so the result does not depend on what was on the disk before.
func OpenRemote(remote Remote, opts release.Options) (*release.Release, error) {
	g := gatherer{remote, opts, slices.Sorted(maps.Keys(remote.Sizes))}
	if err := g.gather(); err != nil {
		return nil, err
	}
	rel, err := Open(g.Path, opts)
	// A folder is a clip list only while it has nothing else, which would change once a video is fetched.
	tables := recipe.Surveyed(g.Path, g.names)
	if err != nil && len(tables) == 1 && opts.Recipe == "" && g.fetch(tables) == nil {
		if list, listErr := Open(filepath.Join(g.Path, tables[0]), opts); listErr == nil && list.Kind == cliplist.Adapter.Kind {
			return list, nil
		}
	}
	return rel, err
}

type gatherer struct {
	Remote
	opts  release.Options
	names []string
}

// fetch leaves out the names that the release does not have.
func (g gatherer) fetch(lists ...[]string) error {
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	return g.Fetch(slices.DeleteFunc(names, func(name string) bool {
		_, has := g.Sizes[name]
		return !has
	}))
}

// gather takes the steps of read.
func (g gatherer) gather() error {
	named := []string{AboutName, nameFile}
	if info, err := os.Stat(g.Path); err != nil || !info.IsDir() {
		named = append(named, filepath.Base(g.Path))
	}
	if err := g.fetch(named, recipe.OwnFiles()); err != nil {
		return err
	}
	kind := g.opts.Kind
	if g.opts.Mapping != "" {
		kind = cmp.Or(kind, r3.Adapter.Kind)
	}
	if i := slices.Index(Kinds(), kind); i >= 0 {
		return g.gatherFor(adapters()[i])
	}
	switch chosen, err := chosenRecipe(g.Path, g.opts); {
	case err != nil:
		return err
	case chosen != nil:
		return g.fetch(chosen.Annotations(g.Path, g.names))
	}
	for _, large := range []bool{false, true} {
		if err := g.fetch(g.samples(large)...); err != nil {
			return err
		}
		if found, err := g.gatherDetected(); found || err != nil {
			return err
		}
	}
	return nil
}

func (g gatherer) annotations(a release.Adapter) []string {
	if a.Annotations == nil {
		return slices.DeleteFunc(slices.Clone(g.names), func(name string) bool {
			return !recipe.IsTable(name) || !filepath.IsLocal(name)
		})
	}
	return a.Annotations(g.Path, g.opts, g.names)
}

// gatherFor asks twice, since one of the files may name others.
func (g gatherer) gatherFor(a release.Adapter) error {
	if err := g.fetch(g.annotations(a)); err != nil {
		return err
	}
	return g.fetch(g.annotations(a))
}

// samples lists a few of the files of each benchmark. With large, each gets one that passes the limit of bytes.
func (g gatherer) samples(large bool) [][]string {
	lists := [][]string{recipe.Surveyed(g.Path, g.names)}
	for _, a := range adapters() {
		lists = append(lists, g.annotations(a))
	}
	for _, r := range recipe.BuiltIn() {
		lists = append(lists, r.Telling(g.Path, g.names))
	}
	for i, list := range lists {
		var total int64
		lists[i] = nil
		for _, name := range list {
			size, has := g.Sizes[name]
			if has && len(lists[i]) < sampleFiles && (total+size <= sampleBytes || large && total <= sampleBytes) {
				lists[i], total = append(lists[i], name), total+size
			}
		}
	}
	return lists
}

// gatherDetected takes the steps of detect.
func (g gatherer) gatherDetected() (found bool, err error) {
	for _, a := range slices.DeleteFunc(adapters(), takesAnyTable) {
		if a.Detect(g.Path) {
			return true, g.gatherFor(a)
		}
	}
	survey := recipe.NewSurvey(g.Path)
	switch fits := survey.Fits(); {
	case r3.IsDeclared(g.Path), len(fits) == 0 && r3.Adapter.Detect(g.Path):
		return true, g.gatherFor(r3.Adapter)
	case len(fits) == 1:
		return true, g.fetch(survey.Annotations(fits[0], g.names))
	default:
		return len(fits) > 1 || cliplist.Adapter.Detect(g.Path), nil
	}
}
