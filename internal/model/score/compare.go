package score

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A Comparison sets two runs of one task side by side, on the items that both answered.
type Comparison struct {
	Task        string       `json:"task"`
	First       string       `json:"first"`
	Second      string       `json:"second"`
	Items       int          `json:"n_common"`
	Differences []Difference `json:"differences"`
	// Unlike has what only the first run was asked with, and what only the second.
	Unlike [2][]string `json:"unlike"`
}

// A Difference is the second run's figure less the first's.
type Difference struct {
	Key      string      `json:"key"`
	First    Percent     `json:"first"`
	Second   Percent     `json:"second"`
	Value    Percent     `json:"difference"`
	Interval *[2]Percent `json:"interval"`
}

func compare(first, second *Report, seed uint64) Comparison {
	others := map[string]bool{}
	for _, it := range second.run.Items {
		others[it.ItemID] = true
	}
	c := Comparison{
		Task: first.Task, First: first.File, Second: second.File,
		Unlike: unlike(first.run.Run, second.run.Run), Differences: []Difference{},
	}
	for _, it := range first.run.Items {
		if others[it.ItemID] {
			c.Items++
		}
	}
	if c.First == c.Second {
		c.First, c.Second = first.run.String(), second.run.String()
	}
	for _, metric := range first.run.Metrics {
		if !slices.Contains(second.run.Metrics, metric) {
			continue
		}
		before, after := OutcomesOf(metric, first.run.Items), OutcomesOf(metric, second.run.Items)
		if change := after.Minus(before); change.Len() > 0 {
			c.Differences = append(c.Differences, Difference{
				Key: metric.Key, First: *before.On(after).Mean(), Second: *after.On(before).Mean(),
				Value: *change.Mean(), Interval: change.Interval(seed),
			})
		}
	}
	return c
}

// unlike names what only one of two runs has, so that nobody takes a difference for the model's
// that is the frames' or the prompt's.
func unlike(first, second *prediction.Run) [2][]string {
	describe := (*prediction.Run).Identity
	if first.Wording == "" || second.Wording == "" {
		describe = (*prediction.Run).String
	}
	words := [2][]string{strings.Split(describe(first), ", "), strings.Split(describe(second), ", ")}
	only := [2][]string{{}, {}}
	for i := range words {
		for _, word := range words[i] {
			if !slices.Contains(words[1-i], word) {
				only[i] = append(only[i], word)
			}
		}
	}
	return only
}

// AcrossTasks is a consistency metric over several tasks at once: a group counts if it is
// complete in each, and is consistent if it is right in all.
type AcrossTasks struct {
	Tasks []string `json:"tasks"`
	Model string   `json:"model,omitempty"`
	Figure
}

// acrossTasks joins the runs that differ only in their task. A server may move between two tasks, so
// another endpoint earns a warning, and does not keep runs apart.
func acrossTasks(reports []*Report, seed uint64) (joined []AcrossTasks, warnings []string) {
	type family struct {
		run    string
		metric release.Metric
	}
	var order []family
	members := map[family][]*Report{}
	for _, r := range reports {
		run := *r.run.Run
		run.Task.Name = ""
		for _, metric := range run.Task.Metrics {
			f := family{fmt.Sprint(run.Title, &run, run.Stills), metric}
			repeated := slices.ContainsFunc(members[f], func(other *Report) bool { return other.Task == r.Task })
			if metric.Pool != release.Consistency || run.Coverage == nil || repeated {
				continue
			}
			if members[f] = append(members[f], r); len(members[f]) == 2 {
				order = append(order, f)
			}
		}
	}
	joined = []AcrossTasks{}
	for _, f := range order {
		joined = append(joined, join(f.metric, members[f], seed))
		first := members[f][0].run
		for _, r := range members[f][1:] {
			if other := r.run; other.Endpoint != first.Endpoint && other.Endpoint != "" && first.Endpoint != "" {
				warnings = append(warnings, fmt.Sprintf(
					"%s was asked at %s and %s at %s; the figure across tasks holds only if both served the same model",
					first.Name, first.Endpoint, other.Name, other.Endpoint))
				break
			}
		}
	}
	return joined, warnings
}

func join(metric release.Metric, reports []*Report, seed uint64) AcrossTasks {
	across := AcrossTasks{Model: reports[0].Model}
	whole := &prediction.Coverage{Groups: map[string]int{}}
	size, tasks := map[string]int{}, map[string]int{}
	for _, r := range reports {
		across.Tasks = append(across.Tasks, r.Task)
		whole.Groups[metric.By] = max(whole.Groups[metric.By], r.run.Coverage.Groups[metric.By])
		for _, g := range GroupsOf(r.run.Items, metric.By) {
			size[g.Name] += g.Size
			tasks[g.Name]++
		}
	}
	var items []*Item
	for _, r := range reports {
		for _, it := range r.run.Items {
			rec := *it.Record
			rec.Groups = slices.Clone(rec.Groups)
			for i, g := range rec.Groups {
				// A task that has no item of the group lacks one at least.
				rec.Groups[i].Size = size[g.Name] + len(reports) - tasks[g.Name]
			}
			joined := *it
			joined.Record = &rec
			items = append(items, &joined)
		}
	}
	across.Figure = figureOf(metric, items, seed)
	across.cover(metric, items, whole)
	return across
}
