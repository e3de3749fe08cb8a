package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A run is one model's answers to one task's items.
type run struct {
	*score.Run
	task    *task
	answers []answer       // in the release's order
	metric  release.Metric // by which its answers are credited
	scores  trial          // empty where they cannot be
}

// An answer is a model's reply to one item.
type answer struct {
	*item
	graded  *metric.Item
	replies score.Replies
}

// addRun gives a model's answers to their task.
func (r *Report) addRun(scored *score.Run) error {
	i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.Name == scored.Task.Name })
	if i < 0 || scored.Benchmark != r.Benchmark {
		return fmt.Errorf("it answers task %s of %s, which this release does not have",
			scored.Task.Name, scored.Benchmark)
	}
	ru := &run{Run: scored, task: r.tasks[i]}
	places := map[string]int{}
	for n, graded := range scored.Items {
		places[graded.ID] = n
	}
	for _, it := range ru.task.items {
		if n, answered := places[it.ID]; answered {
			ru.answers = append(ru.answers, answer{it, scored.Items[n], scored.Replies[n]})
		}
	}
	if len(ru.answers) == 0 {
		return fmt.Errorf("it answers none of the audited items of task %s", ru.task.Name)
	}
	if ru.grade(); len(ru.scores.outcomes) == 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("The answers of %s to task %s have no score, so it is not checked; "+
			"a task that is graded by a judge needs `benchcut score` with %s first.",
			release.Printable(ru.name()), ru.task.Name, config.Judge))
	}
	ru.task.runs = append(ru.task.runs, ru)
	return nil
}

// name tells the run from the others.
func (ru *run) name() string {
	name := cmp.Or(ru.Model, ru.Name)
	return strings.Join(append([]string{name}, ru.Variations()...), ", ")
}

// positionBias compares how often a model names its favourite position with how often that is right.
func (ru *run) positionBias() *Check {
	answers := slices.DeleteFunc(slices.Clone(ru.answers), func(a answer) bool { return !a.form.HasOptions() })
	if len(answers) == 0 {
		return nil
	}
	excess, positions := map[string]float64{}, 0
	for _, a := range answers {
		positions = max(positions, len(a.Options))
		pred, gold := a.shownLetters()
		for _, letter := range pred {
			excess[letter]++
		}
		for _, letter := range gold {
			excess[letter] -= indicator(len(pred) > 0)
		}
	}
	favourite := slices.MaxFunc(slices.Sorted(maps.Keys(excess)), func(a, b string) int {
		return cmp.Compare(excess[a], excess[b])
	})
	tr := trial{tries: positions}
	for _, a := range answers {
		if pred, gold := a.shownLetters(); len(pred) > 0 {
			// A model that names more letters than are right names each one more often.
			surplus := float64(len(pred)-len(gold)) / float64(len(a.Options))
			expected := indicator(slices.Contains(gold, favourite)) + surplus
			tr.outcomes = append(tr.outcomes, a.outcome(indicator(slices.Contains(pred, favourite)), expected))
		}
	}
	return tr.measure(Check{
		Name: "position-bias", Task: ru.task.Name, Run: ru.name(), kind: tendency,
		Message: fmt.Sprintf("Count how often the model answers %s, compared with how often that is right.", favourite),
		Advice:  "Score this model with circular evaluation, or with shuffled options.",
	})
}

// shownLetters gives the options that were chosen and those that are right, as the model saw them.
func (a answer) shownLetters() (pred, gold []string) {
	return lettersOf(a.form, a.replies[0].Pred), lettersOf(a.form, a.replies[0].Gold)
}

// likelyLabelErrors finds the items on which all strong models give one answer that is not the gold.
// Chance is how often they would if each made its mistakes by itself.
func (t *task) likelyLabelErrors() *Check {
	strong := strongest(t.runs)
	if len(strong) < 2 {
		return nil
	}
	given, allWrong := map[*item][]string{}, 1.0
	for _, ru := range strong {
		allWrong *= 1 - float64(figureOf(ru.scores.outcomes).Score)/100
		for _, a := range ru.answers {
			given[a.item] = append(given[a.item], a.wrongAnswer(ru.metric))
		}
	}
	var tr trial
	// Two models hardly ever give the very same caption or span.
	for _, it := range t.ofKind(release.Letters, release.Grounded, release.Rating, release.Open, release.YesNo, release.Number) {
		answers := given[it]
		if len(answers) < len(strong) {
			continue
		}
		agree := answers[0] != "" && len(slices.Compact(answers)) == 1
		ways := max(1, len(it.form.Choices())-1)
		chance := allWrong / math.Pow(float64(ways), float64(len(strong)-1))
		tr.outcomes = append(tr.outcomes, it.outcome(indicator(agree), chance))
	}
	return tr.measure(Check{
		Name: "likely-label-errors", Task: t.Name, kind: tendency,
		Message: fmt.Sprintf("Count the items on which %d strong models agree against the gold answer.", len(strong)),
		Advice:  "Have a person check the listed items; models can also share a mistake.",
	})
}

// wrongAnswer gives an answer that is not right, in the release's own letters. It is empty for one
// that is right, not known to be wrong, unparsed, or not the same in every rotation.
func (a answer) wrongAnswer(m release.Metric) string {
	if a.form.Kind == release.Grounded {
		m = release.Metric{Credit: release.Exact} // the option's
	}
	// A number that earns anything is near the gold, and no sign of an error in it.
	if credit, known := a.graded.Credit(m); !known || credit == 1 || credit > 0 && a.form.Kind == release.Number {
		return ""
	}
	var spelled []string
	for _, reply := range a.replies {
		spelled = append(spelled, a.graded.Form.Show(lettersOf(a.form, reply.Unshuffled(reply.Pred))))
	}
	if len(slices.Compact(spelled)) > 1 {
		return ""
	}
	return spelled[0]
}

// strongest picks each model's best run with the whole clip, if that is clearly above chance and has
// at least half the lead of the best of all.
func strongest(runs []*run) []*run {
	lead := map[*run]stat.Percent{}
	var strong []*run
	for _, ru := range runs {
		if !ru.sawWholeClip() || len(ru.scores.outcomes) == 0 {
			continue
		}
		if f := figureOf(ru.scores.outcomes); f.Interval != nil && f.Interval[0] > f.Chance {
			lead[ru], strong = f.Score-f.Chance, append(strong, ru)
		}
	}
	slices.SortStableFunc(strong, func(a, b *run) int { return cmp.Compare(lead[b], lead[a]) })
	var kept []*run
	for _, ru := range strong {
		sameModel := func(other *run) bool { return ru.Model != "" && other.Model == ru.Model }
		if lead[ru] >= lead[strong[0]]/2 && !slices.ContainsFunc(kept, sameModel) {
			kept = append(kept, ru)
		}
	}
	return kept
}
