package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/model/importer"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import REPLIES... --release RELEASE --model NAME -o PREDICTIONS.jsonl",
		Short: "Convert another program's replies, or a submission, to predictions",
		Long: `Write a predictions file that score, report and audit read like one from eval. REPLIES are any of:

  your own script's replies     {"item_id": ..., "reply": ...} a line, a JSON array, or a CSV
  a batch's output and errors   of a pack; or {"custom_id": ..., "reply": ...} a line
  lmms-eval's sample log        of a pack, or of its own task for the benchmark
  a submission                  as score --submission writes it

A null reply is a failed request, and is not scored. An empty or unreadable one counts as wrong.`,
		Example: `  benchcut import replies.jsonl --release Video-MME --model my-model -o my-model.jsonl
  benchcut import output.jsonl errors.jsonl --gold pack/gold.jsonl --release my-bench --model gpt-5 -o gpt-5.jsonl
  benchcut import submission.json --release my-bench --model team-a -o board/team-a.jsonl`,
		Args: cobra.MinimumNArgs(1),
	}
	var options benchcut.ImportOptions
	addFlags(cmd, func(s *option.Set) { importer.Declare(s, &options) })
	for _, name := range []string{"release", "model", "out"} {
		_ = cmd.MarkFlagRequired(name)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Release, err = load.Release(cmd.Context(), options.ReleasePath, options.ReleaseOptions, cmd.ErrOrStderr()); err != nil {
			return err
		}
		warnOfErrors(cmd, options.Release)
		imported, err := benchcut.Import(cmd.Context(), args, options)
		if err != nil {
			return err
		}
		for _, note := range imported.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		printNotes(cmd, imported.Warnings)
		return imported.Print(cmd.OutOrStdout())
	}
	return cmd
}
