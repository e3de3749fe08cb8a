package gold

import (
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// Changes count how a release differs from the version that some replies were last graded by.
type Changes struct {
	Corrected, Withdrawn, Added int // answers
	Regrouped                   int // items
	Edited, Removed             int // questions, whose replies no longer count
	Metrics                     bool
}

// Compare notes how the grading of one reply has changed.
func (c *Changes) Compare(was, now *prediction.Record) {
	c.Metrics = c.Metrics || !slices.Equal(was.Run.Task.Metrics, now.Run.Task.Metrics)
	if now.Rotation > 0 {
		return
	}
	switch {
	case len(was.Gold) > 0 && len(now.Gold) == 0:
		c.Withdrawn++
		return
	case len(was.Gold) == 0 && len(now.Gold) > 0:
		c.Added++
		return
	case !prediction.SameAnswer(was.Gold, now.Gold):
		c.Corrected++
	}
	// Another toolkit's lines have only some of an item's groups.
	if len(now.Gold) > 0 && !was.Run.FromOtherTool() && !metric.SameGroups(was.Groups, now.Groups) {
		c.Regrouped++
	}
}

// Phrases describes each kind of change.
func (c Changes) Phrases() []string {
	var phrases []string
	for _, change := range []struct {
		n          int
		noun, verb string
	}{
		{c.Corrected, "answer", "corrected"}, {c.Withdrawn, "answer", "taken out"}, {c.Added, "answer", "added"},
		{c.Regrouped, "item", "in other groups"}, {c.Edited, "question", "changed"}, {c.Removed, "question", "removed"},
	} {
		if change.n > 0 {
			phrases = append(phrases, plural.Count(change.n, change.noun)+" "+change.verb)
		}
	}
	if c.Metrics {
		phrases = append(phrases, "the metrics changed")
	}
	return phrases
}
