// Package report turns the predictions of any number of models into a paper's tables: models as
// rows, groups of items as columns, and each score with its confidence interval and its coverage.
package report

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// The options that messages name.
const (
	byOption     option.Name = "by"
	formatOption option.Name = "format"
)

// Options are a user's choices in making a report.
type Options struct {
	Score score.Options
	// By has one or two kinds of group for the columns. Without any, a task's own stand side by side.
	By          []string
	NoPublished bool
	// Page keeps each item's answers, which only the HTML page shows.
	Page bool
	// Dir is where the page will be. It links the build's stills from there.
	Dir string
}

// Check refuses options that no predictions could fit.
func (o Options) Check() error {
	if len(o.By) > 2 || slices.Contains(o.By, "") || len(o.By) == 2 && o.By[0] == o.By[1] {
		return option.Errorf("%s takes one kind of group or two different ones, such as source,dimension", byOption)
	}
	return nil
}

// A Report is the tables of all tasks in some predictions.
type Report struct {
	Warnings []string

	opts  Options
	runs  []*run
	tasks []*task
}

// Make reads and scores predictions files.
func Make(ctx context.Context, paths []string, opts Options) (*Report, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	r := &Report{opts: opts}
	if err := r.load(ctx, paths); err != nil {
		return nil, err
	}
	if err := r.checkGroups(); err != nil {
		return nil, err
	}
	r.tasks = tasksOf(r.runs)
	for _, t := range r.tasks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Warnings = append(r.Warnings, t.tabulate(opts)...)
	}
	return r, nil
}

func (r *Report) checkGroups() error {
	known := map[string]bool{}
	for _, run := range r.runs {
		for _, by := range run.kinds {
			known[by] = true
		}
	}
	for _, by := range r.opts.By {
		switch {
		case len(known) == 0:
			return option.Errorf("these predictions are in no groups, so %s does not apply", byOption)
		case !known[by]:
			kinds := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return option.Errorf("no item has a group of the kind %q; %s takes %s", by, byOption, kinds)
		}
	}
	return nil
}

// A Format is a way to write a report.
type Format struct {
	Name, Extension string
	write           func(*Report, io.Writer) error
}

// The formats.
var (
	Markdown = Format{"md", ".md", (*Report).writeMarkdown}
	CSV      = Format{"csv", ".csv", (*Report).writeCSV}
	LaTeX    = Format{"latex", ".tex", (*Report).writeLaTeX}
	HTML     = Format{"html", ".html", (*Report).writeHTML}

	Formats = []Format{Markdown, CSV, LaTeX, HTML}
)

// FormatOf finds a format by its name or, without one, by the extension of the file to write.
func FormatOf(name, path string) (Format, error) {
	for _, f := range Formats {
		if strings.EqualFold(name, f.Name) || name == "" && strings.EqualFold(filepath.Ext(path), f.Extension) {
			return f, nil
		}
	}
	if name == "" {
		return Markdown, nil
	}
	return Format{}, option.Errorf("there is no format %q; %s is one of md, csv, latex, html", name, formatOption)
}

// Write writes the report. HTML needs Options.Page.
func (r *Report) Write(w io.Writer, format Format) error { return format.write(r, w) }

// Output is the kind of file that a report is, in any format.
var Output = output.Kind{Name: "report", Earlier: output.Containing(
	" with benchcut ", "benchmark,task,split,model,setting,variation,group,metric,", `\benchcutbegin`)}
