package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

// releaseFlags say how to read a RELEASE argument.
type releaseFlags struct {
	release.Options
	cmd *cobra.Command
}

// addReleaseFlags gives cmd --benchmark, --recipe and --mapping.
func addReleaseFlags(cmd *cobra.Command) *releaseFlags {
	f := releaseFlags{cmd: cmd}
	cmd.Flags().StringVar(&f.Kind, "benchmark", "", "read RELEASE as this `KIND`, whatever its files suggest: "+strings.Join(benchmarks.Kinds(), ", "))
	cmd.Flags().StringVar(&f.Recipe, "recipe", "",
		"read RELEASE by this recipe: a `NAME` that 'benchcut recipes' lists, or a YAML file")
	cmd.Flags().StringVar(&f.Mapping, "mapping", "", "`FILE` that names the columns of an R3 release's tables")
	_ = cmd.RegisterFlagCompletionFunc("recipe", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return recipe.Names(), cobra.ShellCompDirectiveDefault
	})
	_ = cmd.RegisterFlagCompletionFunc("benchmark", cobra.FixedCompletions(benchmarks.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	return &f
}

func (f *releaseFlags) open(path string) (*release.Release, error) {
	if f.Kind != "" && !slices.Contains(benchmarks.Kinds(), f.Kind) {
		return nil, usagef("--benchmark %s: choose one of %s, or give --recipe",
			f.Kind, strings.Join(benchmarks.Kinds(), ", "))
	}
	rel, err := benchmarks.Open(path, f.Options)
	if err == nil && rel.Recognized {
		var names []string
		for _, file := range rel.Files {
			if file.Path != "" {
				names = append(names, release.Printable(file.Name))
			}
		}
		fmt.Fprintf(f.cmd.ErrOrStderr(), "Recognised %s: reading %s with --recipe %s.\n",
			rel.Title, strings.Join(names, ", "), rel.Kind)
	}
	return rel, err
}

// warnOfUnread tells of the errors met in reading a release, whose records a command then goes
// on without, and reports whether there were any.
func warnOfUnread(cmd *cobra.Command, rel *release.Release) bool {
	const mostShown = 5
	count := 0
	for _, f := range rel.Findings {
		if f.Severity == release.Error {
			if count++; count <= mostShown {
				fmt.Fprintln(cmd.ErrOrStderr(), "benchcut:", f)
			}
		}
	}
	if count > mostShown {
		fmt.Fprintf(cmd.ErrOrStderr(), "benchcut: and %d more errors; 'benchcut validate' lists them\n", count-mostShown)
	}
	return count > 0
}
