package score

import (
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A Figure is one metric over some items, with its confidence interval and baselines.
type Figure struct {
	Key string `json:"key"`
	N   int    `json:"n"` // the items, or for consistency the complete groups, that it is over
	// Value is nil where N is 0, and Interval also where all is from one clip.
	Value    *stat.Percent  `json:"value"`
	Interval *stat.Interval `json:"interval"`

	// The baselines, which ignore the question. Open answers have no chance level.
	Chance         *stat.Percent `json:"chance"`
	BestConstant   *stat.Percent `json:"best_constant"`
	ConstantAnswer string        `json:"constant_answer,omitempty"`

	// Bounds are the score over the whole task if all unscored items were wrong, and if all were right.
	Bounds *[2]stat.Percent `json:"bounds,omitempty"`
	// Incomplete counts the groups that consistency is not over, because they lack a question.
	Incomplete *int `json:"incomplete_groups,omitempty"`
}

func figureOf(m release.Metric, items []*metric.Item) Figure {
	sample := metric.Sample(m, items)
	f := Figure{
		Key: m.Key, N: sample.Len(), Value: sample.Mean(), Interval: sample.Interval(), Chance: metric.Chance(m, items),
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
