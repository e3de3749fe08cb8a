package metric

import (
	"slices"

	"github.com/benchcut/benchcut/release"
)

// GroupCounts counts a task's items in each group that one of its metrics or breakdowns uses.
type GroupCounts struct {
	// Kinds has the number of groups of each kind.
	Kinds map[string]int

	used   []string
	groups map[[2]string]Group
}

// NewGroupCounts counts nothing yet.
func NewGroupCounts(task release.Task) *GroupCounts {
	c := &GroupCounts{Kinds: map[string]int{}, used: slices.Clone(task.Breakdowns), groups: map[[2]string]Group{}}
	for _, m := range task.Metrics {
		c.used = append(c.used, m.By, m.Within)
	}
	return c
}

// Add counts an item that is in some groups.
func (c *GroupCounts) Add(groups []release.Group) {
	for i, in := range groups {
		if !slices.Contains(c.used, in.By) || slices.Contains(groups[:i], in) {
			continue
		}
		key := [2]string{in.By, in.Name}
		group, known := c.groups[key]
		if !known {
			group = Group{Group: release.Group{By: in.By, Name: in.Name}, Rank: c.Kinds[in.By]}
			c.Kinds[in.By]++
			if in.Incomplete {
				group.Size++ // the question that the release itself lacks
			}
		}
		group.Size++
		c.groups[key] = group
	}
}

// Of gives those of an item's groups that were counted, each once.
func (c *GroupCounts) Of(groups []release.Group) []Group {
	var counted []Group
	for _, in := range groups {
		if group, known := c.groups[[2]string{in.By, in.Name}]; known && !slices.Contains(counted, group) {
			counted = append(counted, group)
		}
	}
	return counted
}
