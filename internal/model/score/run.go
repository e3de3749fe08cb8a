package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Run is one model's answers to one task, ready to be scored.
type Run struct {
	*prediction.Run
	Name string // the file or files that it comes from
	// Items are sorted by id, so that no figure depends on the order in which replies arrived.
	Items []*Item
	// Metrics are the task's, and one for each judge.
	Metrics  []release.Metric
	Covered  *Coverage // nil where the file does not tell
	Warnings []string

	set      *prediction.Set
	subset   *Subset
	unscored int // answers to items that have no gold
}

// Coverage says how much of a task the scores are over.
type Coverage struct {
	Items   int            `json:"items"` // in the release or the subset, with a gold answer
	Scored  int            `json:"scored"`
	LeftOut map[string]int `json:"left_out"` // the rest, by reason
	// Failed counts, by cause, those of the rest whose last request failed.
	Failed map[string]int `json:"failed,omitempty"`
	NoGold int            `json:"no_gold"`
	// Finished says that every item which could be asked has its reply.
	Finished bool `json:"finished"`
}

// The reasons for which an item that could be asked has no score.
const (
	unanswered      = "unanswered"
	requestFailed   = "request_failed" // in a batch
	rotationMissing = "rotation_missing"
	notInRun        = "not_in_the_run" // of a subset's item, the cause is not known
)

func runOf(set *prediction.Set, subset *Subset) *Run {
	r := &Run{Run: set.Run, Name: set.Name, Metrics: slices.Clone(set.Run.Task.Metrics), set: set, subset: subset}
	var askings []*Item
	for _, rec := range set.Records {
		switch {
		case !subset.Has(r.Task.Name, rec.ItemID):
		case len(rec.Gold) > 0:
			askings = append(askings, itemOf(rec))
		case rec.Rotation == 0:
			r.unscored++
		}
	}
	slices.SortFunc(askings, func(a, b *Item) int {
		return cmp.Or(strings.Compare(a.ItemID, b.ItemID), a.Rotation-b.Rotation)
	})
	r.Items = askings
	partial := 0
	if r.Circular {
		r.Items, partial = foldRotations(askings)
	}
	r.cover(partial)
	return r
}

// foldRotations makes one item of all its rotations. One that lacks a rotation is left out even if
// it is wrong already: to keep only those would lower the score.
func foldRotations(askings []*Item) (items []*Item, partial int) {
	for len(askings) > 0 {
		first, n := askings[0], 1
		for n < len(askings) && askings[n].ItemID == first.ItemID {
			n++
		}
		if n == first.Options {
			first.Rotations = askings[1:n]
			items = append(items, first)
		} else {
			partial++
		}
		askings = askings[n:]
	}
	return items, partial
}

// cover takes the number of items that have only some of their rotations.
func (r *Run) cover(partial int) {
	scored := len(r.Items)
	if r.subset != nil {
		listed := len(r.subset.tasks[r.Task.Name])
		r.Covered = &Coverage{Items: listed, Scored: scored, LeftOut: map[string]int{}, Finished: listed == scored}
		if listed > scored {
			r.Covered.LeftOut[notInRun] = listed - scored
		}
		return
	}
	if r.Coverage == nil {
		return
	}
	c := &Coverage{
		Items: max(r.Coverage.Items, scored), Scored: scored, LeftOut: map[string]int{}, NoGold: r.Coverage.NoGold,
	}
	rest := c.Items - scored
	// A clip can be lost after its items were answered, so the reasons may be more than the rest.
	take := func(counts map[string]int) {
		for _, reason := range slices.Sorted(maps.Keys(counts)) {
			if n := min(counts[reason], rest); n > 0 {
				c.LeftOut[reason] += n
				rest -= n
			}
		}
	}
	take(r.Coverage.LeftOut)
	c.Failed = r.set.FailedBy
	refused := c.Failed[string(chat.Refused)]
	take(map[string]int{string(chat.Refused): refused}) // to ask again would not help
	if c.Finished = rest == 0; !c.Finished {
		r.warn("%s is unfinished: no reply, and so no score, for %d of the items of task %s that could be asked",
			r.Name, rest, r.Task.Name)
	}
	take(map[string]int{requestFailed: r.set.Failed - refused, rotationMissing: partial})
	take(map[string]int{unanswered: rest})
	r.Covered = c
}

// whole is what a metric's bounds are over, or nil if that is not known.
func (r *Run) whole(metric release.Metric) *prediction.Coverage {
	switch {
	case r.subset == nil:
		return r.Coverage
	case metric.Pool == release.Mean:
		return &prediction.Coverage{Items: r.Covered.Items}
	}
	return nil
}

// SameTask reports whether two runs are about the same questions. Two authors' benchmarks can
// share a format, and even ids, so their titles count where both are known.
func SameTask(a, b *prediction.Run) bool {
	sameTitle := a.Title == b.Title || a.Title == "" || b.Title == ""
	return a.Benchmark == b.Benchmark && sameTitle && a.Task.Name == b.Task.Name && a.Task.Answer == b.Task.Answer
}

// judgedKey and judgedCredit are followed by a model's name, in the metric of its verdicts.
const (
	judgedKey    = "judged_by_"
	judgedCredit = "judge:"
)

// JudgeOf names the model whose verdicts a metric counts. For any other metric it is empty.
func JudgeOf(metric release.Metric) string {
	if model, judged := strings.CutPrefix(string(metric.Credit), judgedCredit); judged {
		return model
	}
	return ""
}

func (r *Run) judges() []string {
	var models []string
	for _, metric := range r.Metrics {
		if model := JudgeOf(metric); model != "" {
			models = append(models, model)
		}
	}
	return models
}

// addVerdicts gives the run a metric for each judge that has seen any of its answers.
func (r *Run) addVerdicts(verdicts judge.Verdicts) {
	for _, model := range slices.Sorted(maps.Keys(verdicts)) {
		kind := release.Credit(judgedCredit + model)
		judged, waiting := 0, 0
		for _, it := range r.Items {
			correct, known := verdicts[model][judge.Digest(it.Record)]
			if known {
				judged++
			} else if !it.Unparsed() { // where there is no answer, there is no need of a judge
				waiting++
				continue
			}
			if it.verdicts == nil {
				it.verdicts = map[release.Credit]float64{}
			}
			if it.verdicts[kind] = 0; correct {
				it.verdicts[kind] = 1
			}
		}
		if judged == 0 {
			continue
		}
		r.Metrics = append(r.Metrics, release.Metric{Key: judgedKey + model, Credit: kind, Pool: release.Mean})
		if waiting > 0 {
			r.warn("%s: %s has given no verdict on %s, which its figure leaves out; %s asks it again",
				r.Name, model, plural.Count(waiting, "answer"), judgeOption)
		}
	}
}

func (r *Run) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
