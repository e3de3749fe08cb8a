// Package study does all that one file asks for: it builds a release, asks every model every run,
// and writes the report.
//
// A study's keys are the very options that build, eval and report declare, so a key and its flag cannot
// drift apart.
package study

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// Options say how to run a study. The zero value does all that its file asks for, silently.
type Options struct {
	// MaxRequests and MaxCost bound what one call sends. Where one is 0, the study's own limit holds.
	MaxRequests int
	MaxCost     float64
	AskAgain    bool // ask more than 100 answered requests again, once they have changed
	Offline     bool // download nothing, whatever the study says; models are still asked
	DryRun      bool // only list the runs on Output, with what each has yet to send

	Output   io.Writer // gets each task's main table; may be nil
	Progress io.Writer // gets warnings and progress; may be nil
}

// Declare declares the options of the run command.
func Declare(s *option.Set, o *Options) {
	s.Switch(&o.DryRun, "dry-run", "list the runs with their requests, images, tokens and cost, and do nothing")
	s.Int(&o.MaxRequests, maxRequestsKey, 1, option.Unbounded,
		"stop after sending `N` requests (default: as the study says)")
	s.Float(&o.MaxCost, maxCostKey, 1e-6, 1e9, "stop at this `COST`, by the models' prices (default: as the study says)")
	s.Switch(&o.Offline, option.Offline, "download nothing, and build from what is on this disk; models are still asked")
	s.Switch(&o.AskAgain, eval.AskAgain, eval.AskAgainHelp)
}

// A Result says what one call of Run did.
type Result struct {
	Build *build.Summary // nil if the build did not get as far as its lock

	Answered int     // requests of this call
	Failed   int     // likewise; they are not scored
	Earlier  int     // requests that were answered before this call
	Cost     float64 // of this call, by the models' prices

	Predictions []string // the file of each run that has replies
	Reports     []string // the report's files, one for each format
}

// A study is a file that has been checked whole.
type study struct {
	Options
	path, out   string
	release     *release.Release
	build       build.Options
	report      report.Options
	runs        []*run
	judgePrices map[string]*price
	warnings    []string
	result      Result
}

// Run checks the study in the file at path, does whatever of it is missing, and reports on all that is
// answered. The error names each part that could not be done; the rest is finished, and is in the Result.
func Run(ctx context.Context, path string, opts Options) (*Result, error) {
	if err := option.CheckRanges(Declare, opts); err != nil {
		return &Result{}, err
	}
	opts.Output, opts.Progress = cmp.Or(opts.Output, io.Discard), cmp.Or(opts.Progress, io.Discard)
	s, err := loadStudy(ctx, path, opts)
	if err != nil {
		return &Result{}, err
	}
	ctx = load.WithHub(ctx, s.build.Network, s.Progress)
	progress.Warn(s.Progress, s.warnings...)
	badRecords := load.WarnOfErrors(s.Progress, s.release)
	if s.DryRun {
		return &Result{}, s.dryRun(ctx)
	}
	if err = s.run(ctx); err == nil && badRecords {
		err = errors.New("some records of the release have errors, and are left out")
	}
	return new(s.result), err
}
