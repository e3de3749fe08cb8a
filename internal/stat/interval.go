package stat

import "math"

// IntervalMethod names the method of Interval and Paired.Test, for a paper.
const IntervalMethod = "Scores have 95% Wilson intervals, computed from the effective sample size with the variance " +
	"clustered by clip. Differences have paired t tests and intervals with the same clustering. " +
	"Where there are few clips or few errors, both intervals are widened to allow for entirely right or entirely " +
	"wrong clips that the sample may have missed."

// Interval is the mean's 95% confidence interval, or nil with fewer than two clusters.
func (s Sample) Interval() *Interval {
	est, ok := estimateError(s, nil)
	if !ok {
		return nil
	}
	// Korn and Graubard's effective sample size. At worst, each cluster counts as one unit.
	p, n := est.mean, est.effectiveClusters
	if est.variance > 0 {
		n = max(n, p*(1-p)*square(z/est.margin()))
	} else if p*(1-p) > 1e-12 {
		n = math.MaxInt32 // equal partial scores leave only the unseen clusters to allow for
	}
	seen, step := 1-est.unseenShare(), est.maxWeight*est.effectiveClusters
	low := func(p float64) float64 { return max(0, min(wilsonLow(p*n, n, step), p*seen)) }
	return &Interval{s.scale.Of(low(p)), s.scale.Of(max(p, 1-low(1-p)))}
}

// wilsonLow is the low end of Wilson's interval for x successes in n trials. That end is too high
// for a few successes, so it has a continuity correction that fades as they grow. step is what the
// heaviest cluster counts for, which is 1 if all weigh the same.
func wilsonLow(x, n, step float64) float64 {
	if x -= step / max(2, x); x <= 0 {
		return 0
	}
	return (x + z*z/2 - z*math.Sqrt(x*(n-x)/n+z*z/4)) / (n + z*z)
}
