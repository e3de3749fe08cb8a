package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/publish"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/manifest"
)

func newPublishCommand() *cobra.Command {
	var (
		opts  publish.Options
		build string
	)
	cmd := &cobra.Command{
		Use:   "publish RELEASE --build OUT -o DIR",
		Short: "Write the folder to upload: annotations, lock, tables, dataset card and Croissant",
		Long: `Write the folder to upload: annotations, lock, tables, dataset card and Croissant.

The first run writes a template, RELEASE/about.yaml, for what only the author
knows. Fill it in and run the command again. Nothing is uploaded.`,
		Example: `  benchcut publish my-bench --build out -o upload
  benchcut publish my-bench --build out -o upload --with-footage --withhold-gold test`,
		Args: cobra.ExactArgs(1),
	}
	reading := addReleaseFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&build, "build", "", "take the lock from the build in `OUT`")
	flags.StringVarP(&opts.Dir, "out", "o", "", "write the folder `DIR`")
	flags.StringVar(&opts.About, "about", "",
		"read the licence, creators and limits from `FILE` (default RELEASE/"+publish.AboutName+")")
	flags.StringSliceVar(&opts.WithholdGold, "withhold-gold", nil, "leave out the answers of `SPLIT`; may be repeated")
	flags.StringSliceVar(&opts.RevealGold, "reveal-gold", nil,
		"publish the answers of `SPLIT`, which DIR has withheld so far; may be repeated")
	flags.BoolVar(&opts.WithFootage, "with-footage", false,
		"include the clips that come from your own files, and their captions")
	_ = cmd.MarkFlagRequired("build")
	_ = cmd.MarkFlagRequired("out")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if merged, _ := merge.ReadSummary(args[0]); merged != nil && merged.Clips == 0 {
			return fmt.Errorf("nothing was published: %s says that the last merge left no clip; "+
				"an earlier upload stays as it is", filepath.Join(args[0], merge.SummaryFile))
		}
		reading.Build = build
		rel, err := reading.open(args[0])
		if err == nil {
			err = load.Papers(cmd.Context(), rel, cmd.ErrOrStderr())
		}
		if err != nil {
			return err
		}
		if opts.Build, err = manifest.Open(build); err != nil {
			return err
		}
		summary, err := publish.Write(cmd.Context(), rel, opts)
		if err == nil {
			summary.Print(cmd.OutOrStdout())
		}
		return err
	}
	return cmd
}
