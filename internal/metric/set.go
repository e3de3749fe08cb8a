package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"
)

// A set is an answer that is made of a form's choices: it has a bit for each letter, or for each
// point of a scale.
type set uint64

// invalidChoice stands for a choice that no gold answer has.
const invalidChoice set = 1 << 63

func firstN(n int) set { return 1<<n - 1 }

func (s set) size() int { return bits.OnesCount64(uint64(s)) }

func (s set) show(f Form) string {
	var names []string
	for i, name := range f.Choices() {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

func (s set) overlap(gold value, rate func(overlap) float64) float64 {
	g := gold.(set)
	if s == 0 || g == 0 {
		return 0
	}
	return rate(overlap{given: s.size(), wanted: g.size(), shared: (s & g).size(), equal: s == g})
}

// A guess is a number of answers that all earn the same credit.
type guess struct{ credit, ways float64 }

// guesses sorts the ways to add some of n choices to an answer by how many of them are right. rights
// of the n are. credit gives what the answer then earns.
func guesses(n, rights, size int, credit func(right, wrong int) float64) []guess {
	var all []guess
	for right := max(0, size-(n-rights)); right <= min(size, rights); right++ {
		ways := float64(combin.Binomial(rights, right)) * float64(combin.Binomial(n-rights, size-right))
		all = append(all, guess{credit(right, size-right), ways})
	}
	return all
}

// creditOfCounts is what an answer earns that has so many right and wrong choices.
func creditOfCounts(score scorer, golds, right, wrong int) float64 {
	return score(firstN(right)|firstN(wrong)<<golds, firstN(golds))
}

// chanceOfSet is answerType.chance for answers of least to most of n choices.
func chanceOfSet(score scorer, n, least, most int, gold set, attempts int) float64 {
	golds := min(gold.size(), n)
	var all []guess
	for size := least; size <= most; size++ {
		all = append(all, guesses(n, golds, size, func(right, wrong int) float64 {
			return creditOfCounts(score, golds, right, wrong)
		})...)
	}
	return expectedMin(all, attempts)
}

// expectedMin is the expected minimum credit of that many independent draws.
func expectedMin(all []guess, draws int) float64 {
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

// goldSets lists the units' distinct gold answers, of which one is the best constant where only a
// whole answer earns anything.
func goldSets(units []weightedUnit) []value {
	var sets []value
	for _, u := range units {
		sets = append(sets, u.first().attempts[0].gold)
	}
	return sortedSets(sets)
}

// sortedSets also drops repeats.
func sortedSets(sets []value) []value {
	slices.SortFunc(sets, func(a, b value) int { return cmp.Compare(a.(set), b.(set)) })
	return slices.Compact(sets)
}

// letterList takes letters that touch only as capitals, so that no word such as None passes for some.
var letterList = regexp.MustCompile(`^(?:[A-Z, ]*|[a-z](?:[, ]+[a-z])*)$`)

// DecodeChoices reads -2, "-2", -2.0, "C", ["B", "D"] or "B,D" as distinct choices in their order.
// It serves a line whose task is not known yet.
func DecodeChoices(stored json.RawMessage) ([]string, error) {
	if n, err := strconv.ParseInt(string(stored), 10, 32); err == nil {
		return []string{strconv.Itoa(int(n))}, nil
	}
	var text string
	var list []string
	switch {
	case len(stored) == 0:
		return nil, nil
	case len(stored) == len(`"A"`) && stored[0] == '"' && stored[1] >= 'A' && stored[1] <= 'Z': // most lines, quickly
		return []string{string(stored[1])}, nil
	case json.Unmarshal(stored, &text) == nil:
	case json.Unmarshal(stored, &list) == nil:
		text = strings.Join(list, ",")
	default:
		text = string(stored)
	}
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseFloat(text, 64); err == nil && n == float64(int32(n)) {
		return []string{strconv.Itoa(int(n))}, nil
	}
	if !letterList.MatchString(text) {
		return nil, fmt.Errorf("%.60s; expected a whole number, a letter, a list of letters or null", stored)
	}
	var chosen []string
	for _, c := range strings.ToUpper(text) {
		if c >= 'A' && !slices.Contains(chosen, string(c)) {
			chosen = append(chosen, string(c))
		}
	}
	return chosen, nil
}
