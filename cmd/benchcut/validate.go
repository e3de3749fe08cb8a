package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/validate"
)

func newValidateCommand() *cobra.Command {
	var (
		printing validate.Printing
		asJSON   bool
		schema   string
	)
	cmd := &cobra.Command{
		Use:   "validate RELEASE | --schema SCHEMA FILE...",
		Short: "Check a release's records against its schemas and against each other",
		Long: `Check a release's records against its schemas and against each other.

An error is a record that cannot be read or built, or that contradicts another.
A warning is something valid that weakens the benchmark. Exit status is 1 if
there is an error, or with --strict a warning.`,
		Example: `  benchcut validate pivots-bench
  benchcut validate . --strict --github
  benchcut validate --schema record.schema.json records.jsonl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if schema != "" {
				return cobra.MinimumNArgs(1)(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	reading := addReleaseFlags(cmd)
	reading.Unworded = true
	flags := cmd.Flags()
	flags.BoolVar(&printing.Strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&printing.All, "all", false, "list every finding, not the first ten of each rule")
	flags.BoolVar(&printing.GitHub, "github", false, "write findings as GitHub Actions annotations")
	flags.BoolVar(&asJSON, "json", false, "write the report, with every finding, as JSON")
	flags.StringVar(&schema, "schema", "", "check JSON or JSON Lines files against this JSON `SCHEMA` alone")
	cmd.MarkFlagsMutuallyExclusive("json", "github")
	cmd.MarkFlagsMutuallyExclusive("schema", "benchmark")
	cmd.MarkFlagsMutuallyExclusive("schema", "mapping")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var report *validate.Report
		if schema != "" {
			report = validate.Files(schema, args...)
		} else if rel, err := reading.open(args[0]); err == nil {
			if report, err = benchcut.Validate(cmd.Context(), rel); err != nil {
				return err
			}
		} else if asJSON {
			return errors.Join(err, validate.Unreadable(err).WriteJSON(cmd.OutOrStdout()))
		} else {
			return err
		}
		var err error
		if asJSON {
			err = report.WriteJSON(cmd.OutOrStdout())
		} else {
			err = report.Print(cmd.OutOrStdout(), printing)
		}
		if err == nil && !report.Passes(printing.Strict) {
			return errReported
		}
		return err
	}
	return cmd
}
