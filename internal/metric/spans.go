package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// spans is the answer type of one span of a clip, or of several with the best first. Its gold lists the right ones.
type spans struct{}

func (spans) check(release.Answer) error { return nil }

func (spans) instruction(f Form) string {
	if f.Max == 1 {
		return "Reply with its start and end in seconds, in the form START - END, and nothing else."
	}
	return "Reply with a JSON list of [start, end] pairs in seconds, the likeliest first, and nothing else."
}

func (spans) valid(_ Form, answer []string) bool { return len(SpansOf(answer)) == len(answer) }

func (spans) encode(f Form, answer []string, isGold bool) any {
	lists := numberLists(SpansOf(answer))
	if f.Max == 1 && !isGold && len(lists) == 1 {
		return lists[0]
	}
	return lists
}

// numberLists gives each span as [start, end], or [start, end, confidence].
func numberLists(all []release.Span) [][]float64 {
	lists := make([][]float64, len(all))
	for i, s := range all {
		if lists[i] = []float64{s.Start, s.End}; s.Confidence != 0 {
			lists[i] = append(lists[i], s.Confidence)
		}
	}
	return lists
}

func (spans) decode(stored json.RawMessage) ([]string, error) {
	bad := fmt.Errorf("%.60s; expected [start, end] in seconds, a list of such spans or null", stored)
	var lists [][]float64
	if json.Unmarshal(stored, &lists) != nil {
		if lists = make([][]float64, 1); json.Unmarshal(stored, &lists[0]) != nil {
			return nil, bad
		}
	}
	var answer []string
	for _, list := range lists {
		if len(list) != 2 && len(list) != 3 {
			return nil, bad
		}
		list = append(list, 0)
		answer = append(answer, release.Span{Start: list[0], End: list[1], Confidence: list[2]}.String())
	}
	return answer, nil
}

func (spans) choices(Form) []string { return nil }

func (spans) parse(_ Form, answer []string) value { return located{spans: SpansOf(answer)} }

func (spans) chance(Form, scorer, value, int) (float64, bool) { return 0, false }

func (spans) constants(_ Form, _ scorer, units []weightedUnit) []value {
	return spreadOfGold(units,
		func(a, b located) int {
			return cmp.Or(cmp.Compare(a.choice, b.choice),
				cmp.Compare(a.spans[0].Start, b.spans[0].Start), cmp.Compare(a.spans[0].End, b.spans[0].End))
		},
		func(gold located) value { return located{gold.choice, gold.spans[:1]} })
}

// SpansOf gives the spans among the parts of an answer, in their order.
func SpansOf(answer []string) (all []release.Span) {
	for _, part := range answer {
		if span, ok := release.ParseSpan(part); ok {
			all = append(all, span)
		}
	}
	return all
}

// grounded is the answer type of one option and the spans that support it. A reply may give only one of the two.
type grounded struct{ spans }

func (grounded) instruction(f Form) string {
	if f.Max == 1 {
		return "Reply with the letter of the best option, and then the start and end in seconds of the part of the " +
			"video that shows it, in the form LETTER, START - END, and nothing else."
	}
	return "Reply with the letter of the best option, and then a JSON list of [start, end] pairs in seconds for the " +
		"parts of the video that show it, and nothing else."
}

// apart gives an answer's letter, if it has one, and the rest.
func (grounded) apart(answer []string) (letter, rest []string) {
	if len(answer) > 0 && len(answer[0]) == 1 {
		return answer[:1], answer[1:]
	}
	return nil, answer
}

func (g grounded) valid(f Form, answer []string) bool {
	letter, rest := g.apart(answer)
	return letters{}.valid(f, letter) && g.spans.valid(f, rest)
}

type storedGrounded struct {
	Choice string          `json:"choice,omitempty"`
	Spans  json.RawMessage `json:"spans,omitempty"`
}

func (g grounded) encode(_ Form, answer []string, _ bool) any {
	letter, rest := g.apart(answer)
	stored := storedGrounded{Choice: strings.Join(letter, "")}
	if len(rest) > 0 {
		stored.Spans, _ = json.Marshal(numberLists(SpansOf(rest))) // the numbers are finite
	}
	return stored
}

func (g grounded) decode(stored json.RawMessage) (answer []string, err error) {
	var parts storedGrounded
	if json.Unmarshal(stored, &parts) != nil || len(parts.Choice) > 1 {
		return nil, fmt.Errorf(`%.60s; expected such as {"choice": "B", "spans": [[1.2, 12.2]]}, or null`, stored)
	}
	if parts.Spans != nil {
		answer, err = g.spans.decode(parts.Spans)
	}
	if parts.Choice != "" {
		answer = slices.Insert(answer, 0, strings.ToUpper(parts.Choice))
	}
	return answer, err
}

func (grounded) choices(f Form) []string { return letters{}.choices(f) }

func (g grounded) parse(f Form, answer []string) value {
	letter, rest := g.apart(answer)
	return located{letters{}.parse(f, letter).(set), SpansOf(rest)}
}

// located is an answer that has spans, and perhaps an option.
type located struct {
	choice set
	spans  []release.Span
}

func (l located) show(f Form) string {
	var parts []string
	if l.choice != 0 {
		parts = append(parts, l.choice.show(f))
	}
	for _, span := range l.spans {
		parts = append(parts, span.String())
	}
	return strings.Join(parts, " ")
}

// overlap is that of the options where the gold has one. Otherwise the first span must be one of the gold's.
func (l located) overlap(gold value, rate func(overlap) float64) float64 {
	g := gold.(located)
	if g.choice != 0 {
		return l.choice.overlap(g.choice, rate)
	}
	if firstSpan(iou)(l, g) < 1 {
		return 0
	}
	return rate(overlap{given: 1, wanted: 1, shared: 1, equal: true})
}
