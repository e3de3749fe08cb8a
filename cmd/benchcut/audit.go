package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/audit"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/output"
)

func newAuditCommand() *cobra.Command {
	var (
		opts                audit.Options
		build, page, subset string
		predictions         []string
		asJSON, strict      bool
	)
	cmd := &cobra.Command{
		Use:   "audit RELEASE [--build OUT] [--predictions FILE...]",
		Short: "Find shortcuts by which a release's questions can be answered without watching",
		Long: `Find shortcuts by which a release's questions can be answered without watching.

Each check compares a shortcut's score with chance. It is flagged only where its lead is
statistically significant, so a release without shortcuts is seldom flagged.`,
		Example: `  benchcut audit my-bench --strict
  benchcut audit my-bench --build out --page audit.html --subset hard.jsonl
  benchcut audit my-bench --predictions out/predictions/*.jsonl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(predictions) > 0 { // a shell's glob puts the other files after the first
				return cobra.MinimumNArgs(1)(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	reading := addReleaseFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&build, "build", "", "also check the transcripts and footage of the build in `OUT`")
	flags.StringArrayVar(&predictions, "predictions", nil, "also check models' answers in each `FILE` that follows")
	flags.StringVar(&opts.Split, "split", "", "audit only the items of the split `NAME`")
	flags.BoolVar(&strict, "strict", false, "exit with status 1 if any check is flagged")
	flags.BoolVar(&asJSON, "json", false, "write the report, with each check's items, as JSON")
	flags.StringVar(&page, "page", "", "also write the report, with plots, to the HTML `FILE`")
	flags.StringVar(&subset, "subset", "", "write the items that no shortcut solves to `FILE`, for score and report")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := output.Local(subset); err != nil {
			return err
		}
		reading.Build = build
		rel, err := reading.open(args[0])
		if err != nil {
			return err
		}
		if build != "" {
			if opts.Build, err = manifest.Open(build); err != nil {
				return err
			}
		}
		reader, err := score.NewReader(score.Options{Release: rel, Build: opts.Build})
		if err != nil {
			return err
		}
		if opts.Predictions, err = reader.Read(cmd.Context(), append(predictions, args[1:]...)...); err != nil {
			return err
		}
		for _, run := range opts.Predictions {
			printNotes(cmd, run.Warnings)
		}
		report, err := audit.Run(cmd.Context(), rel, opts)
		if err != nil {
			return err
		}
		if err := writeIfNamed(audit.PageOutput.To(cmd.ErrOrStderr()), page, report.WritePage); err != nil {
			return err
		}
		if err := writeIfNamed(audit.SubsetOutput.To(cmd.ErrOrStderr()), subset, report.WriteSubset); err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd, report)
		} else {
			err = report.Print(cmd.OutOrStdout())
		}
		if unread := warnOfErrors(cmd, rel); err == nil && (unread || strict && report.Flagged > 0) {
			return errReported
		}
		return err
	}
	return cmd
}

func writeIfNamed(kind output.Kind, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	return kind.Write(path, write)
}
