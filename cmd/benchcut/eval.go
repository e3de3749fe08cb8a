package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval OUT --model NAME --task TASK -o PREDICTIONS.jsonl",
		Short: "Ask a model a task's questions through an OpenAI-compatible endpoint",
		Long: `Ask a model each question of one task, and write each reply as it arrives. Running the
same command again asks only what has no reply yet, or has changed since its reply.

The endpoint is --base-url, or else $BENCHCUT_BASE_URL, the benchmark's own variable (such as
$PIVOTS_BASE_URL), $OPENAI_BASE_URL or OpenAI. The key is in $BENCHCUT_API_KEY, the benchmark's
variable ($PIVOTS_API_KEY) or $OPENAI_API_KEY. The last goes only to OpenAI or to
$OPENAI_BASE_URL, unless --api-key-env names it. A local endpoint needs no key.

Exits 1 if some request failed. Such a request is never scored as a wrong answer.`,
		Example: `  benchcut eval out --model gpt-5 --task 2 --dry-run
  benchcut eval out --model gpt-5 --task 1 --setting joint -o gpt-5.jsonl
  benchcut eval out --model Qwen/Qwen3-VL-8B-Instruct --base-url http://localhost:8000/v1 --task 2 -o qwen.jsonl`,
		Args: cobra.ExactArgs(1),
	}
	var options benchcut.EvalOptions
	var dryRun bool
	addFlags(cmd, func(s *option.Set) {
		s.Path(&options.Out, option.Out, option.File, "the predictions `FILE` to write or resume")
		eval.Declare(s, &options)
		s.Switch(&dryRun, "dry-run", "show the first request, count the rest, and send nothing")
	})
	_ = cmd.MarkFlagRequired("model")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Out == "" && !dryRun {
			return option.Errorf("name the predictions file with -o")
		}
		build, err := benchcut.OpenBuild(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		warnOfErrors(cmd, build.Release)
		options.Progress = cmd.ErrOrStderr()
		if dryRun {
			return eval.DryRun(cmd.Context(), cmd.OutOrStdout(), build, options)
		}
		result, err := benchcut.Evaluate(cmd.Context(), build, options)
		if err == nil || result.Answered > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		failures := errors.Join(
			eval.Failures(result.Failed, result.FailedBy[string(chat.Refused)]), judge.Failures(result.FailedVerdicts))
		if err = cmp.Or(err, failures); err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Next: benchcut score", options.Out)
		}
		return err
	}
	return cmd
}
