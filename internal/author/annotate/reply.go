package annotate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A person's reply has the parts of a prediction's answer, as release.Item.Gold spells them.

// refusal says why a reply cannot be stored, and is empty if it can. One that only lacks a part can.
func refusal(form metric.Form, reply []string) string {
	if !form.Valid(reply) {
		return "it takes " + expected(form)
	}
	count, most := len(reply), 1
	switch {
	case form.Kind == release.Letters:
		most = cmp.Or(form.Max, form.Options)
	case form.HasSpans():
		spans := metric.SpansOf(reply)
		if slices.ContainsFunc(spans, func(s release.Span) bool { return s.Start < 0 || s.End <= s.Start }) {
			return "a span starts at 0 or later, and ends after it starts"
		}
		count, most = len(spans), cmp.Or(form.Max, len(spans))
	}
	if count > most {
		return fmt.Sprint("it takes no more than ", most)
	}
	return ""
}

func expected(form metric.Form) string {
	switch form.Kind {
	case release.Number:
		return "a number"
	case release.Spans:
		return "spans in seconds, such as 1.5-12"
	case release.Grounded:
		return "an option's letter, and then spans in seconds, such as 1.5-12"
	}
	return "one of " + strings.Join(form.Choices(), ", ")
}

// lack says what a stored answer still needs, and is empty if it is whole.
func lack(form metric.Form, answer []string) string {
	switch spans := len(metric.SpansOf(answer)); {
	case form.Kind == release.Letters && len(answer) < form.Min:
		return "choose " + plural.Count(form.Min, "option")
	case form.Kind == release.Grounded && spans == 0:
		return "give the span that shows it"
	case form.Kind == release.Grounded && spans == len(answer):
		return "choose an option"
	}
	return ""
}

// rawOf writes a reply as a model would have, so that reading it again gives the same answer.
func rawOf(record *prediction.Record, reply []string) string {
	if form := record.Form(); record.Labels != nil && form.Kind == release.Letters && form.Max == 1 {
		return record.Labels[reply[0][0]-'A']
	}
	return strings.Join(reply, ", ")
}
