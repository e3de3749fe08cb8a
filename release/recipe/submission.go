package recipe

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// ReadSubmission reads what Submit wrote. Any JSON object could be one, so it must name an item.
func (b *benchmark) ReadSubmission(file release.File, task string) ([]release.Submitted, error) {
	whole, err := records.Named(file.Path).As(file.Name).JSON()
	if err != nil {
		return nil, err
	}
	own, _ := b.task(task)
	items := make(map[string]*release.Item, len(b.items))
	for i := range b.items {
		if item := &b.items[i]; item.Task == task || items[item.ID] == nil { // tasks may share ids
			items[item.ID] = item
		}
	}
	var members []records.Record
	var broken error
	for member, err := range whole.Elements() {
		if broken = err; err == nil {
			members = append(members, member)
		}
	}
	if !slices.ContainsFunc(members, func(member records.Record) bool { return items[member.Key] != nil }) {
		return nil, release.ErrNoSubmission
	}
	if broken != nil {
		return nil, broken
	}
	answers := make([]release.Submitted, len(members))
	for i, member := range members {
		answers[i] = release.Submitted{ItemID: member.Key, Pos: member.Pos}
		if item := items[member.Key]; item != nil && item.Task == task {
			form := metric.FormOf(own, *item)
			answer, err := submittedAnswer(form, member, b.HasSubmission(task))
			if err == nil && answer != nil && !isOneAnswer(form, answer) {
				err = fmt.Errorf("found %s, expected one answer of the type %s, or null",
					records.Quote(string(member.Data)), typeName(form.Answer))
			}
			if err != nil {
				answers[i].Err = records.BadValue(member.Pos, release.Printable(member.Key), err)
			} else {
				answers[i].Answer = answer
			}
		}
	}
	return answers, nil
}

// isOneAnswer refuses what no reply could have been read as, such as several numbers.
func isOneAnswer(form metric.Form, answer []string) bool {
	given := len(answer)
	if form.Kind == release.Grounded {
		given = len(metric.SpansOf(answer))
	}
	return form.Valid(answer) && (form.Max == 0 || given <= form.Max)
}

// submittedAnswer undoes answerValue. Where the recipe has a shape of its own, it takes an option's letter too.
func submittedAnswer(form metric.Form, member records.Record, letters bool) ([]string, error) {
	var text *records.ID
	isText := member.Decode(&text) == nil
	switch {
	case isText && text == nil:
		return nil, nil
	case form.Answer == choice.One && letters && isText && choice.Index(string(*text), form.Options) >= 0:
		return []string{string(*text)}, nil
	case form.Answer == choice.One:
		return choice.Submitted(member.Data, form.Options)
	case form.Kind == release.Letters && member.Data[0] != '[':
		return nil, fmt.Errorf("found %s, expected a list of options' positions from 0, or null",
			records.Quote(string(member.Data)))
	case form.Kind == release.Letters:
		var chosen []string
		for position, err := range member.Elements() {
			var letter []string
			if err == nil {
				letter, err = choice.Submitted(position.Data, form.Options)
			}
			if chosen = append(chosen, letter...); err != nil {
				return nil, err
			}
		}
		slices.Sort(chosen)
		return chosen, nil
	case form.InWords() && isText:
		return []string{string(*text)}, nil
	case form.InWords():
		return nil, fmt.Errorf("found %s, expected the answer's text or null", records.Quote(string(member.Data)))
	}
	answer, err := form.Decode(member.Data)
	if err != nil {
		return nil, fmt.Errorf("found %w", err)
	}
	return answer, nil
}

func (b *benchmark) ReadableSubmission(task string) string {
	_, spec := b.task(task)
	if spec == nil || spec.submission == nil {
		return "." + formatJSON
	}
	if i := slices.IndexFunc(spec.submission, isReadableShape); i >= 0 {
		return "." + spec.submission[i].name
	}
	return ""
}

func isReadableShape(s setting) bool { return s.prompt.text == usualSubmissions[0].prompt.text }

// withReadableShape adds the usual shape to a recipe's own, under a format that those leave free. Only programs know
// what the others mean, so an author could not import them.
func withReadableShape(shapes []setting) []setting {
	for _, format := range []string{formatJSON, formatJSONL} {
		if shapes != nil && !slices.ContainsFunc(shapes, func(s setting) bool { return s.name == format || isReadableShape(s) }) {
			return append(slices.Clone(shapes), setting{format, usualSubmissions[0].prompt})
		}
	}
	return shapes
}
