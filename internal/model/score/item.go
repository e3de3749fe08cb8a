package score

import (
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// An Item is a record that has a gold answer. Under circular evaluation, the record is that of the
// first rotation.
type Item struct {
	*prediction.Record
	// Rotations are the item's further askings under circular evaluation.
	Rotations []*Item

	pred, gold choice
	open       *openAnswer // in place of pred and gold
	// verdicts has 0 or 1 under the credit of each judge that has seen the answer.
	verdicts map[release.Credit]float64
}

func itemOf(rec *prediction.Record) *Item {
	form := rec.Run.Task.Answer
	if form.Kind == release.Open {
		return &Item{Record: rec, open: openAnswerOf(rec)}
	}
	return &Item{Record: rec, pred: choiceOf(form, rec.Pred), gold: choiceOf(form, rec.Gold)}
}

// Earned is the item's credit under a metric, from 0 to 1. It is not known where the metric is a
// judge's who has given no verdict.
func (it *Item) Earned(metric release.Metric) (credit float64, known bool) {
	if !it.counts(metric) {
		return 0, false
	}
	return earned(metric)(it), true
}

func (it *Item) counts(metric release.Metric) bool {
	if JudgeOf(metric) == "" {
		return true
	}
	_, judged := it.verdicts[metric.Credit]
	return judged
}

// credit is what the model's answer earns: under circular evaluation, in its worst rotation.
func (it *Item) credit(kind release.Credit) float64 {
	if verdict, judged := it.verdicts[kind]; judged {
		return verdict
	}
	if it.open != nil {
		return it.open.credit(kind, it.open.said)
	}
	least := credit(kind, it.pred, it.gold)
	for _, rotation := range it.Rotations {
		least = min(least, rotation.credit(kind))
	}
	return least
}

// Unparsed reports whether no answer could be read from the reply, or from one of the rotations'.
func (it *Item) Unparsed() bool {
	return len(it.Pred) == 0 || slices.ContainsFunc(it.Rotations, (*Item).Unparsed)
}

// In reports whether the item is in all of the groups.
func (it *Item) In(groups ...release.Group) bool {
	for _, want := range groups {
		has := func(g prediction.Group) bool { return g.Name == want.Name && g.By == want.By }
		if !slices.ContainsFunc(it.Groups, has) {
			return false
		}
	}
	return true
}

// A Group is the items at hand of one of the release's groups.
type Group struct {
	prediction.Group
	Items []*Item
}

func (g *Group) complete() bool { return len(g.Items) >= g.Size }

// GroupsOf gathers items by their groups of one kind, in the release's order.
func GroupsOf(items []*Item, by string) []*Group {
	var groups []*Group
	named := map[string]*Group{}
	for _, it := range items {
		for _, in := range it.Groups {
			if in.By != by {
				continue
			}
			if named[in.Name] == nil {
				named[in.Name] = &Group{Group: in}
				groups = append(groups, named[in.Name])
			}
			named[in.Name].Items = append(named[in.Name].Items, it)
		}
	}
	slices.SortStableFunc(groups, func(a, b *Group) int { return a.Rank - b.Rank })
	return groups
}
