package score

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/benchcut/benchcut/release"
)

// Outcomes are what each unit of a figure earned. They are all that statistics need, and much
// smaller than the records that they come from.
type Outcomes struct {
	strata []outcomeStratum
	clips  int // above every outcome's clip
}

type outcomeStratum struct {
	name     string
	outcomes []outcome // sorted by unit
}

type outcome struct {
	// unit is a hash of an item's id or a group's name, which is quicker to pair than the text, and
	// gives the collector no pointer to follow.
	unit  uint64
	clip  int // numbered in order of appearance
	value float64
}

// OutcomesOf scores some items of one run, which are sorted by id.
func OutcomesOf(metric release.Metric, items []*Item) Outcomes {
	p := poolOf(metric, items)
	return p.outcomes(slices.Repeat([]worth{earned(metric)}, len(p)))
}

// outcomes takes a worth for each stratum.
func (p pool) outcomes(worths []worth) Outcomes {
	var o Outcomes
	clips := map[string]int{}
	for at, s := range p {
		outcomes := make([]outcome, len(s.units))
		for i, u := range s.units {
			clip, known := clips[u[0].Clip]
			if !known {
				clip, clips[u[0].Clip] = len(clips), len(clips)
			}
			outcomes[i] = outcome{hashOf(u[0].ItemID), clip, worths[at].of(u)}
			if s.groups != nil {
				outcomes[i].unit = hashOf(s.groups[i])
			}
		}
		slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.unit, b.unit) })
		o.strata = append(o.strata, outcomeStratum{s.name, outcomes})
	}
	o.clips = len(clips)
	return o
}

func hashOf(name string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return hash.Sum64()
}

// Len is the number of units: items, or for consistency complete groups.
func (o Outcomes) Len() int {
	n := 0
	for _, s := range o.strata {
		n += len(s.outcomes)
	}
	return n
}

// Mean is the figure, or nil if it has no unit.
func (o Outcomes) Mean() *Percent {
	if len(o.strata) == 0 {
		return nil
	}
	return new(percent(o.mean()))
}

func (o Outcomes) mean() float64 {
	var sum float64
	for _, s := range o.strata {
		sum += s.mean()
	}
	return sum / float64(len(o.strata))
}

func (s outcomeStratum) mean() float64 {
	var sum float64
	for _, outcome := range s.outcomes {
		sum += outcome.value
	}
	return sum / float64(len(s.outcomes))
}

// Minus is the paired difference, on the units that both have.
func (o Outcomes) Minus(other Outcomes) Outcomes {
	return o.pair(other, func(own, others float64) float64 { return own - others })
}

// On keeps the units that other has too.
func (o Outcomes) On(other Outcomes) Outcomes {
	return o.pair(other, func(own, _ float64) float64 { return own })
}

// Average is each unit's mean over repeats of a run, on the units that all of them have.
func Average(repeats []Outcomes) Outcomes {
	mean := repeats[0]
	for i, next := range repeats[1:] {
		mean = mean.pair(next, func(soFar, value float64) float64 { return soFar + (value-soFar)/float64(i+2) })
	}
	return mean
}

func (o Outcomes) pair(other Outcomes, combine func(own, others float64) float64) Outcomes {
	paired := Outcomes{clips: o.clips}
	for _, s := range o.strata {
		at := slices.IndexFunc(other.strata, func(t outcomeStratum) bool { return t.name == s.name })
		if at < 0 {
			continue
		}
		others := other.strata[at].outcomes
		common := make([]outcome, 0, min(len(s.outcomes), len(others)))
		for _, own := range s.outcomes {
			for len(others) > 0 && others[0].unit < own.unit {
				others = others[1:]
			}
			if len(others) > 0 && others[0].unit == own.unit {
				own.value = combine(own.value, others[0].value)
				common, others = append(common, own), others[1:]
			}
		}
		if len(common) > 0 {
			paired.strata = append(paired.strata, outcomeStratum{s.name, common})
		}
	}
	return paired
}

// A tally sums the outcomes of one clip in one stratum.
type tally struct {
	stratum    int
	sum, count float64
}

// byClip gives the tallies of each clip that has any.
func (o Outcomes) byClip() [][]tally {
	clips := make([][]tally, o.clips)
	room := min(len(o.strata), 8) // a clip's usual share of one allocation
	all := make([]tally, room*o.clips)
	for i := range clips {
		clips[i] = all[i*room : i*room : (i+1)*room]
	}
	for i, s := range o.strata {
		for _, outcome := range s.outcomes {
			tallies := clips[outcome.clip]
			if len(tallies) == 0 || tallies[len(tallies)-1].stratum != i {
				tallies = append(tallies, tally{stratum: i})
				clips[outcome.clip] = tallies
			}
			tallies[len(tallies)-1].sum += outcome.value
			tallies[len(tallies)-1].count++
		}
	}
	return slices.DeleteFunc(clips, func(tallies []tally) bool { return len(tallies) == 0 })
}

// A Test says whether a paired difference can be told from zero.
type Test struct {
	N        int
	Value    Percent
	Interval *[2]Percent // 95%; nil for one clip
	P        float64     // two-sided
}

// Test is a t test of the mean, with a standard error that is clustered by clip. Unlike the
// bootstrap, it gives p-values small enough to be corrected for hundreds of comparisons.
// It is nil where there is no unit.
func (o Outcomes) Test() *Test {
	if len(o.strata) == 0 {
		return nil
	}
	mean, clips := o.mean(), o.byClip()
	test := &Test{N: o.Len(), Value: percent(mean), P: 1}
	if len(clips) < 2 {
		return test
	}
	means := make([]float64, len(o.strata))
	for i, s := range o.strata {
		means[i] = s.mean()
	}
	var squares float64
	for _, tallies := range clips {
		var influence float64
		for _, t := range tallies {
			influence += (t.sum - t.count*means[t.stratum]) / float64(len(o.strata[t.stratum].outcomes))
		}
		squares += influence * influence
	}
	n := float64(len(clips))
	standardError := math.Sqrt(squares*n/(n-1)) / float64(len(o.strata))
	student := distuv.StudentsT{Sigma: 1, Nu: n - 1}
	reach := student.Quantile(0.975) * standardError
	test.Interval = &[2]Percent{percent(max(-1, mean-reach)), percent(min(1, mean+reach))}
	if math.Abs(mean) > 1e-12 {
		// A few clips that agree have no spread, yet prove no more than as many tosses of a coin.
		test.P = max(2*student.Survival(math.Abs(mean)/standardError), math.Pow(2, 1-n))
	}
	return test
}
