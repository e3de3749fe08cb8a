package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/plot"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/release"
)

//go:embed page/*.js page/*.css page/*.html
var pageFiles embed.FS

// A page is a document with what only a browser can show.
type page struct {
	*document
	Runs  []pageRun
	Shown []template.JS

	numbers map[*run]int
}

type pageRun struct {
	Title   string
	Shown   int // its place in page.Shown, or -1
	Answers template.JS
}

func (r *Report) writeHTML(w io.Writer) error {
	p := &page{document: r.document(), numbers: map[*run]int{}}
	var shown []*shown
	for i, run := range r.runs {
		if run.shown != nil && !slices.Contains(shown, run.shown) {
			shown, p.Shown = append(shown, run.shown), append(p.Shown, template.JS(run.shown.packed))
		}
		p.numbers[run] = i
		p.Runs = append(p.Runs, pageRun{run.String(), slices.Index(shown, run.shown), template.JS(run.answers)})
	}
	return web.Page{
		Sources: []web.Sources{web.Files(pageFiles, "page.html", "page.css", "page.js", "spans.js")},
		Funcs:   template.FuncMap{"link": p.link},
		Policy:  "default-src 'none'; img-src 'self' file:; media-src 'self' file:; style-src 'unsafe-inline'",
	}.Write(w, p)
}

// A link leads from a cell to its items.
type link struct{ Runs, Column, Metric string }

func (p *page) link(c cell) *link {
	if c.runs == nil {
		return nil
	}
	var numbers []string
	for _, r := range c.runs {
		numbers = append(numbers, strconv.Itoa(p.numbers[r]))
	}
	return &link{strings.Join(numbers, " "), c.column, c.metric}
}

// A chart is a plot, with a heading where it stands among several.
type chart struct {
	Heading string
	SVG     template.HTML
}

// Plots draws each table's column of all items, or an ablation's differences in it.
func (g *grid) Plots() (charts []chart) {
	add := func(heading string, bars plot.Bars) {
		if bars.Bars != nil {
			charts = append(charts, chart{heading, bars.SVG()})
		}
	}
	for _, t := range g.tables {
		if len(g.tables) == 1 {
			add("", t.bars(g.Caption))
		} else if !t.hasGroups() { // the others have a table of their own
			add(t.metric.String(), t.bars(t.metric.String()))
		}
	}
	if g.ablations != nil {
		add("", g.ablations.bars(g.Caption))
	}
	return charts
}

func (t *table) bars(title string) plot.Bars {
	chart := plot.Bars{Title: title, Decimals: t.metric.decimals()}
	chart.Axis = [2]float64{float64(t.metric.Scale[0]), float64(t.metric.Scale[1])}
	for _, r := range t.rows {
		switch f := r.figures[0]; {
		case f == nil:
		case r.kind == baselineRow && r.label == chanceLabel:
			chart.Reference = &plot.Line{Label: r.label, Value: float64(f.value)}
		default:
			chart.Bars = append(chart.Bars, barOf(r.label, f.value, f.interval, f.best))
		}
	}
	return chart
}

func (a *ablationTable) bars(title string) plot.Bars {
	chart := plot.Bars{Title: title, Decimals: a.metric.decimals()}
	for _, p := range a.pairs {
		if test := p.tests[0]; test != nil {
			label := p.first.label + ": " + p.first.run().condition.String()
			chart.Bars = append(chart.Bars, barOf(label, test.Value, test.Interval, test.P < significance))
		}
	}
	return chart
}

func barOf(label string, value stat.Percent, interval *stat.Interval, marked bool) plot.Bar {
	return plot.Bar{Label: label, Value: float64(value), Interval: interval.Floats(), Marked: marked}
}

// A confusion is a confusion matrix of ratings, with a row for each point of the scale.
type confusion struct {
	Model string
	Rows  []confusionRow
}

// A confusionRow counts the answers to the items of one gold rating. The last answer is any that is
// unparsed or off the scale.
type confusionRow struct {
	Gold   int
	Counts []int
}

// Share is a count's share of the row, from 0 to 1.
func (r confusionRow) Share(count int) string {
	total := 0
	for _, n := range r.Counts {
		total += n
	}
	return fmt.Sprintf("%.2f", float64(count)/float64(max(total, 1)))
}

func confusionOf(run *score.Run) *confusion {
	form := run.Task.Answer
	if form.Kind != release.Rating {
		return nil
	}
	points := form.Max - form.Min + 1
	c := &confusion{}
	for i := range points {
		c.Rows = append(c.Rows, confusionRow{form.Min + i, make([]int, points+1)})
	}
	place := func(values []string) int {
		if len(values) == 1 {
			if n, err := strconv.Atoi(values[0]); err == nil && form.Min <= n && n <= form.Max {
				return n - form.Min
			}
		}
		return points
	}
	for _, replies := range run.Replies {
		if gold := place(replies[0].Gold); gold < points {
			c.Rows[gold].Counts[place(replies[0].Pred)]++
		}
	}
	return c
}

// Matrices gives a confusion matrix for each model of a table of ratings.
func (g *grid) Matrices() []confusion {
	if len(g.tables) != 1 {
		return nil
	}
	var matrices []confusion
	for _, r := range g.tables[0].rows {
		if r.model != nil && r.model.repeats[0].confusion != nil {
			matrices = append(matrices, sumConfusions(r.model))
		}
	}
	return matrices
}

// sumConfusions adds up a model's repeats.
func sumConfusions(model *modelRuns) confusion {
	sum := confusion{Model: model.label}
	for i, row := range model.repeats[0].confusion.Rows {
		row.Counts = make([]int, len(row.Counts))
		for _, r := range model.repeats {
			for answer, n := range r.confusion.Rows[i].Counts {
				row.Counts[answer] += n
			}
		}
		sum.Rows = append(sum.Rows, row)
	}
	return sum
}
