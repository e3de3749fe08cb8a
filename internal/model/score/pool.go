package score

import (
	"math"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// Every metric is a mean of means. A pool is a list of strata, which weigh alike. A stratum is a
// list of units, which weigh alike. A unit is worth the product of its items' credits: it is a
// single item, or a group that has to be right throughout.
type (
	pool    []stratum
	stratum struct {
		name   string
		units  []unit
		groups []string // the units' names, where they are groups
	}
	unit []*Item
)

// A worth gives an item's credit.
type worth func(*Item) float64

func poolOf(metric release.Metric, items []*Item) pool {
	singly := func(items []*Item) []unit { return slices.Collect(slices.Chunk(unit(items), 1)) }
	if JudgeOf(metric) != "" {
		items = slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return !it.counts(metric) })
	}
	var p pool
	switch metric.Pool {
	case release.GroupMean:
		for _, g := range GroupsOf(items, metric.By) {
			p = append(p, stratum{name: g.Name, units: singly(g.Items)})
		}
	case release.Consistency:
		p = pool{{}}
		for _, g := range GroupsOf(items, metric.By) {
			if g.complete() {
				p[0].units = append(p[0].units, g.Items)
				p[0].groups = append(p[0].groups, g.Name)
			}
		}
	default:
		p = pool{{units: singly(items)}}
	}
	return slices.DeleteFunc(p, func(s stratum) bool { return len(s.units) == 0 })
}

// earned is the worth of a model's own answers.
func earned(metric release.Metric) worth {
	kind := creditOf(metric)
	return func(it *Item) float64 { return it.credit(kind) }
}

// creditOf is the metric's, except that consistency knows no partial credit.
func creditOf(metric release.Metric) release.Credit {
	if metric.Pool == release.Consistency {
		return release.Exact
	}
	return metric.Credit
}

func (w worth) of(u unit) float64 {
	product := 1.0
	for _, it := range u {
		product *= w(it)
	}
	return product
}

func (s stratum) sum(value func(unit) float64) float64 {
	var sum float64
	for _, u := range s.units {
		sum += value(u)
	}
	return sum
}

func (p pool) mean(value func(unit) float64) float64 {
	var sum float64
	for _, s := range p {
		sum += s.sum(value) / float64(len(s.units))
	}
	return sum / float64(len(p))
}

// A Percent is a figure from 0 to 100, or a difference of two, to two decimals.
type Percent float64

// percent rounds a half to even, as the benchmarks' own Python does.
func percent(share float64) Percent { return Percent(math.RoundToEven(share*1e4)/100 + 0) }
