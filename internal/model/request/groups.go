package request

import (
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

type groupKey struct{ by, name string }

// survey counts the task's items and groups, built or not, which is what lets scoring know how
// much a run lacks.
func (p *Plan) survey(items []release.Item) {
	whole := &prediction.Coverage{LeftOut: map[string]int{}, Groups: map[string]int{}}
	p.Run.Coverage, p.groups = whole, map[groupKey]prediction.Group{}
	for _, item := range items {
		if len(item.Gold) == 0 {
			whole.NoGold++
			continue
		}
		whole.Items++
		for _, in := range p.scoredIn(item) {
			group, known := p.groups[groupKey{in.By, in.Name}]
			if !known {
				group = prediction.Group{Group: release.Group{By: in.By, Name: in.Name}, Rank: whole.Groups[in.By]}
				whole.Groups[in.By]++
				if in.Incomplete {
					group.Size++ // the question that the release itself lacks
				}
			}
			group.Size++
			p.groups[groupKey{in.By, in.Name}] = group
		}
	}
}

// scoredIn is those of an item's groups that a metric or a breakdown uses, each once.
func (p *Plan) scoredIn(item release.Item) []release.Group {
	task := p.Run.Task
	var groups []release.Group
	for _, group := range item.Groups {
		used := slices.Contains(task.Breakdowns, group.By) ||
			slices.ContainsFunc(task.Metrics, func(m release.Metric) bool { return m.By == group.By })
		if used && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (p *Plan) groupsOf(item release.Item) []prediction.Group {
	var groups []prediction.Group
	for _, in := range p.scoredIn(item) {
		if group, ok := p.groups[groupKey{in.By, in.Name}]; ok {
			groups = append(groups, group)
		}
	}
	return groups
}
