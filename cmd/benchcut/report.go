package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report PREDICTIONS.jsonl...",
		Short: "Turn predictions into a paper's tables",
		Long: `Write the results of any number of models as Markdown, CSV, LaTeX or one offline HTML page.

Models are rows, beside chance, the best constant answer and the paper's published figures.
Each figure has its interval and coverage. All pairs of models are compared on their common
items, and a model's other settings with its full one. A paragraph for a paper's methods
comes last.`,
		Example: `  benchcut report out/predictions/*.jsonl --by source,dimension
  benchcut report gpt-5.jsonl qwen.jsonl --format latex -o table.tex
  benchcut report gpt-5.jsonl qwen.jsonl --build out -o report.html`,
		Args: cobra.MinimumNArgs(1),
	}
	var formatName, out string
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&formatName, "format", "",
		"the `FORMAT`: md, csv, latex or html (default: by the extension of -o, or md)")
	flags.StringVarP(&out, "out", "o", "", "write to this `FILE` (default: standard output)")
	grading := addGradingFlags(cmd)
	reporting := addReportFlags(cmd)
	formats := []string{"md", "csv", "latex", "html"}
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, err := report.FormatOf(formatName, out)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(args, func(path string) bool { return state.SameFile(path, out) }) {
			return option.Errorf("-o names one of the predictions files, which the report would replace")
		}
		options, err := reporting.resolve()
		if err != nil {
			return err
		}
		options.Page, options.Dir = format.Name == report.HTML.Name, filepath.Dir(out)
		if options.Score.Release, options.Score.Build, err = grading.open(); err != nil {
			return err
		}
		made, err := report.Make(cmd.Context(), args, options)
		if err != nil {
			return err
		}
		printNotes(cmd, made.Warnings)
		if out == "" {
			return made.Write(cmd.OutOrStdout(), format)
		}
		write := func(w io.Writer) error { return made.Write(w, format) }
		if err := report.Output.To(cmd.ErrOrStderr()).Write(out, write); err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", out)
		return nil
	}
	return cmd
}

// reportFlags say what a report shows, alike for report and a study.
type reportFlags struct {
	options report.Options
	scoring benchcut.ScoreOptions
}

func addReportFlags(cmd *cobra.Command) *reportFlags {
	f := new(reportFlags)
	cmd.Flags().StringSliceVar(&f.options.By, "by", nil,
		"make columns of one `GROUPING` or two, such as source,dimension (default: the task's own, side by side)")
	cmd.Flags().BoolVar(&f.options.NoPublished, "no-published", false, "leave out the paper's published figures")
	addScoringFlags(cmd, &f.scoring)
	return f
}

func (f *reportFlags) resolve() (o report.Options, err error) {
	o, s := f.options, f.scoring
	o.Score = score.Options{
		Gold: s.Gold, Reparse: s.Reparse, Circular: s.Circular, Recognize: benchmarks.Recognize,
	}
	if err = o.Check(); err == nil && s.Subset != "" {
		o.Score.Subset, err = score.ReadSubset(s.Subset)
	}
	return o, err
}
