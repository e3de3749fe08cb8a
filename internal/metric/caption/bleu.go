package caption

import "math"

// Counts are one caption's BLEU statistics. Those of a corpus are their sums, element by element.
type Counts [10]float64

// Where each statistic lies in Counts. The last two have an element for each length of n-gram.
const (
	candidateLength = 0
	referenceLength = 1
	proposedNgrams  = 2
	matchedNgrams   = proposedNgrams + orders
)

// CountsOf compares a caption with its references. The reference length is the closest to the
// candidate's, and the shorter of two that are as close.
func CountsOf(candidate []string, references [][]string) Counts {
	if len(references) == 0 {
		return Counts{}
	}
	index := newNgramIndex()
	grams := index.add(candidate)
	length := float64(len(grams[0]))
	counts := Counts{candidateLength: length}

	most := make([]int, index.size()) // how often any one reference has each of the candidate's n-grams
	closest := math.Inf(1)
	for _, reference := range references {
		theirs := index.add(reference)
		other := float64(len(theirs[0]))
		if gap := math.Abs(other - length); gap < closest || gap == closest && other < length {
			closest, counts[referenceLength] = gap, other
		}
		for _, ids := range theirs {
			for id, count := range counted(ids) {
				if int(id) < len(most) {
					most[id] = max(most[id], count)
				}
			}
		}
	}
	for n, ids := range grams {
		counts[proposedNgrams+n] = float64(len(ids))
		for id, count := range counted(ids) {
			counts[matchedNgrams+n] += float64(min(count, most[id]))
		}
	}
	return counts
}

// BLEU4 is the score of summed counts, from 0 to 1. They need not be whole numbers.
func (c Counts) BLEU4() float64 {
	// pycocoevalcap's guards against 0/0. With them, a corpus that matches no 4-gram scores just above 0.
	const tiny, small = 1e-15, 1e-9
	product := 1.0
	for n := range orders {
		product *= (c[matchedNgrams+n] + tiny) / (c[proposedNgrams+n] + small)
	}
	score := math.Pow(product, 1.0/orders)
	if ratio := (c[candidateLength] + tiny) / (c[referenceLength] + small); ratio < 1 {
		score *= math.Exp(1 - 1/ratio)
	}
	return score
}
