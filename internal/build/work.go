package build

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// fetchAhead is how many clips are fetched while others are cut.
const fetchAhead = 4

// A crew is what the goroutines that work on clips share.
type crew struct {
	*builder
	journal *journal
	cutting *semaphore.Weighted
	left    atomic.Int64
}

// work does the jobs. Local clips and those from the network go in lanes of their own, so that a
// wait for YouTube leaves no core idle.
func (b *builder) work(ctx context.Context, jobs []job, selected int) error {
	journal, err := b.startJournal(jobs, selected)
	if err != nil {
		return err
	}
	defer journal.close()
	b.meter = progress.New(b.Log, "clips", len(jobs))
	defer b.meter.Close()
	b.announce(jobs)

	c := &crew{builder: b, journal: journal, cutting: semaphore.NewWeighted(int64(b.Jobs))}
	c.left.Store(int64(len(jobs)))
	remote := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return !j.remote })
	local := slices.DeleteFunc(jobs, func(j job) bool { return j.remote })
	lanes, ctx := errgroup.WithContext(ctx)
	// One clip more than is being cut: it opens its source while another waits for the disk.
	lanes.Go(func() error { return c.lane(ctx, local, b.Jobs+1) })
	lanes.Go(func() error { return c.lane(ctx, remote, b.Jobs+fetchAhead) })
	return lanes.Wait()
}

// announce says how long YouTube's pace will take, where that is worth saying.
func (b *builder) announce(jobs []job) {
	videos, last := 0, -1
	for _, j := range jobs {
		if j.remote && j.upload != last && b.release.Clips[j.clip].YouTubeID != "" {
			videos, last = videos+1, j.upload
		}
	}
	if videos == 0 {
		return
	}
	if wait := b.client.Expect(videos); wait > 0 {
		b.meter.Printf("%d videos come from YouTube. At a pace that it tolerates (--pace), expect at least %s.", videos, progress.About(wait))
	}
}

func (c *crew) lane(ctx context.Context, jobs []job, width int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for len(jobs) > 0 && ctx.Err() == nil {
		n := slices.IndexFunc(jobs, func(j job) bool { return j.upload != jobs[0].upload })
		if n < 0 {
			n = len(jobs)
		}
		shared := &sources{builder: c.builder, users: n, opened: map[string]opened{}}
		for _, j := range jobs[:n] {
			group.Go(func() error {
				defer shared.leave()
				return c.do(ctx, j, shared)
			})
		}
		jobs = jobs[n:]
	}
	stopped := ctx.Err() // Wait ends ctx in any case
	if err := group.Wait(); err != nil {
		return err
	}
	return stopped
}

// withCores runs work, which decodes, when it is its turn, and tells it how many threads to use.
// The last clips of a build take the cores that the others have left.
func (c *crew) withCores(ctx context.Context, work func(threads int) error) error {
	if err := c.cutting.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.cutting.Release(1)
	return work(max(1, runtime.GOMAXPROCS(0)/min(c.Jobs, int(c.left.Load()))))
}

// do works on one clip. Its error is one that ends the build.
func (c *crew) do(ctx context.Context, j job, shared *sources) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	clip, result, began := &c.release.Clips[j.clip], &c.outcomes[j.clip], time.Now()
	defer c.left.Add(-1)
	defer c.meter.Begin(clip.ID)()
	t, err := c.assess(clip)
	if err != nil {
		return err
	}
	stage, err := newStage(c.out)
	if err != nil {
		return err
	}
	defer stage.discard()

	var next *record
	from := &origin{}
	if c.restorer != nil {
		next, err = c.restore(ctx, t, stage)
	} else {
		if from, err = c.choose(ctx, t, shared); err == nil {
			next, err = c.make(ctx, t, from, stage)
		}
		from.close()
	}
	if err == nil {
		err = stage.commit(c.out, t, next)
	}
	switch err = checkSpace(err); {
	case err == nil:
		result.built = true
		c.meter.Step(fmt.Sprintf("%s: ok in %.1f s", clip.ID, time.Since(began).Seconds()))
	case ctx.Err() != nil:
		return ctx.Err()
	case isStop(err):
		return err
	default:
		if err := c.fail(t, from, err, result); err != nil {
			return err
		}
	}
	return c.journal.add(clip.ID, result.miss)
}

// fail notes why a clip could not be built. Whatever an earlier run built of it stays.
func (c *crew) fail(t *task, from *origin, cause error, result *outcome) error {
	dirs := slices.Clone(c.Media)
	for _, file := range t.files {
		dirs = append(dirs, file.shelf.dir)
	}
	why := asMiss(cause, append(dirs, c.out.dir)...)
	if why.Source == nil && from.Kind != "" {
		why.Source = &from.Source
	}
	if why.unexplained {
		if err := c.checkFFmpeg(); err != nil {
			return err
		}
	}
	if t.stale == 0 {
		c.meter.Step(fmt.Sprintf("%s: kept as it was built: %s", t.clip.ID, why.Reason))
		if isLocal := why.Source != nil && why.Source.Name != ""; isLocal && why.Status != manifest.Missing {
			result.spurned = why
		}
		return nil
	}
	result.miss = why
	c.meter.Step(fmt.Sprintf("%s: %s: %s", t.clip.ID, why.Status, why.Reason))
	t.old.Miss, t.old.Attempt = why, c.attempt(t)
	return c.out.save(t.clip.ID, t.old)
}
