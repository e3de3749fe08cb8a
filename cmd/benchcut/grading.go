package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// gradingFlags say by which version of a release score and report grade.
type gradingFlags struct {
	release, build string
	reading        *releaseFlags
}

func addGradingFlags(cmd *cobra.Command) *gradingFlags {
	f := new(gradingFlags)
	cmd.Flags().StringVar(&f.release, "release", "",
		"grade by this `RELEASE` (default: that of the build, or else the gold in the files)")
	f.reading = addReleaseFlags(cmd)
	cmd.Flags().StringVar(&f.build, "build", "",
		"the build, `OUT`, that was asked about (default: the one that each file was written for)")
	_ = cmd.MarkFlagDirname("build")
	return f
}

// open gives nil for what is not named.
func (f *gradingFlags) open() (rel *release.Release, build *manifest.Build, err error) {
	if f.release == "" && f.reading.Options != (release.Options{}) {
		return nil, nil, option.Errorf("--recipe, --benchmark and --mapping say how to read the release that --release names")
	}
	if f.build != "" {
		if build, err = manifest.Open(f.build); err != nil {
			return nil, nil, err
		}
	}
	if f.release != "" {
		if rel, err = f.reading.open(f.release); err != nil {
			return nil, nil, err
		}
		warnOfErrors(f.reading.cmd, rel)
	}
	return rel, build, nil
}
