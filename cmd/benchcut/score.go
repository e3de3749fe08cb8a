package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/score"
)

func newScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score PREDICTIONS.jsonl...",
		Short: "Give a benchmark's metrics, with intervals, baselines and coverage",
		Long: `Score what eval wrote, what a benchmark's own toolkit wrote or, with --gold, the results of
OpenAI batches. Beside each figure stand its 95% interval, chance, and what the best constant
answer gets on the same items. Two runs of one task are also compared on their common items.`,
		Example: `  benchcut score gpt-5.jsonl qwen.jsonl
  benchcut score batch_output.jsonl batch_errors.jsonl --gold requests/gold.jsonl --json
  benchcut score test.jsonl --submission submission.jsonl --build out`,
		Args: cobra.MinimumNArgs(1),
	}
	var options score.Options
	var asJSON bool
	var submission, buildDir string
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Gold, "gold", "", "the files are a batch's results, and this `FILE` is its pack's gold.jsonl")
	flags.BoolVar(&asJSON, "json", false, "print the scores as JSON")
	flags.Uint64Var(&options.Seed, "seed", 0, "the `SEED` of the bootstrap")
	flags.BoolVar(&options.Reparse, "reparse", false, "read the raw replies again, instead of trusting each line's pred")
	flags.StringVar(&submission, "submission", "", "write the answers to items whose gold is kept back to this `FILE`, in the benchmark's format")
	flags.StringVar(&buildDir, "build", "", "the build, `OUT`, whose questions --submission lists")
	cmd.MarkFlagsRequiredTogether("submission", "build")
	_ = cmd.MarkFlagDirname("build")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := score.Files(args, options)
		if err != nil {
			return err
		}
		printNotes(cmd, result.Warnings)
		if submission != "" {
			build, err := manifest.Open(buildDir)
			if err != nil {
				return err
			}
			answered, wanted, err := result.Submit(build.Release, submission)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s, with answers to %d of %d questions.\n", submission, answered, wanted)
		}
		if asJSON {
			return printJSON(cmd, result)
		}
		return result.Print(cmd.OutOrStdout())
	}
	return cmd
}
