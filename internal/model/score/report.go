package score

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A Report is the scores of one run.
type Report struct {
	Items int `json:"n_items"`
	Counts
	// Letters chosen wrongly and letters missed, where an answer is a set.
	FalsePositives *int `json:"false_positives,omitempty"`
	FalseNegatives *int `json:"false_negatives,omitempty"`

	File      string `json:"file"`
	Benchmark string `json:"benchmark"`
	Title     string `json:"title,omitempty"` // the benchmark's own name
	Task      string `json:"task"`
	Model     string `json:"model,omitempty"`
	prediction.Conditions

	// Gold is a digest of the questions, answers, groups and metrics that the run is graded by.
	Gold     string `json:"gold_digest,omitempty"`
	Unscored int    `json:"answered_without_gold"`

	// Judges are the models whose verdicts on open answers are among the figures.
	Judges  []string `json:"judge_models,omitempty"`
	Reading *Reading `json:"read_by_model,omitempty"`
	// WordedBy says whose words the prompts are, where that is known.
	WordedBy string `json:"worded_by,omitempty"`
	// FirstRotation is a circular run's headline on the options' first order alone.
	FirstRotation *stat.Percent `json:"first_rotation,omitempty"`

	Figures    []Figure    `json:"figures"`
	Breakdowns []Breakdown `json:"breakdowns"`
	Coverage   *Coverage   `json:"coverage"` // nil where the file does not record it

	run *Run
}

// A Breakdown is the figures of one group's items.
type Breakdown struct {
	release.Group
	Items   int      `json:"n_items"`
	Figures []Figure `json:"figures"`
}

// A Figure is one metric over some items, with its confidence interval and baselines.
type Figure struct {
	Key string `json:"key"`
	N   int    `json:"n"` // the items, or for consistency the complete groups, that it is over
	// Value is nil where N is 0, and Interval also where all is from one clip.
	Value    *stat.Percent  `json:"value"`
	Interval *stat.Interval `json:"interval"`

	// OverRead leaves out the items whose reply is unparsed, as some official scorers do. It is nil where there is none.
	OverRead *OverRead `json:"over_read,omitempty"`

	// The baselines, which ignore the question. Open answers have no chance level.
	Chance         *stat.Percent `json:"chance"`
	BestConstant   *stat.Percent `json:"best_constant"`
	ConstantAnswer string        `json:"constant_answer,omitempty"`

	// Bounds are the score over the whole task if all unscored items were wrong, and if all were right.
	Bounds *[2]stat.Percent `json:"bounds,omitempty"`
	// Incomplete counts the groups that consistency is not over, because they lack a question.
	Incomplete *int `json:"incomplete_groups,omitempty"`
}

// OverRead is a figure over the replies that were read.
type OverRead struct {
	N        int            `json:"n"`
	Value    *stat.Percent  `json:"value"`
	Interval *stat.Interval `json:"interval"`
}

// OverReadOf is nil where every item's reply was read, or the metric has no figure.
func OverReadOf(m release.Metric, items []*metric.Item) *OverRead {
	isUnread := func(it *metric.Item) bool { return !it.IsRead() }
	if !slices.ContainsFunc(items, isUnread) {
		return nil
	}
	sample := metric.Sample(m, slices.DeleteFunc(slices.Clone(items), isUnread))
	if sample.Len() == 0 {
		return nil
	}
	return &OverRead{sample.Len(), sample.Mean(), sample.Interval()}
}

func figureOf(m release.Metric, items []*metric.Item) Figure {
	sample := metric.Sample(m, items)
	f := Figure{
		Key: m.Key, N: sample.Len(), Value: sample.Mean(), Interval: sample.Interval(), Chance: metric.Chance(m, items),
		OverRead: OverReadOf(m, items),
	}
	if constant := metric.BestConstant(m, items); constant != nil {
		f.BestConstant, f.ConstantAnswer = constant.Sample.Mean(), constant.String()
	}
	return f
}

// cover sets Bounds and Incomplete.
func (f *Figure) cover(m release.Metric, items []*metric.Item, totals metric.Totals) {
	if f.Bounds = metric.Bounds(m, items, totals); f.Bounds != nil && m.Pool == release.Consistency {
		f.Incomplete = new(max(totals.Groups[m.By], len(metric.GroupBy(items, m.By))) - f.N)
	}
}

func reportOf(run *Run) *Report {
	items := run.Items
	r := &Report{
		Items: len(items), Counts: run.Count(), Unscored: run.Withheld(), Judges: run.Judges(), Gold: run.Gold,
		File: run.Name, Benchmark: run.Benchmark, Title: run.Title, Task: run.Task.Name, Model: run.Model,
		Conditions: run.Conditions, Breakdowns: []Breakdown{}, Coverage: run.Covered, run: run,
		Reading: run.Reading, WordedBy: run.WordingSource(),
	}
	if splits := metric.GroupBy(items, gold.BySplit); len(splits) == 1 {
		r.Split = cmp.Or(r.Split, splits[0].Name)
	}
	if form := run.Task.Answer; form.Kind == release.Letters && form.Max != 1 {
		r.FalsePositives, r.FalseNegatives = new(0), new(0)
		for _, it := range items {
			extra, missed := it.Misses()
			*r.FalsePositives += extra
			*r.FalseNegatives += missed
		}
	}
	for _, m := range run.Metrics {
		figure := figureOf(m, items)
		if totals := run.totals(m); totals.Items > 0 {
			figure.cover(m, items, totals)
		}
		r.Figures = append(r.Figures, figure)
	}
	for _, by := range run.Task.Breakdowns {
		for _, g := range metric.GroupBy(items, by) {
			row := Breakdown{Group: g.Group.Group, Items: len(g.Items)}
			for _, m := range run.Metrics {
				row.Figures = append(row.Figures, figureOf(m, g.Items))
			}
			r.Breakdowns = append(r.Breakdowns, row)
		}
	}
	if run.Circular {
		var first []*metric.Item
		for _, it := range items {
			first = append(first, it.FirstAttempt())
		}
		r.FirstRotation = metric.Sample(run.Metrics[0], first).Mean()
	}
	return r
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
		values := map[string]*stat.Percent{}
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
