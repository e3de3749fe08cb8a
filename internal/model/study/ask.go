package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// groupBy keeps the order of the runs, and that of the groups' first runs.
func groupBy[K comparable](runs []*run, key func(*run) K) [][]*run {
	var groups [][]*run
	places := map[K]int{}
	for _, r := range runs {
		if _, known := places[key(r)]; !known {
			places[key(r)], groups = len(groups), append(groups, nil)
		}
		groups[places[key(r)]] = append(groups[places[key(r)]], r)
	}
	return groups
}

// askTheRest sends what the survey has found, and sums up all that was asked.
func (s *study) askTheRest(ctx context.Context, a *asker, b *manifest.Build, cache *inputs.Cache) []error {
	var unfinished []*run
	total, earlier, refused := 0, 0, 0
	for _, r := range s.runs {
		if !a.early {
			earlier, refused = earlier+r.left.Earlier, refused+r.left.Refused
		}
		if r.left.Requests+r.shared > 0 && !r.stopped {
			unfinished, total = append(unfinished, r), total+r.left.Requests
		}
	}
	slices.SortStableFunc(unfinished, func(a, b *run) int { return a.turn - b.turn })
	a.ask(ctx, unfinished, progress.New(s.Progress, "requests", total), func(r *run) (eval.Job, error) {
		return r.job(b, cache)
	})
	s.result.Earlier = earlier

	text := fmt.Sprintf("%s: %s answered, %d failed, %d answered earlier", plural.Count(len(s.runs), "run"),
		plural.Count(a.answered, "request"), a.failed, earlier)
	if a.budget.cost > 0 {
		text += "; cost " + money(a.budget.cost)
	}
	fmt.Fprintln(s.Progress, text)
	if refused > 0 {
		fmt.Fprintln(s.Progress, eval.RefusedEarlier(refused))
	}
	if err := eval.Failures(a.failed, a.refused); err != nil {
		a.problems = append(a.problems, err)
	}
	return a.problems
}

// client is equal for runs that can share one pool of requests.
func (r *run) client() string {
	o := r.options
	return fmt.Sprintln(o.Model, r.price, o.APIKeyEnv, o.BaseURL, o.Concurrency, *o.Retries, o.Timeout, o.Stream, o.Limit,
		o.EndpointMoved, o.AskRefused, r.turn)
}

// An asker sends a study's requests, and counts them.
type asker struct {
	budget *budget
	early  bool // it began while the build was under way
	// building says that its plans follow that build.
	building bool

	meter *progress.Meter
	jobOf func(*run) (eval.Job, error)

	mu               sync.Mutex
	answered, failed int
	refused          int // of those that failed
	problems         []error
}

// ask lets all endpoints work at once. The models of one endpoint take turns, so that it gets no
// more than its concurrency, and needs only one of them loaded. It closes the meter.
func (a *asker) ask(ctx context.Context, runs []*run, meter *progress.Meter, jobOf func(*run) (eval.Job, error)) {
	defer meter.Close()
	a.meter, a.jobOf = meter, jobOf
	var endpoints sync.WaitGroup
	for _, atEndpoint := range groupBy(runs, func(r *run) string { return r.endpoint }) {
		endpoints.Go(func() {
			for _, alike := range groupBy(atEndpoint, (*run).client) {
				a.askModel(ctx, alike)
			}
		})
	}
	endpoints.Wait()
}

// askModel asks all of a model's runs together, so that requests about one clip follow each other.
func (a *asker) askModel(ctx context.Context, runs []*run) {
	defer a.meter.Begin(runs[0].options.Model)()
	err := a.askTogether(ctx, runs)
	byInput := groupBy(runs, func(r *run) [3]bool {
		return [3]bool{r.identity.NoVideo, r.identity.WithVideo, r.identity.Shown().WithAudio}
	})
	if chat.CauseOf(err) != chat.UnsupportedPart || len(byInput) == 1 {
		a.note(runs, err)
		return
	}
	if a.building { // its files can be resumed only with the whole build
		return
	}
	// A model that accepts no audio, say, can still do its other runs.
	for _, alike := range byInput {
		a.note(alike, a.askTogether(ctx, alike))
	}
}

func (a *asker) askTogether(ctx context.Context, runs []*run) error {
	var jobs []eval.Job
	for _, r := range runs {
		job, err := a.jobOf(r)
		if err != nil {
			return err
		}
		jobs = append(jobs, job)
	}
	options := runs[0].options
	options.AskAgain = true // the study has checked all its runs together
	spending := &account{budget: a.budget, price: runs[0].price}
	meter := modelProgress{a.meter, options.Model}
	before := func(e eval.Size) error { return spending.before(runs[0].expected(e)) }
	hooks := eval.Hooks{Meter: meter, Before: before, After: spending.after}
	results, err := eval.RunAll(ctx, jobs, options, hooks)

	a.mu.Lock()
	defer a.mu.Unlock()
	cutOff := 0
	for _, result := range results {
		a.answered, a.failed, cutOff = a.answered+result.Answered, a.failed+result.Failed, cutOff+result.CutOff
		a.refused += result.FailedBy[string(chat.Refused)]
	}
	if cutOff > 0 {
		meter.Printf("%d of the replies were cut off by the token limit", cutOff)
	}
	return err
}

func (a *asker) note(runs []*run, err error) {
	for _, r := range runs {
		r.stopped = err != nil
	}
	if err != nil && !isLimit(err) && !errors.Is(err, context.Canceled) {
		err = errors.New(runs[0].options.Model + ": " + err.Error()) // one model's wrong option is not a wrong call of run
		a.meter.Printf("stopped: %v", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.problems = append(a.problems, err)
}

// modelProgress says which model a message is about.
type modelProgress struct {
	*progress.Meter
	model string
}

func (p modelProgress) Printf(format string, args ...any) {
	p.Meter.Printf("%s: %s", p.model, fmt.Sprintf(format, args...))
}
