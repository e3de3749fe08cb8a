// Package runner makes many calls to a model: it keeps a number of them under way, tells one bad
// request from an endpoint that is down, and keeps results in a journal, so that a run can resume.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
)

// DefaultConcurrency is the default number of requests in flight.
const DefaultConcurrency = 8

// A Job is work that makes one call at a time: a single request, or all the stages of one clip.
type Job struct {
	Name string // for messages
	// Group names what the job has in common with others, usually a clip. Failures within one group
	// do not make the endpoint seem down. Empty means a group of its own.
	Group string
	// Prepare, which may be nil, runs ahead of Do, for several groups at once. It is for filling a cache, so
	// that no worker's time goes to that. Do meets its errors again, and reports them. If it returns false,
	// the job is skipped.
	Prepare func(ctx context.Context) (wanted bool)
	// Do makes the calls and stores their results. Its error fails this job alone, unless it comes
	// from Stop or is a *chat.Error with a fatal cause.
	Do func(ctx context.Context) error

	place int // among the run's jobs
}

// Progress is told about a run from several goroutines. A *progress.Meter is one.
type Progress interface {
	Step(line string) // once for each job that has ended
	Printf(format string, args ...any)
}

// Options say how to run.
type Options struct {
	Concurrency int // 0 for DefaultConcurrency
	Progress    Progress
	// Unproven says that no earlier run got an answer to such requests. Only then can rejections end the run,
	// since what is left for a rerun may be just the requests that the server does not take.
	Unproven bool
}

// A Result counts a run's jobs. Those that a stop kept from running are in neither count.
type Result struct {
	Done   int
	Failed int
}

// Other is the cause of a failure that was not a call's.
const Other chat.Cause = "other"

// Stop marks a job's error as one that ends the run, such as a full disk or a spent budget. Jobs
// under way are paid for, so they are awaited. Run returns err.
func Stop(err error) error { return stopError{err} }

type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

// errDown is wrapped by the error of a run that ended because request after request failed.
var errDown = errors.New("the endpoint seems to be down")

const (
	// After this many outages in a row, the rest of a group waits until all others have run.
	suspectAfter = 2
	// While there are other groups to try, outages must touch this many to end the run.
	downGroups = 4
	// If the endpoint has answered others, up to this many postponed jobs all get their try.
	fewPostponed = 200
	// Further failures of one cause are counted, but not shown.
	maxShown = 20
)

// Run does the jobs in their order. An error says why it stopped early; the Result then counts
// what was done.
func Run(ctx context.Context, jobs []Job, opts Options) (Result, error) {
	opts.Concurrency = cmp.Or(opts.Concurrency, DefaultConcurrency)
	r := &run{Options: opts, failures: map[chat.Cause]int{}, outages: map[string]int{}, suspects: map[string]bool{}}
	jobs, r.ended = slices.Clone(jobs), make([]bool, len(jobs))
	for i := range jobs {
		jobs[i].place = i
	}
	r.pass(ctx, jobs)
	if errors.Is(r.stop, errRejections) {
		r.sampleTheRest(ctx, jobs)
	}
	r.lastPass = true
	r.tryAll = r.result.Done > 0 && len(r.postponed) <= fewPostponed
	r.pass(ctx, r.postponed)
	return r.result, cmp.Or(ctx.Err(), r.stop)
}

type run struct {
	Options
	lastPass bool // only postponed jobs are left
	tryAll   bool // and no number of outages ends the run

	mu        sync.Mutex
	result    Result
	stop      error
	failures  map[chat.Cause]int
	inARow    int            // outages since the last success
	outages   map[string]int // the same, by group
	suspects  map[string]bool
	postponed []Job
	ended     []bool // by place
	rejected  int    // before the first success
	rejection error  // the latest
}

func (r *run) pass(ctx context.Context, jobs []Job) {
	halted, halt := context.WithCancel(ctx) // it ends once no further job is to start
	defer halt()
	if r.stopped(ctx) {
		return
	}
	ready := make(chan Job, max(r.Concurrency, 16))
	var workers sync.WaitGroup
	var took atomic.Int64
	for range min(r.Concurrency, len(jobs)) {
		workers.Go(func() {
			for job := range ready {
				if r.admit(ctx, job) {
					began := time.Now()
					r.count(ctx, job, job.Do(ctx))
					took.Store(int64(time.Since(began)))
				}
				if r.stopped(ctx) {
					halt()
				}
			}
		})
	}
	for job, wanted := range prepared(halted, jobs, func() time.Duration { return time.Duration(took.Load()) }) {
		if wanted {
			ready <- job
		} else {
			r.ended[job.place] = true
			r.Progress.Step("")
		}
	}
	close(ready)
	workers.Wait()
}

func (r *run) stopped(ctx context.Context) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stop != nil || ctx.Err() != nil
}

// admit reports whether a job is to run now, and postpones one whose group keeps failing.
func (r *run) admit(ctx context.Context, job Job) bool {
	if r.stopped(ctx) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.lastPass && r.suspects[job.Group] {
		r.postponed = append(r.postponed, job)
		return false
	}
	return true
}

func (r *run) count(ctx context.Context, job Job, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended[job.place] = true
	if stop, ok := errors.AsType[stopError](err); ok {
		r.end(stop.error)
		return
	}
	if err == nil {
		r.result.Done++
		r.inARow = 0
		clear(r.outages)
		r.Progress.Step("")
		return
	}
	if ctx.Err() != nil {
		return
	}
	cause := cmp.Or(chat.CauseOf(err), Other)
	r.result.Failed++
	r.failures[cause]++
	if chat.CauseOf(err).Fatal() {
		r.end(err)
		return
	}
	if n := r.failures[cause]; n <= maxShown {
		r.Progress.Printf("failed: %s: %v", job.Name, err)
	} else if n == maxShown+1 {
		r.Progress.Printf("further failures of this kind (%s) are only counted", cause)
	}
	r.Progress.Step("")
	if cause.Transient() {
		r.countOutage(job)
	} else if cause.Rejection() {
		r.countRejection(err)
	}
}

// end keeps the first reason to stop, unless that was only a suspicion.
func (r *run) end(why error) {
	if r.stop == nil || errors.Is(r.stop, errRejections) {
		r.stop = why
	}
}

func (r *run) countOutage(job Job) {
	group := cmp.Or(job.Group, fmt.Sprint("job ", r.inARow))
	r.inARow++
	if r.outages[group]++; r.outages[group] >= suspectAfter {
		r.suspects[group] = true
	}
	if r.tryAll || r.inARow < max(8, 2*r.Concurrency) || !r.lastPass && len(r.outages) < downGroups {
		return
	}
	var alternative string
	if len(r.outages) == 1 {
		alternative = ", or cannot take " + group
	}
	r.stop = cmp.Or(r.stop, fmt.Errorf("%d requests in a row failed despite retries, so %w%s; "+
		"run the same command again to resume", r.inARow, errDown, alternative))
}
