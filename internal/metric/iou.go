package metric

import (
	"cmp"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// This file scores spans. Each formula has its operations in the order of the official scorer's, and no
// epsilon, since rounding decides an overlap that lies on a threshold. A reversed span overlaps nothing.

func length(s release.Span) float64 { return s.End - s.Start }

func intersection(a, b release.Span) float64 { return max(0, min(a.End, b.End)-max(a.Start, b.Start)) }

// ratio is 0 where nothing overlaps, whatever the whole is.
func ratio(part, whole float64) float64 {
	if part == 0 {
		return 0
	}
	return min(1, part/whole)
}

func iou(answer, gold release.Span) float64 {
	return ratio(intersection(answer, gold), max(answer.End, gold.End)-min(answer.Start, gold.Start))
}

// iop gives a moment within the gold full credit, as NExT-GQA does.
func iop(answer, gold release.Span) float64 {
	if answer.Start == answer.End && gold.Start <= answer.Start && answer.Start <= gold.End {
		return 1
	}
	return ratio(intersection(answer, gold), length(answer))
}

// firstSpan rates an answer's first span against the gold span that gives the most.
func firstSpan(rate func(answer, gold release.Span) float64) func(answer, gold located) float64 {
	return func(answer, gold located) (best float64) {
		if len(answer.spans) == 0 {
			return 0
		}
		for _, right := range gold.spans {
			best = max(best, rate(answer.spans[0], right))
		}
		return best
	}
}

func setIoU(answer, gold located) float64 {
	given, wanted := merged(answer.spans), merged(gold.spans)
	var givenLength, wantedLength, shared float64
	for _, s := range wanted {
		wantedLength += length(s)
	}
	for _, s := range given {
		givenLength += length(s)
		for _, right := range wanted {
			shared += intersection(s, right)
		}
	}
	return ratio(shared, givenLength+wantedLength-shared)
}

// merged joins the spans that overlap, and sorts them.
func merged(all []release.Span) (apart []release.Span) {
	byStart := func(a, b release.Span) int { return cmp.Compare(a.Start, b.Start) }
	for _, s := range slices.SortedFunc(slices.Values(all), byStart) {
		switch last := len(apart) - 1; {
		case length(s) <= 0:
		case last >= 0 && s.Start <= apart[last].End:
			apart[last].End = max(apart[last].End, s.End)
		default:
			apart = append(apart, s)
		}
	}
	return apart
}

// averagePrecision is QVHighlights' mAP of one query: the mean over some thresholds of IoU, by default 0.5 to 0.95.
// The first ten spans count, ranked by their confidences where they have any.
func averagePrecision(thresholds []float64) func(answer, gold located) float64 {
	const counted = 10
	if thresholds == nil {
		thresholds = []float64{0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95}
	}
	return func(answer, gold located) float64 {
		ranked := slices.Clone(answer.spans[:min(counted, len(answer.spans))])
		slices.SortStableFunc(ranked, func(a, b release.Span) int { return cmp.Compare(b.Confidence, a.Confidence) })
		var sum float64
		for _, threshold := range thresholds {
			sum += precisionArea(hits(ranked, gold.spans, threshold), len(gold.spans))
		}
		return sum / float64(len(thresholds))
	}
}

// hits matches each span in turn to the unused gold span that it overlaps most, if that reaches the threshold.
func hits(ranked, gold []release.Span, threshold float64) []bool {
	found, used := make([]bool, len(ranked)), make([]bool, len(gold))
	for i, s := range ranked {
		match, most := -1, threshold
		for j, right := range gold {
			shared := intersection(s, right)
			if overlap := ratio(shared, length(s)+length(right)-shared); !used[j] && overlap >= most && shared > 0 {
				match, most = j, overlap
			}
		}
		if match >= 0 {
			found[i], used[match] = true, true
		}
	}
	return found
}

// precisionArea is the area under the envelope of precision over recall.
func precisionArea(found []bool, golds int) (area float64) {
	right := 0
	for _, hit := range found {
		if hit {
			right++
		}
	}
	var envelope float64
	for i, hit := range slices.Backward(found) {
		if hit {
			envelope = max(envelope, float64(right)/float64(i+1))
			area += envelope / float64(golds)
			right--
		}
	}
	return area
}
