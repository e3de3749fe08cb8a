package build

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A job is a clip that needs work. It is small, since a plan may hold very many.
type job struct {
	clip   int // its index in the release
	upload int // the same for all the clips of one video
	remote bool
}

// plan settles the outcome of every clip that needs no work, and lists the rest, with the clips
// of each upload together. selected counts the clips of all shards.
func (b *builder) plan(ctx context.Context) (jobs []job, selected int, err error) {
	// Uploads are dealt to the shards in turn, which is as even as a hash is only on average.
	uploads := map[string]int{}
	for i := range b.release.Clips {
		clip := &b.release.Clips[i]
		if !b.selects(clip) {
			continue
		}
		selected++
		n, known := uploads[upload(clip)]
		if !known {
			n = len(uploads)
			uploads[upload(clip)] = n
		}
		if n%b.Shard.count() == b.Shard.Index {
			b.outcomes[i].mine = true
			jobs = append(jobs, job{clip: i, upload: n})
		}
	}

	const settled = -1
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			for n := worker; n < len(jobs) && ctx.Err() == nil; n += workers {
				j := &jobs[n]
				t, err := b.assess(&b.release.Clips[j.clip])
				if err != nil {
					return err
				}
				j.remote = len(t.files) == 0 && hasReference(t.clip)
				if miss, done := b.settle(t); done {
					b.outcomes[j.clip].miss, j.clip = miss, settled
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.clip == settled })
	slices.SortStableFunc(jobs, func(a, b job) int { return a.upload - b.upload })
	return jobs, selected, nil
}

// A task is a clip beside its record.
type task struct {
	clip   *release.Clip
	files  []candidate
	old    *record
	intact map[string]bool // which of old's files

	// stale are the parts that are absent, damaged or not as now asked. With none, the clip is
	// whole, though a better source or new captions may still make work.
	stale parts
}

func (b *builder) assess(clip *release.Clip) (*task, error) {
	t := &task{clip: clip, old: b.out.load(clip.ID)}
	if b.restorer == nil {
		t.files = b.library.candidates(clip)
	}
	var noted bool
	t.intact, noted = b.out.audit(t.old)
	t.stale = b.staleParts(t)
	if noted {
		return t, b.out.save(clip.ID, t.old)
	}
	return t, nil
}

// settle gives a task's outcome, where that is known without work.
func (b *builder) settle(t *task) (_ *miss, done bool) {
	if findings := b.unsafe[t.clip.ID]; len(findings) > 0 {
		return invalid(findings[0]), true
	}
	if t.stale == 0 {
		return nil, b.Merge || !b.couldImprove(t)
	}
	if len(t.files) == 0 && b.restorer == nil {
		if miss := b.unreachable(t.clip); miss != nil && !b.hasLastingMiss(t) {
			return miss, true
		}
	}
	switch {
	case b.hasLastingMiss(t), b.Merge && t.old.Miss != nil && t.old.Attempt == b.attempt(t):
		return t.old.Miss, true
	case b.Merge:
		return notYetBuilt, true
	}
	return nil, false
}

// hasLastingMiss reports whether the same attempt has failed before, in a way that does not pass.
func (b *builder) hasLastingMiss(t *task) bool {
	return !b.Retry && t.old.Miss != nil && t.old.Miss.Lasting && t.old.Attempt == b.attempt(t)
}

// attempt is a digest of what decides whether a clip's source can be had.
func (b *builder) attempt(t *task) string {
	var stamps []string
	for _, file := range t.files {
		stamps = append(stamps, file.stamp())
	}
	clip := t.clip
	offset, given := b.offset(clip)
	trim, known := b.trims.local[clip.YouTubeID]
	signedIn := b.Network != nil && b.Network.Cookies+b.Network.CookiesFromBrowser != ""
	return digest(b.inputs(clip), clip.YouTubeID, clip.Start, clip.End, clip.Evidence, clip.Distractors,
		offset, given, trim, known, stamps, signedIn)
}

// unreachable says why a clip that has no local file cannot be fetched either, or is nil.
func (b *builder) unreachable(clip *release.Clip) *miss {
	_, given := b.offset(clip)
	switch {
	case !hasReference(clip) && clip.Withheld:
		return withheld
	case !hasReference(clip):
		return noReference
	case b.Network == nil && clip.FromCut:
		return offlineCut
	case b.Network == nil:
		return offline
	case clip.FromCut && !given && b.trims.lacks(clip.YouTubeID):
		return noTrim
	}
	return nil
}

// rank orders the kinds of source, the preferred first.
func rank(kind string) int {
	return slices.Index([]string{manifest.FromClip, manifest.FromCut, manifest.FromUpload, manifest.FromYouTube, manifest.FromURL}, kind)
}
