// Package score turns predictions into a benchmark's metrics, each with its interval, its
// baselines and its coverage.
package score

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// The options that messages name.
const (
	goldOption       option.Name = "gold"
	releaseOption    option.Name = "release"
	buildOption      option.Name = "build"
	reparseOption    option.Name = "reparse"
	subsetOption     option.Name = "subset"
	circularOption   option.Name = "circular"
	judgeOption      option.Name = "judge"
	submissionOption option.Name = "submission"
)

// Options are a user's choices in scoring.
type Options struct {
	// Release grades every run. Without it, Build's own does, or that of a file's prediction.Origin.
	// A file that has neither is graded by the gold in its lines.
	Release *release.Release
	Build   *manifest.Build

	Gold    string  // a pack's gold.jsonl, where the files are a batch's results
	Reparse bool    // read the raw replies again, instead of trusting each line's pred
	Subset  *Subset // score only these items
	// Circular refuses a run that was not asked under every rotation. One that was is always
	// scored so.
	Circular bool
	// Judge is asked about the open answers on which it has given no verdict yet. Verdicts that are
	// stored count without it.
	Judge *judge.Judge
	// Judges, unless it is nil, names the one judge whose verdicts count for each file.
	Judges map[string]string
	// Recognize identifies the lines of a benchmark's own toolkit.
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
	reader := NewReader(opts)
	runs, err := reader.Read(ctx, paths...)
	if err != nil {
		return nil, err
	}
	result := &Result{Comparisons: []Comparison{}}
	for _, run := range runs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		report := reportOf(run)
		if i := slices.IndexFunc(result.Reports, func(r *Report) bool { return SameTask(r.run.Run, run.Run) }); i >= 0 {
			comparison, warnings := compare(result.Reports[i].run, run)
			result.Comparisons = append(result.Comparisons, comparison)
			result.Warnings = append(result.Warnings, warnings...)
		}
		result.Reports = append(result.Reports, report)
		result.Warnings = append(result.Warnings, run.Warnings...)
	}
	across, warnings := acrossTasks(result.Reports)
	result.AcrossTasks, result.Warnings = across, append(result.Warnings, warnings...)
	if conflict := reader.Conflict(); conflict != nil {
		result.Warnings = append(result.Warnings, conflict.Error())
	}
	return result, nil
}

// MarshalJSON gives a single run's report as it is, so that its keys are the benchmark's own.
func (r *Result) MarshalJSON() ([]byte, error) {
	if len(r.Reports) == 1 {
		return json.Marshal(r.Reports[0])
	}
	type fields Result
	return json.Marshal((*fields)(r))
}
