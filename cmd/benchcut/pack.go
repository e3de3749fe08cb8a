package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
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
  inspect      a dataset, a task and a scorer for Inspect
  lmms-eval    a task of lmms-eval for each of the benchmark's
  sharegpt     conversations for fine-tuning with LLaMA-Factory

The gold answers go to DIR/gold.jsonl, which appears last: a folder that has it holds a whole
pack. Items whose clip is not in the build are left out and counted.

A dataset that has no questions is packed as its clips, with their labels and captions, as
parquet or webdataset in video2dataset's layout.`,
		Example: `  benchcut pack out --format openai --model gpt-5 --task 2 -o requests
  benchcut pack out --format parquet -o dataset
  benchcut pack out --format lmms-eval --frames 16 -o tasks
  benchcut pack out --format sharegpt --validation 0.05 -o train`,
		Args: cobra.ExactArgs(1),
	}
	var options benchcut.PackOptions
	var shardSize string
	flags := cmd.Flags()
	flags.StringVar(&options.Format, "format", "", "the `FORMAT`: "+strings.Join(pack.Formats, ", "))
	flags.StringVarP(&options.Out, "out", "o", "", "the `DIR` to write to")
	requests := addRequestFlags(cmd, "pack only this `TASK` (default: all that the other flags fit)")
	flags.StringVar(&shardSize, "shard-size", "200MB", "start a new file at this `SIZE` (openai, parquet, webdataset)")
	flags.Float64Var(&options.Validation, "validation", 0,
		"keep this `SHARE` of the videos, such as 0.1, out of training (sharegpt)")
	_ = cmd.MarkFlagRequired("format")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(pack.Formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.ShardBytes, err = cache.ParseSize(shardSize); err != nil {
			return usagef("--shard-size: %w", err)
		} else if options.ShardBytes < 1 {
			return usagef("--shard-size needs a size above 0")
		}
		asked, err := requests.resolve()
		if err != nil {
			return err
		}
		build, err := benchcut.OpenBuild(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		warnOfUnread(cmd, build.Release)
		options.RequestOptions, options.Progress = benchcut.RequestOptions(asked), cmd.ErrOrStderr()
		options.Program, _ = os.Executable() // a harness also looks on its PATH
		result, err := benchcut.Pack(cmd.Context(), build, options)
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		return err
	}
	return cmd
}
