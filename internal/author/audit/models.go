package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// A run is one model's answers to one task's items.
type run struct {
	*prediction.Set
	task    *task
	answers []answer // in the release's order
}

// An answer is a model's reply to one item, in the release's own letters.
type answer struct {
	*item
	record *prediction.Record
	given  []string
}

// checkPredictions adds the checks that need models' answers.
func (r *Report) checkPredictions(sets []*prediction.Set) error {
	byTask := map[*task][]*run{}
	for _, set := range sets {
		ru, err := r.runOf(set)
		if err != nil {
			return option.Errorf("%s %s: %w", option.Name("predictions"), set.Name, err)
		}
		byTask[ru.task] = append(byTask[ru.task], ru)
	}
	for _, t := range r.tasks {
		for _, ru := range byTask[t] {
			r.add(ru.withoutWatching(byTask[t]), ru.positionBias())
		}
		r.add(t.likelyLabelErrors(byTask[t]))
	}
	return nil
}

func (r *Report) runOf(set *prediction.Set) (*run, error) {
	records := map[string]*prediction.Record{}
	for _, record := range set.Records {
		if record.Answered && record.Rotation == 0 {
			records[record.ItemID] = record
		}
	}
	ru := &run{Set: set}
	i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.Name == set.Run.Task.Name })
	if i < 0 || set.Run.Benchmark != r.Benchmark {
		return nil, fmt.Errorf("it answers task %s of %s, which this release does not have",
			set.Run.Task.Name, set.Run.Benchmark)
	}
	ru.task = r.tasks[i]
	for _, it := range ru.task.items {
		record := records[it.ID]
		if record == nil {
			continue
		}
		a := answer{item: it, record: record, given: record.Pred}
		if ru.task.Answer.Kind == release.Letters {
			asked := prediction.Record{Item: record.Item, Pred: record.Gold}
			if a.given = record.Unshuffled(); !sameSet(asked.Unshuffled(), it.Gold) {
				return nil, fmt.Errorf("item %s had another right answer when it was asked; "+
					"evaluate the release as it is now",
					release.Printable(it.ID))
			}
		}
		ru.answers = append(ru.answers, a)
	}
	if len(ru.answers) == 0 {
		return nil, fmt.Errorf("it answers none of the audited items of task %s", ru.task.Name)
	}
	return ru, nil
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// name tells the run from the others.
func (ru *run) name() string {
	name := cmp.Or(ru.Run.Model, ru.Name)
	return strings.Join(append([]string{name}, ru.Run.Variations()...), ", ")
}

// scores credits each answer as the task's headline metric does.
func (ru *run) scores() trial {
	t := ru.task
	var tr trial
	for _, a := range ru.answers {
		var credit, chance float64
		switch t.Answer.Kind {
		case release.Letters:
			credit, chance = t.creditOf(a), t.credit(a.item, make([]float64, len(a.right)))
		case release.Rating:
			credit, chance = creditIf(sameSet(a.given, a.Gold)), 1/float64(t.Answer.Max-t.Answer.Min+1)
		default:
			credit = creditIf(len(a.given) > 0 && slices.Contains(t.answers(a.item), plain(a.given[0])))
		}
		tr.outcomes = append(tr.outcomes, a.outcome(credit, chance))
	}
	return tr
}

func (t *task) creditOf(a answer) float64 {
	var shared float64
	for _, letter := range a.given {
		shared += creditIf(slices.Contains(a.Gold, letter))
	}
	switch t.Metrics[0].Credit {
	case release.Overlap:
		return shared / float64(len(a.Gold))
	case release.F1:
		return 2 * shared / float64(len(a.given)+len(a.Gold))
	}
	return creditIf(sameSet(a.given, a.Gold))
}

// handicap says how a run was kept from watching the clip, if it was.
func (ru *run) handicap() (check, how, advice string) {
	switch c := ru.Run; {
	case c.NoVideo:
		return "no-video", "with no video", "Drop or rewrite the items that are solved blind."
	case c.Frames == 1:
		return "one-frame", "from one frame", "Ask about what changes in the clip, which no single frame shows."
	case c.ShuffleFrames:
		return "shuffled-frames", "from shuffled frames", "Ask about what depends on the order of events."
	}
	return "", "", ""
}

func (ru *run) watched() bool {
	check, _, _ := ru.handicap()
	return check == ""
}

// withoutWatching scores a handicapped run, beside the same model's ordinary one if there is one.
func (ru *run) withoutWatching(others []*run) *Check {
	name, how, advice := ru.handicap()
	if name == "" {
		return nil
	}
	message := fmt.Sprintf("Ask %s %s.", cmp.Or(ru.Run.Model, ru.Name), how)
	for _, other := range others {
		if other.watched() && other.Run.Model == ru.Run.Model && other.Run.Setting == ru.Run.Setting {
			message += fmt.Sprintf(" With the whole clip it scores %.1f.", figureOf(other.scores().outcomes).Score)
			break
		}
	}
	return ru.scores().measure(Check{Name: name, Task: ru.task.Name, Run: ru.name(), Message: message, Advice: advice})
}

// positionBias compares how often a model names its favourite position with how often that is right.
func (ru *run) positionBias() *Check {
	if ru.task.Answer.Kind != release.Letters {
		return nil
	}
	excess, positions := map[string]float64{}, 0
	for _, a := range ru.answers {
		positions = max(positions, len(a.Options))
		for _, letter := range a.record.Pred {
			excess[letter]++
		}
		for _, letter := range a.record.Gold {
			excess[letter] -= creditIf(len(a.record.Pred) > 0)
		}
	}
	favourite := slices.MaxFunc(slices.Sorted(maps.Keys(excess)), func(a, b string) int {
		return cmp.Compare(excess[a], excess[b])
	})
	tr := trial{tries: positions}
	for _, a := range ru.answers {
		if pred, gold := a.record.Pred, a.record.Gold; len(pred) > 0 {
			// A model that names more letters than are right names each one more often.
			due := creditIf(slices.Contains(gold, favourite)) + float64(len(pred)-len(gold))/float64(len(a.Options))
			tr.outcomes = append(tr.outcomes, a.outcome(creditIf(slices.Contains(pred, favourite)), due))
		}
	}
	return tr.measure(Check{
		Name: "position-bias", Task: ru.task.Name, Run: ru.name(), kind: tendency,
		Message: fmt.Sprintf("Count how often the model answers %s, beside how often that is right.", favourite),
		Advice:  "Score this model by circular evaluation, or with shuffled options.",
	})
}

// likelyLabelErrors finds the items on which all strong models give one answer that is not the gold.
// Chance is how often they would if each made its mistakes by itself.
func (t *task) likelyLabelErrors(runs []*run) *Check {
	strong := strongest(runs)
	if len(strong) < 2 {
		return nil
	}
	given, allWrong := map[*item][]string{}, 1.0
	for _, ru := range strong {
		allWrong *= 1 - figureOf(ru.scores().outcomes).Score/100
		for _, a := range ru.answers {
			given[a.item] = append(given[a.item], t.spell(a.given))
		}
	}
	var tr trial
	for _, it := range t.items {
		answers := given[it]
		if len(answers) < len(strong) {
			continue
		}
		agree := answers[0] != "" && len(slices.Compact(answers)) == 1
		wrong, ways := !slices.Contains(t.answers(it), answers[0]), 1
		if t.Answer.Kind != release.Open {
			wrong = answers[0] != t.spell(it.Gold)
			ways = cmp.Or(len(it.Options), t.Answer.Max-t.Answer.Min+1) - 1
		}
		chance := allWrong / math.Pow(float64(ways), float64(len(strong)-1))
		tr.outcomes = append(tr.outcomes, it.outcome(creditIf(agree && wrong), chance))
	}
	return tr.measure(Check{
		Name: "likely-label-errors", Task: t.Name, kind: tendency,
		Message: fmt.Sprintf("Count the items on which %d strong models agree against the gold answer.", len(strong)),
		Advice:  "Have a person check the listed items; models can also share a mistake.",
	})
}

// spell gives equal answers the same text.
func (t *task) spell(answer []string) string {
	if t.Answer.Kind == release.Open {
		return plain(strings.Join(answer, " "))
	}
	return strings.Join(slices.Sorted(slices.Values(answer)), ",")
}

// strongest picks each model's best run with the whole clip, if that is clearly above chance and has
// at least half the lead of the best of all.
func strongest(runs []*run) []*run {
	lead := map[*run]float64{}
	var strong []*run
	for _, ru := range runs {
		if f := figureOf(ru.scores().outcomes); ru.watched() && f.Interval[0] > f.Chance {
			lead[ru], strong = f.Score-f.Chance, append(strong, ru)
		}
	}
	slices.SortStableFunc(strong, func(a, b *run) int { return cmp.Compare(lead[b], lead[a]) })
	var kept []*run
	for _, ru := range strong {
		sameModel := func(other *run) bool { return ru.Run.Model != "" && other.Run.Model == ru.Run.Model }
		if lead[ru] >= lead[strong[0]]/2 && !slices.ContainsFunc(kept, sameModel) {
			kept = append(kept, ru)
		}
	}
	return kept
}
