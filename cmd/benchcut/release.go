package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// releaseFlags say how to read a RELEASE argument.
type releaseFlags struct {
	release.Options
	cmd *cobra.Command
}

func addReleaseFlags(cmd *cobra.Command) *releaseFlags {
	f := &releaseFlags{cmd: cmd}
	addFlags(cmd, func(s *option.Set) { load.Declare(s, &f.Options) })
	return f
}

func (f *releaseFlags) open(path string) (*release.Release, error) {
	return load.Release(f.cmd.Context(), path, f.Options, f.cmd.ErrOrStderr())
}

// warnOfErrors lists the errors met in reading a release, and reports whether there were any.
func warnOfErrors(cmd *cobra.Command, rel *release.Release) bool {
	return load.WarnOfErrors(cmd.ErrOrStderr(), rel)
}
