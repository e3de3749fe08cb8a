package audit

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

const (
	// falseAlarms is the most that a release with no shortcut risks getting any flag. The checks
	// share it equally.
	falseAlarms = 0.01
	// leastLead, in points, keeps a very large release from being flagged for what does not matter.
	leastLead = 2
)

// An outcome is how a shortcut did on one item, from 0 to 1.
type outcome struct {
	id, clip, split string
	credit, chance  float64
}

func (it *item) outcome(credit, chance float64) outcome {
	return outcome{id: it.ID, clip: it.ClipID, split: it.split, credit: credit, chance: chance}
}

// A trial is a shortcut's outcomes, and what was done that could make them look better than they are.
type trial struct {
	outcomes []outcome
	// tries counts the rivals of which this shortcut was picked as the best. 0 means 1.
	tries int
	// crossValidated outcomes vary more than independent ones, since each fold learns from the others.
	crossValidated bool
}

// measure completes a check from its trial. It gives nil where there was no item.
func (tr trial) measure(c Check) *Check {
	if len(tr.outcomes) == 0 {
		return nil
	}
	c.Figure, c.evidence, c.Items = figureOf(tr.outcomes), tr.pValue(), []string{}
	splits := map[string][]outcome{}
	for _, o := range tr.outcomes {
		splits[o.split] = append(splits[o.split], o)
		if o.credit == 1 {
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

// sumsByClip adds up a value within each clip, because the items of one clip are not independent.
func sumsByClip(outcomes []outcome, value func(outcome) float64) []float64 {
	var sums []float64
	index := map[string]int{}
	for _, o := range outcomes {
		if _, known := index[o.clip]; !known {
			index[o.clip], sums = len(sums), append(sums, 0)
		}
		sums[index[o.clip]] += value(o)
	}
	return sums
}

func sumOfSquares(values []float64) (sum float64) {
	for _, v := range values {
		sum += v * v
	}
	return sum
}

// figureOf gives Wilson's interval, for as many independent items as the clips are worth.
func figureOf(outcomes []outcome) Figure {
	n := float64(len(outcomes))
	var score, chance float64
	for _, o := range outcomes {
		score, chance = score+o.credit, chance+o.chance
	}
	score, chance = score/n, chance/n

	residuals := sumsByClip(outcomes, func(o outcome) float64 { return o.credit - score })
	clips := float64(len(residuals))
	worth := clips
	if squares := sumOfSquares(residuals); clips > 1 && squares > 1e-9 {
		variance := squares / (n * n) * clips / (clips - 1)
		worth = score * (1 - score) / variance
	}
	// The square of Student's 95% quantile, which allows for how little a few clips say of their spread.
	x := mathext.InvRegIncBeta(max(clips-1, 1)/2, 0.5, 0.05)
	pull := max(clips-1, 1) * (1 - x) / x / worth
	centre := (score + pull/2) / (1 + pull)
	reach := math.Sqrt(pull*score*(1-score)+pull*pull/4) / (1 + pull)
	return Figure{
		N: len(outcomes), Score: percent(score), Chance: percent(chance),
		Interval: [2]float64{percent(centre - reach), percent(centre + reach)},
	}
}

func percent(share float64) float64 { return math.Round(min(max(share, 0), 1)*10000) / 100 }

// pValue is the chance of so large a lead by luck. Of the variance that the clips show, and that
// of independent guesses, the larger counts: either alone can be too small.
func (tr trial) pValue() float64 {
	var lead, independent float64
	for _, o := range tr.outcomes {
		lead += o.credit - o.chance
		independent += o.chance * (1 - o.chance)
	}
	leads := sumsByClip(tr.outcomes, func(o outcome) float64 { return o.credit - o.chance })
	variance := max(sumOfSquares(leads), independent)
	if variance == 0 {
		return 1
	}
	if tr.crossValidated {
		variance *= 1.5
	}
	return float64(max(1, tr.tries)) * math.Erfc(lead/math.Sqrt(2*variance)) / 2
}

// flag decides on every check at once, since each one more is one more chance of a false alarm.
func (r *Report) flag() {
	tested := 0
	for _, c := range r.Checks {
		if c.kind != fault {
			tested++
		}
	}
	for _, c := range r.Checks {
		if c.kind == fault {
			c.Flagged = len(c.Items) > 0
		} else {
			c.Flagged = c.evidence*float64(tested) < falseAlarms && c.Score-c.Chance >= leastLead
		}
		if c.Flagged {
			r.Flagged++
		}
	}
}

// creditIf is the credit for what is either so or not.
func creditIf(so bool) float64 {
	if so {
		return 1
	}
	return 0
}
