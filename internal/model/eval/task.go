package eval

import (
	"cmp"
	"context"
	"fmt"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// Task asks the one task of a build that the options choose, and then their judge. A request that fails
// is counted, and is no error. After an error, the Result counts what was done.
func Task(ctx context.Context, build *manifest.Build, opts Options) (Result, error) {
	if opts.Model == "" || opts.Out == "" {
		return Result{}, option.Errorf("name the model with %s, and the predictions file with %s", option.Model, option.Out)
	}
	job, err := planTask(build, opts)
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(job.Plan.CheckSources(ctx), checkJudge(opts.Judge)); err != nil {
		return Result{}, err
	}
	result, err := Run(ctx, job, opts)
	if err != nil || opts.Judge.Model == "" || result.Answered+result.Earlier == 0 {
		return result, err
	}
	opts.Judge.Progress = cmp.Or(opts.Judge.Progress, opts.Progress)
	reader, err := score.NewReader(score.Options{Judge: opts.Judge})
	if err != nil {
		return result, err
	}
	runs, err := reader.Read(ctx, opts.Out)
	for _, run := range runs {
		progress.Warn(opts.log(), run.Warnings...)
	}
	result.FailedVerdicts = reader.Judge.Failed
	return result, err
}

// planTask plans the task's requests, and tells the user of them.
func planTask(build *manifest.Build, opts Options) (Job, error) {
	if err := option.CheckRanges(Declare, opts); err != nil {
		return Job{}, err
	}
	plan, err := request.PlanOne(build, opts.RequestOptions)
	if err != nil {
		return Job{}, err
	}
	progress.Warn(opts.log(), plan.Notes...)
	fmt.Fprintln(opts.log(), plan.Summary())
	return Job{Plan: plan, Output: opts.Out}, nil
}

// checkJudge refuses a judge that could not do its work, before the answers are paid for.
func checkJudge(opts config.JudgeOptions) error {
	j, err := judge.New(opts)
	if j == nil {
		return err
	}
	if err := j.Endpoint.Check(); err != nil {
		return fmt.Errorf("the judge's endpoint, which %s names: %w", config.JudgeURL, err)
	}
	return nil
}
