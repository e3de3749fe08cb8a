package audit

import (
	"embed"
	"html/template"
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/format/plot"
	"github.com/benchcut/benchcut/internal/web"
)

//go:embed page
var pageFiles embed.FS

// maxListed is how many of a check's items the page names. The JSON has them all.
const maxListed = 200

var page = web.Page{
	Sources: []web.Sources{web.Files(pageFiles, "page.html", "page.css")},
	Funcs:   template.FuncMap{"first": func(ids []string) []string { return ids[:min(len(ids), maxListed)] }},
	Policy:  "default-src 'none'; style-src 'unsafe-inline'",
}

// A section of the page is one task's checks.
type section struct {
	Heading string
	Checks  []*Check
	Plot    template.HTML
}

// WritePage writes the report as one HTML page that needs no network.
func (r *Report) WritePage(w io.Writer) error {
	var sections []section
	for _, t := range r.tasks {
		sections = append(sections, r.section(t.Name, "Task "+t.Name+": "+t.Title))
	}
	sections = append(sections, r.section("", "Clips"))
	return page.Write(w, struct {
		*Report
		Sections []section
	}{r, slices.DeleteFunc(sections, func(s section) bool { return len(s.Checks) == 0 })})
}

func (r *Report) section(task, heading string) section {
	s := section{Heading: heading}
	chart := plot.Bars{Title: "Each shortcut's score, with its confidence interval and a mark at chance"}
	for _, c := range r.Checks {
		if c.Task != task {
			continue
		}
		s.Checks = append(s.Checks, c)
		if c.HasChance() {
			chart.Bars = append(chart.Bars, plot.Bar{
				Label: c.Label(), Value: float64(c.Score), Interval: c.Interval.Floats(),
				Reference: new(float64(c.Chance)), Marked: c.Flagged,
			})
		}
	}
	if len(chart.Bars) > 0 {
		s.Plot = chart.SVG()
	}
	return s
}
