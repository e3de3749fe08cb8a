package score

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Read reads the runs in predictions files, or with opts.Gold in the results of batches.
func Read(ctx context.Context, paths []string, opts Options) ([]*Run, error) {
	if opts.Gold != "" {
		sets, err := prediction.ReadBatch(opts.Gold, paths)
		if err != nil {
			return nil, err
		}
		if len(sets) == 0 {
			return nil, fmt.Errorf("there is no result in %s", strings.Join(paths, ", "))
		}
		return runsOf(ctx, paths[0], sets, opts)
	}
	var all []*Run
	for _, path := range paths {
		runs, err := readFile(ctx, path, opts)
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	return all, nil
}

func readFile(ctx context.Context, path string, opts Options) ([]*Run, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := prediction.Read(path, opts.Recognize)
	if err != nil {
		return nil, err
	}
	if len(file.Sets) == 0 {
		return nil, fmt.Errorf("%s holds no prediction that has a gold answer", path)
	}
	for _, set := range file.Sets {
		for _, rec := range set.Records {
			if !rec.Answered {
				return nil, fmt.Errorf("%s: item %q has no pred; write null for an unparsed reply, "+
					"and give a pack's gold.jsonl to %s", path, rec.ItemID, goldOption)
			}
		}
	}
	runs, err := runsOf(ctx, path, file.Sets, opts)
	if err == nil && file.Torn > 0 {
		runs[0].warn("%s:%d: the last line is cut short, and is not scored; the same eval command mends it",
			path, file.Torn)
	}
	return runs, err
}

// runsOf readies sets whose verdicts, if they have any, are kept beside path.
func runsOf(ctx context.Context, path string, sets []*prediction.Set, opts Options) ([]*Run, error) {
	var runs, open []*Run
	for _, set := range sets {
		if opts.Circular && !set.Run.Circular {
			return nil, option.Errorf("%s was asked with the options in one order, and %s needs every rotation; "+
				"give it to eval too", set.Name, circularOption)
		}
		differing := reread(set, opts.Reparse)
		run := runOf(set, opts.Subset)
		if differing > 0 {
			run.warn("%s: benchcut reads %d of the raw replies otherwise than their pred says; "+
				"pred is scored, unless you add %s", set.Name, differing, reparseOption)
		}
		if opts.Subset != nil && len(run.Items) == 0 {
			run.warn("%s has no item of task %s that %s %s lists",
				set.Name, run.Task.Name, subsetOption, opts.Subset.Path)
		}
		if runs = append(runs, run); run.Task.Answer.Kind == release.Open {
			open = append(open, run)
		}
	}
	if open == nil && opts.Judge != nil {
		return nil, option.Errorf("%s has no open answers, so %s does not apply", path, judgeOption)
	}
	if open == nil {
		return runs, nil
	}
	return runs, judgeRuns(ctx, path, open, opts.Judge)
}

func judgeRuns(ctx context.Context, path string, runs []*Run, asked *judge.Judge) error {
	if asked != nil {
		var answers []*prediction.Record
		for _, run := range runs {
			for _, it := range run.Items {
				answers = append(answers, it.Record)
			}
		}
		if err := asked.Ask(ctx, path, answers); err != nil {
			return err
		}
	}
	verdicts, err := judge.Read(path)
	for _, run := range runs {
		run.addVerdicts(verdicts)
	}
	return err
}

// reread takes answers from the raw replies if asked to. Otherwise it counts those that another
// tool may have misread.
func reread(set *prediction.Set, replace bool) (differing int) {
	foreign := set.Run.Coverage == nil
	if !replace && !foreign {
		return 0
	}
	form := set.Run.Task.Answer
	for i, rec := range set.Records {
		if rec.Raw == "" { // there is nothing to read, as where a person chose the answer
			continue
		}
		again := *rec
		again.Answer(chat.Reply{Text: rec.Raw, CutOff: rec.CutOff})
		// Another tool's line does not say whether its reply answered other items too.
		if foreign && again.Pred == nil && form.Kind == release.Rating && strings.Contains(rec.Raw, "[") {
			continue
		}
		if replace {
			set.Records[i] = &again
		} else if !slices.Equal(slices.Sorted(slices.Values(again.Pred)), slices.Sorted(slices.Values(rec.Pred))) {
			differing++
		}
	}
	return differing
}
