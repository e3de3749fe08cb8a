// Package report turns the predictions of any number of models into a paper's tables: models as
// rows, groups of items as columns, and each score with its confidence interval and its coverage.
package report

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// A Report is the tables of all tasks in some predictions.
type Report struct {
	Warnings []string

	opts   Options
	format Format
	reader *score.Reader
	runs   []*run
	tasks  []*task
}

// Files makes the report of some predictions files, and writes it to opts.Out if that is set.
func Files(ctx context.Context, paths []string, opts Options) (*Report, error) {
	if slices.ContainsFunc(paths, func(path string) bool { return state.SameFile(path, opts.Out) }) {
		return nil, option.Errorf("%s names one of the predictions files, which the report would replace", option.Out)
	}
	r, err := Make(ctx, paths, opts, nil)
	if err != nil {
		return nil, err
	}
	log := cmp.Or(opts.Progress, io.Discard)
	progress.Warn(log, r.Warnings...)
	if opts.Out == "" {
		return r, nil
	}
	return r, Output.To(log).Write(opts.Out, r.Write)
}

// Make reads and scores predictions files, and writes nothing. judges is as in score.Reader.
func Make(ctx context.Context, paths []string, opts Options, judges map[string][]string) (*Report, error) {
	if len(paths) == 0 {
		return nil, option.Errorf("there is no file to report on")
	}
	format, err := formatOf(opts.Format, opts.Out)
	if err = cmp.Or(err, opts.check()); err != nil {
		return nil, err
	}
	r := &Report{opts: opts, format: format}
	if r.reader, err = score.NewReader(opts.Score); err != nil {
		return nil, err
	}
	r.reader.Judges = judges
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
	kinds := sortedUnion(r.runs, func(r *run) []string { return r.kinds })
	for _, by := range r.opts.By {
		switch {
		case len(kinds) == 0:
			return option.Errorf("these predictions are in no groups, so %s does not apply", byOption)
		case !slices.Contains(kinds, by):
			return option.Errorf("no item has a group of the kind %q; %s takes %s",
				by, byOption, strings.Join(kinds, ", "))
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

// formatOf finds a format by its name or, without one, by the extension of the file to write.
func formatOf(name, path string) (Format, error) {
	for _, f := range Formats {
		if strings.EqualFold(name, f.Name) || name == "" && strings.EqualFold(filepath.Ext(path), f.Extension) {
			return f, nil
		}
	}
	if name == "" && slices.Contains([]string{".pdf", ".docx", ".xlsx", ".json"}, strings.ToLower(filepath.Ext(path))) {
		return Format{}, option.Errorf("a report cannot be written as %s; end the name with .md, .csv, .tex or .html",
			filepath.Ext(path))
	} else if name == "" {
		return Markdown, nil
	}
	return Format{}, option.Errorf("there is no format %q; %s is one of md, csv, latex, html", name, formatOption)
}

// Write writes the report in the format that its options chose.
func (r *Report) Write(w io.Writer) error { return r.WriteAs(w, r.format) }

// WriteAs writes the report in a format. Only one that was made as HTML has the items that its page shows.
func (r *Report) WriteAs(w io.Writer, format Format) error { return format.write(r, w) }

// Output is the kind of file that a report is, in any format.
var Output = output.Kind{Name: "report", Recognize: output.Containing(
	" with benchcut ", "benchmark,task,split,model,setting,variation,group,metric,", `\benchcutbegin`)}
