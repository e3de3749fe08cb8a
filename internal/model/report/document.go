package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A document is a report in words, as Markdown, LaTeX and the page all show it. Its text is plain,
// and each of them escapes it.
type document struct {
	Title    string
	Sections []section
	Legend   string
	Methods  []string // a paragraph for each benchmark
}

type section struct {
	Heading string
	Grids   []*grid
}

// A grid is a table as it is shown.
type grid struct {
	Caption string
	Labels  []string
	above   []string // the heading of each label; empty where its column is not grouped
	Names   int      // how many columns at the left hold names
	Blocks  [][]line // with a rule between them
	Notes   []string
	// Caveats are those of the Notes without which the figures would mislead.
	Caveats []string
	Detail  bool // a page may keep it folded

	// What it shows, if that can be plotted.
	tables    []*table // several in an overview
	ablations *ablationTable
}

type heading struct {
	Text string
	Span int
}

type line []cell

type cell struct {
	Text string
	// Detail has the parts of the small print: the interval, and the sample size if items are missing.
	Detail []string
	Bold   bool

	// What its items are, if it has any.
	runs           []*run
	column, metric string
}

func (r *Report) document() *document {
	benchmarks := distinct(r.tasks, (*task).benchmark)
	d := &document{Title: "Results on " + list(benchmarks), Legend: r.legend()}
	for _, t := range r.tasks {
		s := section{Heading: t.String()}
		if len(benchmarks) > 1 {
			s.Heading = t.benchmark() + ", " + s.Heading
		}
		s.Grids = t.grids(t.conditions[0])
		for _, a := range t.ablations {
			if !t.isRepeat(a.metric) {
				s.Grids = append(s.Grids, a.grid())
			}
		}
		for _, c := range t.conditions[1:] {
			s.Grids = append(s.Grids, t.grids(c)...)
		}
		d.Sections = append(d.Sections, s)
	}
	for _, name := range benchmarks {
		d.Methods = append(d.Methods, r.methods(name))
	}
	return d
}

func (r *Report) legend() string {
	text := "Scores are percentages"
	hasScale := func(m measure) bool { return m.label() != m.Key }
	if slices.ContainsFunc(r.tasks, func(t *task) bool { return slices.ContainsFunc(t.metrics, hasScale) }) {
		text += " unless their heading gives another scale"
	}
	text += ", with 95% confidence intervals in brackets. The Items row gives each column's " +
		"sample size, and a score over fewer items gives its own n. Bold marks a column's best model and those that " +
		"are not significantly different from it."
	if slices.ContainsFunc(r.tasks, func(t *task) bool { return len(t.ablations) > 0 }) {
		text += " A star marks an ablation that differs significantly from the reference condition."
	}
	return text
}

func newGrid(caption string, names []string, columns []column) *grid {
	g := &grid{Caption: caption, Labels: names, above: make([]string, len(names)), Names: len(names)}
	for _, c := range columns {
		g.Labels, g.above = append(g.Labels, c.label), append(g.above, c.heading)
	}
	return g
}

// dropRepeat takes out the column, if there is one, that only repeats that of all items.
func (g *grid) dropRepeat(columns []column) {
	i := slices.IndexFunc(columns, func(c column) bool { return c.repeatsAll })
	if i < 0 {
		return
	}
	i += g.Names
	g.Labels, g.above = slices.Delete(g.Labels, i, i+1), slices.Delete(g.above, i, i+1)
	for _, block := range g.Blocks {
		for n, cells := range block {
			block[n] = slices.Delete(cells, i, i+1)
		}
	}
}

// Headings stand above runs of Labels, where the columns are grouped.
func (g *grid) Headings() []heading {
	if cmp.Or(g.above...) == "" {
		return nil
	}
	return spansOf(g.above)
}

func spansOf(texts []string) (headings []heading) {
	for i, text := range texts {
		if i == 0 || text != texts[i-1] {
			headings = append(headings, heading{Text: text})
		}
		headings[len(headings)-1].Span++
	}
	return headings
}

func (t *table) grid() *grid {
	g := newGrid(fmt.Sprintf("%s (%s)", t.metric, t.condition), []string{"Model"}, t.columns)
	g.tables = []*table{t}
	counts := line{{Text: "Items"}}
	if t.metric.Pool == release.Consistency {
		counts[0].Text = "Items (whole groups)"
	}
	sizes := make([]int, len(t.columns))
	for i := range t.columns {
		n, total := t.size(i)
		sizes[i], counts = n, append(counts, cell{Text: coverage(n, total)})
	}
	for i, r := range t.rows {
		if i == 0 || r.kind != t.rows[i-1].kind {
			g.Blocks = append(g.Blocks, nil)
		}
		cells := line{{Text: r.label}}
		for column, size := range sizes {
			cells = append(cells, t.cell(r, column, size))
		}
		g.Blocks[len(g.Blocks)-1] = append(g.Blocks[len(g.Blocks)-1], cells)
	}
	g.Blocks = append(g.Blocks, []line{counts})
	g.addNotes()
	g.dropRepeat(t.columns)
	return g
}

func (t *table) cell(r *row, column, size int) cell {
	if r.absence != "" && column == 0 {
		return cell{Text: "not judged"}
	}
	return r.figures[column].cell(t.metric, size).about(r, t.columns[column], t.metric)
}

func coverage(n, total int) string {
	if total == 0 {
		return fmt.Sprint(n, " of ?")
	}
	return fmt.Sprint(n, " of ", total)
}

const none = "–"

// cell states the figure's own count only if it is below the column's size.
func (f *figure) cell(m measure, size int) cell {
	if f == nil {
		return cell{Text: none}
	}
	c := cell{Text: fmt.Sprintf("%.2f", f.value), Bold: f.best}
	if f.repeats > 1 {
		c.Text += fmt.Sprintf(" ± %.2f", f.stdDev)
	}
	if f.interval != nil {
		c.Detail = append(c.Detail, m.bracket("%.*f", f.interval))
	}
	if 0 < f.n && f.n < size {
		c.Detail = append(c.Detail, fmt.Sprint("n=", f.n))
	}
	return c
}

func (c cell) about(r *row, col column, m measure) cell {
	if r.model != nil && c.Text != none {
		c.runs, c.column, c.metric = r.model.repeats, col.key, m.Key
	}
	return c
}

func (t *table) pairsGrid() *grid {
	caption := fmt.Sprintf("Paired differences in %s (%s)", t.metric, t.condition)
	columns := []column{{label: "Difference"}, {label: "Common items"}, {label: "p (Holm)"}}
	g := newGrid(caption, []string{"Model", "Minus"}, columns)
	g.Blocks, g.Detail = [][]line{nil}, true
	for _, p := range t.pairs {
		cells := line{{Text: p.first.label}, {Text: p.second.label}, {Text: none}, {Text: "0"}, {Text: none}}
		if test := p.tests[0]; test != nil {
			cells[2], cells[3].Text, cells[4].Text = differenceCell(t.metric, test), fmt.Sprint(test.N), pValue(test.P)
		}
		g.Blocks[0] = append(g.Blocks[0], cells)
	}
	return g
}

func differenceCell(m measure, test *stat.Test) cell {
	c := cell{Text: fmt.Sprintf("%+.2f", test.Value)}
	if test.Interval != nil {
		c.Detail = []string{m.bracket("%+.*f", test.Interval)}
	}
	return c
}

func pValue(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

func (a *ablationTable) grid() *grid {
	caption := "Ablations: paired differences in " + a.metric.String() + " from the reference condition"
	g := newGrid(caption, []string{"Model", "Condition"}, a.columns)
	g.ablations = a
	g.Caveats = mismatchNote(a.pairs, func(p pair) string {
		return p.first.label + " under " + p.first.run().condition.String()
	})
	g.Notes = g.Caveats
	for i, p := range a.pairs {
		if i == 0 || p.second != a.pairs[i-1].second {
			cells := line{{Text: p.second.label}, {Text: p.second.run().condition.String() + " (reference)"}}
			for column, f := range p.second.figures {
				c := f.cell(a.metric, 0).about(p.second, a.columns[column], a.metric)
				if c.Bold = false; f != nil {
					c.Detail = append(c.Detail, fmt.Sprint("n=", f.n))
				}
				cells = append(cells, c)
			}
			g.Blocks = append(g.Blocks, []line{cells})
		}
		cells := line{{Text: p.first.label}, {Text: p.first.run().condition.String()}}
		for column, test := range p.tests {
			c := cell{Text: none}
			if test != nil {
				if c = differenceCell(a.metric, test); test.P < significance {
					c.Text += "*"
				}
				if test.N < p.second.figures[column].n {
					c.Detail = append(c.Detail, fmt.Sprint("n=", test.N))
				}
			}
			cells = append(cells, c.about(p.first, a.columns[column], a.metric))
		}
		g.Blocks[len(g.Blocks)-1] = append(g.Blocks[len(g.Blocks)-1], cells)
	}
	g.dropRepeat(a.columns)
	return g
}
