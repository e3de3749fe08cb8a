package recipe

import (
	"cmp"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// This file warns of a task that can be scored, but probably not as its author means.

// warnOfUngrouped names the first item that a figure leaves out, since it is in none of the groups that it is over.
func (b *benchmark) warnOfUngrouped(spec *taskSpec, task release.Task, items []*release.Item) {
	for _, m := range task.Metrics {
		for _, by := range []string{m.By, m.Within} {
			isLeftOut := func(item *release.Item) bool { return len(item.Gold) > 0 && item.Group(by) == "" }
			if i := slices.IndexFunc(items, isLeftOut); by != "" && i >= 0 {
				field := cmp.Or(spec.item.groups, spec.item.question).String()
				b.warnings = append(b.warnings, items[i].Pos.Warnf("ungrouped-item", field,
					"the item has no %s, so %s leaves it out, and any others like it", records.Quote(by), m.Key))
			}
		}
	}
}

// warnOfImpossibleSpans passes over a few, which real benchmarks have.
func (b *benchmark) warnOfImpossibleSpans(spec *taskSpec, task release.Task, items []*release.Item) {
	var count metric.ImpossibleSpans
	for _, item := range items {
		if clip := b.findClip(item.ClipID); clip != nil {
			count.Add(metric.FormOf(task, *item), item.Gold, clip.End-clip.Start)
		}
	}
	if text := count.Warning(); text != "" {
		b.warnings = append(b.warnings, release.Position{File: items[0].Pos.File}.Warnf(
			"impossible-spans", cmp.Or(spec.item.spans, spec.item.answer).String(), "task %s: %s", task.Name, text))
	}
}
