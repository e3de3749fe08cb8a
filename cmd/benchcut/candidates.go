package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/candidates"
)

func newCandidatesCommand() *cobra.Command {
	var opts candidates.Options
	cmd := &cobra.Command{
		Use:   "candidates RELEASE -o DIR",
		Short: "Make a release's Task 2 and Task 3 items from its Task 1 records",
		Long: `Make a release's Task 2 and Task 3 items from its Task 1 records.

Each score with an evidence time gives a line of task2_keyframe.jsonl, and with
two or more cues also a line of task3_causal.jsonl. By default they follow the
paper's rules, under which an item depends only on the seed and its own record,
and the summary says what a model that never looks would score. --balanced
removes those shortcuts.`,
		Example: `  benchcut candidates my-bench -o my-bench/data --seed 7 --balanced`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return candidates.Write(cmd.OutOrStdout(), args[0], opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.Dir, "out", "o", "", "write the two files into `DIR`")
	flags.Int64Var(&opts.Seed, "seed", 0, "draw distractors and orders from seed `N`")
	flags.BoolVar(&opts.Balanced, "balanced", false,
		"draw distractors so that neither a frame's place in time nor a cue gives the answer away")
	flags.BoolVar(&opts.TimeOrder, "time-order", false,
		"list Task 2's options in time order, which makes most answers C")
	flags.BoolVar(&opts.Force, "force", false, "replace files in DIR that hold other items")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}
