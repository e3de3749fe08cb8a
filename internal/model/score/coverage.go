package score

import (
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/release"
)

// Coverage says how much of a task the scores are over.
type Coverage struct {
	Items   int            `json:"items"` // in the release or the subset, except those whose gold answer is withheld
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

// cover sets Covered. partial is the number of items that have only some of their rotations.
func (r *Run) cover(partial int) {
	scored := len(r.Items)
	if r.subset != nil {
		listed := r.subset.Len(r.Task.Name)
		r.Covered = &Coverage{Items: listed, Scored: scored, LeftOut: map[string]int{}, Finished: listed == scored}
		if listed > scored {
			r.Covered.LeftOut[notInRun] = listed - scored
		}
		return
	}
	if r.FromOtherTool() {
		return
	}
	c := &Coverage{
		Items: max(r.Coverage.Items, scored), Scored: scored, LeftOut: map[string]int{}, NoGold: r.Coverage.NoGold,
		Failed: r.set.FailedBy,
	}
	rest := c.Items - scored
	// Lines can be joined from several states of a build, so the reasons may add up to more than the rest.
	take := func(reason string, n int) {
		if n = min(n, rest); n > 0 {
			c.LeftOut[reason] += n
			rest -= n
		}
	}
	stated := r.Coverage.LeftOut
	take(gold.QuestionChanged, stated[gold.QuestionChanged])
	for _, reason := range slices.Sorted(maps.Keys(stated)) {
		if reason != gold.QuestionChanged {
			take(reason, stated[reason])
		}
	}
	refused := c.Failed[string(chat.Refused)]
	take(string(chat.Refused), refused) // to ask again would not help
	c.Finished = rest == 0 && c.LeftOut[gold.QuestionChanged] == 0
	if rest > 0 && !r.KnowsAskable() {
		r.warn("%s has no reply, and so no score, for %d of the items of task %s", r.Name, rest, r.Task.Name)
	} else if rest > 0 {
		r.warn("%s is unfinished: no reply, and so no score, for %d of the items of task %s that could be asked",
			r.Name, rest, r.Task.Name)
	}
	take(requestFailed, r.set.Failed-refused)
	take(rotationMissing, partial)
	take(unanswered, rest)
	r.Covered = c
}

// totals counts the whole task, for a metric's bounds. It has no items where that is not known.
func (r *Run) totals(m release.Metric) metric.Totals {
	switch {
	case r.subset == nil && !r.FromOtherTool():
		return metric.Totals{Items: r.Coverage.Items, Groups: r.Coverage.Groups}
	case r.subset != nil && m.Pool == release.Mean:
		return metric.Totals{Items: r.Covered.Items}
	}
	return metric.Totals{}
}
