package study

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// buildAndAsk builds the release. A study that has no replies yet asks about each clip as soon as that is
// built. One that has some must see the whole build first, to know which of them hold.
func (s *study) buildAndAsk(ctx context.Context, a *asker) (*build.Summary, error) {
	if _, restores := s.release.Benchmark.(release.Restorer); restores || slices.ContainsFunc(s.runs, (*run).hasFiles) {
		return s.buildRelease(ctx, s.needs(), s.build)
	}
	preview, remove, err := previewOf(s.release, s.build)
	if err != nil {
		return nil, err
	}
	defer remove()
	display := progress.NewDisplay(s.Progress)
	defer display.Close()

	h := &headStart{growing: request.NewGrowing(s.out, preview), senders: map[sharedRequest]*run{}}
	var asking sync.WaitGroup
	defer asking.Wait()
	defer h.growing.End()
	begin := sync.OnceFunc(func() { asking.Go(func() { h.ask(ctx, a, s.runs, preview, display) }) })
	needs, opts := s.needs(), s.build
	opts.Progress = display
	needs.Ready = func(entry *manifest.Entry) {
		h.growing.Add(entry)
		begin()
	}
	return s.buildRelease(ctx, needs, opts)
}

func (s *study) needs() build.Study {
	return build.Study{SendsClips: slices.ContainsFunc(s.runs, func(r *run) bool { return r.options.SendsClip() })}
}

func (s *study) buildRelease(ctx context.Context, needs build.Study, opts build.Options) (*build.Summary, error) {
	summary, err := build.RunFor(ctx, needs, s.release, opts)
	if summary != nil {
		summary.Print(opts.Progress)
	}
	return summary, err
}

// hasFiles reports whether any reply or failure may be stored for the run.
func (r *run) hasFiles() bool {
	_, err := os.Stat(r.output)
	return err == nil || len(r.others()) > 0
}

// A headStart asks while the build goes on. What it leaves is found by the survey of the finished build.
type headStart struct {
	growing *request.Growing

	mu      sync.Mutex
	senders map[sharedRequest]*run
}

func (h *headStart) ask(ctx context.Context, a *asker, runs []*run, preview *manifest.Build, out *progress.Display) {
	// Which requests are a task's first depends on the whole build.
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.options.Limit > 0 })
	cache, families, total := inputs.NewCache(h.growing.Build), familySizes(runs), 0
	runs = slices.DeleteFunc(runs, func(r *run) bool {
		job, err := r.job(preview, cache)
		if err != nil || job.Plan.Len() == 0 {
			return true // the survey says why
		}
		total += job.Plan.Len()
		for i := range job.Plan.Len() {
			job.Plan.Expect(i)
		}
		return false
	})
	a.early, a.building = true, true
	defer func() { a.building = false }()
	a.ask(ctx, runs, progress.New(out, "requests", total), func(r *run) (eval.Job, error) {
		job, err := r.job(preview, cache)
		if err != nil {
			return job, err
		}
		plan, alone := job.Plan, families[r.identity.Family()] == 1
		plan.Follow(h.growing)
		job.Others = nil
		job.Admit = func(ctx context.Context, i int) bool {
			return plan.Await(ctx, i) && (alone || h.isFirstToMake(r, plan, i))
		}
		return job, nil
	})
}

// isFirstToMake reports whether no other run sends the same request, whose reply would serve for this one.
func (h *headStart) isFirstToMake(r *run, plan *request.Plan, i int) bool {
	req, err := plan.Outline(i)
	if err != nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	key := r.keyOf(req)
	if h.senders[key] == nil {
		h.senders[key] = r
	}
	return h.senders[key] == r
}
