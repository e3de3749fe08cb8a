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
	"github.com/benchcut/benchcut/release"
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
	grader, err := judgeOf(job.Plan, opts)
	if err != nil {
		return Result{}, err
	}
	result, err := Run(ctx, job, opts)
	if err != nil || grader == nil || result.Answered+result.Earlier == 0 {
		return result, err
	}
	scores, err := score.Files(ctx, []string{opts.Out}, score.Options{Judge: grader})
	if err == nil {
		progress.Warn(opts.log(), scores.Warnings...)
	}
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

// judgeOf refuses a judge that could not do its work, before the answers are paid for. It gives nil
// where no judge is named.
func judgeOf(plan *request.Plan, opts Options) (*judge.Judge, error) {
	if opts.Judge.Model == "" {
		return nil, nil
	}
	j, err := judge.New(opts.Judge.Model, opts.Judge.Environment())
	if err != nil {
		return nil, err
	}
	if err := j.Endpoint.Check(); err != nil {
		return nil, fmt.Errorf("the judge's endpoint, which %s names: %w", config.JudgeURL, err)
	}
	if task := plan.Run.Task; task.Answer.Kind != release.Open {
		return nil, option.Errorf("task %s has no open answers, so %s does not apply", task.Name, config.Judge)
	}
	j.Progress = cmp.Or(opts.Judge.Progress, opts.Progress)
	return j, nil
}
