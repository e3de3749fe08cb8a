package caption

import "math"

// CIDErD scores each candidate against the references at its index, from 0 to 10. An n-gram weighs
// less the more of these clips have it in a reference, so each score depends on all the clips, and
// a lone clip scores 0.
func CIDErD(candidates [][]string, references [][][]string) []float64 {
	index := newNgramIndex()
	proposed := make([]ngrams, len(candidates))
	clips := make([][]ngrams, len(candidates))
	for i, candidate := range candidates {
		proposed[i] = index.add(candidate)
		clips[i] = make([]ngrams, len(references[i]))
		for j, reference := range references[i] {
			clips[i][j] = index.add(reference)
		}
	}
	idf := inverseDocumentFrequencies(clips, index.size())

	scores := make([]float64, len(candidates))
	weights := make([]float64, index.size())
	for i, candidate := range proposed {
		for n, ids := range candidate {
			norm := 0.0
			for id, count := range counted(ids) {
				weights[id] = float64(count) * idf[id]
				norm += weights[id] * weights[id]
			}
			for _, reference := range clips[i] {
				similarity := clippedCosine(weights, math.Sqrt(norm), reference[n], idf)
				scores[i] += similarity * lengthPenalty(candidate, reference)
			}
			for _, id := range ids {
				weights[id] = 0
			}
		}
		scores[i] *= 10 / float64(orders*max(1, len(clips[i])))
	}
	return scores
}

// inverseDocumentFrequencies weighs an n-gram that no clip has like one that a single clip has.
func inverseDocumentFrequencies(clips [][]ngrams, size int) []float64 {
	frequencies := make([]float64, size)
	lastClip := make([]int, size) // counted from 1
	for i, clip := range clips {
		for _, reference := range clip {
			for _, ids := range reference {
				for _, id := range ids {
					if lastClip[id] != i+1 {
						lastClip[id] = i + 1
						frequencies[id]++
					}
				}
			}
		}
	}
	all := math.Log(float64(len(clips)))
	for id, frequency := range frequencies {
		frequencies[id] = all - math.Log(max(1, frequency))
	}
	return frequencies
}

// clippedCosine compares a candidate's weights, which have this norm, with a reference's n-grams.
// Repeating an n-gram more often than the reference does earns nothing.
func clippedCosine(weights []float64, norm float64, reference []int32, idf []float64) float64 {
	var product, squares float64
	for id, count := range counted(reference) {
		weight := float64(count) * idf[id]
		product += min(weights[id], weight) * weight
		squares += weight * weight
	}
	if product == 0 {
		return 0
	}
	return product / (norm * math.Sqrt(squares))
}

// lengthPenalty measures length in pairs of words, as pycocoevalcap does.
func lengthPenalty(candidate, reference ngrams) float64 {
	const sigma = 6
	gap := float64(len(candidate[1]) - len(reference[1]))
	return math.Exp(-gap * gap / (2 * sigma * sigma))
}
