package report

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// grids shows the tables of one condition. Papers give metrics such as recall at several IoUs side by side, so those
// begin with an overview. It takes the place of each table that has only the column of all items.
func (t *task) grids(c *condition) (grids []*grid) {
	tables := filter(t.tables, func(tab *table) bool { return tab.condition == c && !t.isRepeat(tab.metric) })
	hasOverview := len(tables) > 1 && slices.ContainsFunc(tables, func(tab *table) bool { return !tab.metric.isPlain() })
	if hasOverview {
		grids = append(grids, overviewOf(tables))
	}
	for _, tab := range tables {
		if !hasOverview || tab.hasGroups() {
			grids = append(grids, tab.grid())
		}
		if len(tab.pairs) > 0 {
			grids = append(grids, tab.pairsGrid())
		}
	}
	return grids
}

// overviewOf puts the column of all items of each table side by side.
func overviewOf(tables []*table) *grid {
	var columns []column
	counts := line{{Text: "Items"}}
	for _, t := range tables {
		label, size := t.metric.label(), coverage(t.size(0))
		if slices.ContainsFunc(tables, func(o *table) bool { return o != t && o.metric.Key == t.metric.Key }) {
			label += " (" + t.metric.judge + ")"
		}
		if t.metric.Pool == release.Consistency {
			size += " groups"
		}
		columns, counts = append(columns, column{label: label}), append(counts, cell{Text: size})
	}
	g := newGrid(fmt.Sprintf("All metrics (%s)", tables[0].condition), []string{"Model"}, columns)
	for _, judge := range distinct(tables, func(t *table) string { return t.metric.judge }) {
		judged := filter(tables, func(t *table) bool { return t.metric.judge == judge })
		g.Caption += ", " + list(distinct(judged, func(t *table) string { return t.metric.Key })) +
			" as judged by the model " + judge
	}
	for _, kind := range []rowKind{modelRow, baselineRow, publishedRow} {
		if block := overviewLines(tables, kind); block != nil {
			g.Blocks = append(g.Blocks, block)
		}
	}
	g.Blocks, g.tables = append(g.Blocks, []line{counts}), tables
	g.addNotes()
	return g
}

func overviewLines(tables []*table, kind rowKind) (lines []line) {
	for column, t := range tables {
		size, _ := t.size(0)
		for _, r := range filter(t.rows, func(r *row) bool { return r.kind == kind }) {
			if r.figures[0] == nil && r.absence == "" {
				continue
			}
			i := slices.IndexFunc(lines, func(l line) bool { return l[0].Text == r.label })
			if i < 0 {
				empty := slices.Repeat(line{{Text: none}}, len(tables))
				i, lines = len(lines), append(lines, append(line{{Text: r.label}}, empty...))
			}
			lines[i][1+column] = t.cell(r, 0, size)
		}
	}
	return lines
}
