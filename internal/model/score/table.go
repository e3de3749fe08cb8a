package score

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// A printer writes text for people, in paragraphs of lines and aligned rows.
type printer struct{ *tabwriter.Writer }

func (p printer) line(format string, args ...any) {
	fmt.Fprintln(p, progress.Plain(fmt.Sprintf(format, args...)))
}

func (p printer) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = progress.Plain(cell)
	}
	fmt.Fprintln(p, "  "+strings.Join(cells, "\t"))
}

// Print writes the result as tables.
func (r *Result) Print(w io.Writer) error {
	p := printer{tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)}
	for i, report := range r.Reports {
		if i > 0 {
			p.line("")
		}
		p.report(report)
	}
	for _, across := range r.AcrossTasks {
		p.line("")
		p.line("Across tasks %s, model %s", strings.Join(across.Tasks, ", "), across.Model)
		p.line("")
		p.row(slices.Clone(heading)...)
		p.figure(across.Key, across.Figure)
		p.line("")
		p.bounds(across.Figure)
	}
	for _, c := range r.Comparisons {
		p.line("")
		p.comparison(c)
	}
	return p.Flush()
}

var heading = []string{"", "     n", "  score", "    95% interval", " chance", "best constant"}

func (p printer) figure(label string, f Figure) {
	constant := column(f.BestConstant)
	if f.ConstantAnswer != "" {
		constant += " (" + f.ConstantAnswer + ")"
	}
	interval := intervalColumn(f.Interval, "%6.2f to %6.2f")
	p.row(label, fmt.Sprintf("%6d", f.N), column(f.Value), interval, column(f.Chance), constant)
}

func (p printer) report(r *Report) {
	p.line("%s: %s", r.File, strings.TrimPrefix(r.Title+", "+r.run.Task.Title, ", "))
	named := *r.run.Run
	named.Split = r.Split
	p.line("%s", &named)
	if r.WordedBy != "" {
		p.line("wording: %s", r.WordedBy)
	}
	if key := r.run.Key; key != nil {
		p.line("graded by the release in %s", whereIs(key.Release))
	} else {
		p.line("graded by the gold in its own lines")
	}
	p.line("")
	if r.Items > 0 {
		p.row(slices.Clone(heading)...)
		for i, f := range r.Figures {
			p.figure(f.Key, f)
			// A breakdown of consistency by a kind that cuts across its groups has nothing in it.
			for _, row := range r.Breakdowns {
				isWhole := row.By == gold.BySplit && row.Items == r.Items // the heading names it
				if row.Figures[i].N > 0 && !isWhole && (i == 0 || len(r.Breakdowns) <= 4) {
					p.figure("  "+row.By+" "+row.Name, row.Figures[i])
				}
			}
		}
		p.line("")
		p.line("Scored %s of %s; %d unparsed, counted as wrong.",
			plural.Count(r.Items, "item"), plural.Count(r.Clips, "clip"), r.Unparsed)
		if r.PartlyParsed > 0 {
			p.line("%d more gave only the option or only the span, and have no credit for the other.", r.PartlyParsed)
		}
		p.overRead(r)
	}
	if r.Reading != nil {
		p.line("%s", r.Reading)
	}
	if r.FirstRotation != nil {
		p.line("Circular: an item is right only if it is right in every rotation. The first rotation alone gives %.2f.",
			*r.FirstRotation)
	}
	for _, judge := range r.Judges {
		keys := r.run.keysJudgedBy(judge)
		verb := "counts"
		if len(keys) > 1 {
			verb = "count"
		}
		p.line("%s %s the verdicts of the model %s, which no person has checked.", plural.List(keys, len(keys)), verb, judge)
	}
	if r.FalsePositives != nil {
		p.line("Letters chosen wrongly (false positives): %d. Letters missed (false negatives): %d.",
			*r.FalsePositives, *r.FalseNegatives)
	}
	for _, note := range []struct {
		n    int
		text string
	}{
		{r.CutOff, "The reply to %s hit the token limit."},
		{r.TranscriptMissing, "The model saw no transcript for %s, since the build has none."},
		{r.Unscored, "The model answered %s whose gold answer is withheld; " + submissionOption.String() +
			" writes the submission file."},
	} {
		if note.n > 0 {
			p.line(note.text, plural.Count(note.n, "item"))
		}
	}
	p.coverage(r)
	if r.Clips == 1 {
		p.line("There is no confidence interval, since all items are from one clip.")
	}
}

func (p printer) overRead(r *Report) {
	var figures []string
	for _, f := range r.Figures {
		if f.OverRead != nil {
			figures = append(figures, fmt.Sprintf("%s %.2f (n %d)", f.Key, *f.OverRead.Value, f.OverRead.N))
		}
	}
	if figures != nil {
		p.line("Over only the replies that were read: %s.", strings.Join(figures, ", "))
	}
}

func (p printer) coverage(r *Report) {
	c := r.Coverage
	switch {
	case c == nil:
		p.line("Coverage is unknown: the file does not say which items were left out.")
	case c.Items == 0:
	case c.Scored == c.Items:
		p.line("Coverage: all %d items that have a gold answer.", c.Items)
	default:
		p.line("Coverage: %d of %d items. Left out: %s.", c.Scored, c.Items, prediction.FormatCounts(c.LeftOut))
		if len(c.Failed) > 0 {
			p.line("Of those, the failed requests by cause: %s.", prediction.FormatCounts(c.Failed))
		}
		if c.LeftOut[prediction.BadAnswer]+c.LeftOut[prediction.BadRow] > 0 {
			p.line("`benchcut validate` names the release's bad answers and rows.")
		}
		for _, f := range r.Figures {
			p.bounds(f)
		}
	}
}

func (p printer) bounds(f Figure) {
	if f.Incomplete != nil && *f.Incomplete > 0 {
		p.line("%s leaves out %s, in which some question has no score.",
			f.Key, plural.Count(*f.Incomplete, "incomplete group"))
	}
	if f.Bounds != nil && f.Bounds[0] != f.Bounds[1] {
		p.line("Over all items, %s would be %.2f if those left out were all wrong, and %.2f if they were all right.",
			f.Key, f.Bounds[0], f.Bounds[1])
	}
}

func (p printer) comparison(c Comparison) {
	if c.Items == 0 {
		p.line("%s and %s have no matching request of task %s to compare.", c.First, c.Second, c.Task)
	} else {
		p.line("Paired difference on %s of task %s: %s (second) minus %s (first)",
			plural.Count(c.Items, "common item"), c.Task, c.Second, c.First)
	}
	if c.Mismatched > 0 {
		p.line("Not compared: %s whose question, answer, video or transcript differed between the two.",
			plural.Count(c.Mismatched, "item"))
	}
	if c.Items == 0 {
		return
	}
	for i, which := range []string{"first", "second"} {
		if len(c.Unlike[i]) > 0 {
			p.line("Only the %s: %s", which, strings.Join(c.Unlike[i], ", "))
		}
	}
	p.line("")
	p.row("", "  first", " second", "difference", "      95% interval")
	for _, d := range c.Differences {
		difference := fmt.Sprintf("%+10.2f", d.Value)
		p.row(d.Key, column(&d.First), column(&d.Second), difference, intervalColumn(d.Interval, "%+7.2f to %+7.2f"))
	}
}

// column gives p in a column's width, and a dash for none.
func column(p *stat.Percent) string {
	if p == nil {
		return "      -"
	}
	return fmt.Sprintf("%7.2f", *p)
}

func intervalColumn(ends *stat.Interval, format string) string {
	if ends == nil {
		return fmt.Sprintf("%*s", len(fmt.Sprintf(format, 0.0, 0.0)), "-")
	}
	return fmt.Sprintf(format, ends[0], ends[1])
}
