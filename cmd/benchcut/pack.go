package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/sys/option"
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
pack. Items whose clip is not in the build are left out and counted. A clip whose video
cannot be decoded is left out and named, and the exit status is then 1.

A dataset that has no questions is packed as its clips, with their labels and captions, as
parquet or webdataset in video2dataset's layout. So is one whose tasks are all optional, unless
--task names one. --fps, --short-side and --crop write small copies of the clips for training.`,
		Example: `  benchcut pack out --format openai --model gpt-5 --task 2 -o requests
  benchcut pack out --format parquet -o dataset
  benchcut pack out --format lmms-eval --frames 16 -o tasks
  benchcut pack out --format sharegpt --validation 0.05 -o train
  benchcut pack out --format webdataset --fps 2 --short-side 224 --crop 224 -o shards`,
		Args: cobra.ExactArgs(1),
	}
	var options benchcut.PackOptions
	addFlags(cmd, func(s *option.Set) { pack.Declare(s, &options) })
	_ = cmd.MarkFlagRequired("format")
	_ = cmd.MarkFlagRequired("out")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		build, err := benchcut.OpenBuild(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		warnOfErrors(cmd, build.Release)
		options.Progress = cmd.ErrOrStderr()
		options.Program, _ = os.Executable() // a harness also looks on its PATH
		result, err := benchcut.Pack(cmd.Context(), build, options)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), result)
		if len(result.Failed) > 0 {
			return errReported
		}
		return nil
	}
	return cmd
}
