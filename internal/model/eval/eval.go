// Package eval asks a model a task's questions, and keeps each reply as it arrives.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// A Job is one run: what to ask, and where its replies go.
type Job struct {
	Plan   *request.Plan
	Output string // the predictions file, which is resumed if it is there
	// Others are further predictions files, whose replies serve where they are to the same request.
	Others []string

	// Tried has the ids of requests that are not to be sent again. A run adds those that fail. It may be nil.
	Tried *sync.Map
	// Admit is for a plan that follows a build. It waits for request i, and reports whether to send it.
	Admit func(ctx context.Context, i int) bool
}

// Hooks let a study follow and limit the requests of several runs. Each may be nil, and all are called
// from several goroutines.
type Hooks struct {
	// Meter hears of each request that ends, in place of a meter of the run's own.
	Meter runner.Progress
	// Before is asked before each request. Its error stops the run cleanly, and is returned.
	Before func(Size) error
	// After is told what each request that Before allowed has cost, and why it failed if it did.
	After func(chat.Usage, error)
}

// Run asks what the predictions file does not answer yet. A request that fails is counted and
// leaves no line there. An error says why the run stopped early; the Result then counts what it did.
func Run(ctx context.Context, job Job, opts Options) (Result, error) {
	results, err := RunAll(ctx, []Job{job}, opts, Hooks{})
	return results[0], err
}

// RunAll is Run for several runs at one endpoint, with a Result for each. All their requests about
// one clip go out together, so that a server's prefix cache hits.
func RunAll(ctx context.Context, jobs []Job, opts Options, hooks Hooks) ([]Result, error) {
	results := make([]Result, len(jobs))
	if !slices.ContainsFunc(jobs, func(job Job) bool { return job.Plan.Len() > 0 }) {
		return results, errors.New(
			"there is nothing to ask, since every item is left out; `benchcut status` says what the build lacks")
	}
	for _, job := range jobs {
		if err := job.Plan.Check(); err != nil {
			return results, err
		}
	}
	endpoint, err := opts.Endpoint(jobs[0].Plan.Build.Release.Kind)
	if err == nil {
		err = endpoint.Check()
	}
	if err != nil {
		return results, err
	}
	e := &evaluation{opts: opts, Hooks: hooks, alone: len(jobs) == 1}
	var runs []*run
	for i, job := range jobs {
		r, err := e.open(job, &results[i])
		if err != nil {
			return results, errors.Join(err, closeAll(runs))
		}
		runs = append(runs, r)
	}
	if err := e.update(runs); err != nil {
		return results, errors.Join(err, closeAll(runs))
	}
	queue := schedule(runs)
	if e.Meter == nil {
		meter := progress.New(opts.log(), "requests", len(queue))
		defer meter.Close()
		e.Meter = meter
	}
	client := opts.client()
	client.Printf = e.Meter.Printf
	e.client = chat.New(endpoint, client)
	unproven := !slices.ContainsFunc(runs, func(r *run) bool { return r.earlier > 0 })
	_, err = runner.Run(ctx, queue, runner.Options{Concurrency: client.Concurrency, Progress: e.Meter, Unproven: unproven})
	return results, cmp.Or(err, closeAll(runs))
}

// Refresh brings a job's predictions file up to date with its plan, and asks nothing.
func Refresh(job Job, opts Options) error {
	opts.AskAgain = true
	e := &evaluation{opts: opts}
	r, err := e.open(job, new(Result))
	if err != nil {
		return err
	}
	return errors.Join(e.update([]*run{r}), r.close())
}

// An evaluation is what the runs at one endpoint share.
type evaluation struct {
	Hooks
	opts   Options
	client *chat.Client
	alone  bool // there is only one run
	warned sync.Once
}

// update brings the runs' files up to date, unless too much would then be asked again.
func (e *evaluation) update(runs []*run) error {
	var again Again
	for _, r := range runs {
		if !e.opts.AskAgain && len(r.stored.Changed) > 0 {
			left, err := r.estimate(r.Job, nil)
			if err != nil {
				return err
			}
			again.Add(left.Again)
		}
	}
	if err := again.Check(""); err != nil {
		return err
	}
	for _, r := range runs {
		if changes := r.changes(); changes != "" {
			fmt.Fprintf(e.opts.log(), "Since %s was written: %s.\n", r.Output, changes)
		}
		origin := prediction.Origin{Build: r.Plan.Build.Dir}
		if err := cmp.Or(r.stored.Save(r.predictions.Replace), origin.Save(r.Output)); err != nil {
			return err
		}
	}
	return nil
}

func closeAll(runs []*run) error {
	var errs []error
	for _, r := range runs {
		errs = append(errs, r.close())
	}
	return errors.Join(errs...)
}

// buildOrder numbers the clips about as a build finishes them: a video's together.
func buildOrder(rel *release.Release) map[string]int {
	var videos [][]string
	places := map[string]int{}
	for i := range rel.Clips {
		video := rel.Clips[i].Video()
		if _, known := places[video]; !known {
			places[video], videos = len(videos), append(videos, nil)
		}
		videos[places[video]] = append(videos[places[video]], rel.Clips[i].ID)
	}
	order := map[string]int{}
	for i, id := range slices.Concat(videos...) {
		order[id] = i
	}
	return order
}

// schedule orders the requests by clip. Those that failed before come last, so that no rerun stops
// where the last one did while others are still to be tried.
func schedule(runs []*run) []runner.Job {
	type queued struct {
		runner.Job
		failed, clip int
	}
	var queue []queued
	clips := map[string]int{}
	if runs[0].Admit != nil {
		clips = buildOrder(runs[0].Plan.Build.Release)
	}
	for _, r := range runs {
		for _, i := range r.toAsk {
			q := queued{Job: runner.Job{
				Name: r.Plan.ID(i), Group: r.Plan.ClipID(i),
				Do:      func(ctx context.Context) error { return r.ask(ctx, i) },
				Prepare: func(ctx context.Context) bool { return r.prepare(ctx, i) },
			}}
			r.Plan.Expect(i)
			if _, known := clips[q.Group]; !known {
				clips[q.Group] = len(clips)
			}
			if _, failed := r.stored.Failed[i]; failed {
				q.failed = 1
			}
			q.clip = clips[q.Group]
			queue = append(queue, q)
		}
	}
	slices.SortStableFunc(queue, func(a, b queued) int { return cmp.Or(a.failed-b.failed, a.clip-b.clip) })
	jobs := make([]runner.Job, len(queue))
	for i, q := range queue {
		jobs[i] = q.Job
	}
	return jobs
}
