// Package load opens the release that a user names, and tells the user what was found in it.
package load

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

// The options that say how to read a release.
const (
	Benchmark option.Name = "benchmark"
	Recipe    option.Name = "recipe"
)

// Declare declares the options that say how to read a release.
func Declare(s *option.Set, o *release.Options) {
	s.Choice(&o.Kind, Benchmark, benchmarks.Kinds(),
		"read the release as this `KIND`, whatever its files suggest: "+strings.Join(benchmarks.Kinds(), ", "))
	s.Path(&o.Recipe, Recipe, option.FileOrName,
		"read the release by this `RECIPE`: a name that 'benchcut recipes' lists, or a YAML file",
	).Choices = recipe.Names()
	s.Path(&o.Mapping, option.Mapping, option.File, "a `FILE` that names the columns of an R3 release's tables")
}

// Release opens a release, on the disk or on the Hub. Where it recognises a dataset by its columns, it says so on log.
func Release(ctx context.Context, path string, opts release.Options, log io.Writer) (rel *release.Release, err error) {
	if hub.IsAddress(path) {
		rel, err = fromHub(ctx, path, opts, log)
	} else {
		rel, err = benchmarks.Open(path, opts)
	}
	if err != nil || !rel.Recognized {
		return rel, err
	}
	var names []string
	for _, file := range rel.Files {
		if file.Path != "" {
			names = append(names, release.Printable(file.Name))
		}
	}
	fmt.Fprintf(log, "Recognised %s: reading %s with %s %s.\n", rel.Title, strings.Join(names, ", "), Recipe, rel.Kind)
	return rel, nil
}

// WarnOfErrors lists the errors that were met in reading a release, and reports whether there were any.
// A command goes on without those records.
func WarnOfErrors(log io.Writer, rel *release.Release) bool {
	const limit = 5
	count := 0
	for _, f := range rel.Findings {
		if f.Severity == release.Error {
			if count++; count <= limit {
				fmt.Fprintln(log, "benchcut:", f)
			}
		}
	}
	if count > limit {
		fmt.Fprintf(log, "benchcut: and %d more errors; 'benchcut validate' lists them\n", count-limit)
	}
	return count > 0
}
