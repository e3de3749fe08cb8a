package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// work does the jobs.
func (b *builder) work(ctx context.Context, jobs []schedule.Job) (err error) {
	if b.journal, err = b.startJournal(jobs); err != nil {
		return err
	}
	defer b.journal.Close()
	b.meter = progress.New(b.Progress, "clips", len(jobs))
	defer b.meter.Close()
	b.announcePace(jobs)

	b.cutter.Cores = schedule.NewCores(b.Jobs, len(jobs))
	limits := schedule.Limits{Cores: b.Jobs}
	if b.Audio != nil {
		limits.Fill = media.SoundBatch
	}
	return schedule.Run(ctx, jobs, limits, func() schedule.Worker { return worker{b, b.finder.NewSession()} })
}

// startJournal starts the journal with the clips that the plan has settled.
func (b *builder) startJournal(jobs []schedule.Job) (*state.Journal, error) {
	head := state.JournalHead{All: len(b.selected)}
	for _, result := range b.outcomes {
		if result.inShard {
			head.Clips++
		}
	}
	pending := make([]bool, len(b.outcomes))
	for _, job := range jobs {
		pending[job.Clip] = true
	}
	return b.out.StartJournal(head, func(yield func(string, *miss.Error) bool) {
		for i, result := range b.outcomes {
			if result.inShard && !pending[i] && !yield(b.release.Clips[i].ID, result.miss) {
				return
			}
		}
	})
}

func (b *builder) announcePace(jobs []schedule.Job) {
	videos := map[int]bool{}
	for _, job := range jobs {
		if job.Remote && b.release.Clips[job.Clip].YouTubeID != "" {
			videos[job.Upload] = true
		}
	}
	source.AnnouncePace(b.meter, b.client, len(videos))
}

// A worker builds the clips of a few videos, and keeps those open meanwhile.
type worker struct {
	*builder
	sources *source.Session
}

func (w worker) Close() { w.sources.Close() }

// A started clip is one that a worker is building.
type started struct {
	*task
	result *outcome
	began  time.Time
}

// Do builds a batch. Its error is one that ends the build.
func (w worker) Do(ctx context.Context, batch []schedule.Job) error {
	defer w.meter.Begin(w.release.Clips[batch[0].Clip].ID)()
	var works []*cut.Work
	var requests []source.Request
	active := map[*cut.Work]started{}
	defer func() {
		for _, work := range works {
			work.Stage.Discard()
		}
	}()
	for _, job := range batch {
		t, err := w.assess(&w.release.Clips[job.Clip])
		if err != nil {
			return err
		}
		work := &cut.Work{
			Clip: t.clip, Old: t.old, Stale: t.stale, MatchTarget: w.finder.MatchTarget(t.clip),
			From: &source.Origin{}, Stage: w.out.NewStage(),
		}
		active[work] = started{t, &w.outcomes[job.Clip], time.Now()}
		works, requests = append(works, work), append(requests, source.Request{Clip: t.clip, Files: t.files})
	}
	done := func(work *cut.Work) error { return w.finishClip(ctx, active[work], work) }

	if w.restorer != nil {
		for _, work := range works {
			work.Err = w.cutter.Restore(ctx, work, w.restorer, w.Media)
			if err := done(work); err != nil {
				return err
			}
		}
		return nil
	}
	origins, closeOrigins := w.sources.Open(ctx, requests)
	defer closeOrigins()
	for i, work := range works {
		work.From = origins[i]
	}
	return w.cutter.Make(ctx, works, done)
}

// finishClip commits a clip's files, or notes why there are none. Its error is one that ends the build.
func (b *builder) finishClip(ctx context.Context, s started, work *cut.Work) error {
	b.cutter.Cores.Settled()
	err := work.Err
	if err == nil {
		work.Next.Inputs, work.Next.Reference = b.inputs(s.clip), ""
		if work.MatchTarget != nil {
			work.Next.Reference = state.Inputs{Clip: s.clip}.Digest()
		}
		err = work.Stage.Commit(s.old, work.Next)
	}
	switch err = miss.CheckSpace(err); {
	case err == nil:
		s.result.built, s.result.conflicts = true, work.From.Conflicts
		b.meter.Step(fmt.Sprintf("%s: ok in %.1f s", s.clip.ID, time.Since(s.began).Seconds()))
	case ctx.Err() != nil:
		return ctx.Err()
	case miss.IsStop(err), errors.Is(err, context.Canceled): // the latter follows another clip's stop
		return err
	default:
		if err := b.fail(s, work.From, err); err != nil {
			return err
		}
	}
	return b.journal.Add(s.clip.ID, s.result.miss)
}

// fail notes why a clip could not be built. Whatever an earlier run built of it stays.
func (b *builder) fail(s started, from *source.Origin, cause error) error {
	dirs := slices.Concat(b.Media, []string{b.out.Dir})
	for _, file := range s.files {
		dirs = append(dirs, file.Dir())
	}
	why := miss.Of(cause, dirs...)
	if why.Source == nil && from.Kind != "" {
		why.Source = &from.Source
	}
	if why.Unexplained {
		if err := b.checkFFmpeg(); err != nil {
			return err
		}
	}
	if s.stale == 0 {
		b.meter.Step(fmt.Sprintf("%s: kept as it was built: %s", s.clip.ID, manifest.Respell(why.Reason)))
		if isLocal := why.Source != nil && why.Source.Name != ""; isLocal && why.Status != manifest.Missing {
			s.result.unusable = why
		}
		return nil
	}
	s.result.miss = why
	b.meter.Step(fmt.Sprintf("%s: %s: %s", s.clip.ID, why.Status, manifest.Respell(why.Reason)))
	s.old.Miss, s.old.Attempt = why, b.attempt(s.task)
	return b.out.Save(s.clip.ID, s.old)
}
