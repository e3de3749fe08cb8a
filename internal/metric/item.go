package metric

import (
	"slices"

	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// An Item is a question that has a gold answer, with what a model answered.
type Item struct {
	ID, Clip string
	Groups   []Group
	Form     Form
	// Version identifies what the model was shown, so that only matching requests are compared.
	Version stat.Version
	// HasRubric says that the task's own judge grades the item.
	HasRubric bool

	attempts []attempt
	verdicts map[release.Credit]float64
}

// An attempt is one request about an item, with the gold as the options were shown there.
type attempt struct{ answer, gold value }

// AddAttempt adds an answer, which is nil where there is none. Under circular evaluation an item
// has an attempt for each rotation, and earns the credit of its worst.
func (it *Item) AddAttempt(answer, gold []string) {
	kind := it.Form.kind()
	it.attempts = append(it.attempts, attempt{kind.parse(it.Form, answer), kind.parse(it.Form, gold)})
}

// FirstAttempt is the item without its further rotations.
func (it *Item) FirstAttempt() *Item {
	first := *it
	first.attempts = it.attempts[:1]
	return &first
}

// Credit is what the item's answer earns under a metric, from 0 to 1. It is not known where the
// metric is that of a judge who has given no verdict, or is a figure of a whole corpus.
func (it *Item) Credit(m release.Metric) (credit float64, known bool) {
	if it.isJudged(m) || IsCorpus(m) {
		credit, known = it.verdicts[m.Credit]
		return credit, known
	}
	return it.minCredit(scorerOf(m), nil), true
}

// IsRead reports whether each attempt has all the parts of an answer.
func (it *Item) IsRead() bool {
	return !slices.ContainsFunc(it.attempts, func(a attempt) bool {
		switch answer := a.answer.(type) {
		case set: // a report asks this of millions, so the usual answer is not spelled out
			return answer&^invalidChoice == 0
		case located:
			return answer.spans == nil || it.Form.HasOptions() && answer.choice == 0
		}
		return a.answer.show(it.Form) == ""
	})
}

// minCredit scores the worst attempt: of a constant answer or, with nil, of the model's own.
func (it *Item) minCredit(score scorer, constant value) float64 {
	least := 1.0
	for _, a := range it.attempts {
		if constant != nil {
			a.answer = constant
		}
		least = min(least, score(a.answer, a.gold))
	}
	return least
}

// Chance is what a uniformly random valid answer earns, drawn anew for each attempt. An open answer
// has none.
func (it *Item) Chance(m release.Metric) (credit float64, known bool) {
	if it.isJudged(m) || IsCorpus(m) {
		return 0, false
	}
	return it.Form.kind().chance(it.Form, scorerOf(m), it.attempts[0].gold, len(it.attempts))
}

// Misses counts the letters that the first attempt chose wrongly, and those that it missed.
func (it *Item) Misses() (falsePositives, falseNegatives int) {
	answer, _ := it.attempts[0].answer.(set)
	gold, _ := it.attempts[0].gold.(set)
	return (answer &^ gold).size(), (gold &^ answer).size()
}

// In reports whether the item is in a group.
func (it *Item) In(group release.Group) bool {
	return slices.ContainsFunc(it.Groups, func(g Group) bool { return g.Name == group.Name && g.By == group.By })
}

// A Group is one of an item's groups, and what the whole release says of it.
type Group struct {
	release.Group
	Size int `json:"size"` // its items, asked or not
	Rank int `json:"rank"` // its place among groups of its kind
}

// SameGroups reports whether two lists name the same groups, whatever their sizes and ranks.
func SameGroups(a, b []Group) bool {
	return slices.EqualFunc(a, b, func(a, b Group) bool { return a.By == b.By && a.Name == b.Name })
}

// Members are the scored items of one group.
type Members struct {
	Group
	Items []*Item
}

func (m *Members) complete() bool { return len(m.Items) >= m.Size }

// GroupBy gathers items by their groups of one kind, in the release's order.
func GroupBy(items []*Item, by string) []*Members {
	var groups []*Members
	named := map[string]*Members{}
	for _, it := range items {
		for _, in := range it.Groups {
			if in.By != by {
				continue
			}
			if named[in.Name] == nil {
				named[in.Name] = &Members{Group: in}
				groups = append(groups, named[in.Name])
			}
			named[in.Name].Items = append(named[in.Name].Items, it)
		}
	}
	slices.SortStableFunc(groups, func(a, b *Members) int { return a.Rank - b.Rank })
	return groups
}
