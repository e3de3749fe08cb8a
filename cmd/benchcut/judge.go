package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/release"
)

// judgeFlags name a model that judges open answers. It never shares the judged model's endpoint or
// key, unless they are named for it too.
type judgeFlags struct{ options benchcut.JudgeOptions }

func addJudgeFlags(cmd *cobra.Command) *judgeFlags {
	f := new(judgeFlags)
	o, flags := &f.options, cmd.Flags()
	flags.StringVar(&o.Model, "judge", "",
		"have this `MODEL` judge open answers; its verdicts are kept beside the predictions")
	flags.StringVar(&o.BaseURL, "judge-base-url", "",
		"the judge's endpoint, a `URL` (default: from the environment, or OpenAI)")
	flags.StringVar(&o.APIKeyEnv, "judge-api-key-env", "", "take the judge's key from this environment `VARIABLE`")
	return f
}

// resolve checks the flags and the judge's endpoint. It gives nil where no judge is named.
func (f *judgeFlags) resolve() (*judge.Judge, error) {
	switch o := f.options; {
	case o.Model != "":
		return judge.New(o.Model, chat.Environment{BaseURL: o.BaseURL, KeyName: o.APIKeyEnv})
	case o.BaseURL != "" || o.APIKeyEnv != "":
		return nil, usagef("name the model that judges with --judge")
	}
	return nil, nil
}

// check refuses a judge that could not do its work, before the answers are paid for.
func (f *judgeFlags) check(build *benchcut.BuildFolder, asked request.Options) error {
	j, err := f.resolve()
	if j == nil {
		return err
	}
	if err := j.Endpoint.Check(); err != nil {
		return fmt.Errorf("the judge's endpoint, which --judge-base-url names: %w", err)
	}
	plan, err := request.PlanOne(build, asked)
	if err == nil && plan.Run.Task.Answer.Kind != release.Open {
		return usagef("task %s has no open answers, so --judge does not apply", plan.Run.Task.Name)
	}
	return err
}

// run has the judge, if there is one, give its verdicts on a predictions file.
func (f *judgeFlags) run(cmd *cobra.Command, predictions string) error {
	if f.options.Model == "" {
		return nil
	}
	options := benchcut.ScoreOptions{Judge: f.options}
	options.Judge.Progress = cmd.ErrOrStderr()
	scores, err := benchcut.Score(cmd.Context(), []string{predictions}, options)
	if err == nil {
		printNotes(cmd, scores.Warnings)
	}
	return err
}
