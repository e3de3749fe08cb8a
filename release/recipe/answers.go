package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// An answerColumn is the answers of one file. Those that name an option wait until all are read, since
// "A" may be a letter or a text, and 2 a position or a text.
type answerColumn struct {
	file    string
	tally   choice.Column
	choices []givenAnswer
	given   int // answers of any kind, good or bad

	fields         fieldTracker
	samples        []sample // of the records with no answer
	allowsWithheld bool     // the program gave `empty`, which says that a record may have none
}

// A givenAnswer is the answer to a question with options.
type givenAnswer struct {
	choice.Answer
	item     int
	value    any
	isString bool // and so no position, unless the recipe says so
	reported bool // it names no option in any form
}

// addAnswer reads the answer to an item, whose options were written so.
func (rd *itemReader) addAnswer(rec record, index int, written []string) (err error) {
	p, item, column := rd.item.answer, &rd.items.items[index], rd.items.answers[len(rd.items.answers)-1]
	column.fields.observe(rec.value)
	value, given, err := rd.value(p, rec)
	if err != nil && isLimit(err) {
		return err
	}
	// tonumber fails on a blank cell, and tostring makes a word of null.
	blank := (err != nil || value == "null") && column.fields.areBlank(rec.value)
	if text, isText := textOf(value); blank || err == nil && (value == nil || isText && text == "") {
		column.allowsWithheld = column.allowsWithheld || !given && !blank
		if len(column.samples) < maxSamples {
			column.samples = append(column.samples, sample{rec.value, written})
		}
		return nil
	}
	column.given++
	switch {
	case err != nil:
	case item.Answer.Kind == release.Grounded && item.Spans == nil:
		err = p.errorf("the item has an answer, and item.spans gives no span for it")
	case item.Answer.Kind == release.Letters && item.Answer.Max != 1:
		err = rd.addChoices(column, index, value, written)
	case written != nil:
		err = rd.addChoice(column, index, value, written)
	default:
		item.Gold, err = goldOf(p, item.Answer.Kind, value)
	}
	item.BadGold = err != nil
	return err
}

var letterList = regexp.MustCompile(`^[A-Z](?:[,; ]*[A-Z])+$`)

// addChoices reads a list of the right options, or their letters in one text such as "A, C".
func (rd *itemReader) addChoices(column *answerColumn, index int, value any, written []string) error {
	list := listOf(value)
	if text, _ := textOf(value); letterList.MatchString(text) && choice.ReadAnswer(text, written).Texts == nil {
		list = nil
		for _, c := range text {
			if c >= 'A' {
				list = append(list, string(c))
			}
		}
	}
	if len(list) == 0 {
		return rd.noOption(value, len(written))
	}
	for _, each := range list {
		if err := rd.addChoice(column, index, each, written); err != nil {
			return err
		}
	}
	return nil
}

func (rd *itemReader) addChoice(column *answerColumn, index int, value any, written []string) error {
	text, ok := textOf(value)
	if !ok {
		return rd.noOption(value, len(written))
	}
	_, isString := value.(string)
	if item := &rd.items.items[index]; rd.item.inQuestion && item.Labels != nil && len(item.Labels[0]) > 1 && isString {
		// The options are written as lines such as "Option 1: tea", of which the answer may be either part.
		for _, parts := range [][]string{item.Labels, optionTexts(*item)} {
			if i := slices.Index(parts, text); i >= 0 && !slices.Contains(parts[i+1:], text) {
				text = written[i]
			}
		}
	}
	a := givenAnswer{
		Answer: choice.ReadAnswer(text, written), item: index, value: value,
		isString: isString && rd.item.answerIs != choice.ByPosition,
	}
	a.reported = a.Texts == nil && a.Letter < 0 && (a.isString || a.Position() < 0)
	column.tally.Add(a.Answer)
	if column.choices = append(column.choices, a); a.reported {
		return rd.noOption(value, len(written))
	}
	return nil
}

func optionTexts(item release.Item) []string {
	texts := make([]string, len(item.Options))
	for i, option := range item.Options {
		texts[i] = option.Text
	}
	return texts
}

const toNumber = "; a table's cell is a text, which `| tonumber` makes a number"

func (rd *itemReader) noOption(value any, count int) error {
	expected := fmt.Sprintf("an option's text, a letter from A to %s, or a number from 0 to %d",
		release.Letter(count-1), count-1)
	if text, _ := value.(string); text != "" && strings.Trim(text, ".0123456789") == "" {
		expected += toNumber
	}
	p := rd.item.answer
	return p.errorf("bad answer: %s gives %s, expected %s", p.quoted(), show(value), expected)
}

// resolveAnswers gives the items with options their gold. A file whose answers do not show their form
// is read as the release's other files are.
func (rd *itemReader) resolveAnswers() {
	var all choice.Column
	for _, column := range rd.items.answers {
		for _, a := range column.choices {
			all.Add(a.Answer)
		}
	}
	for _, column := range rd.items.answers {
		r := answerReader{*rd.item, &column.tally, &column.tally}
		if column.tally.HasNoEvidence() {
			r.evidence = &all
		}
		if rd.isPublished() {
			r.answerIs = choice.ByPosition
		}
		shifted := rd.reportShift(column, r, &all)
		for _, a := range column.choices {
			item := &rd.items.items[a.item]
			if a.reported || shifted && a.IsNumber {
				item.BadGold = true
			} else if option, fault := r.option(a); fault != nil {
				item.BadGold = true
				rd.release.Findings = append(rd.release.Findings,
					item.Pos.Errorf(fault.rule, fault.program.String(), "%s", fault.message))
			} else {
				item.Gold = append(item.Gold, release.Letter(option))
			}
		}
	}
	for i := range rd.items.items {
		switch item := &rd.items.items[i]; {
		case item.BadGold:
			item.Gold = nil // one of several options was bad
		case item.Answer.Kind == release.Letters:
			slices.Sort(item.Gold)
			item.Gold = slices.Compact(item.Gold)
		case item.Answer.Kind == release.Grounded && item.Gold != nil:
			item.Gold = append(item.Gold, spanTexts(item.Spans)...)
		}
	}
}

// isPublished reports whether WithoutGold wrote the recipe. Its answers are positions, or all withheld.
func (r *Recipe) isPublished() bool {
	return strings.Contains(r.Text, publishedClipKeys) && strings.Contains(r.Text, publishedItemKeys)
}

// reportShift reports whether a file's positions do not count from 0. Those that happen to be in
// range would name the wrong options.
func (rd *itemReader) reportShift(column *answerColumn, r answerReader, all *choice.Column) bool {
	base := column.tally.Base()
	if base == 0 && !column.tally.HasFirst() && all.Base() == 1 {
		base = 1
	}
	form := cmp.Or(r.answerIs, r.evidence.PositionOrText())
	if base == 0 || form == choice.ByText || form == choice.ByLetter {
		return false
	}
	var numbers []givenAnswer
	for _, a := range column.choices {
		if a.IsNumber {
			numbers = append(numbers, a)
		}
	}
	if 2*len(numbers) <= len(column.choices) || len(rd.items.items) == 1 {
		return false // stray numbers, which are bad answers by themselves
	}
	cause, fix := choice.CountsFromOne, "| tonumber - 1"
	if base < 0 {
		cause, fix = "are one too low: they start at -1, and never reach the last option", "| tonumber + 1"
	}
	p := rd.item.answer
	rd.release.Findings = append(rd.release.Findings, release.Position{File: column.file}.Errorf(
		release.RuleUnreadAnswers, p.String(), "the answers that %s gives %s. A position counts from 0, so none is "+
			"scored; end the program with `%s`", p.quoted(), cause, fix))
	return true
}

// An answerReader decides which option each of a file's answers names.
type answerReader struct {
	itemPrograms
	own, evidence *choice.Column // the file's answers, and those that decide its form
}

// formOf is the form in which an answer is read, or empty if that is unclear.
func (r answerReader) formOf(a givenAnswer) choice.Form {
	switch {
	case r.answerIs != "":
		return r.answerIs
	case a.IsNumber:
		return r.formOfNumber(a)
	case a.Letter < 0:
		if text, _ := textOf(a.value); len(text) == 1 && r.own.IsAmbiguous() {
			return cmp.Or(r.evidence.LetterOrText(), choice.ByText) // perhaps a letter past the last option
		}
		return choice.ByText
	case !r.own.IsAmbiguous():
		return choice.ByLetter
	case a.Differs() && (!a.Lettered || !r.evidence.HasNoEvidence()):
		return r.evidence.LetterOrText()
	}
	return cmp.Or(r.evidence.LetterOrText(), choice.ByLetter)
}

func (r answerReader) formOfNumber(a givenAnswer) choice.Form {
	decided := r.evidence.PositionOrText()
	switch {
	case decided != "" && (r.own.IsAmbiguous() || r.own.HasNumericTexts()):
		return decided
	case a.isString && (!a.Differs() || r.evidence.HasNoEvidence()):
		return choice.ByText
	case !a.Differs(), !a.isString && pickOf(r.answer.text) == nil: // a number that a program makes is a position
		return choice.ByPosition
	}
	return ""
}

// option is the one that an answer names.
func (r answerReader) option(a givenAnswer) (int, *valueError) {
	fault := func(rule, format string, args ...any) (int, *valueError) {
		return 0, &valueError{r.answer, rule, fmt.Sprintf(format, args...)}
	}
	form, hint := r.formOf(a), ""
	switch {
	case form == "":
		label := choice.ByLetter
		if a.IsNumber {
			label = choice.ByPosition
		}
		other := a.Texts[slices.IndexFunc(a.Texts, func(option int) bool { return option != a.Label() })]
		return fault(ruleAmbiguous, "the answer %s is the %s of option %s and the text of option %s, and the other "+
			"answers do not show which is meant; set %s, or the same with text",
			show(a.value), label, release.Letter(a.Label()), release.Letter(other), fmt.Sprintf(r.advice, label))
	case form == choice.ByLetter && a.Letter >= 0:
		return a.Letter, nil
	case form == choice.ByPosition && a.isString && a.IsNumber:
		hint = toNumber
	case form == choice.ByPosition && a.Position() >= 0:
		return a.Position(), nil
	case form == choice.ByText && len(a.Texts) == 1:
		return a.Texts[0], nil
	case form == choice.ByText && len(a.Texts) > 1:
		return fault(ruleAmbiguous, "the answer %s is the text of both option %s and option %s, so the item is not "+
			"scored; change one of them", show(a.value), release.Letter(a.Texts[0]), release.Letter(a.Texts[1]))
	}
	return fault(records.RuleBadValue, "bad answer: %s gives %s, expected an option's %s, as this file's answers are%s",
		r.answer.quoted(), show(a.value), form, hint)
}

const ruleAmbiguous = "ambiguous-answer"
