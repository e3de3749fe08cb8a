package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newVerifyCommand() *cobra.Command {
	var options benchcut.VerifyOptions
	var asJSON bool
	var offline offlineFlag
	cmd := &cobra.Command{
		Use:   "verify OUT",
		Short: "Check a build's files, and whether it shows what the authors saw",
		Long: `Check every file of a build against its own lock. The next build redoes those that are
missing, truncated or altered. Each spliced clip is also decoded, which finds damage that
was copied from its source. A source that the build reads in place is checked by its hash.

With --against, also compare each clip with the authors' lock:

  identical  the same bytes
  same       another encoding of the same moments
  shifted    the same video, starting earlier or later
  different  other video or other audio
  damaged    a file is not what the build wrote or read, or does not decode
  missing    not built, or a file is gone

A verdict is marked weak where the footage gives little evidence, as a still, silent video does.
Exits 1 unless every clip that the lock lists as built is identical or the same.`,
		Example: `  benchcut verify out
  benchcut verify out --against authors/benchcut.lock --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("against") && options.Against == "" {
				return option.Errorf("--against needs the path of a lock")
			}
			options.Progress = cmd.ErrOrStderr()
			report, err := benchcut.Verify(offline.context(cmd), args[0], options)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd, report)
			} else {
				report.Print(cmd.OutOrStdout())
			}
			if err == nil && !report.Passed {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().StringVar(&options.Against, "against", "", "the authors' `LOCK`")
	cmd.Flags().BoolVar(&options.Quick, "quick", false,
		"do not decode the clips to look for damage that came from their sources")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the verdicts as JSON")
	offline.declare(cmd)
	return cmd
}

// offlineFlag is for a command that needs the network only for a source that has left the cache.
type offlineFlag bool

func (f *offlineFlag) declare(cmd *cobra.Command) {
	cmd.Flags().BoolVar((*bool)(f), "offline", false, "do not download a source from the Hub again")
}

func (f *offlineFlag) context(cmd *cobra.Command) context.Context {
	if *f {
		return load.WithHub(cmd.Context(), nil, cmd.ErrOrStderr())
	}
	return cmd.Context()
}
