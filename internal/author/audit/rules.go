package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// A rule is a heuristic that picks an option from the item alone.
type rule struct {
	name, picks, advice string
	prefer              preference
}

const (
	adviceLength = "Write wrong options that are as long and as detailed as the right one."
	adviceTimes  = "Give the evidence frame each place in time order equally often; `benchcut candidates` can do so."
)

var textRules = []rule{
	{"longest-option", "the longest option", adviceLength, length},
	{"shortest-option", "the shortest option", adviceLength, opposite(length)},
	{"most-like-question", "the option that shares the most words with the question",
		"Use the question's words in the wrong options as often as in the right one.", likeQuestion},
	{"least-like-question", "the option that shares the fewest words with the question",
		"Use the question's words in the right option as often as in the wrong ones.", opposite(likeQuestion)},
	{"most-unlike-others", "the option that is least like the others",
		"Write each wrong option independently, so that the right one does not stand out.", opposite(likeOthers)},
	{"most-like-others", "the option that is most like the others",
		"Do not make every wrong option by changing a word of the right one.", likeOthers},
}

var stillRules = []rule{
	{"middle-time", "the middle frame in time order", adviceTimes, middleInTime},
	{"earliest-time", "the earliest frame", adviceTimes, opposite(placeInTime)},
	{"latest-time", "the latest frame", adviceTimes, placeInTime},
}

// guessChecks tries the shortcuts that need no other item.
func (t *task) guessChecks() []*Check {
	items := t.ofKind(release.Letters, release.Grounded)
	if len(items) == 0 {
		return nil
	}
	checks := []*Check{t.answerPosition(items)}
	try := func(rules []rule, items []*item) {
		for _, r := range rules {
			check := Check{Name: r.name, Task: t.Name, Message: "Pick " + r.picks + ".", Advice: r.advice}
			checks = append(checks, t.guess(items, r.prefer).measure(check))
		}
	}
	try(textRules, t.textItems())
	try(stillRules, t.stillItems())
	return checks
}

// answerPosition always names the letters that are most often right.
func (t *task) answerPosition(items []*item) *Check {
	var counts []int
	picks := 1
	for _, it := range items {
		picks = max(picks, t.picksFor(it))
		for i, right := range it.right {
			if i == len(counts) {
				counts = append(counts, 0)
			}
			counts[i] += int(indicator(right))
		}
	}
	order := make([]int, len(counts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	var letters []string
	for _, i := range slices.Sorted(slices.Values(order[:min(picks, len(order))])) {
		letters = append(letters, release.Letter(i))
	}

	tr := t.guess(items, func(_ *item, option int) float64 { return -float64(slices.Index(order, option)) })
	tr.tries = len(counts) * picks
	return tr.measure(Check{
		Name: "answer-position", Task: t.Name,
		Message: fmt.Sprintf("Always answer %s.", strings.Join(letters, " and ")),
		Advice:  "Shuffle each item's options, so that every position is right equally often.",
	})
}

func opposite(prefer preference) preference {
	return func(it *item, option int) float64 { return -prefer(it, option) }
}

func length(it *item, option int) float64 {
	return float64(utf8.RuneCountInString(strings.TrimSpace(it.Options[option].Text)))
}

func likeQuestion(it *item, option int) float64 {
	return jaccard(it.words[option], it.questionWords)
}

func likeOthers(it *item, option int) float64 {
	var sum float64
	for other := range it.words {
		if other != option {
			sum += jaccard(it.words[option], it.words[other])
		}
	}
	return math.Round(sum * 1e9) // so that the order of adding breaks no tie
}

// jaccard is Jaccard's index of two sorted sets of words.
func jaccard(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// placeInTime counts the options that are earlier.
func placeInTime(it *item, option int) (earlier float64) {
	for _, other := range it.Options {
		earlier += indicator(other.At < it.Options[option].At)
	}
	return earlier
}

func middleInTime(it *item, option int) float64 {
	return -math.Abs(placeInTime(it, option) - float64(len(it.Options)-1)/2)
}

// A preference ranks an item's option. A guess names the highest.
type preference func(it *item, option int) float64

// guess answers the items by a preference, and credits it as the task's headline metric does options.
func (t *task) guess(items []*item, prefer preference) trial {
	var tr trial
	for _, it := range items {
		ranks := make([]float64, len(it.right))
		chance := t.credit(it, ranks)
		for i := range ranks {
			ranks[i] = prefer(it, i)
		}
		tr.outcomes = append(tr.outcomes, it.outcome(t.credit(it, ranks), chance))
	}
	return tr
}

// credit is what naming the highest options earns. With all ranks equal, that is chance.
func (t *task) credit(it *item, ranks []float64) float64 {
	credit := release.Exact
	if m := t.Metrics[0]; (m.Credit == release.Overlap || m.Credit == release.F1) && m.AtLeast == "" {
		credit = m.Credit
	}
	return metric.RankedGuess(credit, ranks, it.right, t.picksFor(it))
}

// ofOptions marks the checks that guess options. Where the headline needs a span too, they solve no item.
func (t *task) ofOptions(checks ...*Check) []*Check {
	needsSpan := slices.Contains(spanCredits, t.Metrics[0].Credit) && len(t.ofKind(release.Grounded)) > 0
	for _, c := range checks {
		if c != nil && needsSpan {
			c.kind, c.Message = tendency, c.Message+" Only the option is scored."
		}
	}
	return checks
}
