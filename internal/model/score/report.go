package score

import (
	"encoding/json"
	"fmt"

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
	Title     string `json:"title,omitempty"` // the benchmark's own name
	Task      string `json:"task"`
	Model     string `json:"model,omitempty"`
	prediction.Conditions

	Clips        int `json:"n_clips"`
	CutOff       int `json:"cut_off"`            // replies that ran into the token limit
	NoTranscript int `json:"transcript_missing"` // items asked without one, since the build has none
	Unscored     int `json:"answered_without_gold"`

	// Judges are the models whose verdicts on open answers are among the figures.
	Judges []string `json:"judge_models,omitempty"`
	// FirstRotation is a circular run's headline on the options' first order alone.
	FirstRotation *Percent `json:"first_rotation,omitempty"`

	Figures    []Figure    `json:"figures"`
	Breakdowns []Breakdown `json:"breakdowns"`
	Coverage   *Coverage   `json:"coverage"` // nil where the file does not tell

	run *Run
}

// A Breakdown is the figures of one group's items.
type Breakdown struct {
	release.Group
	Items   int      `json:"n_items"`
	Figures []Figure `json:"figures"`
}

func reportOf(run *Run, seed uint64) *Report {
	items := run.Items
	r := &Report{
		Items: len(items), Unscored: run.unscored, Judges: run.judges(),
		File: run.Name, Benchmark: run.Benchmark, Title: run.Title, Task: run.Task.Name, Model: run.Model,
		Conditions: run.Conditions, Breakdowns: []Breakdown{}, Coverage: run.Covered, run: run,
	}
	r.count()
	for _, metric := range run.Metrics {
		figure := figureOf(metric, items, seed)
		if whole := run.whole(metric); whole != nil && whole.Items > 0 {
			figure.cover(metric, items, whole)
		}
		r.Figures = append(r.Figures, figure)
	}
	for _, by := range run.Task.Breakdowns {
		for _, g := range GroupsOf(items, by) {
			row := Breakdown{Group: g.Group.Group, Items: len(g.Items)}
			for _, metric := range run.Metrics {
				row.Figures = append(row.Figures, figureOf(metric, g.Items, seed))
			}
			r.Breakdowns = append(r.Breakdowns, row)
		}
	}
	if run.Circular {
		var first []*Item
		for _, it := range items {
			first = append(first, itemOf(it.Record))
		}
		r.FirstRotation = OutcomesOf(run.Metrics[0], first).Mean()
	}
	return r
}

func (r *Report) count() {
	clips := map[string]bool{}
	var extra, missed int
	for _, it := range r.run.Items {
		clips[it.Clip] = true
		extra += (it.pred &^ it.gold).size()
		missed += (it.gold &^ it.pred).size()
		if it.Unparsed() {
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
	if form := r.run.Task.Answer; form.Kind == release.Letters && form.Max != 1 {
		r.FalsePositives, r.FalseNegatives = &extra, &missed
	}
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
	for _, by := range r.run.Task.Breakdowns {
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
