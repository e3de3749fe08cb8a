package score

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A choice is an answer as a set: a bit for each letter, or for each point of a scale.
type choice uint64

// offScale stands for a value that no gold answer has.
const offScale choice = 1 << 63

func choiceOf(form release.Answer, values []string) choice {
	var c choice
	for _, value := range values {
		switch n, err := strconv.Atoi(value); {
		case form.Kind == release.Letters && err != nil:
			c |= 1 << (value[0] - 'A')
		case form.Kind == release.Rating && err == nil && form.Min <= n && n <= form.Max:
			c |= 1 << (n - form.Min)
		default:
			c |= offScale
		}
	}
	return c
}

func (c choice) size() int { return bits.OnesCount64(uint64(c)) }

func (c choice) text(form release.Answer) string {
	var values []string
	for ; c != 0; c &= c - 1 {
		if bit := bits.TrailingZeros64(uint64(c)); form.Kind == release.Rating {
			values = append(values, strconv.Itoa(form.Min+bit))
		} else {
			values = append(values, release.Letter(bit))
		}
	}
	return strings.Join(values, ",")
}

// credit is what an answer earns. An unparsed one is the empty set, and earns nothing.
func credit(kind release.Credit, answer, gold choice) float64 {
	shared := float64((answer & gold).size())
	switch {
	case kind == release.Overlap:
		return shared / float64(gold.size())
	case kind == release.F1:
		return 2 * shared / float64(answer.size()+gold.size())
	case answer == gold:
		return 1
	}
	return 0
}

// An item is a record that has a gold answer.
type item struct {
	*prediction.Record
	pred, gold choice
}

// itemsOf sorts them, so that no figure depends on the order in which replies arrived.
func itemsOf(set *prediction.Set) []*item {
	form := set.Run.Task.Answer
	var items []*item
	for _, rec := range set.Records {
		if len(rec.Gold) > 0 {
			items = append(items, &item{rec, choiceOf(form, rec.Pred), choiceOf(form, rec.Gold)})
		}
	}
	slices.SortFunc(items, func(a, b *item) int { return strings.Compare(a.ItemID, b.ItemID) })
	return items
}

// sizes bounds how many of n values an answer to the question names.
func sizes(form release.Answer, n int) (least, most int) {
	switch {
	case form.Kind == release.Rating:
		return 1, 1
	case form.Max > 0:
		return min(form.Max, n), min(form.Max, n)
	}
	return min(max(1, form.Min), n), n
}

// values is how many letters or points an item's answer is chosen from.
func (it *item) values() int {
	if form := it.Run.Task.Answer; form.Kind == release.Rating {
		return form.Max - form.Min + 1
	}
	return it.Options
}

// chance is the credit to be expected of an answer drawn evenly from all that have the form asked for.
func (it *item) chance(kind release.Credit) float64 {
	n, golds := it.values(), it.gold.size()
	least, most := sizes(it.Run.Task.Answer, n)
	var answers, sum float64
	for k := least; k <= most; k++ {
		ways := binomial(n, k)
		answers += ways
		shared := float64(k*golds) / float64(n) // on average
		switch {
		case kind == release.Overlap:
			sum += ways * shared / float64(golds)
		case kind == release.F1:
			sum += ways * 2 * shared / float64(k+golds)
		case k == golds:
			sum++
		}
	}
	return sum / answers
}

func binomial(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

// A group is the items at hand of one of the release's groups.
type group struct {
	prediction.Group
	items []*item
}

func (g *group) complete() bool { return len(g.items) >= g.Size }

// groupsOf gathers items by their groups of one kind, in the release's order.
func groupsOf(items []*item, by string) []*group {
	var groups []*group
	named := map[string]*group{}
	for _, it := range items {
		for _, in := range it.Groups {
			if in.By != by {
				continue
			}
			if named[in.Name] == nil {
				named[in.Name] = &group{Group: in}
				groups = append(groups, named[in.Name])
			}
			named[in.Name].items = append(named[in.Name].items, it)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return a.Rank - b.Rank })
	return groups
}
