package audit

import (
	"math"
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

// learnedChecks tries the shortcuts that learn from the release's other options.
func (t *task) learnedChecks() []*Check {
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
		share := min(float64(len(it.rightLetters()))/float64(len(it.Options)), 0.99)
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
