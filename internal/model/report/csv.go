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
	"over_read", "over_read_low", "over_read_high", "n_read", "judge", "note",
}

// A csvWriter writes the rows of one task.
type csvWriter struct {
	*csv.Writer
	task  *task
	split string
}

func (r *Report) writeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	_ = out.Write(csvHeader) // Error has it
	for _, t := range r.tasks {
		w := csvWriter{out, t, t.split()}
		for _, tab := range t.tables {
			w.table(tab)
		}
		for _, a := range t.ablations {
			for _, p := range a.pairs {
				w.pair(p, a.columns, a.metric, "ablation", p.second.run().condition.String())
			}
		}
	}
	out.Flush()
	return out.Error()
}

func (w csvWriter) table(t *table) {
	for _, r := range t.rows {
		var judge, note string
		if r.kind == modelRow {
			judge = records.AsText(t.metric.judge)
			if readings := readingsOf(r.model.repeats); readings != nil {
				note = "unparsed replies read by a model: " + list(readings)
			}
		}
		if r.absence != "" {
			names := w.names(r, t.condition, t.columns[0], t.metric.Key, "absent", "")
			w.row(names, make([]string, len(csvHeader)-len(names)-1), []string{r.absence})
		}
		for i, f := range r.figures {
			if f == nil {
				continue
			}
			best := ""
			if r.kind == modelRow {
				best = strconv.FormatBool(f.best)
			}
			w.figure(w.names(r, t.condition, t.columns[i], t.metric.Key, string(r.kind), ""), f, best, judge, note)
		}
	}
	for _, p := range t.pairs {
		w.pair(p, t.columns, t.metric, "difference", p.second.label)
	}
}

func (w csvWriter) figure(names []string, f *figure, best, judge, note string) {
	stdDev := ""
	if f.repeats > 1 {
		stdDev = decimal(f.stdDev)
	}
	overRead := make([]string, 4)
	if read := f.overRead; read != nil {
		overRead = append(cellsOf(read.value, read.interval), count(read.n))
	}
	w.row(names, cellsOf(f.value, f.interval),
		[]string{count(f.n), count(f.total), count(f.repeats), stdDev, best, "", ""}, overRead, []string{judge, note})
}

// pair names the metric apart, so that a filter on a metric never takes a difference for a score.
func (w csvWriter) pair(p pair, columns []column, m measure, kind, versus string) {
	c := p.first.run().condition
	for i, test := range p.tests {
		if test != nil {
			w.row(w.names(p.first, c, columns[i], m.Key+"_"+kind, kind, versus), cellsOf(test.Value, test.Interval),
				[]string{count(test.N), count(p.first.figures[i].total), "", "", ""},
				[]string{strconv.FormatFloat(test.P, 'g', 3, 64), strconv.Itoa(p.mismatched[i])},
				[]string{"", "", "", "", records.AsText(m.judge), ""})
		}
	}
}

func (w csvWriter) names(r *row, c *condition, col column, metric, kind, versus string) []string {
	names := []string{
		w.task.benchmark(), w.task.runs[0].Task.Name, w.split, r.label, c.setting, strings.Join(c.variations, "+"),
		col.key, metric, kind, versus,
	}
	for i, name := range names {
		names[i] = records.AsText(name)
	}
	return names
}

func (w csvWriter) row(cells ...[]string) {
	_ = w.Write(slices.Concat(cells...)) // Error has it
}

// cellsOf gives a value and the ends of its interval.
func cellsOf(value stat.Percent, interval *stat.Interval) []string {
	if interval == nil {
		return []string{decimal(value), "", ""}
	}
	return []string{decimal(value), decimal(interval[0]), decimal(interval[1])}
}

func decimal(p stat.Percent) string { return fmt.Sprintf("%.2f", p) }

// count leaves the cell empty for a number that is not known.
func count(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
