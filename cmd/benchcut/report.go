package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report PREDICTIONS.jsonl...",
		Short: "Turn predictions into a paper's tables",
		Long: `Write the results of any number of models as Markdown, CSV, LaTeX or one offline HTML page.

Models are rows, beside chance, the best constant answer and the paper's published figures.
Each figure has its interval and coverage. All pairs of models are compared on their common
items, and each ablation with the model's reference condition. The report ends with a
paragraph for a paper's methods section.`,
		Example: `  benchcut report out/predictions/*.jsonl --by source,dimension
  benchcut report gpt-5.jsonl qwen.jsonl --format latex -o table.tex
  benchcut report gpt-5.jsonl qwen.jsonl --build out -o report.html`,
		Args: cobra.MinimumNArgs(1),
	}
	var options benchcut.ReportOptions
	addFlags(cmd, func(s *option.Set) {
		s.Text(&options.Format, "format",
			"the `FORMAT`: md, csv, latex or html (default: by the extension of -o, or md)",
		).Choices = []string{"md", "csv", "latex", "html"}
		s.Path(&options.Out, option.Out, option.File, "write to this `FILE` (default: standard output)")
		report.Declare(s, &options)
	})
	addGradingFlags(cmd, &options.Score)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Progress = cmd.ErrOrStderr()
		tables, err := benchcut.Report(cmd.Context(), args, options)
		if err != nil {
			return err
		} else if options.Out == "" {
			return tables.Write(cmd.OutOrStdout())
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", options.Out)
		return nil
	}
	return cmd
}
