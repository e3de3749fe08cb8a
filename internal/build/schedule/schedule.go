// Package schedule decides which clips are worked on together and when, and shares the cores among
// them. It knows nothing of what the work is.
package schedule

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Job is a clip that needs work. It is small, since a plan may hold very many.
type Job struct {
	Clip       int // its index in the release
	Upload     int // the same for all the clips of one video
	Start, End time.Duration
	Remote     bool // it comes from the network
	Bulky      bool // its source takes much scratch space, and so shares no batch with another
}

const (
	// near is the longest gap between two spans that may still need the same keyframe.
	near = 12 * time.Second
	// largestBatch bounds what is held in memory, and lost at an interruption.
	largestBatch = 256
	// localAhead is how many batches open their sources or wait for the disk while others are cut.
	localAhead = 2
	// downloadAhead is how many batches are downloaded while others are cut.
	downloadAhead = 4
)

// A Worker starts on some videos. do may be called for several of their batches at once, and its error
// ends the run. done follows the last batch.
type Worker func() (do func(ctx context.Context, batch []Job) error, done func())

// Run does the jobs, in batches of spans that lie near each other. All the batches of a video go
// to one worker, which can keep it open. Local clips and those from the network have a lane each,
// so that a wait for the network leaves no core idle.
//
// cores is how many batches are decoded at once. fill is how many local clips are put in one batch, whatever
// their videos, where starting ffmpeg would cost more than the work. With 0, a batch is of one video.
func Run(ctx context.Context, jobs []Job, cores, fill int, newWorker Worker) error {
	var local, remote []Job
	for _, job := range jobs {
		if job.Remote {
			remote = append(remote, job)
		} else {
			local = append(local, job)
		}
	}
	// A few clips are spread over the cores rather than put in one batch.
	fill = min(fill, len(local)/cores)
	lanes, ctx := errgroup.WithContext(ctx)
	lanes.Go(func() error { return lane(ctx, local, fill, cores+localAhead, newWorker) })
	lanes.Go(func() error { return lane(ctx, remote, 0, cores+downloadAhead, newWorker) })
	return lanes.Wait()
}

func lane(ctx context.Context, jobs []Job, fill, width int, newWorker Worker) error {
	slices.SortStableFunc(jobs, func(a, b Job) int {
		return cmp.Or(cmp.Compare(a.Upload, b.Upload), cmp.Compare(a.Start, b.Start))
	})
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for len(jobs) > 0 && ctx.Err() == nil {
		n := shareEnd(jobs, fill)
		batches := batchesOf(jobs[:n], fill)
		jobs = jobs[n:]
		do, done := newWorker()
		var left atomic.Int64
		left.Store(int64(len(batches)))
		for _, batch := range batches {
			group.Go(func() error {
				err := ctx.Err()
				if err == nil {
					err = do(ctx, batch)
				}
				if left.Add(-1) == 0 {
					done()
				}
				return err
			})
		}
	}
	stopped := ctx.Err() // Wait ends ctx in any case
	return cmp.Or(group.Wait(), stopped)
}

// shareEnd is where one worker's jobs end: after the first video, and all further ones that fit in fill.
func shareEnd(jobs []Job, fill int) int {
	end := 0
	for n := 1; n <= len(jobs); n++ {
		if n < len(jobs) && jobs[n].Upload == jobs[n-1].Upload {
			continue
		}
		if end > 0 && (n > fill || jobs[0].Bulky || jobs[n-1].Bulky) {
			break
		}
		end = n
	}
	return end
}

func batchesOf(jobs []Job, fill int) (batches [][]Job) {
	if fill > 0 {
		return slices.Collect(slices.Chunk(jobs, fill))
	}
	first, reach := 0, jobs[0].End
	for i, job := range jobs {
		if i > first && (job.Start > reach+near || i-first == largestBatch) {
			batches, first = append(batches, jobs[first:i]), i
		}
		reach = max(reach, job.End)
	}
	return append(batches, jobs[first:])
}

// Each calls work for the numbers from 0 to n-1, on width goroutines, until a call fails or ctx ends.
func Each(ctx context.Context, n, width int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range width {
		group.Go(func() (err error) {
			for err == nil && ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= n {
					break
				}
				err = work(ctx, i)
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	return group.Wait()
}
