package runner

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// Lookahead is how many groups are prepared at once. One run of ffmpeg can then serve many short clips.
const Lookahead = 32

// prepared yields the jobs in order, each once it is prepared, with whether it is wanted. It stops when ctx ends.
func prepared(ctx context.Context, jobs []Job) iter.Seq2[Job, bool] {
	return func(yield func(Job, bool) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var working sync.WaitGroup
		defer working.Wait()
		defer cancel()

		groups := groupsOf(jobs)
		answers := make([]chan bool, len(groups))
		// The first group has the cores to itself, so that the first request waits for no other.
		started, ahead := 0, 1
		for n, group := range groups {
			for ; started < min(n+ahead, len(groups)); started++ {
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
			// Groups that start together finish in any order, so a leap would put the next one behind many others.
			answers[n], ahead = nil, min(max(ahead+1, runtime.GOMAXPROCS(0)), Lookahead)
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
