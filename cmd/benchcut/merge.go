package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

func newMergeCommand() *cobra.Command {
	var (
		opts   merge.Options
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "merge RATINGS.jsonl... -o RELEASE",
		Short: "Make a release from raters' answers, or from drafts alone",
		Long: `Make a release from the files that 'benchcut annotate' wrote, and report how well the raters
agree. A file of drafts may be among them, or stand alone. Only then are labels that nobody
checked released, marked model-labelled.

Merging again replaces the folder's release, and removes the footage of clips that it no
longer has. If a file that would be replaced has been edited, nothing is written.

A label that the rule does not decide is listed and left out, and the exit code is 1. Settle
it with 'benchcut annotate --adjudicate', and merge again with that file too.`,
		Example: `  benchcut merge ana.jsonl ben.jsonl cy.jsonl -o my-bench
  benchcut merge drafts.jsonl -o training-set`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := merge.Read(args)
			if err != nil {
				return err
			}
			result, err := in.Write(cmd.Context(), opts)
			if err != nil {
				return err
			}
			printNotes(cmd, result.Notes)
			names := in.Pseudonyms()
			for _, pseudonym := range slices.Sorted(maps.Keys(names)) {
				fmt.Fprintf(cmd.ErrOrStderr(), "In the release, %s is %s\n", pseudonym, release.Printable(names[pseudonym]))
			}
			return reportMerge(cmd, result, asJSON)
		},
	}
	cmd.Flags().StringVarP(&opts.Out, "out", "o", "", "write the release to this `FOLDER`")
	addRuleFlag(cmd, &opts.Rule)
	cmd.Flags().StringVar(&opts.Name, "name", "", "the benchmark's `NAME` (default: the drafts', or the folder's)")
	cmd.Flags().StringVar(&opts.Build, "build", "",
		"take stories' images from this `FOLDER` (default: the build that was labelled)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the figures, what is left out and the disputes as JSON")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func addRuleFlag(cmd *cobra.Command, rule *merge.Rule) {
	cmd.Flags().StringVar((*string)(rule), "rule", string(merge.Majority),
		"decide between raters' scores by this `RULE`: majority or median")
}

func reportMerge(cmd *cobra.Command, result *merge.Result, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd, result)
	} else {
		err = result.Print(cmd.OutOrStdout())
	}
	switch {
	case err != nil:
		return err
	case len(result.Disputes) > 0:
		return fmt.Errorf("left out %s in dispute; have an adjudicator run 'benchcut annotate OUT --adjudicate' "+
			"with these files, then merge again with theirs too", plural.Count(len(result.Disputes), "label"))
	case !result.Written && result.ClipsRejected > 0 && result.ClipsEmpty == 0:
		return errors.New("no release was written, since every clip is rejected")
	case !result.Written:
		return errors.New("no release was written, since the files hold no finished label")
	}
	return nil
}
