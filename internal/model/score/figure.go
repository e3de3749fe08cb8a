package score

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A Figure is one metric over some items, with what it takes to judge it.
type Figure struct {
	Key string `json:"key"`
	N   int    `json:"n"` // the items, or for consistency the complete groups, that it is over
	// Value is nil where N is 0, and Interval also where all is from one clip.
	Value    *Percent    `json:"value"`
	Interval *[2]Percent `json:"interval"`

	Chance         *Percent `json:"chance"`
	BestConstant   *Percent `json:"best_constant"`
	ConstantAnswer string   `json:"constant_answer,omitempty"`

	// Bounds are the figure over the whole task if all that was not run were wrong, and right.
	Bounds *[2]Percent `json:"bounds,omitempty"`
	// Incomplete counts the groups that consistency is not over, because they lack a question.
	Incomplete *int `json:"incomplete_groups,omitempty"`
}

func figureOf(metric release.Metric, items []*item, seed uint64) Figure {
	p := poolOf(metric, items)
	f := Figure{Key: metric.Key, N: p.units()}
	if f.N == 0 {
		return f
	}
	f.Value = new(percent(p.mean(earned(metric).of)))
	f.Interval = p.interval(earned(metric).of, seed)
	f.Chance = new(percent(p.mean(worth(func(it *item) float64 { return it.chance(creditOf(metric)) }).of)))

	var sum float64
	var answers []string
	for _, s := range p {
		best, mean := s.bestConstant(creditOf(metric))
		sum += mean
		answer := best.text(items[0].Run.Task.Answer)
		if len(p) > 1 {
			answer = s.name + "=" + answer
		}
		answers = append(answers, answer)
	}
	f.BestConstant, f.ConstantAnswer = new(percent(sum/float64(len(p)))), strings.Join(answers, " ")
	return f
}

// cover sets the figure against the whole task.
func (f *Figure) cover(metric release.Metric, items []*item, whole *prediction.Coverage) {
	// reach gives the bounds of a mean over size items, of which only some are known.
	reach := func(known []*item, size int) (low, high float64) {
		for _, it := range known {
			low += earned(metric)(it)
		}
		size = max(size, len(known), 1)
		return low / float64(size), (low + float64(size-len(known))) / float64(size)
	}
	if metric.Pool == release.Mean {
		low, high := reach(items, whole.Items)
		f.Bounds = &[2]Percent{percent(low), percent(high)}
		return
	}

	groups := groupsOf(items, metric.By)
	total := max(whole.Groups[metric.By], len(groups))
	if total == 0 {
		return
	}
	low, high := 0.0, float64(total-len(groups)) // of a group with no item here, nothing is known
	for _, g := range groups {
		switch {
		case metric.Pool == release.GroupMean:
			least, most := reach(g.items, g.Size)
			low, high = low+least, high+most
		case slices.ContainsFunc(g.items, func(it *item) bool { return it.pred != it.gold }):
		case g.complete():
			low, high = low+1, high+1
		default:
			high++
		}
	}
	f.Bounds = &[2]Percent{percent(low / float64(total)), percent(high / float64(total))}
	if metric.Pool == release.Consistency {
		f.Incomplete = new(total - f.N)
	}
}
