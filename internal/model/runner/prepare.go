package runner

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"time"
)

// Lookahead is how many groups are prepared at once. One run of ffmpeg can then serve many short clips.
const Lookahead = 32

// prepared yields the jobs in order, each once it is prepared, with whether it is wanted. It stops when ctx ends.
// took is how long the latest job took to do, or 0 before the first.
func prepared(ctx context.Context, jobs []Job, took func() time.Duration) iter.Seq2[Job, bool] {
	return func(yield func(Job, bool) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var working sync.WaitGroup
		defer working.Wait()
		defer cancel()

		groups := groupsOf(jobs)
		answers := make([]chan bool, len(groups))
		// The first group has the cores to itself, so that the first request waits for no other.
		started, ahead, began := 0, 1.0, time.Now()
		for n, group := range groups {
			for ; started < min(n+int(ahead), len(groups)); started++ {
				wanted, jobs := make(chan bool, len(groups[started])), groups[started]
				answers[started] = wanted
				working.Go(func() {
					for _, job := range jobs {
						wanted <- ctx.Err() == nil && (job.Prepare == nil || job.Prepare(ctx))
					}
				})
			}
			for _, job := range group {
				if wanted := <-answers[n]; ctx.Err() != nil || !yield(job, wanted) {
					return
				}
			}
			// Many groups at once take less work, but come in bursts. An endpoint that is not much faster than
			// they come would run dry between those, until it has fallen behind.
			growth := 0.25
			if perGroup := time.Since(began) / time.Duration(n+1); 0 < took() && took() < perGroup/4 {
				growth = 3
			}
			answers[n], ahead = nil, min(max(ahead+growth, float64(runtime.GOMAXPROCS(0)+1)), Lookahead)
		}
	}
}

// groupsOf divides jobs wherever their group changes.
func groupsOf(jobs []Job) (groups [][]Job) {
	first := 0
	for i := range jobs {
		if i+1 == len(jobs) || jobs[i].Group == "" || jobs[i+1].Group != jobs[i].Group {
			groups, first = append(groups, jobs[first:i+1]), i+1
		}
	}
	return groups
}
