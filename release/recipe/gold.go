package recipe

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// This file reads the gold answers that name no option.

func goldOf(p *program, kind release.AnswerKind, value any) ([]string, error) {
	if kind == release.Spans {
		spans, err := spansOf(p, value)
		if err == nil && spans == nil {
			err = p.unexpected(value, "at least one span")
		}
		return spanTexts(spans), err
	}
	texts, ok := textsOf(value)
	switch {
	case kind == release.YesNo:
		text, _ := textOf(value)
		if word := yesOrNo[strings.ToLower(strings.TrimSuffix(text, "."))]; word != "" {
			return []string{word}, nil
		}
		return nil, p.unexpected(value, "yes or no, or true or false")
	case kind == release.Number:
		for i, text := range texts {
			x, isNumber := finite(text)
			texts[i], ok = strconv.FormatFloat(x, 'f', -1, 64), ok && isNumber
		}
		if !ok {
			return nil, p.unexpected(value, "a number, or a list of the numbers that count as right")
		}
	case !ok:
		return nil, p.unexpected(value, "a text, or a list of the texts that count as right")
	case kind == release.Caption:
		return texts, nil // CIDEr counts a reference as often as it is given
	}
	return distinct(texts), nil
}

var yesOrNo = map[string]string{"yes": "yes", "true": "yes", "no": "no", "false": "no"}

func finite(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// spans gives an item's evidence.
func (rd *itemReader) spans(rec record) ([]release.Span, error) {
	value, _, err := rd.value(rd.item.spans, rec)
	if err != nil || value == nil {
		return nil, err
	}
	return spansOf(rd.item.spans, value)
}

// spansOf reads [start, end] or a list of such pairs. It keeps a span that is reversed or runs past its video, as
// the official scorers do.
func spansOf(p *program, value any) (spans []release.Span, err error) {
	pairs, isList := value.([]any)
	if len(pairs) > 0 {
		if _, isNested := pairs[0].([]any); !isNested {
			pairs = []any{value}
		}
	}
	for _, pair := range pairs {
		times, _ := pair.([]any)
		if isList = len(times) == 2; !isList {
			break
		}
		start, hasStart := secondsOf(times[0])
		end, hasEnd := secondsOf(times[1])
		if isList = hasStart && hasEnd; !isList {
			break
		}
		spans = append(spans, release.Span{Start: start, End: end})
	}
	if !isList {
		return nil, p.unexpected(value, "[start, end] in seconds or clock times, or a list of such spans")
	}
	return spans, nil
}

// secondsOf keeps every digit of a number, which a Duration would round.
func secondsOf(value any) (float64, bool) {
	text, _ := textOf(value)
	if t, err := timeOf(value); err == nil && strings.Contains(text, ":") {
		text = release.Seconds(t).String()
	}
	return finite(text)
}

func spanTexts(spans []release.Span) (texts []string) {
	for _, span := range spans {
		texts = append(texts, span.String())
	}
	return texts
}
