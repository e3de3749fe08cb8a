package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/stats"
)

func newStatsCommand() *cobra.Command {
	var asJSON, asCSV bool
	cmd := &cobra.Command{
		Use:   "stats RELEASE",
		Short: "Count a release's clips, items and answers, and what a constant answer would score",
		Example: `  benchcut stats pivots-bench
  benchcut stats pivots-bench --csv > pivots-bench/data/stats/score_distribution.csv`,
		Args: cobra.ExactArgs(1),
	}
	reading := addReleaseFlags(cmd)
	reading.Unworded = true
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the statistics as JSON")
	cmd.Flags().BoolVar(&asCSV, "csv", false,
		"write only the scores per dimension, as a release's score_distribution.csv")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rel, err := reading.open(args[0])
		if err != nil {
			return err
		}
		switch s := stats.Of(rel); {
		case asJSON:
			err = printJSON(cmd, s)
		case asCSV:
			err = s.WriteDistribution(cmd.OutOrStdout())
		default:
			err = s.Print(cmd.OutOrStdout())
		}
		if warnOfErrors(cmd, rel) && err == nil {
			return errReported // the figures leave those records out
		}
		return err
	}
	return cmd
}
