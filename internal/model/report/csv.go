package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/stat"
)

var csvHeader = []string{
	"benchmark", "task", "split", "model", "setting", "variation", "group", "metric", "kind", "versus",
	"value", "low", "high", "n", "total", "repeats", "sd", "best", "p", "unlike",
}

// A csvWriter writes the rows of one task.
type csvWriter struct {
	*csv.Writer
	task *task
}

func (r *Report) writeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	_ = out.Write(csvHeader) // Error has it
	for _, t := range r.tasks {
		w := csvWriter{out, t}
		for _, tab := range t.tables {
			w.table(tab)
		}
		for _, a := range t.ablations {
			for _, p := range a.pairs {
				w.pair(p, a.columns, a.metric.Key, "ablation", p.second.run().condition.String())
			}
		}
	}
	out.Flush()
	return out.Error()
}

func (w csvWriter) table(t *table) {
	for _, r := range t.rows {
		for i, f := range r.figures {
			if f == nil {
				continue
			}
			stdDev, best := "", ""
			if f.repeats > 1 {
				stdDev = decimal(f.stdDev)
			}
			if r.kind == modelRow {
				best = strconv.FormatBool(f.best)
			}
			w.row(w.names(r, t.condition, t.columns[i], t.metric.Key, string(r.kind), ""), f.value, f.interval,
				count(f.n), count(f.total), count(f.repeats), stdDev, best, "", "")
		}
	}
	for _, p := range t.pairs {
		w.pair(p, t.columns, t.metric.Key, "difference", p.second.label)
	}
}

// pair names the metric apart, so that a filter on a metric never takes a difference for a score.
func (w csvWriter) pair(p pair, columns []column, metric, kind, versus string) {
	c := p.first.run().condition
	for i, test := range p.tests {
		if test != nil {
			w.row(w.names(p.first, c, columns[i], metric+"_"+kind, kind, versus), test.Value, test.Interval,
				count(test.N), count(p.first.figures[i].total), "", "", "", strconv.FormatFloat(test.P, 'g', 3, 64),
				strconv.Itoa(p.mismatched[i]))
		}
	}
}

func (w csvWriter) names(r *row, c *condition, col column, metric, kind, versus string) []string {
	first := w.task.runs[0]
	names := []string{
		w.task.benchmark(), first.Task.Name, first.Split, r.label, c.setting, strings.Join(c.variations, "+"),
		col.key, metric, kind, versus,
	}
	for i, name := range names {
		names[i] = records.AsText(name)
	}
	return names
}

func (w csvWriter) row(names []string, value stat.Percent, interval *stat.Interval, rest ...string) {
	figures := []string{decimal(value), "", ""}
	if interval != nil {
		figures[1], figures[2] = decimal(interval[0]), decimal(interval[1])
	}
	_ = w.Write(slices.Concat(names, figures, rest)) // Error has it
}

func decimal(p stat.Percent) string { return fmt.Sprintf("%.2f", p) }

// count leaves the cell empty for a number that is not known.
func count(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
