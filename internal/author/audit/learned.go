package audit

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// folds is for cross-validation by video, so that a shortcut is never tested on a video that it
// learned from.
const folds = 5

// Cross-validated outcomes vary more than independent ones, since two items in different folds each
// sway the other's guess. At worst the excess is the share of pairs that are in different folds.
const (
	// commonestAnswerVariance allows for the worst, since that check may have all of falseFlagRate.
	commonestAnswerVariance = float64(folds-1) / folds
	// optionsVariance allows for less, since those checks share falseFlagRate with at least seven others.
	optionsVariance = 0.5
)

// learnedChecks tries the shortcuts that learn from the release's other answers.
func (t *task) learnedChecks() []*Check {
	if t.Answer.Kind != release.Letters {
		return []*Check{crossValidate(t.items, t.commonestAnswer, commonestAnswerVariance).measure(Check{
			Name: "commonest-answer", Task: t.Name, Message: "Give the most common answer of the other videos.",
			Advice: "Add items with the rarer answers, or report every score beside this one.",
		})}
	}
	checks := []*Check{crossValidate(t.textItems(), t.optionWords, optionsVariance).measure(Check{
		Name: "option-words", Task: t.Name,
		Message: "Pick the option whose words are typical of right options in the other videos.",
		Advice:  "Write right and wrong options in one style, or reuse other videos' right options as wrong ones.",
	})}
	if t.DistinctOptions {
		checks = append(checks, crossValidate(t.textItems(), t.commonestCues, optionsVariance).measure(Check{
			Name: "commonest-cues", Task: t.Name,
			Message: "Pick the cues that are most often right in the other videos.",
			Advice:  "Use each cue as a distractor as often as it is right; `benchcut candidates` can balance them.",
		}))
	}
	return checks
}

// A learner learns from some items and answers others.
type learner func(known, asked []*item) []outcome

func crossValidate(items []*item, learn learner, extraVariance float64) trial {
	foldOf := map[string]int{}
	for _, it := range items {
		if _, assigned := foldOf[it.video]; !assigned {
			foldOf[it.video] = len(foldOf) % folds
		}
	}
	tr := trial{extraVariance: extraVariance}
	for fold := range folds {
		var known, asked []*item
		for _, it := range items {
			if foldOf[it.video] == fold {
				asked = append(asked, it)
			} else {
				known = append(known, it)
			}
		}
		tr.outcomes = append(tr.outcomes, learn(known, asked)...)
	}
	return tr
}

func (t *task) commonestCues(known, asked []*item) []outcome {
	timesRight := map[string]float64{}
	for _, it := range known {
		for i, o := range it.Options {
			timesRight[o.Text] += indicator(it.right[i])
		}
	}
	return t.guess(asked, func(it *item, option int) float64 { return timesRight[it.Options[option].Text] }).outcomes
}

// optionWords is a naive Bayes classifier that sees nothing but the options.
func (t *task) optionWords(known, asked []*item) []outcome {
	type tally struct{ seen, right, expected float64 }
	tallies := map[string]tally{}
	for _, it := range known {
		share := min(float64(len(it.Gold))/float64(len(it.Options)), 0.99)
		for i, words := range it.words {
			for _, word := range words {
				was := tallies[word]
				tallies[word] = tally{was.seen + 1, was.right + indicator(it.right[i]), was.expected + share}
			}
		}
	}
	// Each word starts as if it had been seen this often and meant nothing, so that rare words do
	// not drown a telling one.
	const prior = 40
	logOdds := func(p float64) float64 { return math.Log(p / (1 - p)) }
	weights := make(map[string]float64, len(tallies))
	for word, n := range tallies {
		usual := n.expected / n.seen
		weights[word] = logOdds((n.right+prior*usual)/(n.seen+prior)) - logOdds(usual)
	}
	return t.guess(asked, func(it *item, option int) (sum float64) {
		for _, word := range it.words[option] {
			sum += weights[word]
		}
		return sum
	}).outcomes
}

// commonestAnswer gives each group of the task's first breakdown its commonest rating or open answer.
func (t *task) commonestAnswer(known, asked []*item) []outcome {
	group := func(it *item) string {
		if len(t.Breakdowns) == 0 || t.Breakdowns[0] == bySplit {
			return ""
		}
		return it.Group(t.Breakdowns[0])
	}
	counts, commonest, distinct := map[[2]string]int{}, map[string]string{}, map[string]bool{}
	for _, it := range known {
		in, answer := group(it), t.answers(it)[0]
		distinct[answer] = true
		if counts[[2]string{in, answer}]++; counts[[2]string{in, answer}] > counts[[2]string{in, commonest[in]}] {
			commonest[in] = answer
		}
	}
	var outcomes []outcome
	for _, it := range asked {
		// By chance, one gives any point of the scale, or any answer that occurs.
		chance := 1 / float64(t.Answer.Max-t.Answer.Min+1)
		if t.Answer.Kind == release.Open {
			chance = 0
			for _, answer := range t.answers(it) {
				chance += indicator(distinct[answer]) / float64(cmp.Or(len(distinct), 1))
			}
		}
		credit := t.form(it).Credit(release.Exact, []string{commonest[group(it)]}, it.Gold)
		outcomes = append(outcomes, it.outcome(credit, chance))
	}
	return outcomes
}

// answers are the distinct ratings or texts that are right, each spelled as the grader does.
func (t *task) answers(it *item) []string {
	var all []string
	for _, gold := range it.Gold {
		if shown := t.form(it).Show([]string{gold}); !slices.Contains(all, shown) {
			all = append(all, shown)
		}
	}
	return all
}

func (t *task) form(it *item) metric.Form {
	return metric.Form{Answer: t.Answer, Options: len(it.Options)}
}
