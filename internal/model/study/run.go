package study

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// Run does whatever of the study is missing, and reports on all that is answered. The main tables
// go to results, and progress to log. The error names each part that could not be done; the rest
// is finished.
func (s *Study) Run(ctx context.Context, results, log io.Writer) error {
	summary, err := build.Run(ctx, s.Release, s.build)
	if summary != nil {
		summary.Print(log)
	}
	if err != nil {
		return err
	}
	b, err := manifest.Open(s.out)
	if err != nil {
		return err
	}
	notes, err := s.estimate(b)
	if err != nil {
		return err
	}
	warn(log, notes)

	var faults []error
	if summary.Failed() {
		faults = append(faults, errors.New("some clips could not be built, and their items are left out"))
	}
	spent := &budget{Limits: s.Limits}
	faults = append(faults, s.ask(ctx, b, spent, log)...)
	faults = append(faults, s.judge(ctx, spent, log)...)
	if err := ctx.Err(); err != nil {
		return err
	}
	faults = append(faults, s.writeReport(ctx, b, results, log))

	// Every endpoint meets the same limit.
	if i := slices.IndexFunc(faults, isLimit); i >= 0 {
		limit := fmt.Errorf("%w; the same command goes on, up to that limit again", faults[i])
		faults = append(slices.DeleteFunc(faults, isLimit), limit)
	}
	return errors.Join(faults...)
}

func isLimit(err error) bool { return errors.Is(err, errLimit) }

func warn(log io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(log, "benchcut: warning:", warning)
	}
}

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

// ask lets all endpoints work at once. The models of one endpoint take turns, so that it gets no
// more than its concurrency, and need hold only one of them.
func (s *Study) ask(ctx context.Context, b *manifest.Build, spent *budget, log io.Writer) []error {
	var unfinished []*run
	total, earlier := 0, 0
	for _, r := range s.runs {
		total, earlier = total+r.left.Requests, earlier+r.left.Earlier
		if r.left.Requests > 0 {
			unfinished = append(unfinished, r)
		}
	}
	a := &asker{build: b, budget: spent, meter: progress.New(log, "requests", total)}
	var endpoints sync.WaitGroup
	for _, atEndpoint := range groupBy(unfinished, func(r *run) string { return r.Eval.Endpoint.URL.String() }) {
		endpoints.Go(func() {
			for _, alike := range groupBy(atEndpoint, (*run).client) {
				a.askModel(ctx, alike)
			}
		})
	}
	endpoints.Wait()
	a.meter.Close()

	text := fmt.Sprintf("%s: %s answered, %d failed, %d answered earlier", plural.Count(len(s.runs), "run"),
		plural.Count(a.answered, "request"), a.failed, earlier)
	if spent.cost > 0 {
		text += "; cost " + money(spent.cost)
	}
	fmt.Fprintln(log, text)
	if a.failed > 0 {
		a.faults = append(a.faults,
			fmt.Errorf("%d of the requests failed, and are not scored; the same command asks them again", a.failed))
	}
	return a.faults
}

// client is equal for runs that can share one pool of requests.
func (r *run) client() string {
	o := r.Eval
	return fmt.Sprintln(r.Request.Model, r.price, o.Endpoint, o.Client.Concurrency, o.Client.Retries, o.Client.Timeout,
		o.Client.Stream, o.Limit, o.EndpointMoved, o.AskRefused)
}

type asker struct {
	build  *manifest.Build
	budget *budget
	meter  *progress.Meter

	mu               sync.Mutex
	answered, failed int
	faults           []error
}

// askModel asks all of a model's runs together, so that requests about one clip follow each other.
func (a *asker) askModel(ctx context.Context, runs []*run) {
	defer a.meter.Begin(runs[0].Request.Model)()
	err := a.askTogether(ctx, runs)
	byInput := groupBy(runs, func(r *run) [3]bool {
		return [3]bool{r.identity.NoVideo, r.identity.WithVideo, r.identity.WithAudio}
	})
	if chat.CauseOf(err) != chat.UnsupportedPart || len(byInput) == 1 {
		a.note(runs[0], err)
		return
	}
	// A model that takes no sound, say, can still do its other runs.
	for _, alike := range byInput {
		a.note(alike[0], a.askTogether(ctx, alike))
	}
}

func (a *asker) askTogether(ctx context.Context, runs []*run) error {
	var jobs []eval.Job
	for _, r := range runs {
		job, err := r.job(a.build)
		if err != nil {
			return err
		}
		jobs = append(jobs, job)
	}
	options := runs[0].Eval
	spending := &account{budget: a.budget, run: runs[0]}
	options.Progress, options.Before, options.After = modelProgress{
		a.meter, runs[0].Request.Model,
	}, spending.before, spending.after
	results, err := eval.RunAll(ctx, jobs, options)

	a.mu.Lock()
	defer a.mu.Unlock()
	cutOff := 0
	for _, result := range results {
		a.answered, a.failed, cutOff = a.answered+result.Answered, a.failed+result.Failed, cutOff+result.CutOff
	}
	if cutOff > 0 {
		options.Progress.Printf("%d of the replies ran into the token limit", cutOff)
	}
	return err
}

func (a *asker) note(r *run, err error) {
	if err != nil && !isLimit(err) {
		err = fmt.Errorf("%s: %s", r.Request.Model, asKeys(err.Error()))
		a.meter.Printf("stopped: %v", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults = append(a.faults, err)
}

// modelProgress says which model a message is about.
type modelProgress struct {
	*progress.Meter
	model string
}

func (p modelProgress) Printf(format string, args ...any) {
	p.Meter.Printf("%s: %s", p.model, asKeys(fmt.Sprintf(format, args...)))
}

func (s *Study) judge(ctx context.Context, spent *budget, log io.Writer) (faults []error) {
	for _, r := range s.runs {
		if r.Judge == nil || !r.hasAnswers() {
			continue
		}
		judge := *r.Judge
		judge.Progress, judge.Before = log, func() error { return spent.reserve(0) }
		if _, err := score.Read(ctx, []string{r.output},
			score.Options{Judge: &judge, Reparse: s.report.Score.Reparse}); err != nil {
			return append(faults, fmt.Errorf("the judge %s: %w", judge.Model, err))
		}
	}
	return faults
}

func (s *Study) writeReport(ctx context.Context, b *manifest.Build, results, log io.Writer) error {
	var paths []string
	for _, r := range s.runs {
		if r.hasAnswers() {
			paths = append(paths, r.output)
		}
	}
	if paths == nil {
		return errors.New("nothing is answered, so there is no report")
	}
	options := s.report
	options.Build, options.Page, options.Dir = b, true, filepath.Join(s.out, reportDir)
	made, err := report.Make(ctx, paths, options)
	if err != nil {
		return fmt.Errorf("the report: %s", asKeys(err.Error()))
	}
	warn(log, made.Warnings)
	stem := filepath.Join(options.Dir, "report")
	for _, format := range report.Formats {
		if err := atomicfile.Write(stem+format.Extension, func(w io.Writer) error {
			return made.Write(w, format)
		}); err != nil {
			return err
		}
	}
	if err := made.WriteHeadlines(results); err != nil {
		return err
	}
	_, err = fmt.Fprintf(results, "Wrote %s.md, .csv, .tex and .html\n", stem)
	return err
}
