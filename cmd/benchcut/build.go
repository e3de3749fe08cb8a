package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const maxShards = 1 << 20

// addBuildFlags adds the flags that describe a build as a whole, for build and submit.
func addBuildFlags(cmd *cobra.Command, o *benchcut.BuildOptions, reading *release.Options) *option.Set {
	set := addFlags(cmd, func(s *option.Set) {
		s.Path(&o.Out, option.Out, option.Folder, "the `DIR` to build in")
		build.Declare(s, o)
		load.Declare(s, reading)
		s.Then(func() error {
			reading.Build, reading.Offline = o.Out, o.Network == nil
			return nil
		})
	})
	_ = cmd.MarkFlagRequired("out")
	return set
}

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build RELEASE -o OUT",
		Short: "Make a release's clips, stills and transcripts",
		Long: `Make the exact clip, the stills, a contact sheet and the transcript of every clip of a
release or clip list, and record the status of each in OUT/benchcut.lock.

A clip comes from the first of these that has it: a finished clip in --media, a Social-IQ
excerpt in --siq2, the file that the release names, a whole upload in --media, the network.
Running the same command again does only what is missing or has changed, and first says
what it will redo.

Exits 1 if some clip could not be built; the rest is finished. A clip whose id the authors
withhold does not count as a failure.`,
		Example: `  benchcut build pivots-bench -o out
  benchcut build pivots-bench -o out --siq2 Social-IQ-2.0-Challenge/siq2 --media uploads --offline
  benchcut build kinetics-400_val.csv -o out --label abseiling --limit 20
  benchcut build hf://datasets/lmms-lab/Video-MME -o out --limit 20
  benchcut build vggsound.csv -o out --audio-only --sample-rate 16000 --channels 1
  benchcut build clips.csv -o out --shard 0/4`,
		Args: cobra.ExactArgs(1),
	}
	var options benchcut.BuildOptions
	var reading release.Options
	var concurrentShards int
	var asJSON bool
	addBuildFlags(cmd, &options, &reading)
	addFlags(cmd, func(s *option.Set) {
		s.Func("shard", option.Text,
			"build only part `I/N`, with I from 0; a build without --shard then writes the lock", options.Shard.Set)
		s.Int(&concurrentShards, "concurrent-shards", 0, maxShards,
			"divide --pace among `N` shards that run at once (default: all of them)")
		s.Switch(&options.Merge, "merge", "build nothing; write the lock from what shards with the same flags have built")
		s.Excludes("shard", "merge")
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Progress = cmd.ErrOrStderr()
		if options.Network != nil {
			options.Network.Shards = cmp.Or(concurrentShards, options.Shard.Count)
		}
		rel, err := load.Release(cmd.Context(), args[0], reading, options.Progress)
		if err != nil {
			return err
		}
		unread := warnOfErrors(cmd, rel)
		summary, err := benchcut.Build(cmd.Context(), rel, options)
		if summary != nil {
			err = errors.Join(err, printSummary(cmd, summary, asJSON))
		}
		if err == nil && (unread || summary.Failed()) {
			return errReported
		}
		return err
	}
	return cmd
}

func printSummary(cmd *cobra.Command, summary *build.Summary, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, summary)
	}
	summary.Print(cmd.OutOrStdout())
	return nil
}
