package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A run is one model's answers to one task's items.
type run struct {
	*score.Run
	task    *task
	answers []answer // in the release's order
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
	ru.task.runs = append(ru.task.runs, ru)
	return nil
}

// name tells the run from the others.
func (ru *run) name() string {
	name := cmp.Or(ru.Model, ru.Name)
	return strings.Join(append([]string{name}, ru.Variations()...), ", ")
}

// metric is the task's headline or, where a judge has seen the audited answers, the latest judge's.
func (ru *run) metric() release.Metric {
	for _, judge := range ru.Judges() {
		judged := metric.JudgedBy(judge)
		if slices.ContainsFunc(ru.answers, func(a answer) bool { _, known := a.graded.Credit(judged); return known }) {
			return judged
		}
	}
	return ru.Metrics[0]
}

// scores credits each answer as score does.
func (ru *run) scores() trial {
	var tr trial
	m := ru.metric()
	for _, a := range ru.answers {
		credit, known := a.graded.Credit(m)
		if !known {
			continue
		}
		chance, _ := a.graded.Chance(m)
		o := a.outcome(credit, chance)
		if m.Pool == release.GroupMean {
			o.stratum = a.Group(m.By)
		}
		tr.outcomes = append(tr.outcomes, o)
	}
	return tr
}

// ablation says how a run was kept from watching the clip, if it was.
func (ru *run) ablation() (check, how, advice string) {
	switch c := ru.Run; {
	case c.NoVideo:
		return "no-video", "with no video", "Drop or rewrite the items that are solved without the video."
	case c.Frames == 1:
		return "one-frame", "from one frame", "Ask about what changes in the clip, which no single frame shows."
	case c.ShuffleFrames:
		return "shuffled-frames", "from shuffled frames", "Ask about what depends on the order of events."
	}
	return "", "", ""
}

func (ru *run) sawWholeClip() bool {
	check, _, _ := ru.ablation()
	return check == ""
}

// ablationCheck scores an ablated run, beside the same model's ordinary one if there is one.
func (ru *run) ablationCheck() *Check {
	name, how, advice := ru.ablation()
	if name == "" {
		return nil
	}
	message := fmt.Sprintf("Ask %s %s.", cmp.Or(ru.Model, ru.Name), how)
	for _, other := range ru.task.runs {
		if other.sawWholeClip() && other.Model == ru.Model && other.Setting == ru.Setting {
			message += fmt.Sprintf(" With the whole clip it scores %.1f.", figureOf(other.scores().outcomes).Score)
			break
		}
	}
	who := ru.name()
	if judge := metric.JudgeOf(ru.metric()); judge != "" {
		message, who = message+fmt.Sprintf(" Its answers were judged by the model %s.", judge), who+", judged by "+judge
	}
	return ru.scores().measure(Check{Name: name, Task: ru.task.Name, Run: who, Message: message, Advice: advice})
}

// positionBias compares how often a model names its favourite position with how often that is right.
func (ru *run) positionBias() *Check {
	if ru.task.Answer.Kind != release.Letters {
		return nil
	}
	excess, positions := map[string]float64{}, 0
	for _, a := range ru.answers {
		positions = max(positions, len(a.Options))
		for _, letter := range a.replies[0].Pred {
			excess[letter]++
		}
		for _, letter := range a.replies[0].Gold {
			excess[letter] -= indicator(len(a.replies[0].Pred) > 0)
		}
	}
	favourite := slices.MaxFunc(slices.Sorted(maps.Keys(excess)), func(a, b string) int {
		return cmp.Compare(excess[a], excess[b])
	})
	tr := trial{tries: positions}
	for _, a := range ru.answers {
		if pred, gold := a.replies[0].Pred, a.replies[0].Gold; len(pred) > 0 {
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

// likelyLabelErrors finds the items on which all strong models give one answer that is not the gold.
// Chance is how often they would if each made its mistakes by itself.
func (t *task) likelyLabelErrors() *Check {
	strong := strongest(t.runs)
	if len(strong) < 2 {
		return nil
	}
	given, allWrong := map[*item][]string{}, 1.0
	for _, ru := range strong {
		allWrong *= 1 - float64(figureOf(ru.scores().outcomes).Score)/100
		m := ru.metric()
		for _, a := range ru.answers {
			given[a.item] = append(given[a.item], a.wrongAnswer(m))
		}
	}
	var tr trial
	for _, it := range t.items {
		answers := given[it]
		if len(answers) < len(strong) {
			continue
		}
		agree := answers[0] != "" && len(slices.Compact(answers)) == 1
		ways := max(1, len(t.form(it).Choices())-1)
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
	if credit, known := a.graded.Credit(m); !known || credit == 1 {
		return ""
	}
	var spelled []string
	for _, reply := range a.replies {
		spelled = append(spelled, a.graded.Form.Show(reply.Unshuffled(reply.Pred)))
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
		if f := figureOf(ru.scores().outcomes); ru.sawWholeClip() && f.Interval != nil && f.Interval[0] > f.Chance {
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
