package metric

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// letters is the answer type of one option or several.
type letters struct{}

func (letters) check(release.Answer) error { return nil }

func (letters) instruction(f Form) string {
	if f.Max == 1 {
		return "Reply with the letter of the best option and nothing else."
	}
	return "One option or several may apply. Reply with the letters of all that do, separated by commas, " +
		"and nothing else."
}

func (l letters) valid(f Form, answer []string) bool {
	chosen := l.parse(f, answer).(set)
	return chosen&^firstN(f.Options) == 0 && chosen.size() == len(answer)
}

func (letters) encode(f Form, answer []string, _ bool) any {
	if f.Max == 1 && len(answer) == 1 {
		return answer[0]
	}
	return answer
}

func (letters) decode(stored json.RawMessage) ([]string, error) { return DecodeChoices(stored) }

func (letters) choices(f Form) []string {
	all := make([]string, f.Options)
	for i := range all {
		all[i] = release.Letter(i)
	}
	return all
}

func (letters) parse(_ Form, answer []string) value {
	var chosen set
	for _, letter := range answer {
		if len(letter) == 1 && letter[0] >= 'A' && letter[0] <= 'Z' {
			chosen |= 1 << (letter[0] - 'A')
		} else {
			chosen |= invalidChoice
		}
	}
	return chosen
}

// sizes bounds how many letters an answer names.
func (letters) sizes(f Form) (least, most int) {
	most = min(cmp.Or(f.Max, f.Options), f.Options)
	return min(max(1, f.Min), most), most
}

func (l letters) chance(f Form, score scorer, gold value, attempts int) (float64, bool) {
	least, most := l.sizes(f)
	return chanceOfSet(score, f.Options, least, most, gold.(set), attempts), true
}

// constants need not try every set. Among answers of one size, partial credit is a sum over their
// letters, so the letters that earn the most make the best answer.
func (l letters) constants(f Form, score scorer, units []weightedUnit) []value {
	if creditOfCounts(score, 2, 1, 0) == 0 { // only a whole answer earns anything
		return goldSets(units)
	}
	var found []value
	least, most := l.sizes(f)
	for size := least; size <= most; size++ {
		credits, order := make([]float64, f.Options), make([]int, f.Options)
		for letter := range order {
			order[letter] = letter
			for _, u := range units {
				if gold := u.first().attempts[0].gold.(set); gold&(1<<letter) != 0 {
					credits[letter] += u.weight * creditOfCounts(score, gold.size(), 1, size-1)
				}
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(credits[b], credits[a]) })
		var best set
		for _, letter := range order[:size] {
			best |= 1 << letter
		}
		found = append(found, best)
	}
	return sortedSets(found)
}

// RankedGuess is what it earns to name the picks options that rank highest, on average over the
// ways to break a tie. With all ranks equal, that is a random guess of so many options.
func RankedGuess(credit release.Credit, ranks []float64, right []bool, picks int) float64 {
	picks = min(picks, len(ranks))
	lowestPicked := slices.Sorted(slices.Values(ranks))[len(ranks)-picks]
	var golds, above, rightAbove, tied, rightTied int
	for i, rank := range ranks {
		isRight := 0
		if right[i] {
			isRight = 1
		}
		golds += isRight
		if rank > lowestPicked {
			above, rightAbove = above+1, rightAbove+isRight
		} else if rank == lowestPicked {
			tied, rightTied = tied+1, rightTied+isRight
		}
	}
	return expectedMin(guesses(tied, rightTied, picks-above, func(right, wrong int) float64 {
		return creditOfCounts(scorers[credit], golds, rightAbove+right, above-rightAbove+wrong)
	}), 1)
}
