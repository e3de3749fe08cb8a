package stat

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A band is some scenarios of 200 clips, and how many times the bootstrap's mean width they may have.
type band struct {
	name  string
	limit float64
}

// The aim is 1.1. The other bands miss it to keep their coverage, as docs/reference/statistics.md explains, and
// their limits only stop them from growing.
var (
	ordinary       = band{"ordinary", 1.1}
	lopsided       = band{"unequal clips with correlated errors", 1.6}
	nearCeiling    = band{"scores of 99%", 2.4}
	rareDifference = band{"models that rarely differ", 3.6}
)

func (s scenario) band() band {
	switch {
	case s.rival == concordant && (s.score >= 0.97 || s.score >= 0.9 && s.items == 1):
		return rareDifference
	case s.score >= 0.99:
		return nearCeiling
	case s.items == unequal && s.correlation.name != independent.name && s.score >= 0.75:
		return lopsided
	}
	return ordinary
}

func TestWidth(t *testing.T) {
	clips, scores := []int{200}, []float64{0.5, 0.9, 0.97}
	always := grid(clips, []int{1, 6, 24, 100}, scores, correlations[:1], []*rival{nil, equal})
	plain := grid(clips, []int{1, 6}, scores[:2], correlations[:3], []*rival{nil, weaker})
	others := slices.Concat(
		grid(clips, itemCounts, []float64{0.5, 0.75, 0.9, 0.97, 0.99}, correlations, alone),
		grid(clips, itemCounts, scores, correlations, []*rival{equal, weaker, concordant}),
		varied(plain, dimensions, sources),
	)
	others = slices.DeleteFunc(others, func(s scenario) bool {
		return slices.ContainsFunc(always, func(other scenario) bool { return other.String() == s.String() })
	})
	bands := map[band][]result{}
	for _, s := range append(always, some(6, others)...) {
		ratio := s.widthRatio()
		bands[s.band()] = append(bands[s.band()], result{s, ratio})
		if ratio > s.band().limit {
			t.Errorf("%.3f times as wide: %v", ratio, s)
		} else if *every && ratio > ordinary.limit {
			t.Logf("%.2f times as wide, where the bootstrap covers %.0f%%: %v", ratio, 100*s.bootstrapCoverage(), s)
		}
	}
	for _, b := range []band{ordinary, lopsided, nearCeiling, rareDifference} {
		if results := bands[b]; len(results) > 0 {
			slices.SortFunc(results, byFigure)
			widest := results[len(results)-1]
			t.Logf("%s: %d scenarios, median %.2f, at most %.2f: %v",
				b.name, len(results), results[len(results)/2].figure, widest.figure, widest.scenario)
		}
	}
}

func (i *Interval) width() float64 { return float64(i[1] - i[0]) }

// widthRatio is the mean width over the bootstrap's on the same samples. Close cases get more trials.
func (s scenario) widthRatio() float64 {
	r := s.random(*seed)
	next, limit := s.trials(r), s.band().limit
	var ours, theirs float64
	for n := 0.0; n < 20 || n < 1000 && ours/theirs > limit*(1-0.3/math.Sqrt(n)); n++ {
		t := next()
		ours, theirs = ours+s.interval(t).width(), theirs+s.bootstrap(t, r).width()
	}
	return ours / theirs
}

func (s scenario) bootstrapCoverage() float64 {
	const trials = 500
	r := s.random(*seed)
	next, held := s.trials(r), 0.0
	for range trials {
		if t := next(); s.bootstrap(t, r).holds(t.truth) {
			held++
		}
	}
	return held / trials
}

// bootstrap is the percentile bootstrap of clips, which widths are measured against. Of 399 means,
// the 10th from each end leaves out 2.5% on average.
func (s scenario) bootstrap(t trial, r *rand.Rand) *Interval {
	type cell struct{ sum, count float64 }
	strata := len(t.First.strata)
	cells := make([]cell, s.clips*strata)
	for i, st := range t.First.strata {
		for j, o := range st.outcomes {
			if s.rival != nil {
				o.value -= t.Second.strata[i].outcomes[j].value
			}
			c := &cells[int(o.cluster)*strata+i]
			c.sum, c.count = c.sum+o.value, c.count+1
		}
	}
	means, totals := make([]float64, 399), make([]cell, strata)
	for i := range means {
		clear(totals)
		for range s.clips {
			for j, c := range cells[r.IntN(s.clips)*strata:][:strata] {
				totals[j].sum += c.sum
				totals[j].count += c.count
			}
		}
		present := 0.0
		for _, c := range totals {
			if c.count > 0 {
				means[i] += c.sum / c.count
				present++
			}
		}
		means[i] /= present
	}
	slices.Sort(means)
	return &Interval{PercentOf(means[9]), PercentOf(means[len(means)-10])}
}
