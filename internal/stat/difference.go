package stat

import (
	"cmp"
	"math"
	"slices"
)

// A Test is a significance test of a paired difference.
type Test struct {
	N        int
	Value    Percent   // the first sample's mean minus the second's
	Interval *Interval // nil with fewer than two clusters
	P        float64   // two-sided; below 0.05 exactly when Interval excludes 0
}

// Test tests the difference of the two means. It is nil where there is no common unit.
func (p Paired) Test() *Test {
	if len(p.First.strata) == 0 {
		return nil
	}
	est, ok := estimateError(p.First, &p.Second)
	d, scale := est.mean, p.First.scale
	test := &Test{N: p.First.Len(), Value: scale.ofDifference(d), P: 1}
	if !ok {
		return test
	}
	margin, unseenShare := est.margin(), est.unseenShare()
	test.Interval = &Interval{
		scale.ofDifference(max(-1, d-max(margin, unseenShare*(1+d)))),
		scale.ofDifference(min(1, d+max(margin, unseenShare*(1-d)))),
	}
	// The chance of missing every cluster of a share that, going wholly the other way, would cancel d.
	oneSided := math.Exp(-est.effectiveDraws() * math.Log1p(math.Abs(d)))
	if est.variance > 0 {
		oneSided = max(oneSided, est.student().CDF(-math.Abs(d)/math.Sqrt(est.variance)))
	}
	test.P = min(1, 2*oneSided)
	return test
}

// Holm replaces the p-values with Holm's adjusted ones, which controls the family-wise error rate. It skips nil
// tests, and does not change the order of the tests or their intervals.
func Holm(tests []*Test) {
	tests = slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return t == nil })
	slices.SortFunc(tests, func(a, b *Test) int { return cmp.Compare(a.P, b.P) })
	var floor float64
	for rank, test := range tests {
		floor = max(floor, min(1, test.P*float64(len(tests)-rank)))
		test.P = floor
	}
}
