package report

import (
	"fmt"
	"slices"

	gonumstat "gonum.org/v1/gonum/stat"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A table is one metric of the models that were asked under one condition.
type table struct {
	condition *condition
	metric    measure
	columns   []column
	rows      []*row
	pairs     []pair
}

type rowKind string

const (
	modelRow     rowKind = "model"
	baselineRow  rowKind = "baseline"
	publishedRow rowKind = "published"
)

const chanceLabel = "chance"

type row struct {
	kind    rowKind
	label   string
	model   *modelRuns // nil unless it is a modelRow
	figures []*figure  // by column; nil where there is none
	absence string     // why a model has no figure at all, though the task has the metric
}

// run stands for all the repeats of a modelRow.
func (r *row) run() *run { return r.model.repeats[0] }

type figure struct {
	value    stat.Percent
	interval *stat.Interval
	n, total int // total is 0 where it is not known
	// stdDev is the standard deviation over the repeats.
	stdDev  stat.Percent
	repeats int
	best    bool // the best of its column, or not significantly different from it
	// overRead is the figure over the replies that were read. It is nil where all were.
	overRead *figure

	outcomes stat.Sample
}

// figureOf is nil where there is no outcome.
func figureOf(outcomes stat.Sample, total int) *figure {
	if outcomes.Len() == 0 {
		return nil
	}
	return &figure{
		value: *outcomes.Mean(), interval: outcomes.Interval(), n: outcomes.Len(), total: total, outcomes: outcomes,
	}
}

// scoreOf is a run's figure on some of its items.
func scoreOf(m measure, items []*metric.Item, total int) *figure {
	f := figureOf(metric.Sample(m.Metric, items), total)
	if read := score.OverReadOf(m.Metric, items); f != nil && read != nil {
		f.overRead = &figure{value: *read.Value, interval: read.Interval, n: read.N, total: total}
	}
	return f
}

// tabulate makes the task's tables, and returns what a reader should be warned of.
func (t *task) tabulate(opts Options) (warnings []string) {
	for _, m := range t.metrics {
		var tables []*table
		for _, c := range t.conditions {
			tab := t.tableOf(c, m)
			if len(tab.rows) == 0 {
				continue
			}
			tab.compare()
			tab.addBaselines(opts)
			if !opts.NoPublished && opts.Score.Subset == "" {
				tab.addPublished(t)
			}
			tables = append(tables, tab)
		}
		t.tables = append(t.tables, tables...)
		if a := ablationsOf(tables); a != nil {
			t.ablations = append(t.ablations, a)
		}
	}
	if locks := distinct(t.runs, func(r *run) string { return r.Lock }); len(locks) > 1 {
		warnings = append(warnings, fmt.Sprintf("the runs of task %s used builds with %d different locks, "+
			"which the methods paragraph lists", t.runs[0].Task.Name, len(locks)))
	}
	return warnings
}

func (t *task) tableOf(c *condition, m measure) *table {
	tab := &table{condition: c, metric: m}
	for _, col := range t.columns {
		// Consistency has nothing in a column that cuts across its groups.
		hasFigure := func(r *run) bool { return r.figures[m.cell(col.key)] != nil }
		if col.key == allItems || slices.ContainsFunc(t.runs, hasFigure) {
			tab.columns = append(tab.columns, col)
		}
	}
	for _, e := range c.models {
		r := &row{kind: modelRow, label: e.label, model: e, absence: e.absence(m)}
		for _, col := range tab.columns {
			r.figures = append(r.figures, e.figure(m.cell(col.key)))
		}
		tab.add(r)
	}
	return tab
}

// add adds a row unless it is empty for no reason that a reader needs.
func (t *table) add(r *row) {
	if r.absence != "" || slices.ContainsFunc(r.figures, func(f *figure) bool { return f != nil }) {
		t.rows = append(t.rows, r)
	}
}

// figure is, for repeats, their mean on the units that all of them have.
func (e *modelRuns) figure(key cellKey) *figure {
	var repeats []stat.Sample
	total := 0
	for _, r := range e.repeats {
		if r.figures[key] == nil {
			return nil
		}
		repeats, total = append(repeats, r.figures[key].outcomes), max(total, r.figures[key].total)
	}
	f := new(*e.repeats[0].figures[key])
	if len(repeats) > 1 {
		if f = figureOf(score.Average(e.repeats[0].Run, repeats), total); f == nil {
			return nil
		}
		var values []float64
		for _, repeat := range repeats {
			values = append(values, float64(*repeat.On(f.outcomes).Mean()))
		}
		f.stdDev = stat.Percent(gonumstat.StdDev(values, nil))
		f.overRead = e.overRead(key)
	}
	f.repeats = len(repeats)
	return f
}

// overRead is the mean of each repeat's figure over its own read replies, with the fewest of those as its size.
func (e *modelRuns) overRead(key cellKey) *figure {
	mean, anyUnread := &figure{n: e.repeats[0].figures[key].n, repeats: len(e.repeats)}, false
	var values []float64
	for _, r := range e.repeats {
		f := r.figures[key]
		if f.overRead != nil {
			f, anyUnread = f.overRead, true
		}
		values, mean.n, mean.total = append(values, float64(f.value)), min(mean.n, f.n), max(mean.total, f.total)
	}
	if !anyUnread {
		return nil
	}
	value, stdDev := gonumstat.MeanStdDev(values, nil)
	mean.value, mean.stdDev = stat.Percent(value), stat.Percent(stdDev)
	return mean
}

// addBaselines computes the baselines on the items of the table's largest run.
func (t *table) addBaselines(opts Options) {
	var largest *run
	for _, r := range t.condition.runs() {
		if r.full != nil && (largest == nil || r.isLarger(largest)) {
			largest = r
		}
	}
	if largest == nil {
		return
	}
	chance := &row{kind: baselineRow, label: chanceLabel, figures: make([]*figure, len(t.columns))}
	constant := &row{kind: baselineRow, label: "best constant", figures: make([]*figure, len(t.columns))}
	for _, s := range selectionsOf(largest.full, opts.By) {
		i := slices.IndexFunc(t.columns, func(c column) bool { return c.key == s.key })
		own := largest.figures[t.metric.cell(s.key)]
		if own == nil || i < 0 {
			continue
		}
		if value := metric.Chance(t.metric.Metric, s.items); value != nil {
			chance.figures[i] = &figure{value: *value, n: own.n, total: own.total}
		}
		if best := metric.BestConstant(t.metric.Metric, s.items); best != nil {
			constant.figures[i] = figureOf(best.Sample, own.total)
		}
	}
	t.add(chance)
	t.add(constant)
}

// hasGroups reports whether the table shows more than the column of all items.
func (t *table) hasGroups() bool {
	return slices.ContainsFunc(t.columns[1:], func(c column) bool { return !c.repeatsAll })
}

// size gives the most units that any row has in a column, and those of a whole run if known.
func (t *table) size(column int) (n, total int) {
	for _, r := range t.rows {
		if f := r.figures[column]; f != nil {
			n, total = max(n, f.n), max(total, f.total)
		} else if r.absence != "" && column == 0 && r.run().covered != nil && t.metric.Pool != release.Consistency {
			total = max(total, r.run().covered.Items)
		}
	}
	return n, total
}
