package score

import (
	"slices"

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

	Baselines

	// Bounds are the figure over the whole task if all that was not run were wrong, and right.
	Bounds *[2]Percent `json:"bounds,omitempty"`
	// Incomplete counts the groups that consistency is not over, because they lack a question.
	Incomplete *int `json:"incomplete_groups,omitempty"`
}

func figureOf(metric release.Metric, items []*Item, seed uint64) Figure {
	outcomes := OutcomesOf(metric, items)
	return Figure{
		Key: metric.Key, N: outcomes.Len(), Value: outcomes.Mean(), Interval: outcomes.Interval(seed),
		Baselines: BaselinesOf(metric, items),
	}
}

// cover sets the figure against the whole task.
func (f *Figure) cover(metric release.Metric, items []*Item, whole *prediction.Coverage) {
	items = slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return !it.counts(metric) })
	// reach gives the bounds of a mean over size items, of which only some are known.
	reach := func(known []*Item, size int) (low, high float64) {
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

	groups := GroupsOf(items, metric.By)
	total := max(whole.Groups[metric.By], len(groups))
	if total == 0 {
		return
	}
	low, high := 0.0, float64(total-len(groups)) // of a group with no item here, nothing is known
	for _, g := range groups {
		switch {
		case metric.Pool == release.GroupMean:
			least, most := reach(g.Items, g.Size)
			low, high = low+least, high+most
		case slices.ContainsFunc(g.Items, func(it *Item) bool { return it.credit(release.Exact) < 1 }):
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
