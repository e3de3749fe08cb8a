package benchcut

import (
	"cmp"
	"context"
	"io"

	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/model/request"
)

// PackOptions say what to pack, and how. Format and Out are required.
type PackOptions struct {
	RequestOptions
	Format string // openai, parquet, webdataset, inspect, lmms-eval or sharegpt
	Out    string // the folder to write

	ShardBytes int64   // the most that one file holds, in the formats that have several; 0 for 200 MB
	Validation float64 // for sharegpt: the share of videos kept out of training
	// Program is the path of the benchcut command. The tasks of inspect and lmms-eval score with it
	// where they find none on their PATH.
	Program string

	Progress io.Writer // gets warnings and progress; may be nil
}

// A PackResult says what Pack wrote.
type PackResult struct {
	Dir       string
	Files     []string // in Dir
	Replaced  bool     // an earlier pack was there
	Samples   int      // requests, or the clips of a dataset that has no questions
	NoGold    int      // requests left out of a training set, for want of a gold answer
	Summaries []string // a line for each task, with the items that were left out
}

// String words the result.
func (r *PackResult) String() string { return pack.Result(*r).String() }

// Pack writes a build's requests in a format that other tools read. Of a dataset that
// has no questions, it writes the clips. A pack appears whole or not at all.
func Pack(ctx context.Context, build *BuildFolder, opts PackOptions) (*PackResult, error) {
	result, err := pack.Write(ctx, build, pack.Options{
		Requests: request.Options(opts.RequestOptions), Format: opts.Format, Dir: opts.Out,
		ShardBytes: cmp.Or(opts.ShardBytes, pack.DefaultShardBytes), Validation: opts.Validation,
		Program: opts.Program, Progress: cmp.Or(opts.Progress, io.Discard),
	})
	if err != nil {
		return nil, err
	}
	return new(PackResult(result)), nil
}
