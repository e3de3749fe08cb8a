package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

func newPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pack OUT --format FORMAT -o DIR",
		Short: "Write a build's requests in a format that other tools read",
		Long: `Write what a model is to be shown about each item of a build.

  openai       input files for OpenAI's Batch API, split at its limits; needs --model
  parquet      a Hugging Face dataset, with its card
  webdataset   tar shards
  inspect      a JSON Lines dataset for Inspect
  sharegpt     conversations for fine-tuning with LLaMA-Factory

The gold answers go to DIR/gold.jsonl, which appears last: a folder that has it holds a whole
pack. Items whose clip is not in the build are left out and counted.`,
		Example: `  benchcut pack out --format openai --model gpt-5 --task 2 -o requests
  benchcut pack out --format parquet -o dataset
  benchcut pack out --format sharegpt --validation 0.05 -o train`,
		Args: cobra.ExactArgs(1),
	}
	var options pack.Options
	var shardSize string
	flags := cmd.Flags()
	flags.StringVar(&options.Format, "format", "", "the `FORMAT`: "+strings.Join(pack.Formats, ", "))
	flags.StringVarP(&options.Dir, "out", "o", "", "the `DIR` to write to")
	requests := addRequestFlags(cmd, "pack only this `TASK` (default: all that the other flags fit)")
	flags.StringVar(&shardSize, "shard-size", "200MB", "start a new file at this `SIZE` (openai, parquet, webdataset)")
	flags.Float64Var(&options.Validation, "validation", 0, "keep this `SHARE` of the videos, such as 0.1, out of training (sharegpt)")
	_ = cmd.MarkFlagRequired("format")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(pack.Formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.ShardBytes, err = cache.ParseSize(shardSize); err != nil {
			return usagef("--shard-size: %w", err)
		}
		plans, err := requests.plans(cmd, args[0])
		if err != nil {
			return err
		}
		options.WithVideo = requests.options.WithVideo
		if err := options.Check(plans[0].Run); err != nil {
			return usageError{err}
		}
		for _, plan := range plans {
			printNotes(cmd, plan.Notes)
			fmt.Fprintln(cmd.OutOrStdout(), plan.Summary())
		}
		options.Progress = cmd.ErrOrStderr()
		result, err := pack.Write(cmd.Context(), plans, options)
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		return err
	}
	return cmd
}
