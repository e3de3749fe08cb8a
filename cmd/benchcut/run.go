package main

import (
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/study"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run STUDY.yaml",
		Short: "Build a benchmark, evaluate each model on each run, and write the report",
		Long: `Run a whole study. Its keys are the flags of build, eval and report, and a list
means each of its values:

  release: pivots-bench
  out: out
  models:
    - {model: gpt-5}
    - {model: Qwen/Qwen3-VL-8B-Instruct, base-url: "http://localhost:8000/v1"}
  runs:
    - {task: 1, setting: [separate, joint]}
    - {task: [2, 3]}

The whole file is checked before any work. Replies go to OUT/predictions, and the report to
OUT/report. Running the same command again does only what is missing or has changed.

Exits 1 if some part could not be done or a limit was reached; the rest is finished and reported.`,
		Example: `  benchcut run --example pivots > study.yaml
  benchcut run study.yaml --dry-run
  benchcut run study.yaml --max-cost 20`,
	}
	var options benchcut.RunOptions
	var schema bool
	var example string
	addFlags(cmd, func(s *option.Set) {
		study.Declare(s, &options)
		s.Choice(&example, "example", exampleStudies(),
			"print the study of a paper, by its `NAME`: "+strings.Join(exampleStudies(), ", "))
		s.Switch(&schema, "schema", "print the JSON Schema of a study")
	})
	cmd.MarkFlagsMutuallyExclusive("example", "schema", "dry-run")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if schema || example != "" {
			return cobra.ExactArgs(0)(cmd, args)
		}
		return cobra.ExactArgs(1)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Messages name the study's keys, and only this command's own options as flags.
		option.SetSpelling(func(name option.Name) string {
			if name == eval.AskAgain {
				return asFlag(name)
			}
			return option.Key(name)
		})
		var text []byte
		var err error
		switch {
		case schema:
			text, err = study.Schema()
		case example != "":
			text, err = fs.ReadFile(data.Studies(), example+".yaml")
		default:
			options.Output, options.Progress = cmd.OutOrStdout(), cmd.ErrOrStderr()
			_, err = benchcut.Run(cmd.Context(), args[0], options)
		}
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		return err
	}
	return cmd
}

func exampleStudies() []string {
	names, _ := fs.Glob(data.Studies(), "*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}
