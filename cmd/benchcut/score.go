package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score PREDICTIONS.jsonl...",
		Short: "Give a benchmark's metrics, with intervals, baselines and coverage",
		Long: `Score what eval wrote, what a benchmark's own toolkit wrote or, with --gold, the results of
OpenAI batches. Each score comes with its 95% confidence interval, the chance level, and the score
of the best constant answer. Two runs of one task are also compared, on the items that both
were asked in the same way.

Replies are graded by --release, or else by the release of the build that they were asked of.
A file whose build cannot be found is graded by the gold answers stored in it.`,
		Example: `  benchcut score gpt-5.jsonl qwen.jsonl
  benchcut score batch_output.jsonl batch_errors.jsonl --gold requests/gold.jsonl --json
  benchcut score gpt-5.jsonl --release my-bench-1.1
  benchcut score open.jsonl --judge gpt-5
  benchcut score test.jsonl --submission submission.jsonl --build out`,
		Args: cobra.MinimumNArgs(1),
	}
	var options benchcut.ScoreOptions
	var asJSON bool
	var submission string
	addFlags(cmd, func(s *option.Set) {
		s.Switch(&asJSON, "json", "print the scores as JSON")
		score.Declare(s, &options)
		config.DeclareJudge(s, &options.Judge)
		s.Path(&submission, "submission", option.File,
			"write the answers to this `FILE`, as the benchmark takes a submission")
	})
	addGradingFlags(cmd, &options)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Judge.Progress = cmd.ErrOrStderr()
		scores, err := benchcut.Score(cmd.Context(), args, options)
		if err != nil {
			return err
		}
		printNotes(cmd, scores.Warnings)
		if submission != "" {
			questions := options.Release
			if questions == nil && options.Build != nil {
				questions = options.Build.Release
			}
			answered, wanted, err := scores.Submit(questions, submission)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s, with answers to %d of %d questions.\n",
				submission, answered, wanted)
		}
		if asJSON {
			return printJSON(cmd, scores)
		}
		return scores.Print(cmd.OutOrStdout())
	}
	return cmd
}
