package stat

import (
	"maps"
	"math"
	"slices"
)

// Ratings are what each rater gave one thing, with NaN for a missing rating.
type Ratings []float64

// Given leaves out the missing ratings.
func (r Ratings) Given() []float64 { return slices.DeleteFunc(slices.Clone(r), math.IsNaN) }

// Each measure takes items with two ratings or more. Alpha and the kappas also need two different
// values among them, or chance alone explains all agreement and they divide by zero.

// ExactAgreement is the share of items whose raters all agree.
func ExactAgreement(items []Ratings) float64 {
	agreed := 0
	for _, it := range items {
		if len(slices.Compact(it.Given())) == 1 {
			agreed++
		}
	}
	return float64(agreed) / float64(len(items))
}

// Uniform says whether every rating has the same value.
func Uniform(items []Ratings) bool { return len(frequencies(items...)) == 1 }

// frequencies counts how often each value is given.
func frequencies(items ...Ratings) map[float64]float64 {
	counts := map[float64]float64{}
	for _, it := range items {
		for _, value := range it.Given() {
			counts[value]++
		}
	}
	return counts
}

// OrdinalAlpha is Krippendorff's alpha. His ordinal distance between two values is the difference
// of their mid-ranks, so both disagreements are sums of squares and no coincidence matrix is needed.
func OrdinalAlpha(items []Ratings) float64 {
	counts, rank, n := frequencies(items...), map[float64]float64{}, 0.0
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		rank[value] = n + counts[value]/2
		n += counts[value]
	}
	var within, total float64
	for _, it := range items {
		values := it.Given()
		m, mean := float64(len(values)), 0.0
		for _, value := range values {
			mean += rank[value] / m
		}
		for _, value := range values {
			within += square(rank[value]-mean) * m / (m - 1)
			total += square(rank[value] - n/2)
		}
	}
	return 1 - within/total*(n-1)/n
}

// NominalAlpha is Krippendorff's alpha where any two different values are equally far apart.
func NominalAlpha(items []Ratings) float64 {
	var within float64
	for _, it := range items {
		within += discordantPairs(frequencies(it)) / float64(len(it.Given())-1)
	}
	counts, n := frequencies(items...), 0.0
	for _, count := range counts {
		n += count
	}
	return 1 - within/discordantPairs(counts)*(n-1)
}

// discordantPairs counts the ordered pairs of ratings whose values differ.
func discordantPairs(counts map[float64]float64) float64 {
	var n, concordant float64
	for _, count := range counts {
		n += count
		concordant += square(count)
	}
	return square(n) - concordant
}

// CohenKappa is unweighted, for items of two raters.
func CohenKappa(items []Ratings) float64 {
	n, first, chance := float64(len(items)), map[float64]float64{}, 0.0
	for _, it := range items {
		first[it[0]]++
	}
	for _, it := range items {
		chance += first[it[1]]
	}
	return chanceCorrected(chance/n/n, ExactAgreement(items))
}

// FleissKappa gives each item the same weight, however many rated it. With equal numbers, that is
// Fleiss's own formula.
func FleissKappa(items []Ratings) float64 {
	n, shares, observed, chance := float64(len(items)), map[float64]float64{}, 0.0, 0.0
	for _, it := range items {
		m, pairs := float64(len(it.Given())), 0.0
		for value, count := range frequencies(it) {
			shares[value] += count / m / n
			pairs += count * (count - 1)
		}
		observed += pairs / (m * (m - 1)) / n
	}
	for _, value := range slices.Sorted(maps.Keys(shares)) {
		chance += square(shares[value])
	}
	return chanceCorrected(chance, observed)
}

func chanceCorrected(chance, observed float64) float64 { return (observed - chance) / (1 - chance) }
