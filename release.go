package benchcut

import (
	"context"
	"io"

	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// An OptionError says that a call's options are wrong or do not fit the data. Other errors say
// that the data is bad or that the work failed.
type OptionError = option.Error

// Open reads the release at path: a benchmark's folder, a dataset's file or a clip list, on the disk or at
// hf://datasets/OWNER/NAME[@REVISION][/PATH]. It fails only where nothing can be read.
// A bad record is one of the release's Findings.
func Open(ctx context.Context, path string, opts release.Options) (*release.Release, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return load.Release(ctx, path, opts, io.Discard)
}

// Validate checks a release against its schemas, and its records against each other. What is wrong
// with the release is in the report, and is no error.
func Validate(ctx context.Context, rel *release.Release) (*validate.Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return validate.Release(rel), nil
}

// Register adds the program's own benchmark. From then on, Open asks its adapter before the
// built-in ones, and its builds can be opened.
func Register(adapter release.Adapter) error { return benchmarks.Register(adapter) }
