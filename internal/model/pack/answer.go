package pack

import (
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// rightAnswers lists the answers that a record's gold accepts. A gold of several texts, numbers or spans has
// alternatives, unless several spans are asked for.
func rightAnswers(record *prediction.Record) (all [][]string) {
	form, parts := record.Form(), record.Gold
	var letter []string
	switch {
	case len(parts) == 0:
		return nil
	case form.Kind == release.Letters || form.Kind == release.Rating:
		return [][]string{parts}
	case form.Kind == release.Grounded:
		letter, parts = parts[:1], parts[1:]
		fallthrough
	case form.Kind == release.Spans:
		parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
			span, _ := release.ParseSpan(part)
			return span.End <= span.Start // it overlaps nothing
		})
		if form.Max != 1 && len(parts) > 0 {
			return [][]string{slices.Concat(letter, parts)}
		}
	}
	for _, part := range parts {
		all = append(all, append(slices.Clone(letter), part))
	}
	return all
}

// written spells an answer as its type's instruction asks.
func written(record *prediction.Record, answer []string) string {
	switch form := record.Form(); {
	case form.Kind == release.Spans:
		return writtenSpans(form, answer)
	case form.Kind == release.Grounded:
		return answer[0] + ", " + writtenSpans(form, answer)
	case form.Kind == release.Letters && form.Max == 1 && record.Labels != nil:
		return record.Labels[answer[0][0]-'A']
	}
	return strings.Join(answer, ",")
}

func writtenSpans(form metric.Form, answer []string) string {
	seconds := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	var pairs []string
	for _, span := range metric.SpansOf(answer) {
		if form.Max == 1 {
			return seconds(span.Start) + " - " + seconds(span.End)
		}
		pairs = append(pairs, "["+seconds(span.Start)+", "+seconds(span.End)+"]")
	}
	return "[" + strings.Join(pairs, ", ") + "]"
}
