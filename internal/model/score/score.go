// Package score turns predictions into a benchmark's metrics, each with its interval, its
// baselines and its coverage.
package score

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// Options are a user's choices in scoring.
type Options struct {
	Gold    string // a pack's gold.jsonl, where the files are a batch's results
	Seed    uint64 // of the bootstrap
	Reparse bool   // read the raw replies again, instead of trusting each line's pred
}

// A Result is the scores of all runs in some files.
type Result struct {
	Reports     []*Report     `json:"reports"`
	Comparisons []Comparison  `json:"comparisons"` // of each run with the first of its task
	AcrossTasks []AcrossTasks `json:"across_tasks"`
	Warnings    []string      `json:"-"`
}

// Files scores predictions files, or with opts.Gold the results of batches.
func Files(paths []string, opts Options) (*Result, error) {
	result := &Result{Comparisons: []Comparison{}}
	sets, err := result.read(paths, opts)
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		result.reread(set, opts.Reparse)
		report := reportOf(set, opts.Seed)
		sameTask := func(r *Report) bool { return r.Benchmark == report.Benchmark && r.Task == report.Task }
		if i := slices.IndexFunc(result.Reports, sameTask); i >= 0 {
			result.Comparisons = append(result.Comparisons, compare(result.Reports[i], report, opts.Seed))
		}
		if c := report.Coverage; c != nil && !c.Finished {
			result.warn("%s is unfinished: no reply, and so no score, for %d of the items of task %s that could be asked",
				set.Name, c.LeftOut[requestFailed]+c.LeftOut[unanswered], report.Task)
		}
		result.Reports = append(result.Reports, report)
	}
	result.AcrossTasks = acrossTasks(result.Reports, opts.Seed)
	return result, nil
}

func (r *Result) read(paths []string, opts Options) ([]*prediction.Set, error) {
	if opts.Gold != "" {
		sets, err := prediction.ReadBatch(opts.Gold, paths)
		if err == nil && len(sets) == 0 {
			err = fmt.Errorf("there is no result in %s", strings.Join(paths, ", "))
		}
		return sets, err
	}
	var sets []*prediction.Set
	for _, path := range paths {
		file, err := prediction.Read(path, benchmarks.Recognize)
		if err != nil {
			return nil, err
		}
		if len(file.Sets) == 0 {
			return nil, fmt.Errorf("%s holds no prediction that has a gold answer", path)
		}
		if file.Torn > 0 {
			r.warn("%s:%d: the last line is cut short, and is not scored; the same eval command mends it", path, file.Torn)
		}
		for _, set := range file.Sets {
			if i := slices.IndexFunc(set.Records, func(rec *prediction.Record) bool { return !rec.Answered }); i >= 0 {
				return nil, fmt.Errorf("%s: item %q has no pred; write null for an unparsed reply, and give a pack's gold.jsonl to --gold", path, set.Records[i].ItemID)
			}
		}
		sets = append(sets, file.Sets...)
	}
	return sets, nil
}

// reread takes answers from the raw replies if asked to. Otherwise it tells where another tool
// may have misread them.
func (r *Result) reread(set *prediction.Set, replace bool) {
	if !replace && set.Run.Coverage != nil {
		return
	}
	form, differing := set.Run.Task.Answer, 0
	for i, rec := range set.Records {
		again := *rec
		again.Answer(chat.Reply{Text: rec.Raw, CutOff: rec.CutOff})
		// Another tool's line does not say whether its reply answered other items too.
		if rec.Run.Coverage == nil && again.Pred == nil && (rec.Raw == "" || form.Kind == release.Rating && strings.Contains(rec.Raw, "[")) {
			continue
		}
		if replace {
			set.Records[i] = &again
		} else if choiceOf(form, again.Pred) != choiceOf(form, rec.Pred) {
			differing++
		}
	}
	if differing > 0 {
		r.warn("%s: benchcut reads %d of the raw replies otherwise than their pred says; pred is scored, unless you add --reparse", set.Name, differing)
	}
}

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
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
	set := r.Reports[0].set
	switch {
	case len(r.Reports) > 1:
		return 0, 0, fmt.Errorf("a submission is made of one run, and these files hold %d", len(r.Reports))
	case rel.Kind != set.Run.Benchmark:
		return 0, 0, fmt.Errorf("the predictions are for %s, and the release is %s", set.Run.Benchmark, rel.Kind)
	case !ok:
		return 0, 0, fmt.Errorf("%s takes no submissions", cmp.Or(rel.Title, rel.Kind))
	case r.Reports[0].Unscored == 0:
		return 0, 0, fmt.Errorf("%s answers no item whose gold is kept back; run eval on the split that has them", set.Name)
	}
	answers := map[string][]string{}
	for _, rec := range set.Records {
		answers[rec.ItemID] = rec.Unshuffled()
	}
	for it := range rel.Items() {
		if it.Task == set.Run.Task.Name && len(it.Gold) == 0 {
			wanted++
			answered += min(1, len(answers[it.ID]))
		}
	}
	return answered, wanted, atomicfile.Write(path, func(w io.Writer) error { return submitter.Submit(w, set.Run.Task.Name, answers) })
}
