package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// answerTypes are the values of item.type. Items share them, so nothing may write to one.
var answerTypes = map[string]*release.Answer{
	"choice":            {Kind: release.Letters, Min: 1, Max: 1},
	"choices":           {Kind: release.Letters, Min: 1},
	"yes_no":            {Kind: release.YesNo, Min: 1, Max: 1},
	"number":            {Kind: release.Number, Min: 1, Max: 1},
	"text":              {Kind: release.Open, Min: 1, Max: 1},
	"caption":           {Kind: release.Caption, Min: 1, Max: 1},
	"span":              {Kind: release.Spans, Min: 1, Max: 1},
	"spans":             {Kind: release.Spans, Min: 1},
	"choice_with_span":  {Kind: release.Grounded, Min: 1, Max: 1},
	"choice_with_spans": {Kind: release.Grounded, Min: 1},
}

// typeName is empty for a form that no recipe can have.
func typeName(form release.Answer) string {
	for name, known := range answerTypes {
		if *known == form {
			return name
		}
	}
	return ""
}

func typeNames() string { return "one of " + strings.Join(slices.Sorted(maps.Keys(answerTypes)), ", ") }

// readForm gives an item its answer type and its options, and returns those as they are written.
func (rd *itemReader) readForm(item *release.Item, rec record) (written []string, err error) {
	name := rd.item.typeName
	if p := rd.item.typeProgram; p != nil {
		if name, err = rd.text(p, rec); err != nil {
			return nil, err
		}
		if answerTypes[name] == nil {
			return nil, p.gives(show(name), typeNames())
		}
	}
	if item.Answer = answerTypes[name]; name != "" && !(metric.Form{Answer: *item.Answer}).HasOptions() {
		return nil, nil
	}
	switch written, err = rd.readOptions(item, rec); {
	case err != nil:
		return nil, err
	case written == nil && name != "":
		return nil, cmp.Or(rd.item.options, rd.item.question).errorf("the item has no options, and its type is %s", name)
	case written == nil:
		item.Answer = answerTypes["text"]
	case name == "":
		item.Answer = answerTypes["choice"]
	case name != "choice" && item.Labels != nil && item.Labels[0] != "A":
		item.Labels = nil // replies of this type are read by their letters, so those are shown
	}
	return written, nil
}

func (rd *itemReader) readOptions(item *release.Item, rec record) (written []string, err error) {
	var texts []string
	if rd.item.inQuestion {
		in, found := choice.InQuestion(item.Question)
		if !found {
			return nil, rd.item.question.unexpected(item.Question,
				`a question whose last lines are its options, as in "A. Red" or "Option 1: Red"`)
		}
		item.Question, item.Labels, texts, written = in.Question, in.Labels, in.Texts, in.Lines
	} else if written, err = rd.options(rec); written == nil {
		return nil, err
	} else {
		texts, _ = choice.Unletter(written)
	}
	item.Options = choice.Options(texts)
	value, given, err := rd.value(rd.item.optionLabels, rec)
	if err != nil || !given || value == nil {
		return written, err
	}
	item.Labels, _ = textsOf(value)
	if n := len(texts); len(item.Labels) != n || len(distinct(slices.Clone(item.Labels))) != n {
		return nil, rd.item.optionLabels.unexpected(value, fmt.Sprintf("%d different labels, one for each option", n))
	}
	return written, nil
}

// options gives the options as they are written, and nil for an open question.
func (rd *itemReader) options(rec record) ([]string, error) {
	p := rd.item.options
	value, given, err := rd.value(p, rec)
	if err != nil || !given {
		return nil, err
	}
	list, isList := value.([]any)
	if text, _ := value.(string); strings.HasPrefix(text, "[") {
		return nil, p.unexpected(value, "a list; `| frompython` reads one that a cell holds")
	}
	if !isList || len(list) < rd.item.fewest || len(list) > choice.MaxOptions {
		return nil, p.unexpected(value, fmt.Sprintf("a list of %d to %d options", rd.item.fewest, choice.MaxOptions))
	}
	options := make([]string, len(list))
	for i, option := range list {
		var ok bool
		if options[i], ok = textOf(option); !ok {
			return nil, p.errorf("option %s is %s, expected a text", release.Letter(i), show(option))
		}
	}
	return options, nil
}
