package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/request"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval OUT --model NAME --task TASK -o PREDICTIONS.jsonl",
		Short: "Ask a model a task's questions through an OpenAI-compatible endpoint",
		Long: `Ask a model each question of one task, and write each reply as it arrives. Running the
same command again asks only what has no reply yet.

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
	var options eval.Options
	var dryRun bool
	env := eval.Environment{Get: os.Getenv}
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "out", "o", "", "the `FILE` of predictions to write, or to go on with")
	flags.StringVar(&env.BaseURL, "base-url", "", "the endpoint's `URL`, such as http://localhost:8000/v1")
	flags.StringVar(&env.KeyName, "api-key-env", "", "take the key from this environment `VARIABLE`, whatever the host")
	requests := addRequestFlags(cmd, "the `TASK` to ask, if the benchmark has several")
	flags.IntVar(&options.Concurrency, "concurrency", eval.DefaultConcurrency, "keep `N` requests under way")
	flags.IntVar(&options.Retries, "retries", eval.DefaultRetries, "try a request `N` more times after a 429, a 5xx or a broken connection")
	flags.DurationVar(&options.Timeout, "timeout", eval.DefaultTimeout, "wait this long for one reply")
	flags.IntVar(&options.Limit, "limit", 0, "ask only the task's first `N` requests")
	flags.BoolVar(&dryRun, "dry-run", false, "show the first request, count the rest, and send nothing")
	_ = cmd.MarkFlagRequired("model")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case options.Output == "" && !dryRun:
			return usagef("name the predictions file with -o")
		case options.Concurrency < 1 || options.Retries < 0 || options.Timeout <= 0 || flags.Changed("limit") && options.Limit < 1:
			return usagef("--concurrency, --timeout and --limit must be above 0, and --retries from 0")
		}
		plans, err := requests.plans(cmd, args[0])
		if err != nil {
			return err
		}
		plan, err := request.One(plans)
		if err != nil {
			return wrongChoice(err)
		}
		env.Prefixes = []string{"BENCHCUT", strings.ToUpper(plan.Run.Benchmark)}
		if options.Endpoint, err = env.Endpoint(); err != nil {
			return wrongChoice(err)
		}
		printNotes(cmd, plan.Notes)
		fmt.Fprintln(cmd.ErrOrStderr(), plan.Summary())
		if dryRun {
			return eval.DryRun(cmd.OutOrStdout(), plan, options)
		}
		options.Progress = cmd.ErrOrStderr()
		result, err := eval.Run(cmd.Context(), plan, options)
		if err == nil || result.Answered > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		if err != nil {
			return wrongChoice(err)
		}
		if result.Failed > 0 {
			return fmt.Errorf("%d of the requests failed, and are not scored; the same command asks them again", result.Failed)
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Next: benchcut score", options.Output)
		return nil
	}
	return cmd
}
