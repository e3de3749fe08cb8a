package score

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// An openAnswer is an answer in a model's own words, and the texts that count as right.
type openAnswer struct {
	said     []string
	accepted [][]string
}

func openAnswerOf(rec *prediction.Record) *openAnswer {
	a := &openAnswer{said: words(strings.Join(rec.Pred, " "))}
	for _, gold := range rec.Gold {
		a.accepted = append(a.accepted, words(gold))
	}
	return a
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

// credit is what some words earn against the accepted text that suits them best.
func (a *openAnswer) credit(kind release.Credit, said []string) float64 {
	var best float64
	for _, gold := range a.accepted {
		switch {
		case len(said) == 0 || len(gold) == 0:
		case kind == release.F1:
			best = max(best, 2*sharedWords(said, gold)/float64(len(said)+len(gold)))
		case kind == release.Overlap:
			best = max(best, sharedWords(said, gold)/float64(len(gold)))
		case slices.Equal(said, gold):
			return 1
		}
	}
	return best
}

// sharedWords counts a word as often as both have it.
func sharedWords(said, gold []string) float64 {
	left := slices.Clone(gold)
	for _, w := range said {
		if i := slices.Index(left, w); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return float64(len(gold) - len(left))
}

// commonestWords is bestConstant for open answers. It tries the commonest gold texts.
func (s stratum) commonestWords(kind release.Credit) (answer string, best worth) {
	const tried = 20
	counts := map[string]int{}
	for _, u := range s.units {
		for _, gold := range u[0].open.accepted {
			counts[strings.Join(gold, " ")]++
		}
	}
	texts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	most := -1.0
	for _, text := range texts[:min(tried, len(texts))] {
		said := strings.Fields(text)
		always := worth(func(it *Item) float64 { return it.open.credit(kind, said) })
		if got := s.sum(always.of); got > most {
			answer, best, most = text, always, got
		}
	}
	return answer, best
}
