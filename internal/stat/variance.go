package stat

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	tail = 0.025             // what a 95% interval leaves out at each end
	z    = 1.959963984540054 // the normal quantile that leaves out tail
)

// An errorEstimate describes the sampling error of a sample's mean. The manual's page on statistics has the
// formulas.
type errorEstimate struct {
	mean          float64
	variance      float64 // of the mean, clustered
	correlation   float64 // intraclass, from 0 to 1
	clusterShift  float64 // the largest deviation from the mean that a cluster's units share
	errorCount    float64 // N·min(p, 1-p); of two samples, the smaller
	clusters      float64
	maxWeight     float64 // the greatest weight of a cluster
	strataDegrees float64 // the degrees of freedom that the strata's means use up
	// Kish's effective sample sizes, which unequal weights lower.
	effectiveClusters, effectiveUnits float64
}

// A cluster has the sums over its units.
type cluster struct {
	count, sum, squares float64 // of its values in the stratum at hand
	weight, residual    float64 // over all strata
	leverage            float64 // its share of each stratum's mean, times its weight there
	// What the squares of weight and residual would be if each unit were a cluster.
	ownWeight, ownResidual float64
}

// estimateError is for a sample's values or, unless minus is nil, for their paired differences from that. It is
// false with fewer than two clusters.
func estimateError(s Sample, minus *Sample) (errorEstimate, bool) {
	mean := s.mean()
	minorityShare := min(mean, 1-mean)
	if minus != nil {
		other := minus.mean()
		mean, minorityShare = mean-other, min(minorityShare, other, 1-other)
	}
	est := errorEstimate{mean: mean, errorCount: minorityShare * float64(s.Len())}
	clusters, present := make([]cluster, s.clusters), make([]int32, 0, s.clusters)
	shares := s.shares()
	for i, st := range s.strata {
		present = present[:0]
		for j := range st.outcomes {
			value, at := st.outcomes[j].value, st.outcomes[j].cluster
			if minus != nil {
				value -= minus.strata[i].outcomes[j].value
			}
			c := &clusters[at]
			if c.count == 0 {
				present = append(present, at)
			}
			c.count, c.sum, c.squares = c.count+1, c.sum+value, c.squares+value*value
		}
		addStratum(clusters, present, 1/shares[i], est.mean)
	}
	est.pool(clusters)
	return est, est.clusters >= 2
}

// addStratum moves the sums of a stratum, which has some weight in the overall mean, into the
// weights and residuals of the clusters present in it.
func addStratum(clusters []cluster, present []int32, weight, overall float64) {
	var count, sum, sizes float64
	for _, at := range present {
		c := &clusters[at]
		count, sum, sizes = count+c.count, sum+c.sum, sizes+square(c.count)
	}
	perUnit := weight / count
	for _, at := range present {
		c := &clusters[at]
		// A lone cluster has no residual from its own mean. The overall mean errs on the wide side.
		centre, scale := overall, perUnit
		if len(present) > 1 {
			// A cluster pulls its stratum's mean toward itself; the square root corrects that bias.
			centre, scale = sum/count, weight/math.Sqrt(count*(count-2*c.count)+sizes)
			c.leverage += perUnit * square(c.count) / count
		}
		c.weight += perUnit * c.count
		c.residual += scale * (c.sum - c.count*centre)
		c.ownWeight += square(perUnit) * c.count
		c.ownResidual += square(scale) * (c.squares - 2*centre*c.sum + c.count*square(centre))
		c.count, c.sum, c.squares = 0, 0, 0
	}
}

// pool sums up the clusters.
func (est *errorEstimate) pool(clusters []cluster) {
	var weights, ownWeights, squares, singles, products, pairs, maxCovariance float64
	for i := range clusters {
		c := &clusters[i]
		if c.weight == 0 {
			continue
		}
		est.clusters++
		est.maxWeight = max(est.maxWeight, c.weight)
		est.strataDegrees += c.leverage / c.weight
		est.variance += square(c.residual)
		weights += square(c.weight)
		ownWeights += c.ownWeight
		squares += c.ownResidual / c.weight
		singles += c.ownWeight / c.weight
		if pair := square(c.weight) - c.ownWeight; pair > 1e-9*c.ownWeight { // it has two units or more
			product := square(c.residual) - c.ownResidual
			products += product / c.weight
			pairs += pair / c.weight
			maxCovariance = max(maxCovariance, product/pair)
		}
	}
	est.effectiveClusters, est.effectiveUnits, est.clusterShift = 1/weights, 1/ownWeights, math.Sqrt(maxCovariance)
	// The residuals understate the variance if the heaviest clusters happen to have no error. One
	// variance for all units and one covariance for all pairs give a lower bound that uses the light clusters too.
	variance, covariance := squares/singles, 0.0
	if pairs > 0 {
		covariance = products / pairs
	}
	est.variance = max(est.variance, variance*ownWeights+covariance*(weights-ownWeights))
	if est.variance < 1e-14 { // rounding error
		est.variance = 0
	} else if covariance > 0 {
		est.correlation = min(1, covariance/variance)
	}
}

func (est errorEstimate) student() distuv.StudentsT {
	lost := max(1, est.strataDegrees*est.effectiveClusters/est.clusters)
	return distuv.StudentsT{Sigma: 1, Nu: max(1, est.effectiveClusters-lost)}
}

// margin is half the width of Student's interval.
func (est errorEstimate) margin() float64 {
	return est.student().Quantile(1-tail) * math.Sqrt(est.variance)
}

// effectiveDraws is how many independent chances the sample had to include a rare kind of cluster, such as a clip
// on which a model fails throughout. It is the number of clusters where clusters or errors are few, or where one
// is seen to fail as a whole. Otherwise it rises toward the number of units. The constants come from the
// simulation: higher ones widen the intervals of 200 clips, and lower ones lose coverage.
func (est errorEstimate) effectiveDraws() float64 {
	const fewClusters, fewErrors = 100, 20
	share := max(2-est.clusters/fewClusters, square(fewErrors/est.errorCount), est.clusterShift)
	// Unequal weights count as far as a cluster's units move together.
	weight := (1-est.correlation)/est.clusters + est.correlation/est.effectiveClusters
	return min(est.effectiveUnits, 1/(weight*min(1, share)))
}

// unseenShare is the largest share of such clusters that the sample may have missed by chance.
func (est errorEstimate) unseenShare() float64 {
	return -math.Expm1(math.Log(tail) / est.effectiveDraws())
}

func square(x float64) float64 { return x * x }
