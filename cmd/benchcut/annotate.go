package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
)

type annotateFlags struct {
	person annotate.Person
	listen string

	rate annotate.RateOptions

	adjudicate bool
	rule       merge.Rule

	baseline bool
	request  request.Options
}

func newAnnotateCommand() *cobra.Command {
	f := new(annotateFlags)
	cmd := &cobra.Command{
		Use:   "annotate OUT --rater NAME -o RATINGS.jsonl",
		Short: "Serve a page on which a person checks drafts, or writes labels",
		Long: `Serve a page on which a person checks the drafts of a build's clips, or writes labels
from scratch, and print its address. Each change is on disk before the page shows it as
saved. Stop with Ctrl-C, and run the same command to resume.

With --adjudicate, the raters' files follow OUT, and the page shows where they disagree.
With --baseline, the person takes a finished benchmark as a model would, and -o gets
predictions for 'benchcut score'.`,
		Example: `  benchcut annotate out --drafts drafts.jsonl --rater ana -o ana.jsonl
  benchcut annotate out --adjudicate ana.jsonl ben.jsonl --rater cy -o settled.jsonl
  benchcut annotate out --baseline --task 2 --rater ana -o human.jsonl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.adjudicate && len(args) < 2 {
				return option.Errorf("--adjudicate needs at least 2 arguments: OUT, and then the raters' files")
			} else if f.adjudicate {
				return nil
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.person.Name, "rater", "", "the `NAME` of the person at the page")
	flags.StringVarP(&f.person.Out, "out", "o", "", "keep their work in this `FILE`")
	flags.StringVar(&f.listen, "listen", "",
		"listen at this loopback `ADDRESS`, such as 127.0.0.1:8765 (default: a free port)")

	flags.StringVar(&f.rate.Drafts, "drafts", "", "check the drafts in this `FILE`")
	flags.StringVar((*string)(&f.rate.Pipeline), "pipeline", "",
		"with no drafts, write labels of this `KIND`: pivots (the default), chains or motivations")
	flags.StringVar(&f.rate.Rubric, "rubric", "", "with no drafts, score by the rubric in this `FILE`")
	flags.Float64Var(&f.rate.Plan.Blind, "blind", 0.1, "show this `SHARE` of the clips with no draft")
	flags.StringSliceVar(&f.rate.Plan.Raters, "raters", nil,
		"split the work between these `NAMES`, with commas between")
	flags.IntVar(&f.rate.Plan.PerClip, "per-clip", 0, "with --raters, give each clip to `K` of them")
	flags.Uint64Var(&f.rate.Plan.Seed, "seed", 0, "choose the blind clips and the split by this `SEED`")

	flags.BoolVar(&f.adjudicate, "adjudicate", false, "resolve the disagreements between the ratings files that follow OUT")
	addRuleFlag(cmd, &f.rule)

	flags.BoolVar(&f.baseline, "baseline", false, "answer the benchmark's questions, and write predictions")
	flags.StringVar(&f.request.Task, "task", "", "with --baseline, the `TASK` to answer")
	flags.StringVar(&f.request.Setting, "setting", "", "with --baseline, the `SETTING` (default: the task's first)")
	flags.StringVar(&f.request.Split, "split", "", "with --baseline, answer only this `SPLIT`")
	flags.BoolVar(&f.request.NoVideo, "no-video", false, "with --baseline, show no images")
	flags.BoolVar(&f.request.NoTranscript, "no-transcript", false, "with --baseline, show no transcript")
	flags.BoolVar(&f.request.WithVideo, "with-video", false, "with --baseline, show the clip in place of its frames")
	flags.BoolVar(&f.request.WithAudio, "with-audio", false, "with --baseline, play the clip's sound")
	flags.BoolVar(&f.request.NoAudio, "no-audio", false, "with --baseline, leave out the sound that the benchmark has")
	flags.BoolVar(&f.request.NoTimestamps, "no-timestamps", false,
		"with --baseline, leave out the frames' times that the benchmark gives")

	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("rater"), cmd.MarkFlagRequired("out")))
	cmd.MarkFlagsMutuallyExclusive("drafts", "pipeline")
	cmd.MarkFlagsMutuallyExclusive("drafts", "rubric")
	for _, name := range []string{"drafts", "pipeline", "rubric", "blind", "raters", "per-clip", "seed"} {
		cmd.MarkFlagsMutuallyExclusive(name, "adjudicate", "baseline")
	}
	return cmd
}

func (f *annotateFlags) run(cmd *cobra.Command, args []string) error {
	for _, name := range []string{
		"task", "setting", "split", "no-video", "no-transcript", "with-video", "with-audio", "no-audio", "no-timestamps",
	} {
		if cmd.Flags().Changed(name) && !f.baseline {
			return option.Errorf("--%s needs --baseline", name)
		}
	}
	if cmd.Flags().Changed("rule") && !f.adjudicate {
		return option.Errorf("--rule needs --adjudicate")
	}
	if err := annotate.CheckAddress(f.listen); err != nil {
		return err
	}
	session, err := f.open(args[0], args[1:])
	if err != nil {
		return err
	}
	defer session.Close()
	server, err := session.Listen(f.listen)
	if err != nil {
		return err
	}
	printNotes(cmd, session.Notes)
	done, total := session.Progress()
	fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d finished. Open this address, and stop with Ctrl-C:\n", done, total)
	fmt.Fprintln(cmd.OutOrStdout(), server.URL)
	if err := server.Serve(cmd.Context()); err != nil {
		return err
	}
	done, total = session.Progress()
	fmt.Fprintf(cmd.ErrOrStderr(), "\n%d of %d finished, and saved in %s\n", done, total, f.person.Out)
	return session.Close()
}

func (f *annotateFlags) open(dir string, ratings []string) (session *annotate.Session, err error) {
	if f.person.Build, err = manifest.Open(dir); err != nil {
		return nil, err
	}
	switch {
	case f.adjudicate:
		return annotate.Adjudicate(f.person, ratings, f.rule)
	case f.baseline:
		return annotate.Baseline(f.person, f.request)
	}
	return annotate.Rate(f.person, f.rate)
}
