package report

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/stat"
)

// addPublished adds a row for each model that the benchmark's authors have figures of, under this
// condition and in these columns. They are never compared, since their per-item results are not available.
func (t *table) addPublished(of *task) {
	first := of.runs[0]
	for _, p := range data.PublishedFigures() {
		fits := p.Benchmark == first.Benchmark && (of.benchmark() == p.Title || of.benchmark() == p.Benchmark) &&
			p.Task == first.Task.Name && first.Split == "" && p.Metric == t.metric.Key &&
			p.Setting == t.condition.setting && p.Variation == withoutDigests(t.condition.variations)
		at := slices.IndexFunc(t.columns, func(c column) bool { return sameGroups(c.key, p.Group) })
		if !fits || at < 0 {
			continue
		}
		label := p.Model + " (published)"
		i := slices.IndexFunc(t.rows, func(r *row) bool { return r.kind == publishedRow && r.label == label })
		if i < 0 {
			i = len(t.rows)
			t.rows = append(t.rows, &row{kind: publishedRow, label: label, figures: make([]*figure, len(t.columns))})
		}
		t.rows[i].figures[at] = &figure{value: stat.Percent(p.Value)}
	}
}

// withoutDigests lets any list of redacted terms stand for the authors' own, which we do not have.
func withoutDigests(variations []string) string {
	names := slices.Clone(variations)
	for i, name := range names {
		if strings.HasPrefix(name, "redact-") {
			names[i] = "redact"
		}
	}
	return strings.Join(names, "+")
}

func sameGroups(a, b string) bool {
	return slices.Equal(slices.Sorted(strings.SplitSeq(a, ",")), slices.Sorted(strings.SplitSeq(b, ",")))
}
