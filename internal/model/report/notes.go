package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

func (t *table) notes() []string {
	var notes, unparsed, repeated []string
	leftOut := map[string][]string{} // the rows, by what they lack
	var reasons []string
	models, published := 0, false
	for _, r := range t.rows {
		if published = published || r.kind == publishedRow; r.kind != modelRow {
			continue
		}
		models++
		unread := 0
		for _, run := range r.model.repeats {
			unread += run.counts.Unparsed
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
		if n := len(r.model.repeats); n > 1 {
			repeated = append(repeated, fmt.Sprint(r.label, " ", n))
		}
	}
	for _, reason := range reasons {
		if len(leftOut[reason]) == models {
			notes = append(notes, "Left out: "+reason+".")
		} else {
			notes = append(notes, "Left out for "+list(leftOut[reason])+": "+reason+".")
		}
	}
	if unparsed != nil {
		notes = append(notes, "Unparsed, and counted as wrong: "+strings.Join(unparsed, ", ")+".")
	}
	if repeated != nil {
		notes = append(notes, "Mean ± standard deviation over seeds: "+strings.Join(repeated, ", ")+".")
	}
	if published {
		notes = append(notes,
			"Published scores were reported by the benchmark's authors, on their own items and prompts.")
	}
	return notes
}

// caveats say where the models did not see what the table's heading suggests, or not the same.
func (t *table) caveats() []string {
	return slices.Concat(
		t.countByModel("Asked with no transcript, since the build has none", func(r *run) int {
			return r.counts.TranscriptMissing
		}),
		t.countByModel("Answered before the build's video, transcript or wording changed", func(r *run) int {
			return r.grading.Outdated
		}),
		mismatchNote(t.pairs, func(p pair) string { return p.first.label + " and " + p.second.label }),
	)
}

// countByModel gives a note on a number of each model's items, or none if it is 0 for all.
func (t *table) countByModel(what string, count func(*run) int) []string {
	var each, counts []string
	for _, e := range t.condition.models {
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
