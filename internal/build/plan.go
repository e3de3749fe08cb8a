package build

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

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
	var mu sync.Mutex
	clipsByChange := map[change]int{}
	err := schedule.Each(ctx, len(jobs), runtime.GOMAXPROCS(0), func(ctx context.Context, n int) error {
		job, result := &jobs[n], &b.outcomes[jobs[n].Clip]
		t, err := b.assess(ctx, &b.release.Clips[job.Clip])
		if err != nil {
			return err
		}
		if why, done := b.settle(t); done {
			result.miss = why
			return nil
		}
		result.needsWork = true
		job.Remote = len(t.Files) == 0 && source.HasReference(t.Clip) && !b.needsOnlySubtitles(t)
		job.Bulky = len(t.Files) > 0 && t.Files[0].IsBulky()
		if job.Remote && t.Stale != 0 && wasLocal(t.Old.Built) {
			t.changed(cut.Everything, "the last run had a local file, and this one has only the network")
		}
		if t.Stale != cut.Everything && b.restorer == nil && b.finder.CaptionsChanged(t.Clip, t.Files, t.Old) {
			t.changed(cut.Transcript, captionsChanged)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, c := range t.changes {
			clipsByChange[c]++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if lines := redoLines("This run will", clipsByChange); lines != nil {
		fmt.Fprintln(b.Progress, strings.Join(lines, "\n"))
	}
	return slices.DeleteFunc(jobs, func(job schedule.Job) bool { return !b.outcomes[job.Clip].needsWork }), nil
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
		n, known := uploads[clip.Video()]
		if !known {
			n = len(uploads)
			uploads[clip.Video()] = n
		}
		if n%b.Shard.Of() == b.Shard.Index {
			b.outcomes[i].inShard = true
			jobs = append(jobs, schedule.Job{Clip: i, Upload: n, Start: clip.Start, End: clip.End})
		}
	}
	return jobs
}

// A task is a clip, with its record and its local files. With no Stale part the clip is whole, though
// a better source or new captions may still make work.
type task struct {
	cut.Work
	changes []change // the differences from the last run that make finished parts stale
}

func (b *builder) assess(ctx context.Context, clip *release.Clip) (t *task, err error) {
	t = &task{}
	t.Clip, t.MatchTarget = clip, b.finder.MatchTarget(clip)
	if t.Old, err = b.out.Inspect(clip.ID); err != nil {
		return nil, err
	}
	if b.restorer == nil && len(b.unsafe[clip.ID]) == 0 {
		t.Files = b.finder.Candidates(clip)
	}
	if err := b.identifySource(ctx, t); err != nil {
		return nil, err
	}
	b.findStale(t)
	return t, b.noteSource(t)
}

// identifySource finds out whether the source of an adopted record, which is read in place, has the lock's hash.
func (b *builder) identifySource(ctx context.Context, t *task) error {
	if t.Old.Built == nil || t.Old.Built.InPlace == nil || t.Old.SourcePath != "" {
		return nil
	}
	file, isThere := source.BuiltFrom(t.Files, t.Old)
	if !isThere {
		return nil
	}
	if same, _ := b.sources.Holds(ctx, file.Location(), t.Old.Built.InPlace); !same { // the work will meet the error
		t.Old.Tried = []string{"the lock's source"} // which no file's stamp equals
		return ctx.Err()
	}
	t.Old.Tried, t.Old.SourcePath = []string{file.Stamp()}, file.Location()
	return b.out.Save(t.Clip.ID, t.Old)
}

// noteSource gives an adopted record the stamp of its local source, so that a later change shows. It also
// follows a source that is read in place to where it has moved.
func (b *builder) noteSource(t *task) error {
	if t.Stale == cut.Everything || b.restorer != nil || t.Old.LastTried() != "" && t.Old.Built.InPlace == nil {
		return nil
	}
	switch file, isThere := source.BuiltFrom(t.Files, t.Old); {
	case !isThere:
		return nil
	case t.Old.LastTried() == "":
		t.Old.Tried = []string{file.Stamp()}
	case t.Old.SourcePath != file.Location() || t.Old.Out != b.out.Dir:
		t.Old.SourcePath, t.Old.Out = file.Location(), b.out.Dir
	default:
		return nil
	}
	return b.out.Save(t.Clip.ID, t.Old)
}

// settle gives a task's outcome, where that is known without work.
func (b *builder) settle(t *task) (_ *miss.Error, done bool) {
	if findings := b.unsafe[t.Clip.ID]; len(findings) > 0 {
		reason := fmt.Sprintf("%s:%d: %s", findings[0].File, findings[0].Line, manifest.Neutral(findings[0].Message))
		const next = "correct the release; 'benchcut validate' lists all that is wrong with it"
		return miss.New(manifest.Failed, reason, next), true
	}
	if t.Stale == 0 {
		return nil, b.Merge || !b.couldImprove(t)
	}
	sameFailure := t.Old.Miss != nil && t.Old.Attempt == b.attempt(&t.Work)
	if sameFailure && b.isPermanent(t.Old.Miss) {
		return t.Old.Miss, true
	}
	if len(t.Files) == 0 && b.restorer == nil && !b.needsOnlySubtitles(t) {
		if why := b.finder.Unreachable(t.Clip); why != nil {
			return why, true
		}
	}
	switch {
	case !b.Merge:
		return nil, false
	case sameFailure:
		return t.Old.Miss, true
	}
	return miss.New(manifest.Missing, "no shard has built it with these options",
		"run the build again; it does only what is missing"), true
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
	return state.InputsDigest(clip, b.finder.MatchTarget(clip))
}

// attempt is a digest of what decides whether a clip's source is available.
func (b *builder) attempt(t *cut.Work) string {
	a := state.Attempt{Clip: t.Clip, Inputs: b.inputs(t.Clip), Clamp: b.Clamp, AudioOnly: b.Audio != nil}
	a.Offset, a.HasOffset = b.finder.Offset(t.Clip)
	a.Trim, a.HasTrim = b.finder.LocalTrim(t.Clip)
	a.SignedIn = b.Network != nil && b.Network.Cookies+b.Network.CookiesFromBrowser != ""
	for _, file := range t.Files {
		a.Stamps = append(a.Stamps, file.Stamp())
	}
	return a.Digest()
}

// couldImprove reports whether a whole clip has a changed or a better source, or new captions.
func (b *builder) couldImprove(t *task) bool {
	if b.restorer != nil {
		return false
	}
	if b.mayHaveBetterSource(t) || b.finder.CaptionsDiffer(t.Clip, t.Files, t.Old) {
		return true
	}
	words := t.Old.Built.Transcript
	return b.canAskYouTube(t) && words.Text == nil && !b.finder.HasSubtitles(t.Clip) &&
		(b.Retry || t.Old.RetryCaptions || fetch.NeedsRecheck(words.Missing))
}

func (b *builder) mayHaveBetterSource(t *task) bool {
	return source.Superseded(t.Files, t.Old) ||
		b.canAskYouTube(t) && b.Retry && b.Audio == nil && poorStream(t.Old) != ""
}

// canAskYouTube reports whether a built clip came from YouTube, and would again.
func (b *builder) canAskYouTube(t *task) bool {
	return b.Network != nil && t.Old.Built.Source.Kind == manifest.FromYouTube && len(t.Files) <= len(t.Old.Tried)
}

// needsOnlySubtitles reports whether all of a task's work is a transcript from the file that the release
// names. That takes neither the source nor the network.
func (b *builder) needsOnlySubtitles(t *task) bool {
	return b.restorer == nil && t.Stale&^cut.Transcript == 0 && b.finder.HasSubtitles(t.Clip) &&
		!b.mayHaveBetterSource(t)
}

// poorStream says why a built clip's stream is likely worse than its upload's, or is empty.
func poorStream(r *state.Record) string {
	if r.PoorStream != "" || r.Built.Options.MaxHeight != 0 || r.Built.Fingerprint == nil {
		return r.PoorStream
	}
	return fetch.PoorStream(r.Built.Source.Stream) // an older or an adopted record tells only this
}
