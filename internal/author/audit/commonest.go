package audit

import (
	"maps"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// commonestChecks tries the commonest answer of each type that has no options.
func (t *task) commonestChecks() []*Check {
	const advice = "Add items with the rarer answers, or report every score beside this one."
	exact, numeric := release.Metric{Credit: release.Exact}, t.metricAmong(release.Exact, release.RelativeAccuracy, release.Rounded)
	try := func(items []*item, m release.Metric, c Check) *Check {
		c.Task = t.Name
		return crossValidate(items, t.commonestAnswer(m), commonestAnswerVariance).measure(c)
	}
	return []*Check{
		try(t.ofKind(release.Rating, release.Open), exact, Check{
			Name: "commonest-answer", Message: "Give the most common answer of the other videos.", Advice: advice,
		}),
		try(t.ofKind(release.YesNo), exact, Check{
			Name: "yes-no-balance", Message: "Give whichever of yes and no is more common in the other videos.",
			Advice: "Make yes and no right equally often, within each group of questions.",
		}),
		try(t.ofKind(release.Number), numeric, Check{
			Name: "commonest-number", Advice: advice,
			Message: "Give the most common number of the other videos. It is scored by " + numeric.Key + ".",
		}),
	}
}

// commonestAnswer gives each group its commonest answer.
func (t *task) commonestAnswer(m release.Metric) learner {
	return func(known, asked []*item) (outcomes []outcome) {
		counts, commonest, distinct := map[[2]string]int{}, map[string]string{}, map[string]bool{}
		for _, it := range known {
			in, answer := t.group(it), it.answers()[0]
			distinct[answer] = true
			if counts[[2]string{in, answer}]++; counts[[2]string{in, answer}] > counts[[2]string{in, commonest[in]}] {
				commonest[in] = answer
			}
		}
		const numbersTried = 100
		numbers := spread(slices.Sorted(maps.Keys(distinct)), numbersTried)
		for _, it := range asked {
			// By chance, one gives any point of the scale, or any answer that occurs.
			var chance float64
			switch choices := it.form.Choices(); {
			case choices != nil:
				chance = 1 / float64(len(choices))
			case it.form.Kind == release.Number && m.Credit != release.Exact:
				for _, number := range numbers {
					chance += it.earns(m, []string{number}, it.Gold) / float64(len(numbers))
				}
			default:
				for _, answer := range it.answers() {
					chance += indicator(distinct[answer]) / float64(max(len(distinct), 1))
				}
			}
			outcomes = append(outcomes, it.outcome(it.earns(m, []string{commonest[t.group(it)]}, it.Gold), chance))
		}
		return outcomes
	}
}

// answers are the distinct parts of the gold, each spelled as the grader does.
func (it *item) answers() []string {
	var all []string
	for _, gold := range it.Gold {
		if shown := it.form.Show([]string{gold}); !slices.Contains(all, shown) {
			all = append(all, shown)
		}
	}
	return all
}
