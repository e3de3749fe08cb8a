package caption

// RougeL is the F-measure of the longest common subsequence, from 0 to 1. The best precision and
// the best recall may come from different references.
func RougeL(candidate []string, references [][]string) float64 {
	const beta = 1.2
	candidate = orEmptyWord(candidate)
	var precision, recall float64
	for _, reference := range references {
		reference = orEmptyWord(reference)
		common := float64(longestCommonSubsequence(candidate, reference))
		precision = max(precision, common/float64(len(candidate)))
		recall = max(recall, common/float64(len(reference)))
	}
	if precision == 0 {
		return 0
	}
	return (1 + beta*beta) * precision * recall / (recall + beta*beta*precision)
}

// orEmptyWord reads an empty caption as pycocoevalcap does, so it fully matches an empty reference.
func orEmptyWord(tokens []string) []string {
	if len(tokens) == 0 {
		return []string{""}
	}
	return tokens
}

func longestCommonSubsequence(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, word := range a {
		diagonal := 0
		for j, other := range b {
			above := row[j+1]
			if word == other {
				row[j+1] = diagonal + 1
			} else {
				row[j+1] = max(above, row[j])
			}
			diagonal = above
		}
	}
	return row[len(b)]
}
