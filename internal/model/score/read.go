package score

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// A Reader reads runs and grades them. It is safe for concurrent use.
type Reader struct {
	Subset *Subset      // nil for all items
	Judge  *judge.Judge // may be nil
	// Judges, unless it is nil, names the only judges whose verdicts count for each file.
	Judges map[string][]string

	opts      Options
	conflicts conflictFinder

	builds   memo.Map[string, *manifest.Build]
	releases memo.Map[prediction.Origin, *release.Release]
	keys     memo.Map[keyID, *gold.Key]
	requests memo.Map[Condition, builtRequests]
}

// NewReader reads the subset that the options may name, and chooses their judge's endpoint.
func NewReader(opts Options) (r *Reader, err error) {
	r = &Reader{opts: opts}
	if opts.Subset != "" {
		if r.Subset, err = ReadSubset(opts.Subset); err != nil {
			return nil, err
		}
	}
	r.Judge, err = judge.New(opts.Judge)
	return r, err
}

// Conflict says whether two of the runs that were read hold different gold for one question.
func (r *Reader) Conflict() error { return r.conflicts.conflict }

// Read reads the runs in predictions files, or with Options.Gold in the results of batches.
func (r *Reader) Read(ctx context.Context, paths ...string) ([]*Run, error) {
	if r.opts.Gold != "" {
		sets, err := prediction.ReadBatch(r.opts.Gold, paths)
		if err != nil {
			return nil, err
		}
		if len(sets) == 0 {
			return nil, fmt.Errorf("there is no result in %s", strings.Join(paths, ", "))
		}
		return r.runsOf(ctx, paths[0], sets)
	}
	var all []*Run
	for _, path := range paths {
		runs, err := r.readFile(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	return all, nil
}

func (r *Reader) readFile(ctx context.Context, path string) ([]*Run, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; give the predictions files in it, such as %s",
			path, filepath.Join(path, "*.jsonl"))
	}
	file, err := prediction.Read(path, benchmarks.Recognize)
	if err != nil {
		return nil, err
	}
	if len(file.Sets) == 0 {
		return nil, nothingToScore(path)
	}
	for _, set := range file.Sets {
		for _, rec := range set.Records {
			if !rec.Answered {
				return nil, fmt.Errorf("%s: item %q has no pred; write null for an unparsed reply, "+
					"and give a pack's gold.jsonl to %s", path, rec.ItemID, goldOption)
			}
		}
	}
	runs, err := r.runsOf(ctx, path, file.Sets)
	if err == nil && file.Torn > 0 {
		runs[0].warn("%s:%d: the last line is truncated and is not scored; rerun the same eval command to repair it",
			path, file.Torn)
	}
	return runs, err
}

// nothingToScore is the error for a file in which no run was found.
func nothingToScore(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 0 {
		return fmt.Errorf("%s holds no prediction that has a gold answer", path)
	}
	if failures, _ := prediction.ReadFailures(path); len(failures) > 0 {
		return fmt.Errorf("%s has no replies; %s says why its requests failed, and the same eval or run asks again",
			path, prediction.FailuresPath(path))
	}
	return fmt.Errorf("%s has no replies: the file is empty", path)
}

// runsOf grades sets. Any verdicts of a judge on them are stored beside path.
func (r *Reader) runsOf(ctx context.Context, path string, sets []*prediction.Set) ([]*Run, error) {
	var runs []*Run
	for _, set := range sets {
		if r.opts.Circular && !set.Run.Circular {
			return nil, option.Errorf("%s was asked with the options in one order, and %s needs every rotation; "+
				"give it to eval too", set.Name, config.Circular)
		}
		differing := reread(set, r.opts.Reparse)
		run, err := r.grade(path, set)
		if err != nil {
			return nil, err
		}
		r.conflicts.add(run)
		if differing > 0 {
			run.warn("%s: benchcut parses %d of the raw replies differently from their pred; "+
				"pred is scored, unless you add %s", set.Name, differing, reparseOption)
		}
		if r.Subset != nil && len(run.Items) == 0 {
			run.warn("%s has no item of task %s that %s %s lists",
				set.Name, run.Task.Name, subsetOption, r.Subset.Path)
		}
		runs = append(runs, run)
	}
	return runs, r.judgeRuns(ctx, path, runs)
}

// reread takes answers from the raw replies if asked to. Otherwise it counts those that another
// tool may have misread.
func reread(set *prediction.Set, replace bool) (differing int) {
	fromOtherTool := set.Run.FromOtherTool()
	if !replace && !fromOtherTool {
		return 0
	}
	form := set.Run.Task.Answer
	for i, rec := range set.Records {
		if rec.Raw == "" { // there is nothing to read, as where a person chose the answer
			continue
		}
		again := *rec
		again.Reread()
		// Another tool's line does not say whether its reply answered other items too.
		if fromOtherTool && again.Pred == nil && form.Kind == release.Rating && strings.Contains(rec.Raw, "[") {
			continue
		}
		if replace {
			set.Records[i] = &again
		} else if !prediction.SameAnswer(again.Pred, rec.Pred) {
			differing++
		}
	}
	return differing
}
