package score

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// AcrossTasks is a consistency metric over several tasks at once: a group counts if it is
// complete in each, and is consistent if it is right in all.
type AcrossTasks struct {
	Tasks []string `json:"tasks"`
	Model string   `json:"model,omitempty"`
	Figure
}

// acrossTasks joins the runs that differ only in their task. A server may move between two tasks, so
// a different endpoint only causes a warning.
func acrossTasks(reports []*Report) (joined []AcrossTasks, warnings []string) {
	type family struct {
		run    string
		metric release.Metric
	}
	var order []family
	members := map[family][]*Report{}
	for _, r := range reports {
		run := *r.run.Run
		run.Task.Name = ""
		for _, m := range run.Task.Metrics {
			f := family{fmt.Sprint(run.Title, &run, run.Stills), m}
			repeated := slices.ContainsFunc(members[f], func(other *Report) bool { return other.Task == r.Task })
			if m.Pool != release.Consistency || run.FromOtherTool() || repeated {
				continue
			}
			if members[f] = append(members[f], r); len(members[f]) == 2 {
				order = append(order, f)
			}
		}
	}
	joined = []AcrossTasks{}
	for _, f := range order {
		joined = append(joined, join(f.metric, members[f]))
		first := members[f][0].run
		for _, r := range members[f][1:] {
			if other := r.run; other.Endpoint != first.Endpoint && other.Endpoint != "" && first.Endpoint != "" {
				warnings = append(warnings, fmt.Sprintf(
					"%s was asked at %s and %s at %s; "+
						"the score across tasks is valid only if both served the same model",
					first.Name, first.Endpoint, other.Name, other.Endpoint))
				break
			}
		}
	}
	return joined, warnings
}

func join(m release.Metric, reports []*Report) AcrossTasks {
	across := AcrossTasks{Model: reports[0].Model}
	totals := metric.Totals{Groups: map[string]int{}}
	size, tasks := map[string]int{}, map[string]int{}
	for _, r := range reports {
		across.Tasks = append(across.Tasks, r.Task)
		totals.Groups[m.By] = max(totals.Groups[m.By], r.run.Coverage.Groups[m.By])
		for _, g := range metric.GroupBy(r.run.Items, m.By) {
			size[g.Name] += g.Size
			tasks[g.Name]++
		}
	}
	var items []*metric.Item
	for _, r := range reports {
		for _, it := range r.run.Items {
			joined := *it
			joined.Groups = slices.Clone(it.Groups)
			for i, g := range joined.Groups {
				// A task with no item of the group is missing at least one.
				joined.Groups[i].Size = size[g.Name] + len(reports) - tasks[g.Name]
			}
			items = append(items, &joined)
		}
	}
	across.Figure = figureOf(m, items)
	across.cover(m, items, totals)
	return across
}
