// Package score turns predictions into a benchmark's metrics, each with its interval, its
// baselines and its coverage.
package score

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/option"
)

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
	reader, err := NewReader(opts)
	if err != nil {
		return nil, err
	}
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
