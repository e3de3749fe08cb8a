// Package score turns predictions into a benchmark's metrics, each with its interval, its
// baselines and its coverage.
package score

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// The options that messages name.
const (
	goldOption       option.Name = "gold"
	reparseOption    option.Name = "reparse"
	subsetOption     option.Name = "subset"
	circularOption   option.Name = "circular"
	judgeOption      option.Name = "judge"
	submissionOption option.Name = "submission"
)

// Options are a user's choices in scoring.
type Options struct {
	Gold    string  // a pack's gold.jsonl, where the files are a batch's results
	Seed    uint64  // of the bootstrap
	Reparse bool    // read the raw replies again, instead of trusting each line's pred
	Subset  *Subset // score only these items
	// Circular refuses a run that was not asked under every rotation. One that was is always
	// scored so.
	Circular bool
	// Judge is asked about the open answers on which it has given no verdict yet. Verdicts that are
	// stored count without it.
	Judge *judge.Judge
	// Recognize tells the lines of a benchmark's own toolkit.
	Recognize release.Recognizer
}

// A Result is the scores of all runs in some files.
type Result struct {
	Reports     []*Report     `json:"reports"`
	Comparisons []Comparison  `json:"comparisons"` // of each run with the first of its task
	AcrossTasks []AcrossTasks `json:"across_tasks"`
	Warnings    []string      `json:"-"`
}

// Files scores predictions files, or with opts.Gold the results of batches.
func Files(ctx context.Context, paths []string, opts Options) (*Result, error) {
	if len(paths) == 0 {
		return nil, option.Errorf("there is no file to score")
	}
	runs, err := Read(ctx, paths, opts)
	if err != nil {
		return nil, err
	}
	result := &Result{Comparisons: []Comparison{}}
	for _, run := range runs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		report := reportOf(run, opts.Seed)
		if i := slices.IndexFunc(result.Reports, func(r *Report) bool { return SameTask(r.run.Run, run.Run) }); i >= 0 {
			result.Comparisons = append(result.Comparisons, compare(result.Reports[i], report, opts.Seed))
			result.Warnings = append(result.Warnings, unchosenDifferences(result.Reports[i].run, run)...)
		}
		result.Reports = append(result.Reports, report)
		result.Warnings = append(result.Warnings, run.Warnings...)
	}
	across, warnings := acrossTasks(result.Reports, opts.Seed)
	result.AcrossTasks, result.Warnings = across, append(result.Warnings, warnings...)
	return result, nil
}

// unchosenDifferences warns of what sets two runs apart though no option of theirs shows it.
func unchosenDifferences(a, b *Run) (warnings []string) {
	if a.Wording == "" || b.Wording == "" {
		return nil
	}
	if a.Stills != b.Stills && a.Stills > 0 && b.Stills > 0 {
		warnings = append(warnings,
			fmt.Sprintf("%s saw %d stills of a clip and %s saw %d, so they are not like for like",
				a.Name, a.Stills, b.Name, b.Stills))
	}
	if a.Wording != b.Wording && a.Setting == b.Setting && a.Split == b.Split {
		warnings = append(warnings,
			fmt.Sprintf("the prompts of %s and %s are worded differently, so they are not like for like",
				a.Name, b.Name))
	}
	return warnings
}

// MarshalJSON gives a single run's report as it is, so that its keys are the benchmark's own.
func (r *Result) MarshalJSON() ([]byte, error) {
	if len(r.Reports) == 1 {
		return json.Marshal(r.Reports[0])
	}
	type fields Result
	return json.Marshal((*fields)(r))
}

// Submit writes the file in which rel's benchmark takes answers to the items whose gold it keeps
// back. It returns how many of those have an answer, and how many there are.
func (r *Result) Submit(rel *release.Release, path string) (answered, wanted int, err error) {
	submitter, ok := rel.Benchmark.(release.Submitter)
	set := r.Reports[0].run.set
	switch {
	case len(r.Reports) > 1:
		return 0, 0, fmt.Errorf("a submission is made of one run, and these files hold %d", len(r.Reports))
	case rel.Kind != set.Run.Benchmark:
		return 0, 0, fmt.Errorf("the predictions are for %s, and the release is %s", set.Run.Benchmark, rel.Kind)
	case !ok:
		return 0, 0, fmt.Errorf("%s takes no submissions", cmp.Or(rel.Title, rel.Kind))
	case r.Reports[0].Unscored == 0:
		return 0, 0, fmt.Errorf("%s answers no item whose gold is kept back; ask the split that has them", set.Name)
	}
	answers := map[string][]string{}
	for _, rec := range set.Records {
		if rec.Rotation == 0 {
			answers[rec.ItemID] = rec.Unshuffled()
		}
	}
	for it := range rel.Items() {
		if it.Task == set.Run.Task.Name && len(it.Gold) == 0 {
			wanted++
			answered += min(1, len(answers[it.ID]))
		}
	}
	submit := func(w io.Writer) error { return submitter.Submit(w, set.Run.Task.Name, answers) }
	return answered, wanted, atomicfile.Write(path, submit)
}
