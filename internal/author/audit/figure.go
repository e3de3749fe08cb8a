package audit

import (
	"maps"
	"math"
	"slices"

	"github.com/benchcut/benchcut/internal/stat"
)

const (
	// falseFlagRate bounds the chance that a release with no shortcut gets any flag. The checks
	// share it equally (Bonferroni).
	falseFlagRate = 0.01
	// minLead, in points, keeps a very large release from being flagged for what does not matter.
	minLead = 2
)

// An outcome is how a shortcut did on one item, from 0 to 1.
type outcome struct {
	id, clip, split string
	credit, chance  float64
	stratum         string // the item's group, where the figure is a mean over groups
	parent          string // that group's, where the mean is nested
}

func (it *item) outcome(credit, chance float64) outcome {
	return outcome{id: it.ID, clip: it.ClipID, split: it.split, credit: credit, chance: chance}
}

// A trial is a shortcut's outcomes, and what was done that could make them look better than they are.
type trial struct {
	outcomes []outcome
	// tries counts the candidates among which this shortcut was the best. 0 means 1.
	tries int
	// extraVariance is the share by which the outcomes vary more than independent ones.
	extraVariance float64
}

// measure completes a check from its trial. It gives nil where there was no item.
func (tr trial) measure(c Check) *Check {
	if len(tr.outcomes) == 0 {
		return nil
	}
	c.Figure, c.pValue, c.Items = figureOf(tr.outcomes), tr.pValue(), []string{}
	splits := map[string][]outcome{}
	for _, o := range tr.outcomes {
		splits[o.split] = append(splits[o.split], o)
		if o.credit > 1-1e-9 {
			c.Items = append(c.Items, o.id)
		}
	}
	if delete(splits, ""); len(splits) > 1 {
		for _, name := range slices.Sorted(maps.Keys(splits)) {
			c.Splits = append(c.Splits, SplitFigure{name, figureOf(splits[name])})
		}
	}
	return &c
}

func figureOf(outcomes []outcome) Figure {
	sample := func(value func(outcome) float64) stat.Sample {
		observations := make([]stat.Observation, len(outcomes))
		for i, o := range outcomes {
			observations[i] = stat.Observation{
				Stratum: o.stratum, Parent: o.parent, Unit: o.id, Cluster: o.clip, Value: value(o),
			}
		}
		return stat.NewSample(observations)
	}
	credits := sample(func(o outcome) float64 { return o.credit })
	chance := *sample(func(o outcome) float64 { return o.chance }).Mean()
	chance = min(max(chance, 0), 100)
	return Figure{N: len(outcomes), Score: *credits.Mean(), Chance: chance, Interval: credits.Interval()}
}

// pValue is that of a one-sided z-test of the lead over chance. It takes the larger of two variances,
// since either can be too small: that of independent guesses, and one clustered by clip.
func (tr trial) pValue() float64 {
	var lead, independent, clustered float64
	leadOfClip := map[string]float64{}
	for _, o := range tr.outcomes {
		lead += o.credit - o.chance
		leadOfClip[o.clip] += o.credit - o.chance
		independent += o.chance * (1 - o.chance)
	}
	for _, clip := range slices.Sorted(maps.Keys(leadOfClip)) { // in order, so that rounding is repeatable
		clustered += leadOfClip[clip] * leadOfClip[clip]
	}
	variance := max(clustered, independent)
	if variance == 0 {
		return 1
	}
	variance *= 1 + tr.extraVariance
	return float64(max(1, tr.tries)) * math.Erfc(lead/math.Sqrt(2*variance)) / 2
}

// flag decides on every check at once, since each one more is one more chance of a false alarm.
func (r *Report) flag() {
	tested := 0
	for _, c := range r.Checks {
		if c.HasChance() {
			tested++
		}
	}
	for _, c := range r.Checks {
		if c.kind == fault {
			c.Flagged = len(c.Items) > 0
		} else {
			c.Flagged = c.HasChance() && c.pValue*float64(tested) < falseFlagRate && c.Score-c.Chance >= minLead
		}
		if c.Flagged {
			r.Flagged++
		}
	}
}

// HasChance reports whether the check's score is compared with chance.
func (c *Check) HasChance() bool { return c.kind != fault && c.kind != untested }

// indicator is 1 for true, and 0 for false.
func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
