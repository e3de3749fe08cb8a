package score

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// Every metric is a mean of means. A pool is a list of strata, which weigh alike. A stratum is a
// list of units, which weigh alike. A unit is worth the product of its items' credits: it is a
// single item, or a group that has to be right throughout.
type (
	pool    []stratum
	stratum struct {
		name  string
		units []unit
	}
	unit []*item
)

// A worth gives an item's credit.
type worth func(*item) float64

func poolOf(metric release.Metric, items []*item) pool {
	singly := func(items []*item) []unit { return slices.Collect(slices.Chunk(unit(items), 1)) }
	var p pool
	switch metric.Pool {
	case release.GroupMean:
		for _, g := range groupsOf(items, metric.By) {
			p = append(p, stratum{g.Name, singly(g.items)})
		}
	case release.Consistency:
		p = pool{{}}
		for _, g := range groupsOf(items, metric.By) {
			if g.complete() {
				p[0].units = append(p[0].units, g.items)
			}
		}
	default:
		p = pool{{units: singly(items)}}
	}
	return slices.DeleteFunc(p, func(s stratum) bool { return len(s.units) == 0 })
}

// earned is the worth of a model's own answers.
func earned(metric release.Metric) worth {
	return func(it *item) float64 { return credit(creditOf(metric), it.pred, it.gold) }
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

func (p pool) units() int {
	n := 0
	for _, s := range p {
		n += len(s.units)
	}
	return n
}

// resamples puts the ends of an interval within a few percent of its width of their true values.
const resamples = 4000

// interval is the 95% percentile bootstrap of p.mean. Whole clips are drawn, because the items of
// one clip are not independent. One clip gives no interval.
func (p pool) interval(value func(unit) float64, seed uint64) *[2]Percent {
	type cell struct {
		stratum    int
		sum, count float64
	}
	var clips [][]cell
	index := map[string]int{}
	for i, s := range p {
		for _, u := range s.units {
			at, known := index[u[0].Clip]
			if !known {
				at, index[u[0].Clip] = len(clips), len(clips)
				clips = append(clips, nil)
			}
			if n := len(clips[at]); n == 0 || clips[at][n-1].stratum != i {
				clips[at] = append(clips[at], cell{stratum: i})
			}
			last := &clips[at][len(clips[at])-1]
			last.sum += value(u)
			last.count++
		}
	}
	if len(clips) < 2 {
		return nil
	}

	random := rand.NewPCG(seed, 0) // a generator's own output, unlike rand.IntN's, is fixed for good
	means := make([]float64, resamples)
	totals := make([]cell, len(p))
	for i := range means {
		clear(totals)
		for range clips {
			for _, c := range clips[(random.Uint64()>>32)*uint64(len(clips))>>32] {
				totals[c.stratum].sum += c.sum
				totals[c.stratum].count += c.count
			}
		}
		present := 0.0
		for _, total := range totals {
			if total.count > 0 {
				means[i] += total.sum / total.count
				present++
			}
		}
		means[i] /= present
	}
	slices.Sort(means)
	const tail = resamples / 40
	return &[2]Percent{percent(means[tail]), percent(means[resamples-1-tail])}
}

// bestConstant finds the answer that earns the most in a stratum if it is given to every item,
// and what it earns.
func (s stratum) bestConstant(kind release.Credit) (best choice, mean float64) {
	mean = -1
	for _, candidate := range s.candidates(kind) {
		always := worth(func(it *item) float64 { return credit(kind, candidate, it.gold) })
		if got := s.sum(always.of) / float64(len(s.units)); got > mean {
			best, mean = candidate, got
		}
	}
	return best, mean
}

// candidates are the answers of which one is the best constant, without trying every set.
func (s stratum) candidates(kind release.Credit) []choice {
	var found []choice
	n := 0
	for _, u := range s.units {
		n = max(n, u[0].values())
		if kind == release.Exact {
			found = append(found, u[0].gold)
		}
	}
	// Among answers of one size, partial credit is a sum over their letters: the best letters win.
	least, most := sizes(s.units[0][0].Run.Task.Answer, n)
	for k := least; k <= most && kind != release.Exact; k++ {
		weights := make([]float64, n)
		order := make([]int, n)
		for bit := range n {
			order[bit] = bit
			for _, u := range s.units {
				if gold := u[0].gold; gold&(1<<bit) != 0 && kind == release.F1 {
					weights[bit] += 2 / float64(k+gold.size())
				} else if gold&(1<<bit) != 0 {
					weights[bit] += 1 / float64(gold.size())
				}
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
		var c choice
		for _, bit := range order[:k] {
			c |= 1 << bit
		}
		found = append(found, c)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// A Percent is a figure from 0 to 100, or a difference of two, to two decimals.
type Percent float64

// percent rounds a half to even, as the benchmarks' own Python does.
func percent(share float64) Percent { return Percent(math.RoundToEven(share*1e4)/100 + 0) }
