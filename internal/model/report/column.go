package report

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/release"
)

// whole is the key of the column of all items.
const whole = "all"

// A column is the items that are in all of its groups: none, one or two.
type column struct {
	key    string // whole, or such as "source=youtube,dimension=P"
	groups []prediction.Group
	// heading stands above several columns, and label above this one.
	heading, label string
	place          [3]int // among the others
}

func (c column) members() []release.Group {
	var groups []release.Group
	for _, g := range c.groups {
		groups = append(groups, g.Group)
	}
	return groups
}

func compareColumns(a, b column) int {
	return cmp.Or(slices.Compare(a.place[:], b.place[:]), strings.Compare(a.key, b.key))
}

func groupKey(g release.Group) string { return g.By + "=" + g.Name }

// A selection is a run's items in one column.
type selection struct {
	column
	items []*score.Item
}

// selectionsOf divides a run into columns. A task that lacks one of two kinds is divided by the other.
func selectionsOf(run *score.Run, by []string) []selection {
	all := []selection{{column{key: whole, label: "All"}, run.Items}}
	kinds := by
	if len(by) == 0 {
		kinds = run.Task.Breakdowns
	}
	var divisions [][]*score.Group
	for _, kind := range kinds {
		if groups := score.GroupsOf(run.Items, kind); len(groups) > 0 {
			divisions = append(divisions, groups)
		}
	}
	if len(by) < 2 || len(divisions) < 2 {
		for _, g := range slices.Concat(divisions...) {
			c := column{
				groupKey(g.Group.Group), []prediction.Group{g.Group}, g.By, g.Name,
				[3]int{1 + slices.Index(kinds, g.By), g.Rank},
			}
			all = append(all, selection{c, g.Items})
		}
		return all
	}
	for _, outer := range divisions[0] {
		key := groupKey(outer.Group.Group)
		c := column{key, []prediction.Group{outer.Group}, outer.Name, "All", [3]int{1, outer.Rank, -1}}
		all = append(all, selection{c, outer.Items})
		for _, inner := range score.GroupsOf(outer.Items, by[1]) {
			c.key, c.groups = key+","+groupKey(inner.Group.Group), []prediction.Group{outer.Group, inner.Group}
			c.label, c.place[2] = inner.Name, inner.Rank
			all = append(all, selection{c, inner.Items})
		}
	}
	return all
}

// A census finds how many units a cell has in a run that lacks nothing.
type census struct {
	// groups has, by task, the groups of each item that the build's release can score.
	groups func() map[string][][]release.Group
	subset *score.Subset
}

func newCensus(opts Options) *census {
	return &census{subset: opts.Score.Subset, groups: sync.OnceValue(func() map[string][][]release.Group {
		byTask := map[string][][]release.Group{}
		if opts.Build == nil {
			return byTask
		}
		for item := range opts.Build.Release.Items() {
			if len(item.Gold) > 0 && opts.Score.Subset.Has(item.Task, item.ID) {
				byTask[item.Task] = append(byTask[item.Task], item.Groups)
			}
		}
		return byTask
	})}
}

// total is 0 where neither the predictions nor the build tell.
func (c *census) total(run *score.Run, metric release.Metric, s selection) int {
	switch {
	case run.Covered == nil:
		return 0
	case metric.Pool == release.Consistency && s.key == whole && c.subset == nil:
		return run.Coverage.Groups[metric.By]
	case metric.Pool == release.Consistency && run.Covered.Scored == run.Covered.Items:
		return len(score.GroupsOf(s.items, metric.By))
	case metric.Pool == release.Consistency:
		return 0
	case s.key == whole:
		return run.Covered.Items
	case run.Covered.Scored == run.Covered.Items:
		return len(s.items)
	case len(s.groups) == 1 && c.subset == nil:
		return max(s.groups[0].Size, len(s.items))
	}
	if items := c.groups()[run.Task.Name]; len(items) == run.Covered.Items {
		return max(countIn(items, s.members()), len(s.items))
	}
	for _, g := range s.groups {
		if c.subset == nil && g.Size == countFunc(run.Items, func(it *score.Item) bool { return it.In(g.Group) }) {
			return len(s.items) // nothing of that group is missing, and so nothing of this part of it
		}
	}
	return 0
}

func countIn(items [][]release.Group, wanted []release.Group) int {
	return countFunc(items, func(groups []release.Group) bool {
		for _, want := range wanted {
			if !slices.ContainsFunc(groups, func(g release.Group) bool {
				return g.By == want.By && g.Name == want.Name
			}) {
				return false
			}
		}
		return true
	})
}

func countFunc[T any](list []T, counts func(T) bool) int {
	n := 0
	for _, member := range list {
		if counts(member) {
			n++
		}
	}
	return n
}
