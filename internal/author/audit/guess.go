package audit

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/benchcut/benchcut/release"
)

// A preference ranks an item's option. A guess names the highest.
type preference func(it *item, option int) float64

// guess answers the items by a preference, and credits it as the task's headline metric does.
func (t *task) guess(items []*item, prefer preference) trial {
	var tr trial
	for _, it := range items {
		ranks := make([]float64, len(it.right))
		chance := t.credit(it, ranks)
		for i := range ranks {
			ranks[i] = prefer(it, i)
		}
		tr.outcomes = append(tr.outcomes, it.outcome(t.credit(it, ranks), chance))
	}
	return tr
}

// credit is what naming the highest options earns, on average over the ways to break a tie.
// With all ranks equal, that is chance.
func (t *task) credit(it *item, ranks []float64) float64 {
	picks := min(t.picks, len(ranks))
	lowestPicked := slices.Sorted(slices.Values(ranks))[len(ranks)-picks]
	var gold, above, rightAbove, tied, rightTied int
	for i, rank := range ranks {
		right := int(creditIf(it.right[i]))
		gold += right
		if rank > lowestPicked {
			above, rightAbove = above+1, rightAbove+right
		} else if rank == lowestPicked {
			tied, rightTied = tied+1, rightTied+right
		}
	}
	drawn := picks - above
	shared := float64(rightAbove) + float64(rightTied*drawn)/float64(tied)
	switch kind := t.Metrics[0].Credit; {
	case kind == release.Overlap:
		return shared / float64(gold)
	case kind == release.F1:
		return 2 * shared / float64(picks+gold)
	case gold == picks && rightAbove == above && rightTied == drawn:
		return 1 / float64(combin.Binomial(tied, drawn))
	}
	return 0
}
