package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// addGradingFlags adds the flags that say what score and report read, and by which release they grade.
func addGradingFlags(cmd *cobra.Command, o *benchcut.ScoreOptions) {
	var releasePath, buildPath string
	var reading release.Options
	addFlags(cmd, func(s *option.Set) {
		score.DeclareFiles(s, o)
		s.Path(&releasePath, "release", option.File,
			"grade by this `RELEASE` (default: that of the build, or else the gold answers in the files)")
		load.Declare(s, &reading)
		s.Path(&buildPath, "build", option.Folder,
			"the build, `OUT`, that was asked about (default: the one that each file was written for)")
		s.Enables("release", load.Benchmark, load.Recipe, option.Mapping)
		s.Then(func() (err error) {
			if buildPath != "" {
				o.Build, err = benchcut.OpenBuild(cmd.Context(), buildPath)
			}
			if err != nil || releasePath == "" {
				return err
			}
			reading.Build = buildPath
			if o.Release, err = load.Release(cmd.Context(), releasePath, reading, cmd.ErrOrStderr()); err == nil {
				warnOfErrors(cmd, o.Release)
			}
			return err
		})
	})
}
