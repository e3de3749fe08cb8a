package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/model/study"
)

type (
	// RunOptions say how to run a study. The zero value does all that its file asks for, silently.
	RunOptions = study.Options
	// A RunResult counts the requests of one call of Run, and lists its Predictions and Reports files.
	RunResult = study.Result
)

// Run does what the study in the YAML file at path asks for: it builds the release, asks every model
// every run, and writes the report. It does only what is missing or has changed. The error names each
// part that could not be done; the rest is finished, and is in the result.
func Run(ctx context.Context, path string, opts RunOptions) (*RunResult, error) {
	return study.Run(ctx, path, opts)
}
