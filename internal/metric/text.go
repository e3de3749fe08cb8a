package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcut/benchcut/release"
)

// text is the answer type of an answer in a model's own words. Its gold lists the texts that count
// as right.
type text struct{}

func (text) check(release.Answer) error { return nil }

func (text) instruction(Form) string {
	return "Reply with a single word or a short phrase and nothing else."
}

func (text) valid(Form, []string) bool { return true }

func (text) encode(_ Form, answer []string, isGold bool) any {
	if isGold {
		return answer
	}
	return answer[0]
}

func (text) decode(stored json.RawMessage) ([]string, error) {
	if n, err := strconv.ParseInt(string(stored), 10, 32); err == nil {
		return []string{strconv.Itoa(int(n))}, nil
	}
	var list []string
	if json.Unmarshal(stored, &list) == nil {
		return list, nil
	}
	var one string
	if json.Unmarshal(stored, &one) == nil {
		return []string{one}, nil
	}
	return nil, fmt.Errorf("%.60s; expected a text, a list of texts or null", stored)
}

func (text) choices(Form) []string { return nil }

func (text) parse(_ Form, answer []string) value {
	parsed := make(phrases, len(answer))
	for i, phrase := range answer {
		parsed[i] = words(phrase)
	}
	return parsed
}

func (text) chance(Form, scorer, value, int) (float64, bool) { return 0, false }

// constants are the commonest gold texts.
func (text) constants(_ Form, _ scorer, units []weightedUnit) []value {
	const tried = 20
	weights := map[string]float64{}
	for _, u := range units {
		for _, gold := range u.first().attempts[0].gold.(phrases) {
			weights[strings.Join(gold, " ")] += u.weight
		}
	}
	mostCommon := slices.SortedFunc(maps.Keys(weights), func(a, b string) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b))
	})
	var values []value
	for _, phrase := range mostCommon[:min(tried, len(mostCommon))] {
		values = append(values, phrases{strings.Fields(phrase)})
	}
	return values
}

// phrases are texts as normalised words: those that a model said, or each text of the gold.
type phrases [][]string

func (p phrases) show(Form) string { return strings.Join(slices.Concat(p...), " ") }

func (p phrases) overlap(gold value, rate func(overlap) float64) float64 {
	said := slices.Concat(p...)
	var best float64
	for _, accepted := range gold.(phrases) {
		if len(said) > 0 && len(accepted) > 0 {
			best = max(best, rate(overlap{
				given: len(said), wanted: len(accepted),
				shared: sharedWords(said, accepted), equal: slices.Equal(said, accepted),
			}))
		}
	}
	return best
}

// sharedWords counts a word as often as both have it.
func sharedWords(said, gold []string) int {
	left := slices.Clone(gold)
	for _, w := range said {
		if i := slices.Index(left, w); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return len(gold) - len(left)
}

var (
	// A number keeps its sign and its point, or -2 would pass for 2, and 3.5 for "3 5".
	word        = regexp.MustCompile(`(?:\B-)?\d+(?:,\d{3})*(?:\.\d+)?\b|\p{Han}|[^\p{Han}\p{P}\p{S}\p{Z}\p{C}]+`)
	apostrophes = strings.NewReplacer("'", "", "’", "", "−", "-")
	articles    = []string{"a", "an", "the"}
	numberWords = strings.Fields("zero one two three four five six seven eight nine ten")
)

// words normalises a text: case, punctuation and articles do not count, and "two" is 2.
func words(text string) []string {
	text = apostrophes.Replace(strings.ToLower(norm.NFKC.String(text)))
	all := word.FindAllString(text, -1)
	var kept []string
	for _, w := range all {
		if n := slices.Index(numberWords, w); n >= 0 {
			w = strconv.Itoa(n)
		}
		if !slices.Contains(articles, w) {
			kept = append(kept, strings.ReplaceAll(w, ",", ""))
		}
	}
	switch {
	case kept != nil:
		return kept
	case all != nil: // the answer may be the letter A
		return all
	}
	return strings.Fields(text) // or a sign
}
