package metric

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// yesNo is the answer type of yes or no.
type yesNo struct{}

func (yesNo) check(release.Answer) error { return nil }

func (yesNo) instruction(Form) string { return "Reply with yes or no and nothing else." }

func (y yesNo) valid(f Form, answer []string) bool {
	return len(answer) == 1 && y.parse(f, answer) != invalidChoice
}

func (yesNo) encode(_ Form, answer []string, _ bool) any { return answer[0] }

func (yesNo) decode(stored json.RawMessage) ([]string, error) {
	switch strings.ToLower(strings.Trim(string(stored), `"`)) {
	case "null":
		return nil, nil
	case "yes", "true":
		return []string{"yes"}, nil
	case "no", "false":
		return []string{"no"}, nil
	}
	return nil, fmt.Errorf(`%.60s; expected "yes", "no" or null`, stored)
}

func (yesNo) choices(Form) []string { return []string{"yes", "no"} }

func (y yesNo) parse(f Form, answer []string) value {
	var chosen set
	for _, word := range answer {
		if i := slices.Index(y.choices(f), word); i >= 0 {
			chosen |= 1 << i
		} else {
			chosen |= invalidChoice
		}
	}
	return chosen
}

func (yesNo) chance(_ Form, score scorer, gold value, attempts int) (float64, bool) {
	return chanceOfSet(score, 2, 1, 1, gold.(set), attempts), true
}

func (yesNo) constants(_ Form, _ scorer, units []weightedUnit) []value { return goldSets(units) }
