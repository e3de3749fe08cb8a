package build

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// plan settles the outcome of every clip that needs no work, and lists the rest. It tells the user
// of finished files that this work will replace.
func (b *builder) plan(ctx context.Context) ([]schedule.Job, error) {
	jobs := b.shardJobs()
	const settled = -1
	var notice redoNotice
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			for n := worker; n < len(jobs) && ctx.Err() == nil; n += workers {
				job := &jobs[n]
				t, err := b.assess(&b.release.Clips[job.Clip])
				if err != nil {
					return err
				}
				job.Remote = len(t.files) == 0 && source.HasReference(t.clip)
				if why, done := b.settle(t); done {
					b.outcomes[job.Clip].miss, job.Clip = why, settled
					continue
				}
				if job.Remote && t.stale != 0 && wasLocal(t.old.Built) {
					t.changed(cut.Everything, "the last run had a local file, and this one has only the network")
				}
				notice.add(t.changes)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	notice.print(b.Progress)
	return slices.DeleteFunc(jobs, func(job schedule.Job) bool { return job.Clip == settled }), nil
}

func wasLocal(built *manifest.Entry) bool {
	return built != nil && built.Source != nil && built.Source.Name != ""
}

// shardJobs lists this shard's clips. Uploads go to the shards in turn, since a hash would spread
// them evenly only on average.
func (b *builder) shardJobs() (jobs []schedule.Job) {
	uploads := map[string]int{}
	for _, i := range b.selected {
		clip := &b.release.Clips[i]
		n, known := uploads[source.Upload(clip)]
		if !known {
			n = len(uploads)
			uploads[source.Upload(clip)] = n
		}
		if n%b.Shard.Of() == b.Shard.Index {
			b.outcomes[i].inShard = true
			jobs = append(jobs, schedule.Job{Clip: i, Upload: n, Start: clip.Start, End: clip.End})
		}
	}
	return jobs
}

// A task is a clip, with its record and its local files.
type task struct {
	clip  *release.Clip
	files []source.Candidate
	old   *state.Record

	// stale are the parts that are absent, damaged or not as now asked. With none, the clip is
	// whole, though a better source or new captions may still make work.
	stale cut.Parts
	// changes are the differences from the last run that make finished parts stale.
	changes []change
}

func (b *builder) assess(clip *release.Clip) (t *task, err error) {
	t = &task{clip: clip}
	if t.old, err = b.out.Inspect(clip.ID); err != nil {
		return nil, err
	}
	if b.restorer == nil && len(b.unsafe[clip.ID]) == 0 {
		t.files = b.finder.Candidates(clip)
	}
	b.findStale(t)
	return t, b.noteSource(t)
}

// noteSource gives an adopted record the stamp of its local source, so that a later change shows.
func (b *builder) noteSource(t *task) error {
	if t.stale == cut.Everything || b.restorer != nil || t.old.LastTried() != "" {
		return nil
	}
	file, isThere := source.BuiltFrom(t.files, t.old)
	if !isThere {
		return nil
	}
	t.old.Tried = []string{file.Stamp()}
	return b.out.Save(t.clip.ID, t.old)
}

// settle gives a task's outcome, where that is known without work.
func (b *builder) settle(t *task) (_ *miss.Error, done bool) {
	if findings := b.unsafe[t.clip.ID]; len(findings) > 0 {
		return miss.Invalid(findings[0]), true
	}
	if t.stale == 0 {
		return nil, b.Merge || !b.couldImprove(t)
	}
	sameFailure := t.old.Miss != nil && t.old.Attempt == b.attempt(t)
	if sameFailure && b.isPermanent(t.old.Miss) {
		return t.old.Miss, true
	}
	if len(t.files) == 0 && b.restorer == nil {
		if why := b.finder.Unreachable(t.clip); why != nil {
			return why, true
		}
	}
	switch {
	case !b.Merge:
		return nil, false
	case sameFailure:
		return t.old.Miss, true
	}
	return miss.NotYetBuilt, true
}

// isPermanent reports whether a stored failure stands without another try.
func (b *builder) isPermanent(why *miss.Error) bool {
	recheck := b.Network != nil && !b.Merge && why.Status == manifest.Gone && fetch.NeedsRecheck(why.Reason)
	return why.Permanent && !b.Retry && !recheck
}

// inputs is a digest of what decides a clip and has no place in the lock.
func (b *builder) inputs(clip *release.Clip) string {
	if b.restorer != nil {
		return b.releaseDigest // how a story is restored is somewhere in the release
	}
	return state.Inputs{Clip: clip, MatchTarget: b.finder.MatchTarget(clip)}.Digest()
}

// attempt is a digest of what decides whether a clip's source is available.
func (b *builder) attempt(t *task) string {
	a := state.Attempt{Clip: t.clip, Inputs: b.inputs(t.clip), Clamp: b.Clamp, AudioOnly: b.Audio != nil}
	a.Offset, a.HasOffset = b.finder.Offset(t.clip)
	a.Trim, a.HasTrim = b.finder.LocalTrim(t.clip)
	a.SignedIn = b.Network != nil && b.Network.Cookies+b.Network.CookiesFromBrowser != ""
	for _, file := range t.files {
		a.Stamps = append(a.Stamps, file.Stamp())
	}
	return a.Digest()
}

// couldImprove reports whether a whole clip has a changed or a better source, or new captions.
func (b *builder) couldImprove(t *task) bool {
	if b.restorer != nil {
		return false
	}
	if changed, local := b.finder.SourceChanged(t.clip, t.files, t.old); changed || local {
		return changed
	}
	built := t.old.Built
	if b.Network == nil || built.Source.Kind != manifest.FromYouTube || len(t.files) > len(t.old.Tried) {
		return false
	}
	if b.Retry && b.Audio == nil && poorStream(t.old) != "" {
		return true
	}
	words := built.Transcript
	return words.Text == nil && (b.Retry || t.old.RetryCaptions || fetch.NeedsRecheck(words.Missing))
}

// poorStream says why a built clip's stream is likely worse than its upload's, or is empty.
func poorStream(r *state.Record) string {
	if r.PoorStream != "" || r.Built.Options.MaxHeight != 0 || r.Built.Fingerprint == nil {
		return r.PoorStream
	}
	return fetch.PoorStream(r.Built.Source.Stream) // an older or an adopted record tells only this
}
