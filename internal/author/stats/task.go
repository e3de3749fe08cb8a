package stats

import (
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
	Constants  []Constant  `json:"best_constant,omitempty"`

	rated bool // its answers are ratings, not letters
}

// A Spread says how often each rating or letter is right among some items.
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
	form := metric.Form{Answer: task.Answer}
	var evidence []time.Duration
	for _, item := range items {
		form.Options = max(form.Options, len(item.Options))
		evidence = append(evidence, item.Evidence...)
	}
	t := &Task{
		Name: task.Name, Title: task.Title, Spread: spreadOf(items, form),
		Evidence: histogram(evidence), rated: task.Answer.Kind == release.Rating,
	}
	for _, by := range task.Breakdowns {
		if groups := groupsOf(items, by, form); len(groups) > 0 {
			t.Breakdowns = append(t.Breakdowns, Breakdown{by, groups})
		}
	}
	if t.Items > t.Unscored {
		t.Constants = bestConstants(task, items)
	}
	return t
}

func groupsOf(items []release.Item, by string, form metric.Form) []Group {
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
		groups[i].Spread = spreadOf(members[group.Name], form)
	}
	return groups
}

func spreadOf(items []release.Item, form metric.Form) Spread {
	s := Spread{Items: len(items), Answers: []release.Count{}}
	for _, choice := range form.Choices() {
		s.Answers = append(s.Answers, release.Count{Name: choice})
	}
	for _, item := range items {
		if strings.Join(item.Gold, "") == "" {
			s.Unscored++
		}
		for i, answer := range s.Answers {
			if slices.Contains(item.Gold, answer.Name) {
				s.Answers[i].N++
			}
		}
	}
	return s
}
