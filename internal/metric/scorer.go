package metric

import "github.com/benchcut/benchcut/release"

// A scorer gives one answer its credit, from 0 to 1. An unparsed answer is empty, and earns nothing.
type scorer func(answer, gold value) float64

var scorers = map[release.Credit]scorer{
	release.Exact:   byOverlap(exact),
	release.Overlap: byOverlap(recall),
	release.F1:      byOverlap(f1),
}

// An overlap counts the letters or words that an answer and the gold have, and that they share.
// Neither of them is empty.
type overlap struct {
	given, wanted, shared int
	equal                 bool // for words, this needs the same order too
}

func byOverlap(rate func(overlap) float64) scorer {
	return func(answer, gold value) float64 { return answer.overlap(gold, rate) }
}

func exact(o overlap) float64 {
	if o.equal {
		return 1
	}
	return 0
}

func recall(o overlap) float64 { return float64(o.shared) / float64(o.wanted) }

func f1(o overlap) float64 { return 2 * float64(o.shared) / float64(o.given+o.wanted) }
