// Package pack writes a build's requests, or the clips of a dataset that has no questions, in the
// formats that other tools read.
package pack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// goldName is the file of a pack that has the gold answers. It is put in place last, so a folder
// that has it holds a whole pack.
const goldName = "gold.jsonl"

// A format writes requests, one at a time, into a folder.
type format interface {
	add(*request.Request) error
	finish() error
}

// A packer is what every format writes with.
type packer struct {
	Options
	dir   *folder
	plans []*request.Plan
	rows  hash.Hash // the digest for a dataset's card

	undecodable int // requests that were left out for that
}

var formats = map[string]func(*packer) format{
	formatOpenAI: newBatch, formatParquet: newParquet, formatWebDataset: newWebDataset,
	formatInspect: newInspect, formatLMMsEval: newLMMsEval, formatShareGPT: newShareGPT,
}

// Formats names the formats.
var Formats = slices.Sorted(maps.Keys(formats))

// errNoGold is how a format skips a request that it cannot use without a gold answer.
var errNoGold = errors.New("no gold answer")

// A Result says what was written.
type Result struct {
	Dir       string
	Files     []string // in Dir
	Replaced  bool     // an earlier pack was there
	Samples   int      // requests, or the clips of a dataset that has no questions
	NoGold    int      // requests left out of a training set, for want of a gold answer that a reply can match
	Summaries []string // a line for each task, with the items that were left out
	// Failed are the clips whose video could not be decoded. The pack has all the rest.
	Failed []Failure
}

func (r Result) String() string {
	text := fmt.Sprintf("Wrote %s: %s", r.Dir, plural.List(r.Files, 6))
	if r.Replaced {
		text += "; they replace an earlier pack"
	}
	if r.NoGold > 0 {
		text += "\nLeft out because there is no gold answer to train on: " + plural.Count(r.NoGold, "request")
	}
	if len(r.Failed) > 0 {
		text += "\n" + describeFailures(r.Failed)
	}
	return strings.Join(append(slices.Clone(r.Summaries), text), "\n")
}

// Write packs a build. It streams, and the same build gives the same bytes.
func Write(ctx context.Context, b *manifest.Build, opts Options) (Result, error) {
	opts.ShardBytes, opts.Progress = cmp.Or(opts.ShardBytes, defaultShardBytes), cmp.Or(opts.Progress, io.Discard)
	ofClips := packsClips(b.Release, opts)
	if ofClips && slices.Contains(Formats, opts.Format) { // first, since the other checks give advice about requests
		if err := checkForClips(b, opts); err != nil {
			return Result{}, err
		}
	}
	if err := cmp.Or(opts.check(), opts.Check()); err != nil {
		return Result{}, err
	}
	if ofClips {
		return writeClips(ctx, b, opts)
	}
	if name := opts.clipOption(); name != "" {
		return Result{}, name.Errorf("%s is for a dataset's clips, and this pack is of the questions of %s; "+
			"%s and %s shape their frames", name, b.Dir, config.FPS, config.MaxSide)
	}
	if opts.Format == formatOpenAI && opts.Model == "" {
		return Result{}, option.Errorf("each request of a batch names its model; add %s, such as %[1]s gpt-5",
			option.Model)
	}
	plans, skipped, err := request.Plans(b, opts.RequestOptions)
	if err != nil {
		return Result{}, err
	}
	for _, why := range skipped {
		fmt.Fprintln(opts.Progress, "benchcut: left out:", why)
	}
	var summaries []string
	for _, plan := range plans {
		if err := plan.Check(); err != nil {
			return Result{}, err
		}
		progress.Warn(opts.Progress, plan.Notes...)
		progress.Warn(opts.Progress, notesOf(plan, opts)...)
		summaries = append(summaries, plan.Summary())
		if plan.Len() == 0 && plan.LeftOut["video_not_built"] > 0 {
			return Result{}, fmt.Errorf("task %s needs the clips themselves, and %s holds none; "+
				"build it again without %s", plan.Run.Task.Name, b.Dir, noClipsOption)
		}
	}
	if !slices.ContainsFunc(plans, func(p *request.Plan) bool { return p.Len() > 0 }) {
		return Result{}, errNothingToPack(strings.Join(summaries, ". "))
	}
	result, err := writeRequests(ctx, plans, opts)
	result.Summaries = append(summaries, result.Summaries...)
	return result, err
}

// notesOf says what a user may not expect of a task's pack.
func notesOf(plan *request.Plan, opts Options) (notes []string) {
	task := plan.Key.Task
	if task.Split != "" && opts.Split == "" && opts.Format != formatShareGPT {
		notes = append(notes, fmt.Sprintf("task %s: only its default split, %s, is packed; %s chooses another",
			task.Name, task.Split, option.Split))
	}
	for _, m := range task.Metrics {
		if metric.NeedsJudge(m) && (opts.Format == formatInspect || opts.Format == formatLMMsEval) {
			notes = append(notes, fmt.Sprintf("task %s: %s needs a judge, so the harness gives no figure for it; "+
				"import the replies, and score them with %s", task.Name, m.Key, config.Judge))
		}
	}
	return notes
}

func errNothingToPack(summary string) error {
	return fmt.Errorf("there is nothing to pack (%s); run `benchcut status` to see what the build lacks", summary)
}

// A requestRef names one request of a plan.
type requestRef struct {
	plan  *request.Plan
	index int
}

func writeRequests(ctx context.Context, plans []*request.Plan, opts Options) (Result, error) {
	var refs []requestRef
	for _, plan := range plans {
		for i := range plan.Len() {
			refs = append(refs, requestRef{plan, i})
		}
	}
	if opts.Format == formatWebDataset {
		if err := sortByMostFiles(refs); err != nil {
			return Result{}, err
		}
	}
	dir, err := openFolder(opts.Out, opts.Progress)
	if err != nil {
		return Result{}, err
	}
	defer dir.close()
	common := &packer{Options: opts, dir: dir, plans: plans, rows: sha256.New()}
	out := formats[opts.Format](common)
	gold, err := dir.create(goldName)
	if err != nil {
		return Result{}, err
	}

	meter := progress.New(opts.Progress, "requests", len(refs))
	defer meter.Close()
	result := Result{Dir: opts.Out}
	for _, p := range refs {
		switch err := packOne(ctx, p, out, gold); {
		case errors.Is(err, errNoGold):
			result.NoGold++
		case media.IsSourceFault(err):
			common.undecodable++
			result.fail(p.plan.Build.Lock.Clip(p.plan.ClipID(p.index)), err)
		case err != nil:
			return Result{}, err
		default:
			result.Samples++
		}
		meter.Step("")
	}
	if err := result.checkNotAllFailed(); err != nil {
		return Result{}, err
	}
	result.Summaries = common.undecodableLines()
	if err := out.finish(); err != nil {
		return Result{}, err
	}
	if err := gold.Close(); err != nil {
		return Result{}, err
	}
	if err := dir.keepEarlierGold(); err != nil {
		return Result{}, err
	}
	result.Files, result.Replaced, err = dir.commit(goldName)
	return result, err
}

func packOne(ctx context.Context, p requestRef, out format, gold io.Writer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r, err := p.plan.Request(ctx, p.index)
	if err != nil {
		return err
	}
	if err := out.add(r); err != nil {
		return fmt.Errorf("%s: %w", r.ID, err)
	}
	_, err = gold.Write(prediction.Lines(r.Records))
	return err
}
