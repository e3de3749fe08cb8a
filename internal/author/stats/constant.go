package stats

import (
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A Constant is the best that a model can do on one metric without looking at any item.
type Constant struct {
	Metric string       `json:"metric"`
	Score  stat.Percent `json:"score"`
	// Answer is the reply to every item. Where By is set, each group has its own in ByGroup.
	Answer  string               `json:"answer,omitempty"`
	By      string               `json:"by,omitempty"`
	ByGroup []metric.GroupAnswer `json:"by_group,omitempty"`
}

// bestConstants gives, for a mean over groups, the best reply for each group and then the best single one.
func bestConstants(task release.Task, items []release.Item) (all []Constant) {
	items = slices.DeleteFunc(slices.Clone(items), func(item release.Item) bool { return len(item.Gold) == 0 })
	groups := metric.NewGroupCounts(task)
	for _, item := range items {
		groups.Add(item.Groups)
	}
	scored := make([]*metric.Item, len(items))
	for i, item := range items {
		scored[i] = &metric.Item{ID: item.ID, Clip: item.ClipID, Form: metric.FormOf(task, item)}
		scored[i].AddAttempt(nil, item.Gold)
		scored[i].Groups = groups.Of(item.Groups)
	}
	for _, m := range task.Metrics {
		if m.Pool == release.Consistency {
			continue
		}
		if each := metric.BestConstant(m, scored); each != nil && m.Pool == release.GroupMean {
			all = append(all, Constant{Metric: m.Key, Score: *each.Sample.Mean(), By: m.By, ByGroup: each.Answers})
		}
		if single := metric.BestSingleConstant(m, scored); single != nil {
			all = append(all, Constant{Metric: m.Key, Score: *single.Sample.Mean(), Answer: single.String()})
		}
	}
	return all
}
