package metric

import "github.com/benchcut/benchcut/release"

// A scorer gives one answer its credit, from 0 to 1. An unparsed answer is empty, and earns nothing.
type scorer func(answer, gold value) float64

var scorers = map[release.Credit]scorer{
	release.Exact:   byOverlap(exact),
	release.Overlap: byOverlap(recall),
	release.F1:      byOverlap(f1),

	release.RelativeAccuracy: only(relativeAccuracy),
	release.Rounded:          only(rounded),
	release.IoU:              only(firstSpan(iou)),
	release.IoP:              only(firstSpan(iop)),
	release.SetIoU:           only(setIoU),
	release.AveragePrecision: only(averagePrecision(nil)),
	release.RougeL:           only(rougeL),

	// These score the items that have no rubric.
	release.Judge:      byOverlap(exact),
	release.JudgeScore: byOverlap(exact),
}

// only makes a scorer for one type of value, which gives any other type an exact match.
func only[V value](rate func(answer, gold V) float64) scorer {
	return func(answer, gold value) float64 {
		if g, ok := gold.(V); ok {
			return rate(answer.(V), g)
		}
		return answer.overlap(gold, exact)
	}
}

// scorerOf is the metric's, except that consistency gives no partial credit.
func scorerOf(m release.Metric) scorer {
	thresholds, _ := m.AtLeast.Values() // Check has seen them
	score := scorers[m.Credit]
	switch {
	case JudgeOf(m) != "": // for the items that are not a judge's to grade
		score = scorers[release.Exact]
	case m.Pool == release.Consistency && (m.Credit == release.Overlap || m.Credit == release.F1):
		score = scorers[release.Exact]
	case m.Credit == release.AveragePrecision:
		score = only(averagePrecision(thresholds))
	case thresholds != nil:
		score = reaching(score, thresholds)
	}
	if m.Pool == release.Consistency {
		score = reaching(score, []float64{1})
	}
	if !m.NeedsChoice {
		return score
	}
	return func(answer, gold value) float64 { return answer.overlap(gold, exact) * score(answer, gold) }
}

// reaching gives the share of thresholds that a score reaches. No credit reaches none, not even 0.
func reaching(score scorer, thresholds []float64) scorer {
	return func(answer, gold value) float64 {
		credit, reached := score(answer, gold), 0
		for _, threshold := range thresholds {
			if credit >= threshold && credit > 0 {
				reached++
			}
		}
		return float64(reached) / float64(len(thresholds))
	}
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
