package score

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// Baselines are what is earned without looking at any question.
type Baselines struct {
	Chance         *Percent `json:"chance"` // nil for open answers
	BestConstant   *Percent `json:"best_constant"`
	ConstantAnswer string   `json:"constant_answer,omitempty"`
	// Constant is what the best constant earns on each unit.
	Constant Outcomes `json:"-"`
}

// BaselinesOf gives a metric's baselines on some items of one run. A judge's metric has none.
func BaselinesOf(metric release.Metric, items []*Item) Baselines {
	var b Baselines
	p, kind := poolOf(metric, items), creditOf(metric)
	if len(p) == 0 || JudgeOf(metric) != "" {
		return b
	}
	bestIn := stratum.commonestWords
	if items[0].open == nil {
		b.Chance = new(percent(p.mean(worth(chanceOf(kind)).of)))
		bestIn = stratum.bestConstant
	}
	if len(items[0].Rotations) > 0 && kind != release.Exact {
		return b // the best letters no longer make the best set
	}
	var answers []string
	var worths []worth
	for _, s := range p {
		answer, always := bestIn(s, kind)
		if len(p) > 1 {
			answer = s.name + "=" + answer
		}
		answers, worths = append(answers, answer), append(worths, always)
	}
	b.Constant = p.outcomes(worths)
	b.BestConstant, b.ConstantAnswer = b.Constant.Mean(), strings.Join(answers, " ")
	return b
}

// sizes bounds how many of n values an answer to the question names.
func sizes(form release.Answer, n int) (least, most int) {
	if form.Kind == release.Rating {
		return 1, 1
	}
	most = min(cmp.Or(form.Max, n), n)
	return min(max(1, form.Min), most), most
}

// values is how many letters or points an item's answer is chosen from.
func (it *Item) values() int {
	if form := it.Run.Task.Answer; form.Kind == release.Rating {
		return form.Max - form.Min + 1
	}
	return it.Options
}

// chanceOf gives the credit to be expected of an answer that is drawn evenly from all that have
// the form asked for, and drawn anew for each rotation.
func chanceOf(kind release.Credit) func(*Item) float64 {
	type shape struct{ values, golds, askings int }
	known := map[shape]float64{}
	return func(it *Item) float64 {
		s := shape{it.values(), it.gold.size(), 1 + len(it.Rotations)}
		if _, ok := known[s]; !ok {
			known[s] = expectedLeast(guesses(kind, it.Run.Task.Answer, s.values, s.golds), s.askings)
		}
		return known[s]
	}
}

// A guess is a number of answers that all earn the same credit.
type guess struct{ credit, ways float64 }

// guesses sorts all answers by how many right and wrong values they name.
func guesses(kind release.Credit, form release.Answer, n, golds int) []guess {
	var all []guess
	gold := choice(1)<<golds - 1
	least, most := sizes(form, n)
	for size := least; size <= most; size++ {
		for right := max(0, size-(n-golds)); right <= min(size, golds); right++ {
			wrong := size - right
			example := (choice(1)<<right - 1) | (choice(1)<<wrong-1)<<golds
			all = append(all, guess{credit(kind, example, gold), binomial(golds, right) * binomial(n-golds, wrong)})
		}
	}
	return all
}

// expectedLeast is the mean of the least credit in so many independent draws.
func expectedLeast(all []guess, draws int) float64 {
	slices.SortFunc(all, func(a, b guess) int { return cmp.Compare(a.credit, b.credit) })
	var total float64
	for _, g := range all {
		total += g.ways
	}
	var mean, below float64
	atLeast := total
	for _, g := range all {
		mean += (g.credit - below) * math.Pow(atLeast/total, float64(draws))
		below, atLeast = g.credit, atLeast-g.ways
	}
	return mean
}

func binomial(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

// bestConstant finds the answer that earns the most in a stratum if it is given to every item,
// and what each then earns.
func (s stratum) bestConstant(kind release.Credit) (answer string, best worth) {
	most := -1.0
	for _, candidate := range s.candidates(kind) {
		always := worth(func(it *Item) float64 {
			least := credit(kind, candidate, it.gold)
			for _, rotation := range it.Rotations {
				least = min(least, credit(kind, candidate, rotation.gold))
			}
			return least
		})
		if got := s.sum(always.of); got > most {
			answer, best, most = candidate.text(s.units[0][0].Run.Task.Answer), always, got
		}
	}
	return answer, best
}

// candidates are the answers of which one is the best constant, without trying every set.
func (s stratum) candidates(kind release.Credit) []choice {
	var found []choice
	n := 0
	for _, u := range s.units {
		n = max(n, u[0].values())
		if kind == release.Exact {
			found = append(found, u[0].gold)
		}
	}
	// Among answers of one size, partial credit is a sum over their letters: the best letters win.
	least, most := sizes(s.units[0][0].Run.Task.Answer, n)
	for k := least; k <= most && kind != release.Exact; k++ {
		weights := make([]float64, n)
		order := make([]int, n)
		for bit := range n {
			order[bit] = bit
			for _, u := range s.units {
				if gold := u[0].gold; gold&(1<<bit) != 0 && kind == release.F1 {
					weights[bit] += 2 / float64(k+gold.size())
				} else if gold&(1<<bit) != 0 {
					weights[bit] += 1 / float64(gold.size())
				}
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
		var c choice
		for _, bit := range order[:k] {
			c |= 1 << bit
		}
		found = append(found, c)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
