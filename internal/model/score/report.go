package score

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A Report is the scores of one run.
type Report struct {
	Items    int `json:"n_items"`
	Unparsed int `json:"unparsed"` // counted as wrong
	// Letters chosen wrongly and letters missed, where an answer is a set.
	FalsePositives *int `json:"false_positives,omitempty"`
	FalseNegatives *int `json:"false_negatives,omitempty"`

	File      string `json:"file"`
	Benchmark string `json:"benchmark"`
	Task      string `json:"task"`
	Model     string `json:"model,omitempty"`
	prediction.Conditions

	Clips        int `json:"n_clips"`
	CutOff       int `json:"cut_off"`            // replies that ran into the token limit
	NoTranscript int `json:"transcript_missing"` // items asked without one, since the build has none
	Unscored     int `json:"answered_without_gold"`

	Figures    []Figure    `json:"figures"`
	Breakdowns []Breakdown `json:"breakdowns"`
	Coverage   *Coverage   `json:"coverage"` // nil where the file does not tell

	set   *prediction.Set
	items []*item
}

// A Breakdown is the figures of one group's items.
type Breakdown struct {
	release.Group
	Items   int      `json:"n_items"`
	Figures []Figure `json:"figures"`
}

// Coverage says how much of a task the scores are over.
type Coverage struct {
	Items   int            `json:"items"` // in the release, with a gold answer
	Scored  int            `json:"scored"`
	LeftOut map[string]int `json:"left_out"` // the rest, by reason
	NoGold  int            `json:"no_gold"`
	// Finished says that every item which could be asked has its reply.
	Finished bool `json:"finished"`
}

// The reasons for which an item that could be asked has no reply.
const (
	requestFailed = "request_failed"
	unanswered    = "unanswered"
)

func reportOf(set *prediction.Set, seed uint64) *Report {
	run, items := set.Run, itemsOf(set)
	r := &Report{
		Items: len(items), Unscored: len(set.Records) - len(items),
		File: set.Name, Benchmark: run.Benchmark, Task: run.Task.Name, Model: run.Model, Conditions: run.Conditions,
		Breakdowns: []Breakdown{}, set: set, items: items,
	}
	r.count()
	for _, metric := range run.Task.Metrics {
		figure := figureOf(metric, items, seed)
		if run.Coverage != nil && run.Coverage.Items > 0 {
			figure.cover(metric, items, run.Coverage)
		}
		r.Figures = append(r.Figures, figure)
	}
	for _, by := range run.Task.Breakdowns {
		for _, g := range groupsOf(items, by) {
			row := Breakdown{Group: g.Group.Group, Items: len(g.items)}
			for _, metric := range run.Task.Metrics {
				row.Figures = append(row.Figures, figureOf(metric, g.items, seed))
			}
			r.Breakdowns = append(r.Breakdowns, row)
		}
	}
	if run.Coverage != nil {
		r.Coverage = coverageOf(run.Coverage, len(items), set.Failed)
	}
	return r
}

func (r *Report) count() {
	clips := map[string]bool{}
	var extra, missed int
	for _, it := range r.items {
		clips[it.Clip] = true
		extra += (it.pred &^ it.gold).size()
		missed += (it.gold &^ it.pred).size()
		if it.pred == 0 {
			r.Unparsed++
		}
		if it.CutOff {
			r.CutOff++
		}
		if it.NoTranscript {
			r.NoTranscript++
		}
	}
	r.Clips = len(clips)
	if form := r.set.Run.Task.Answer; form.Kind == release.Letters && form.Max != 1 {
		r.FalsePositives, r.FalseNegatives = &extra, &missed
	}
}

func coverageOf(whole *prediction.Coverage, scored, failed int) *Coverage {
	c := &Coverage{Items: max(whole.Items, scored), Scored: scored, LeftOut: map[string]int{}, NoGold: whole.NoGold}
	rest := c.Items - scored
	// A clip can be lost after its items were answered, so the reasons may be more than the rest.
	take := func(reason string, n int) {
		if n = min(n, rest); n > 0 {
			c.LeftOut[reason] += n
			rest -= n
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(whole.LeftOut)) {
		take(reason, whole.LeftOut[reason])
	}
	c.Finished = rest == 0
	take(requestFailed, failed)
	take(unanswered, rest)
	return c
}

// MarshalJSON puts the benchmark's own keys first: each metric's, and per_<kind> for the
// headline by group.
func (r *Report) MarshalJSON() ([]byte, error) {
	object := []byte("{")
	member := func(key string, value any) {
		name, _ := json.Marshal(key)
		text, _ := json.Marshal(value) // numbers and maps of them
		object = fmt.Appendf(object, "%s:%s,", name, text)
	}
	for _, figure := range r.Figures {
		member(figure.Key, figure.Value)
	}
	for _, by := range r.set.Run.Task.Breakdowns {
		values := map[string]*Percent{}
		for _, row := range r.Breakdowns {
			if row.By == by {
				values[row.Name] = row.Figures[0].Value
			}
		}
		member("per_"+by, values)
	}
	type fields Report
	rest, err := json.Marshal((*fields)(r))
	if err != nil {
		return nil, err
	}
	return append(object, rest[1:]...), nil
}
