package stats

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// WriteDistribution writes how often each rating is given in each dimension, as the table that
// PIVOTSBench publishes as score_distribution.csv.
func (s *Stats) WriteDistribution(w io.Writer) error {
	i := slices.IndexFunc(s.Tasks, func(t *Task) bool { return t.rated && len(t.Breakdowns) > 0 })
	if i < 0 {
		return fmt.Errorf("the release has no task whose answers are scores, so it has no score distribution; "+
			"use %s for the distribution of its answers", option.Name("json"))
	}
	b := s.Tasks[i].Breakdowns[0]
	rows := [][]string{append(append([]string{b.By}, names(s.Tasks[i].Answers)...), "total")}
	for _, g := range b.Groups {
		row := []string{g.Name}
		for _, answer := range g.Answers {
			row = append(row, strconv.Itoa(answer.N))
		}
		rows = append(rows, append(row, strconv.Itoa(g.Items-g.Unscored)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func names(counts []release.Count) (all []string) {
	for _, c := range counts {
		all = append(all, c.Name)
	}
	return all
}

// A printer lays out rows of cells in columns. A line ends the table above it.
type printer struct{ *tabwriter.Writer }

func (p printer) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p printer) row(cells ...string) {
	for i := range cells {
		cells[i] = release.Printable(cells[i])
	}
	p.line("  %s", strings.TrimRight(strings.Join(cells, "\t"), "\t "))
}

// Print writes the figures for a person, with bars.
func (s *Stats) Print(w io.Writer) error {
	p := printer{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	p.line("%s\n", s.title)
	s.printSources(p)
	if s.OnlyAsked > 0 {
		p.line("  %d of the clips are there only for questions, and may overlap the dataset's own.", s.OnlyAsked)
	}
	for _, t := range s.Tasks {
		t.print(p)
	}
	for _, tally := range s.Tallies {
		if !tally.BySource {
			p.line("\n%s", tally.Title)
			p.bars(tally.Counts)
		}
	}
	return p.Flush()
}

func (s *Stats) printSources(p printer) {
	tallies := slices.DeleteFunc(slices.Clone(s.Tallies), func(tally release.Tally) bool { return !tally.BySource })
	header := []string{"source", "clips", "withheld", "length"}
	for _, tally := range tallies {
		header = append(header, tally.Key)
	}
	p.row(append(header, "items")...)
	for _, source := range s.Sources {
		p.row(sourceRow(cmp.Or(source.Name, "(not given)"), tallies, source)...)
	}
	if len(s.Sources) != 1 {
		p.row(sourceRow("all", tallies, s.Sources...)...)
	}
}

// sourceRow adds up the figures of some sources.
func sourceRow(name string, tallies []release.Tally, sources ...*Source) []string {
	var sum Source
	for _, source := range sources {
		sum.Clips += source.Clips
		sum.Withheld += source.Withheld
		sum.Seconds += source.Seconds
		sum.Items += source.Items
	}
	cells := []string{name, strconv.Itoa(sum.Clips), strconv.Itoa(sum.Withheld), "-"}
	if sum.Seconds > 0 {
		cells[3] = sum.Seconds.Duration().Round(time.Second).String()
	}
	for _, tally := range tallies {
		n := 0
		for _, count := range tally.Counts {
			if slices.ContainsFunc(sources, func(source *Source) bool { return source.Name == count.Name }) {
				n += count.N
			}
		}
		cells = append(cells, strconv.Itoa(n))
	}
	return append(cells, strconv.Itoa(sum.Items))
}

func (t *Task) print(p printer) {
	size := fmt.Sprintf("items: %d", t.Items)
	if t.Unscored > 0 {
		size += fmt.Sprintf(", without a gold answer: %d", t.Unscored)
	}
	p.line("\nTask %s: %s (%s)", release.Printable(t.Name), release.Printable(t.Title), size)
	breakdowns := t.Breakdowns
	if t.rated && len(breakdowns) > 0 {
		p.ratings(breakdowns[0])
		breakdowns = breakdowns[1:]
	} else if t.Items > t.Unscored && len(t.Answers) > 0 {
		p.line("  Right answers")
		p.bars(t.Answers)
	}
	if t.Types != nil {
		p.line("  Answer types")
		p.bars(t.Types)
	}
	p.histogram("Evidence times", t.Evidence)
	p.histogram("Starts of spans", t.SpanStarts)
	p.histogram("Lengths of spans", t.SpanLengths)
	for _, b := range breakdowns {
		var sizes []string
		for _, g := range b.Groups {
			sizes = append(sizes, fmt.Sprintf("%s %d", release.Printable(g.Name), g.Items))
		}
		p.line("  By %s: %s", b.By, strings.Join(sizes, ", "))
	}
	best := "most common"
	if t.measured {
		best = "best"
	}
	for _, c := range t.Constants {
		reply := release.Printable(c.Answer)
		if c.By != "" {
			var each []string
			for _, g := range c.ByGroup {
				each = append(each, g.Name+" "+g.Answer)
			}
			reply = fmt.Sprintf("each %s's %s answer (%s)", c.By, best, release.Printable(strings.Join(each, ", ")))
		}
		p.line("  Always answering %s scores %.2f (%s)", reply, c.Score, c.Metric)
	}
}

func (p printer) histogram(title string, bins []Bin) {
	if len(bins) == 0 {
		return
	}
	var counts []release.Count
	for _, bin := range bins {
		counts = append(counts, release.Count{Name: fmt.Sprintf("%s-%s s", bin.From, bin.To), N: bin.N})
	}
	p.line("  %s", title)
	p.bars(counts)
}

// ratings draws a row of small bars for each group, all to one scale.
func (p printer) ratings(b Breakdown) {
	most := 0
	for _, g := range b.Groups {
		most = max(most, largest(g.Answers))
	}
	p.row(append([]string{b.By}, names(b.Groups[0].Answers)...)...)
	for _, g := range b.Groups {
		cells := []string{g.Name}
		for _, answer := range g.Answers {
			cells = append(cells, bar(answer.N, most, 7))
		}
		p.row(cells...)
	}
}

func (p printer) bars(counts []release.Count) {
	most := largest(counts)
	for _, c := range counts {
		p.row("  "+c.Name, bar(c.N, most, 30))
	}
}

func largest(counts []release.Count) (most int) {
	for _, c := range counts {
		most = max(most, c.N)
	}
	return most
}

// bar is n and a bar that is width cells long for most. It rounds up, so only 0 has none.
func bar(n, most, width int) string {
	number := fmt.Sprintf("%*d", len(strconv.Itoa(most)), n)
	if n == 0 {
		return number
	}
	eighths := (n*width*8 + most - 1) / most
	return number + " " + strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
