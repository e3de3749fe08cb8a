package metric

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/benchcut/benchcut/release"
)

// rating is the answer type of one whole number on a scale.
type rating struct{}

// maxRatings is the widest scale that a set can hold.
const maxRatings = 60

func (rating) check(a release.Answer) error {
	if a.Max < a.Min || uint(a.Max-a.Min) >= maxRatings {
		return fmt.Errorf("its scale is from %d to %d, and a scale has 1 to %d points", a.Min, a.Max, maxRatings)
	}
	return nil
}

func (rating) instruction(f Form) string {
	return fmt.Sprintf("Reply with a whole number from %d to %d and nothing else.", f.Min, f.Max)
}

func (r rating) valid(f Form, answer []string) bool {
	return len(answer) == 1 && r.parse(f, answer) != invalidChoice
}

func (rating) encode(_ Form, answer []string, _ bool) any {
	if n, err := strconv.Atoi(answer[0]); err == nil {
		return n
	}
	return answer
}

func (rating) decode(stored json.RawMessage) ([]string, error) { return DecodeChoices(stored) }

func (rating) choices(f Form) []string {
	var all []string
	for n := f.Min; n <= f.Max; n++ {
		all = append(all, strconv.Itoa(n))
	}
	return all
}

func (rating) parse(f Form, answer []string) value {
	var chosen set
	for _, text := range answer {
		if n, err := strconv.Atoi(text); err == nil && f.Min <= n && n <= f.Max {
			chosen |= 1 << (n - f.Min)
		} else {
			chosen |= invalidChoice
		}
	}
	return chosen
}

func (rating) chance(f Form, score scorer, gold value, attempts int) (float64, bool) {
	return chanceOfSet(score, f.Max-f.Min+1, 1, 1, gold.(set), attempts), true
}

func (rating) constants(_ Form, _ scorer, units []weightedUnit) []value { return goldSets(units) }
