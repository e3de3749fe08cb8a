package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/agreement"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newAgreementCommand() *cobra.Command {
	var (
		asJSON, asCSV bool
		opts          agreement.Options
		scale         string
	)
	cmd := &cobra.Command{
		Use:   "agreement RATINGS.csv",
		Short: "Measure how well raters agree, per dimension and overall",
		Long: `Measure how well raters agree, per dimension and overall: exact agreement,
ordinal Krippendorff's alpha, and Cohen's kappa for two raters or Fleiss's for more.

The table has a row per item, a dimension column, and a column of numbers per
rater, named a1, a2, ... or annotator*. A blank cell is a missing rating. Or it
has a row per rating, with the columns item_id, dimension, rater and score.`,
		Example: `  benchcut agreement ratings.csv
  benchcut agreement ratings.csv --csv > my-bench/data/stats/agreement.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if scale != "" {
				var err error
				if opts.Scale, err = agreement.ParseScale(scale); err != nil {
					return option.Errorf("--scale: %w", err)
				}
			}
			report, err := agreement.Read(args[0], opts)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd, report)
			case asCSV:
				return report.WriteTable(cmd.OutOrStdout())
			}
			return report.Print(cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringSliceVar(&opts.Raters, "raters", nil, "the raters' `COLUMNS`, with commas between")
	cmd.Flags().StringVar(&scale, "scale", "", "refuse a rating outside `MIN:MAX`, such as 1:5")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the figures as JSON")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "write exact agreement and alpha as a release's agreement.csv")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}
