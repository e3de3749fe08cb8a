package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/release"
)

// allItems is the key of the column of all items.
const allItems = "all"

// A column is the items that are in all of its groups: none, one or two.
type column struct {
	key    string // whole, or such as "source=youtube,dimension=P"
	groups []metric.Group
	// heading stands above several columns, and label above this one.
	heading, label string
	place          [3]int // among the others
	// repeatsAll keeps the column out of a grid. The CSV still has its rows.
	repeatsAll bool
}

func compareColumns(a, b column) int {
	return cmp.Or(slices.Compare(a.place[:], b.place[:]), strings.Compare(a.key, b.key))
}

func groupKey(g release.Group) string { return g.By + "=" + g.Name }

// A selection is a run's items in one column.
type selection struct {
	column
	items []*metric.Item
}

// selectionsOf divides a run into columns. A task that lacks one of two kinds is divided by the other.
func selectionsOf(run *score.Run, by []string) []selection {
	all := []selection{{column{key: allItems, label: "All"}, run.Items}}
	kinds := by
	if len(by) == 0 {
		// Groups that must be all right are many and small, and one by itself has no figure worth a column.
		kinds = filter(run.Task.Breakdowns, func(kind string) bool {
			isUnit := func(m release.Metric) bool { return m.Pool == release.Consistency && m.By == kind }
			return !slices.ContainsFunc(run.Metrics, isUnit)
		})
	}
	var partitions [][]*metric.Members
	for _, kind := range kinds {
		if groups := metric.GroupBy(run.Items, kind); len(groups) > 0 {
			partitions = append(partitions, groups)
		}
	}
	if len(by) < 2 || len(partitions) < 2 {
		for _, g := range slices.Concat(partitions...) {
			c := column{
				key: groupKey(g.Group.Group), groups: []metric.Group{g.Group}, heading: g.By, label: g.Name,
				place: [3]int{1 + slices.Index(kinds, g.By), g.Rank},
			}
			all = append(all, selection{c, g.Items})
		}
		return all
	}
	for _, outer := range partitions[0] {
		key := groupKey(outer.Group.Group)
		c := column{
			key: key, groups: []metric.Group{outer.Group}, heading: outer.Name, label: "All",
			place: [3]int{1, outer.Rank, -1},
		}
		all = append(all, selection{c, outer.Items})
		for _, inner := range metric.GroupBy(outer.Items, by[1]) {
			c.key, c.groups = key+","+groupKey(inner.Group.Group), []metric.Group{outer.Group, inner.Group}
			c.label, c.place[2] = inner.Name, inner.Rank
			all = append(all, selection{c, inner.Items})
		}
	}
	return all
}

// repeatsAll reports whether a column is of the only split, and has the same items and coverage as that of all.
func (t *task) repeatsAll(c column) bool {
	if len(c.groups) != 1 || c.groups[0].By != gold.BySplit || c.groups[0].Name != t.split() {
		return false
	}
	for _, r := range t.runs {
		for _, m := range r.metrics {
			own, all := r.figures[m.cell(c.key)], r.figures[m.cell(allItems)]
			if own != nil && all != nil && (own.n != all.n || own.total != all.total) {
				return false
			}
		}
	}
	return true
}

// totalOf is how many units a cell has in a complete run. It is 0 where neither the
// predictions nor the release tell.
func totalOf(run *score.Run, m release.Metric, s selection, subset *score.Subset) int {
	switch {
	case run.Covered == nil:
		return 0
	case m.Pool == release.Consistency && s.key == allItems && subset == nil:
		return run.Coverage.Groups[m.By]
	case m.Pool == release.Consistency && run.Covered.Scored == run.Covered.Items:
		return len(metric.GroupBy(s.items, m.By))
	case m.Pool == release.Consistency:
		return 0
	case s.key == allItems:
		return run.Covered.Items
	case run.Covered.Scored == run.Covered.Items:
		return len(s.items)
	case len(s.groups) == 1 && subset == nil:
		return max(s.groups[0].Size, len(s.items))
	case run.Key != nil:
		return len(filter(subset.Items(run.Key), func(item release.Item) bool {
			return gold.IsScored(item) && isIn(item, s.groups)
		}))
	}
	for _, g := range s.groups {
		if subset == nil && g.Size == len(filter(run.Items, func(it *metric.Item) bool { return it.In(g.Group) })) {
			return len(s.items) // nothing of that group is missing, and so nothing of this part of it
		}
	}
	return 0
}

func isIn(item release.Item, wanted []metric.Group) bool {
	for _, want := range wanted {
		same := func(g release.Group) bool { return g.By == want.By && g.Name == want.Name }
		if !slices.ContainsFunc(item.Groups, same) {
			return false
		}
	}
	return true
}
