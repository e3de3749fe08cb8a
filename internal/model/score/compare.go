package score

import (
	"slices"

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
	others := map[string]*item{}
	for _, it := range second.items {
		others[it.ItemID] = it
	}
	common := slices.DeleteFunc(slices.Clone(first.items), func(it *item) bool { return others[it.ItemID] == nil })
	c := Comparison{Task: first.Task, First: first.File, Second: second.File, Items: len(common), Differences: []Difference{}}
	if c.First == c.Second {
		c.First, c.Second = first.set.Run.String(), second.set.Run.String()
	}
	for _, metric := range first.set.Run.Task.Metrics {
		p := poolOf(metric, common)
		if len(p) == 0 {
			continue
		}
		before := earned(metric)
		after := worth(func(it *item) float64 { return before(others[it.ItemID]) })
		change := func(u unit) float64 { return after.of(u) - before.of(u) }
		c.Differences = append(c.Differences, Difference{
			Key: metric.Key, First: percent(p.mean(before.of)), Second: percent(p.mean(after.of)),
			Value: percent(p.mean(change)), Interval: p.interval(change, seed),
		})
	}
	return c
}

// AcrossTasks is a consistency metric over several tasks at once: a group counts if it is
// complete in each, and is consistent if it is right in all.
type AcrossTasks struct {
	Tasks []string `json:"tasks"`
	Model string   `json:"model,omitempty"`
	Figure
}

// acrossTasks joins reports that differ in their task alone.
func acrossTasks(reports []*Report, seed uint64) []AcrossTasks {
	type family struct {
		run    string
		metric release.Metric
	}
	var order []family
	members := map[family][]*Report{}
	for _, r := range reports {
		run := *r.set.Run
		run.Task.Name = ""
		for _, metric := range run.Task.Metrics {
			f := family{run.String(), metric}
			repeated := slices.ContainsFunc(members[f], func(other *Report) bool { return other.Task == r.Task })
			if metric.Pool != release.Consistency || run.Coverage == nil || repeated {
				continue
			}
			if members[f] = append(members[f], r); len(members[f]) == 2 {
				order = append(order, f)
			}
		}
	}
	joined := []AcrossTasks{}
	for _, f := range order {
		joined = append(joined, join(f.metric, members[f], seed))
	}
	return joined
}

func join(metric release.Metric, reports []*Report, seed uint64) AcrossTasks {
	across := AcrossTasks{Model: reports[0].Model}
	whole := &prediction.Coverage{Groups: map[string]int{}}
	size, tasks := map[string]int{}, map[string]int{}
	for _, r := range reports {
		across.Tasks = append(across.Tasks, r.Task)
		whole.Groups[metric.By] = max(whole.Groups[metric.By], r.set.Run.Coverage.Groups[metric.By])
		for _, g := range groupsOf(r.items, metric.By) {
			size[g.Name] += g.Size
			tasks[g.Name]++
		}
	}
	var items []*item
	for _, r := range reports {
		for _, it := range r.items {
			rec := *it.Record
			rec.Groups = slices.Clone(rec.Groups)
			for i, g := range rec.Groups {
				// A task that has no item of the group lacks one at least.
				rec.Groups[i].Size = size[g.Name] + len(reports) - tasks[g.Name]
			}
			items = append(items, &item{&rec, it.pred, it.gold})
		}
	}
	across.Figure = figureOf(metric, items, seed)
	across.cover(metric, items, whole)
	return across
}
