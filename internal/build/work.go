package build

import (
	"cmp"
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
	if b.journal, err = b.startJournal(); err != nil {
		return err
	}
	defer b.journal.Close()
	b.meter = progress.New(b.Progress, "clips", len(jobs))
	defer b.meter.Close()
	b.announcePace(jobs)
	if err := b.announceSettled(); err != nil {
		return err
	}

	b.cutter.Cores = schedule.NewCores(b.Jobs, len(jobs), b.cutter.Timeout)
	fill := 0
	if b.Audio != nil {
		fill = media.AudioBatch
	}
	return schedule.Run(ctx, jobs, b.Jobs, fill, func() (func(context.Context, []schedule.Job) error, func()) {
		sources := b.finder.NewSession()
		do := func(ctx context.Context, batch []schedule.Job) error { return b.buildBatch(ctx, sources, batch) }
		return do, sources.Close
	})
}

// startJournal starts the journal with the clips that the plan has settled.
func (b *builder) startJournal() (*state.Journal, error) {
	head := state.JournalHead{All: len(b.selected)}
	for _, result := range b.outcomes {
		if result.inShard {
			head.Clips++
		}
	}
	return b.out.StartJournal(head, func(yield func(string, *miss.Error) bool) {
		for i, result := range b.outcomes {
			if result.inShard && !result.needsWork && !yield(b.release.Clips[i].ID, result.miss) {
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

// buildBatch builds some clips together. Its error is one that ends the build.
func (b *builder) buildBatch(ctx context.Context, sources *source.Session, batch []schedule.Job) error {
	defer b.meter.Begin(b.release.Clips[batch[0].Clip].ID)()
	began := time.Now()
	var works []*cut.Work
	var origins []*source.Origin
	for _, job := range batch {
		t, err := b.assess(ctx, &b.release.Clips[job.Clip])
		if err != nil {
			return err
		}
		t.Stage, works = b.out.NewStage(), append(works, &t.Work)
		defer t.Stage.Discard()
		if b.needsOnlySubtitles(t) {
			t.From = b.finder.Recorded(ctx, t.Request, t.Old)
		}
		if t.From == nil || t.From.Captions == nil { // the file may have gone just now
			t.From = &source.Origin{Request: t.Request}
			origins = append(origins, t.From)
		}
	}
	done := func(w *cut.Work) error {
		return b.finishClip(ctx, w, &b.outcomes[batch[slices.Index(works, w)].Clip], began)
	}

	if b.restorer != nil {
		for _, w := range works {
			w.Err = b.cutter.Restore(ctx, w, b.restorer, b.Media)
			if err := done(w); err != nil {
				return err
			}
		}
		return nil
	}
	closeOrigins := sources.Open(ctx, origins)
	defer closeOrigins()
	if len(b.revisions) > 0 {
		for _, w := range works {
			b.finder.DownloadCaptions(ctx, w.From)
		}
	}
	return b.cutter.Make(ctx, works, done)
}

// finishClip commits a clip's files, or notes why there are none. Its error is one that ends the build.
func (b *builder) finishClip(ctx context.Context, w *cut.Work, result *outcome, began time.Time) error {
	b.cutter.Cores.Settled()
	err := w.Err
	if err == nil {
		w.Next.Inputs, w.Next.Reference = b.inputs(w.Clip), ""
		if w.MatchTarget != nil {
			w.Next.Reference = state.InputsDigest(w.Clip, nil)
		}
		err = w.Stage.Commit(w.Old, w.Next)
	}
	switch err = miss.CheckSpace(err); {
	case err == nil:
		result.built, result.conflicts = true, w.From.Conflicts
		b.meter.Step(fmt.Sprintf("%s: ok in %.1f s", w.Clip.ID, time.Since(began).Seconds()))
	case ctx.Err() != nil:
		return ctx.Err()
	case miss.IsStop(err), errors.Is(err, context.Canceled): // the latter follows another clip's stop
		return err
	default:
		if err := b.fail(w, result, err); err != nil {
			return err
		}
	}
	return cmp.Or(b.journal.Add(w.Clip.ID, result.miss), b.announce(w.Clip, *result))
}

// fail notes why a clip could not be built. Whatever an earlier run built of it stays.
func (b *builder) fail(w *cut.Work, result *outcome, cause error) error {
	dirs := slices.Concat(b.Media, []string{b.out.Dir})
	for _, file := range w.Files {
		dirs = append(dirs, file.Dir())
	}
	why := miss.Of(cause, dirs...)
	if why.Source == nil && w.From.Kind != "" {
		why.Source = &w.From.Source
	}
	if why.Unexplained {
		if err := b.checkFFmpeg(); err != nil {
			return err
		}
	}
	if w.Stale == 0 {
		b.meter.Step(fmt.Sprintf("%s: kept as it was built: %s", w.Clip.ID, manifest.Respell(why.Reason)))
		if isLocal := why.Source != nil && why.Source.Name != ""; isLocal && why.Status != manifest.Missing {
			result.unusable = why
		}
		return nil
	}
	result.miss = why
	b.meter.Step(fmt.Sprintf("%s: %s: %s", w.Clip.ID, why.Status, manifest.Respell(why.Reason)))
	w.Old.Miss, w.Old.Attempt = why, b.attempt(w)
	return b.out.Save(w.Clip.ID, w.Old)
}
