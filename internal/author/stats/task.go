package stats

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// A Task is the figures of one kind of question.
type Task struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Spread
	Breakdowns []Breakdown `json:"breakdowns,omitempty"`
	Evidence   []Bin       `json:"evidence_times,omitempty"`
	// SpanStarts and SpanLengths are of the spans that are answers or evidence.
	SpanStarts  []Bin `json:"span_starts,omitempty"`
	SpanLengths []Bin `json:"span_lengths,omitempty"`
	// Types counts the items of each kind of answer, where the task mixes them.
	Types     []release.Count `json:"answer_types,omitempty"`
	Constants []Constant      `json:"best_constant,omitempty"`

	rated    bool // its answers are ratings, not letters
	measured bool // some are numbers or spans, of which the best constant need not be the commonest
}

// A Spread says how often each rating, letter, yes or no, or common number is right among some items.
type Spread struct {
	Items    int             `json:"items"`
	Unscored int             `json:"items_without_gold"`
	Answers  []release.Count `json:"answers"`
}

// A Breakdown is a task's spread within each group of one kind, in the release's order.
type Breakdown struct {
	By     string  `json:"by"`
	Groups []Group `json:"groups"`
}

// A Group is one row of a Breakdown.
type Group struct {
	Name string `json:"name"`
	Spread
}

func newTask(task release.Task, items []release.Item) *Task {
	var evidence, starts, lengths []time.Duration
	types := map[string]int{}
	for _, item := range items {
		evidence = append(evidence, item.Evidence...)
		kind, spans := task.AnswerOf(item).Kind, item.Spans
		if types[string(kind)]++; kind == release.Spans {
			spans = metric.SpansOf(item.Gold)
		}
		for _, span := range spans {
			starts, lengths = append(starts, duration(span.Start)), append(lengths, duration(span.End-span.Start))
		}
	}
	answers := listedAnswers(task, items)
	t := &Task{
		Name: task.Name, Title: task.Title, Spread: spreadOf(task, items, answers),
		Evidence: histogram(evidence), rated: task.Answer.Kind == release.Rating,
		SpanStarts: histogram(starts), SpanLengths: histogram(lengths), measured: starts != nil || types[string(release.Number)] > 0,
	}
	if task.Answer.Kind == release.Mixed {
		t.Types = mostCommon(types)
	}
	for _, by := range task.Breakdowns {
		if groups := groupsOf(task, items, by, answers); len(groups) > 0 {
			t.Breakdowns = append(t.Breakdowns, Breakdown{by, groups})
		}
	}
	if t.Items > t.Unscored {
		t.Constants = bestConstants(task, items)
	}
	return t
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(max(seconds, 0), release.NoEnd.Seconds()) * float64(time.Second))
}

func mostCommon(counts map[string]int) (all []release.Count) {
	for name, n := range counts {
		all = append(all, release.Count{Name: name, N: n})
	}
	slices.SortFunc(all, func(a, b release.Count) int { return cmp.Or(b.N-a.N, cmp.Compare(a.Name, b.Name)) })
	return all
}

// listedAnswers are all that can be chosen from, and then the commonest numbers.
func listedAnswers(task release.Task, items []release.Item) (answers []string) {
	const numbersListed = 10
	numbers, widest := map[string]int{}, map[release.AnswerKind]metric.Form{}
	if task.Answer.Kind != release.Mixed {
		widest[task.Answer.Kind] = metric.Form{Answer: task.Answer}
	}
	for _, item := range items {
		form := metric.FormOf(task, item)
		if form.Options >= widest[form.Kind].Options {
			widest[form.Kind] = form
		}
		if form.Kind == release.Number && len(item.Gold) > 0 {
			numbers[item.Gold[0]]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(widest)) {
		for _, choice := range widest[kind].Choices() {
			if !slices.Contains(answers, choice) {
				answers = append(answers, choice)
			}
		}
	}
	return append(answers, names(mostCommon(numbers)[:min(len(numbers), numbersListed)])...)
}

func groupsOf(task release.Task, items []release.Item, by string, answers []string) []Group {
	var groups []Group
	members := map[string][]release.Item{}
	for _, item := range items {
		for _, group := range item.Groups {
			if group.By != by {
				continue
			}
			if members[group.Name] == nil {
				groups = append(groups, Group{Name: group.Name})
			}
			members[group.Name] = append(members[group.Name], item)
		}
	}
	for i, group := range groups {
		groups[i].Spread = spreadOf(task, members[group.Name], answers)
	}
	return groups
}

func spreadOf(task release.Task, items []release.Item, answers []string) Spread {
	s := Spread{Items: len(items), Answers: []release.Count{}}
	for _, choice := range answers {
		s.Answers = append(s.Answers, release.Count{Name: choice})
	}
	for _, item := range items {
		if strings.Join(item.Gold, "") == "" {
			s.Unscored++
		}
		for i, answer := range s.Answers {
			if slices.Contains(item.Gold, answer.Name) && !metric.FormOf(task, item).InWords() {
				s.Answers[i].N++
			}
		}
	}
	return s
}
