package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// number is the answer type of one number. Its gold lists those that count as right.
type number struct{}

func (number) check(release.Answer) error { return nil }

func (number) instruction(Form) string { return "Reply with one number and nothing else." }

func (n number) valid(f Form, answer []string) bool {
	return len(n.parse(f, answer).(numbers)) == len(answer)
}

func (n number) encode(f Form, answer []string, _ bool) any {
	parsed := n.parse(f, answer).(numbers)
	if len(parsed) == 1 {
		return parsed[0]
	}
	return parsed
}

func (n number) decode(stored json.RawMessage) ([]string, error) {
	var list []json.Number
	if json.Unmarshal(stored, &list) != nil {
		list = make([]json.Number, 1)
		if json.Unmarshal(stored, &list[0]) != nil {
			return nil, fmt.Errorf("%.60s; expected a number, a list of numbers or null", stored)
		}
	}
	var answer []string
	for _, written := range list {
		x, err := written.Float64()
		if err != nil {
			return nil, fmt.Errorf("%.60s; expected a number that a float can hold", stored)
		}
		answer = append(answer, decimal(x))
	}
	return answer, nil
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (number) choices(Form) []string { return nil }

func (number) parse(_ Form, answer []string) value {
	var parsed numbers
	for _, text := range answer {
		if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			parsed = append(parsed, x)
		}
	}
	return parsed
}

func (number) chance(Form, scorer, value, int) (float64, bool) { return 0, false }

func (number) constants(_ Form, _ scorer, units []weightedUnit) []value {
	return spreadOfGold(units, func(a, b numbers) int { return cmp.Compare(a[0], b[0]) },
		func(gold numbers) value { return gold[:1] })
}

// spreadOfGold makes answers of the gold at evenly spaced ranks, since to try every one would take too long. Any gold
// that many units share is among them.
func spreadOfGold[V value](units []weightedUnit, compare func(a, b V) int, answer func(gold V) value) []value {
	const tried = 100
	golds := make([]V, len(units))
	for i, u := range units {
		golds[i] = u.first().attempts[0].gold.(V)
	}
	slices.SortFunc(golds, compare)
	var answers []value
	for i, n := 0, min(tried, len(golds)); i < n; i++ {
		answers = append(answers, answer(golds[i*len(golds)/n]))
	}
	return answers
}

// numbers are the one that a model gave, or each one of the gold.
type numbers []float64

func (n numbers) show(Form) string {
	texts := make([]string, len(n))
	for i, x := range n {
		texts[i] = decimal(x)
	}
	return strings.Join(texts, " ")
}

func (n numbers) overlap(gold value, rate func(overlap) float64) float64 {
	if len(n) == 0 || !slices.Contains(gold.(numbers), n[0]) {
		return 0
	}
	return rate(overlap{given: 1, wanted: 1, shared: 1, equal: true})
}

// tolerances are VSI-Bench's: 1 minus each of ten even steps from 0.5 to 0.95. They are computed as its scorer
// computes them, since 0.19999999999999996 and not 0.2 decides an error of a fifth.
var tolerances = func() (all [10]float64) {
	first, last := 0.5, 0.95
	step := (last - first) / float64(len(all)-1)
	for i := range all {
		all[i] = 1 - (float64(float64(i)*step) + first) // the conversion keeps the compiler from fusing the two
	}
	all[len(all)-1] = 1 - last
	return all
}()

func relativeAccuracy(answer, gold numbers) float64 {
	most := 0
	for _, right := range gold {
		within := 0
		for _, tolerance := range tolerances {
			if len(answer) > 0 && (answer[0] == right || math.Abs(answer[0]-right)/math.Abs(right) <= tolerance) {
				within++
			}
		}
		most = max(most, within)
	}
	return float64(most) / float64(len(tolerances))
}

func rounded(answer, gold numbers) float64 {
	toHundredths := func(x float64) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', 2, 64), 64) // as Python rounds
		return x
	}
	for _, right := range gold {
		if len(answer) > 0 && toHundredths(answer[0]) == toHundredths(right) {
			return 1
		}
	}
	return 0
}
