package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// addNotes gives a grid the notes on its tables, which are all of one condition.
func (g *grid) addNotes() {
	c := g.tables[0].condition
	var rows []*row // each model once
	var published, overRead, ofTables []string
	for _, t := range g.tables {
		for _, r := range t.rows {
			if r.kind == publishedRow {
				published = []string{
					"Published scores were reported by the benchmark's authors, on their own items and prompts.",
				}
			} else if r.kind == modelRow && !slices.ContainsFunc(rows, func(o *row) bool { return o.model == r.model }) {
				rows = append(rows, r)
			}
		}
		overRead = append(overRead, t.overReadNote(len(g.tables) > 1)...)
		ofTables = append(ofTables, t.caveats()...)
	}
	g.Caveats = slices.Concat(c.caveats(), readingNote(rows), distinct(ofTables, strings.Clone))
	g.Notes = slices.Concat(c.inputsNote(), modelNotes(rows), overRead, published, g.Caveats)
}

func modelNotes(rows []*row) []string {
	var notes, unparsed, partlyRead, repeated []string
	leftOut := map[string][]string{} // the rows, by what they lack
	var reasons []string
	for _, r := range rows {
		unread, partly := 0, 0
		for _, run := range r.model.repeats {
			unread, partly = unread+run.counts.Unparsed, partly+run.counts.PartlyParsed
			if c := run.covered; c != nil && len(c.LeftOut) > 0 {
				reason := prediction.FormatCounts(c.LeftOut)
				if len(c.Failed) > 0 {
					reason += " (failed requests: " + prediction.FormatCounts(c.Failed) + ")"
				}
				if leftOut[reason] == nil {
					reasons = append(reasons, reason)
				}
				leftOut[reason] = slices.Compact(append(leftOut[reason], r.label))
			}
		}
		if unread > 0 {
			unparsed = append(unparsed, fmt.Sprint(r.label, " ", unread))
		}
		if partly > 0 {
			partlyRead = append(partlyRead, fmt.Sprint(r.label, " ", partly))
		}
		if n := len(r.model.repeats); n > 1 {
			repeated = append(repeated, fmt.Sprint(r.label, " ", n))
		}
	}
	for _, reason := range reasons {
		if len(leftOut[reason]) == len(rows) {
			notes = append(notes, "Left out: "+reason+".")
		} else {
			notes = append(notes, "Left out for "+list(leftOut[reason])+": "+reason+".")
		}
	}
	if unparsed != nil {
		notes = append(notes, "Unparsed, and counted as wrong: "+strings.Join(unparsed, ", ")+".")
	}
	if partlyRead != nil {
		notes = append(notes, "Partly unparsed, with no credit for the missing part: "+strings.Join(partlyRead, ", ")+".")
	}
	if repeated != nil {
		notes = append(notes, "Mean ± standard deviation over seeds: "+strings.Join(repeated, ", ")+".")
	}
	return notes
}

// overReadNote gives the column of all items without the unparsed replies, as some official scorers do.
func (t *table) overReadNote(named bool) []string {
	var each []string
	for _, r := range t.rows {
		if f := r.figures[0]; f != nil && f.overRead != nil {
			c := f.overRead.cell(t.metric, 0)
			words := slices.Concat([]string{r.label, c.Text}, c.Detail, []string{fmt.Sprintf("(n=%d)", f.overRead.n)})
			each = append(each, strings.Join(words, " "))
		}
	}
	opening := "Over only the replies that were read"
	if each == nil {
		return nil
	} else if named {
		opening += ", " + t.metric.Key
	}
	return []string{opening + ": " + strings.Join(each, ", ") + "."}
}

// readingsOf counts the unparsed replies that each judge has read, as "3 by NAME".
func readingsOf(runs []*run) (each []string) {
	runs = filter(runs, func(r *run) bool { return r.reading != nil })
	for _, reader := range distinct(runs, func(r *run) string { return r.reading.Model }) {
		n := 0
		for _, r := range filter(runs, func(r *run) bool { return r.reading.Model == reader }) {
			n += r.reading.Replies
		}
		each = append(each, fmt.Sprint(n, " by ", reader))
	}
	return each
}

func readingNote(rows []*row) []string {
	var each []string
	for _, r := range rows {
		readings := readingsOf(r.model.repeats)
		if readings == nil {
			continue
		}
		text := list(readings) + " for " + r.label
		if only := r.run(); len(r.model.repeats) == 1 && only.reading.Without != nil {
			text += fmt.Sprintf(" (%s is %.2f without them)", only.metrics[0].Key, *only.reading.Without)
		}
		each = append(each, text)
	}
	if each == nil {
		return nil
	}
	return []string{"Unparsed replies that a model read, which no person has checked: " + strings.Join(each, "; ") + "."}
}

// caveats say where the models did not see what the condition's name suggests.
func (c *condition) caveats() []string {
	return slices.Concat(
		c.countByModel("Asked with no transcript, since the build has none", func(r *run) int {
			return r.counts.TranscriptMissing
		}),
		c.countByModel("Answered before the build's video, transcript or wording changed", func(r *run) int {
			return r.grading.Outdated
		}),
	)
}

// caveats say where the table's figures are missing, or are not over the same items.
func (t *table) caveats() (caveats []string) {
	for _, reason := range distinct(t.rows, func(r *row) string { return r.absence }) {
		absent := filter(t.rows, func(r *row) bool { return r.absence == reason })
		caveats = append(caveats, fmt.Sprintf("Not judged for %s: %s. To ask one, run benchcut score with %s.",
			list(distinct(absent, func(r *row) string { return r.label })), reason, config.Judge))
	}
	if t.metric.judge != "" && t.metric.Pool != release.Consistency {
		caveats = append(caveats, t.condition.countByModel("Left out for lack of a verdict from "+t.metric.judge,
			func(r *run) int {
				if f := r.figures[t.metric.cell(allItems)]; f != nil {
					return r.items - f.n
				}
				return 0
			})...)
	}
	name := func(p pair) string { return p.first.label + " and " + p.second.label }
	return append(caveats, mismatchNote(t.pairs, name)...)
}

// countByModel gives a note on a number of each model's items, or none if it is 0 for all.
func (c *condition) countByModel(what string, count func(*run) int) []string {
	var each, counts []string
	for _, e := range c.models {
		r := slices.MaxFunc(e.repeats, func(a, b *run) int { return count(a) - count(b) })
		text := fmt.Sprintf("%d of %s", count(r), plural.Count(r.items, "item"))
		if counts = append(counts, text); count(r) > 0 {
			each = append(each, text+" for "+e.label)
		}
	}
	switch {
	case each == nil:
		return nil
	case len(slices.Compact(counts)) == 1:
		each = counts[:1]
	}
	return []string{what + ": " + strings.Join(each, ", ") + "."}
}

// mismatchNote counts the items that were left out of comparisons.
func mismatchNote(pairs []pair, name func(pair) string) []string {
	const mostNamed = 6
	var each []string
	for _, p := range pairs {
		if n := p.mismatched[0]; n > 0 {
			each = append(each, plural.Count(n, "item")+" for "+name(p))
		}
	}
	if n := len(each); n > mostNamed {
		each = append(each[:mostNamed], "and some for "+plural.Count(n-mostNamed, "more pair"))
	} else if n == 0 {
		return nil
	}
	return []string{"Not compared, since the question, video or transcript differed: " + strings.Join(each, "; ") + "."}
}
