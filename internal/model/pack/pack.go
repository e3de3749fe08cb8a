// Package pack writes a build's requests in the formats that other tools read.
package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// goldName is the file of a pack that has the gold answers. It is put in place last, so a folder
// that has it holds a whole pack.
const goldName = "gold.jsonl"

// Options say how to write a pack.
type Options struct {
	Format     string
	Dir        string
	ShardBytes int64   // the most that one file holds, in the formats that have several
	Validation float64 // for sharegpt: the share of videos kept out of training
	WithVideo  bool    // for sharegpt: the clip itself in place of its context stills
	Progress   io.Writer
}

// Check refuses options that do not fit the format, or would have no effect in it.
func (o Options) Check(run *prediction.Run) error {
	switch {
	case !slices.Contains(Formats, o.Format):
		return fmt.Errorf("there is no format %q; --format is one of %s", o.Format, strings.Join(Formats, ", "))
	case o.Dir == "" || o.ShardBytes < 1:
		return errors.New("-o needs a folder, and --shard-size a size above 0")
	case o.Format == "openai" && run.Model == "":
		return errors.New("each request of a batch names its model; add --model, such as --model gpt-5")
	case o.Format != "openai" && len(run.Sampling) > 0:
		return errors.New("sampling options are for --format openai, the only one that holds whole requests")
	case o.Format != "sharegpt" && (o.Validation != 0 || o.WithVideo):
		return errors.New("--validation and --with-video are for --format sharegpt")
	case !(o.Validation >= 0 && o.Validation < 1):
		return errors.New("--validation is a share from 0 to below 1, such as 0.1")
	case o.Format != "openai" && (run.WithAudio || run.System != ""):
		return errors.New("sound and a system message are for --format openai")
	}
	return nil
}

// A format writes requests, one at a time, into a folder.
type format interface {
	add(*request.Request) error
	finish() error
}

var formats = map[string]func(*folder, []*request.Plan, Options) format{
	"openai": newBatch, "parquet": newParquet, "webdataset": newWebDataset, "inspect": newInspect, "sharegpt": newShareGPT,
}

// Formats names the formats.
var Formats = slices.Sorted(maps.Keys(formats))

// errNoLesson is a format's way to pass over a request that it cannot use without a gold answer.
var errNoLesson = errors.New("no gold answer")

// A Result says what was written.
type Result struct {
	Dir      string
	Files    []string // in Dir
	Replaced bool     // an earlier pack was there
	NoGold   int      // requests left out of a training set, for want of a gold answer
}

func (r *Result) String() string {
	const mostShown = 6
	files := r.Files
	if len(files) > mostShown {
		files = []string{files[0], fmt.Sprintf("%d more files", len(files)-2), goldName}
	}
	text := fmt.Sprintf("Wrote %s: %s", r.Dir, strings.Join(files, ", "))
	if r.Replaced {
		text += "; they replace an earlier pack"
	}
	if r.NoGold > 0 {
		text += fmt.Sprintf("\nLeft out for want of a gold answer to train on: %s", plural.Count(r.NoGold, "request"))
	}
	return text
}

// Write packs the plans' requests, with options that passed Check. It streams, and the same
// build gives the same bytes.
func Write(ctx context.Context, plans []*request.Plan, opts Options) (*Result, error) {
	total := 0
	for _, plan := range plans {
		total += plan.Len()
	}
	if total == 0 {
		return nil, errors.New("there is nothing to pack, since every item is left out; `benchcut status` says what the build lacks")
	}
	dir, err := openFolder(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer dir.close()
	out := formats[opts.Format](dir, plans, opts)
	gold, err := dir.create(goldName)
	if err != nil {
		return nil, err
	}

	meter := progress.New(opts.Progress, "requests", total)
	defer meter.Close()
	noGold := 0
	for _, plan := range plans {
		for i := range plan.Len() {
			if err := cmp.Or(ctx.Err(), packOne(ctx, plan, i, out, gold)); errors.Is(err, errNoLesson) {
				noGold++
			} else if err != nil {
				return nil, err
			}
			meter.Step("")
		}
	}
	if err := out.finish(); err != nil {
		return nil, err
	}
	files, replaced, err := dir.commit()
	return &Result{opts.Dir, files, replaced, noGold}, err
}

func packOne(ctx context.Context, plan *request.Plan, i int, out format, gold io.Writer) error {
	r, err := plan.Request(ctx, i)
	if err != nil {
		return err
	}
	if err := out.add(r); err != nil {
		return fmt.Errorf("%s: %w", r.ID, err)
	}
	var lines []byte
	for _, record := range r.Records {
		lines = record.Append(lines)
	}
	_, err = gold.Write(lines)
	return err
}
