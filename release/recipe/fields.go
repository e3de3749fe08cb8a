package recipe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// This file finds misspelt columns, for which jq gives null as it does for a value that is withheld.

const ruleUnknownColumn = "unknown-column"

var fieldName = regexp.MustCompile(`\.([A-Za-z_]\w*)|\.\[?"([^"\\]+)"`)

// fields are the names that the program seems to pick.
func (p *program) fields() (names []string) {
	for _, m := range fieldName.FindAllStringSubmatch(p.text, -1) {
		names = append(names, m[1]+m[2])
	}
	return names
}

// shorthand matches the members of an object such as {type, level}.
var shorthand = regexp.MustCompile(`[{,]\s*([A-Za-z_]\w*)\s*(?:[,}]|$)`)

// A fieldTracker notes which of a program's fields the records have.
type fieldTracker struct {
	fields, absent []string
	first          any // record
}

func trackFields(p *program) fieldTracker {
	if p == nil {
		return fieldTracker{}
	}
	fields := p.fields()
	// A comma ends one member and starts the next, and matches cannot overlap.
	for _, m := range shorthand.FindAllStringSubmatch(strings.ReplaceAll(p.text, ",", ",,"), -1) {
		if m[1] != "null" {
			fields = append(fields, m[1])
		}
	}
	fields = distinct(fields)
	return fieldTracker{fields: fields, absent: slices.Clone(fields)}
}

func (w *fieldTracker) observe(record any) {
	if w.first == nil {
		w.first = record
	}
	if len(w.absent) > 0 {
		eachKey(record, keyDepth, func(key string) {
			w.absent = slices.DeleteFunc(w.absent, func(name string) bool { return name == key })
		})
	}
}

// areBlank reports whether a record has nothing in any of the fields.
func (w *fieldTracker) areBlank(record any) bool {
	object, isObject := record.(map[string]any)
	return isObject && len(w.fields) > 0 && !slices.ContainsFunc(w.fields, func(name string) bool {
		return object[name] != nil && object[name] != ""
	})
}

// keyDepth is how far into a record its fields are looked for.
const keyDepth = 3

// eachKey goes through the keys of the objects in a value, and of only the first in a list.
func eachKey(value any, depth int, use func(string)) {
	if depth == 0 {
		return
	}
	switch v := value.(type) {
	case []any:
		if len(v) > 0 {
			eachKey(v[0], depth-1, use)
		}
	case map[string]any:
		for key, member := range v {
			use(key)
			eachKey(member, depth-1, use)
		}
	}
}

// isNull is also true of null that a program made a text of.
func isNull(value any) bool { return value == nil || value == "null" }

// unused lists the keys of a value that no program names.
func (rd *itemReader) unused(value any) []string {
	keys := map[string]bool{}
	eachKey(value, keyDepth, func(key string) { keys[key] = true })
	for _, name := range slices.Concat(rd.columns, rd.items.groupFields.fields) {
		delete(keys, name)
	}
	return slices.Sorted(maps.Keys(keys))
}

// A sample is a record, and its options as they are written.
type sample struct {
	record  any
	options []string
}

const maxSamples = 50

// answerName matches what columns of answers are called, in lower case and without punctuation.
var answerName = regexp.MustCompile(`^(?:(?:correct|right|gold|gt|true)?(?:answers?|ans|label)|` +
	`(?:correct|right|gold|gt)(?:choice|option)?|groundtruth|solution)(?:index|idx|id|key|letter|text)?$`)

func plainName(name string) string { return notInName.ReplaceAllString(strings.ToLower(name), "") }

// checkAnswerFields distinguishes answers that were not read from withheld ones.
func (rd *itemReader) checkAnswerFields() {
	p, given, good := rd.item.answer, 0, 0
	if p == nil || rd.isPublished() {
		return
	}
	for _, column := range rd.items.answers {
		given += column.given
	}
	for _, column := range rd.items.answers {
		if column.given == 0 && len(column.samples) > 0 {
			rd.checkUnanswered(column, given > 0)
		}
	}
	for _, item := range rd.items.items {
		good += len(item.Gold)
	}
	if good == 0 && given > 1 && 2*given > len(rd.items.items) && rd.release.CheckAnswers() == nil {
		rd.release.Findings = append(rd.release.Findings, release.Position{File: rd.items.items[0].Pos.File}.Errorf(
			release.RuleUnreadAnswers, p.String(),
			"none of the %d answers that %s gives can be used, and validate gives the reason for each; "+
				"fix the program, or make it give null where answers are withheld", given, p.quoted()))
	}
}

// checkUnanswered looks for the reason why a file has no answer at all.
func (rd *itemReader) checkUnanswered(column *answerColumn, othersHaveAnswers bool) {
	p, pos, first := rd.item.answer, release.Position{File: column.file}, column.samples[0].record
	names := rd.unused(first)
	unused := slices.Clone(names)
	if strings.Contains(p.text, "$") {
		for _, side := range rd.variables[firstSide:] {
			column.fields.observe(side)
			names = append(names, rd.unused(side)...)
		}
	}
	absent := column.fields.absent
	if cells, _ := first.([]any); cells != nil && picksCell.MatchString(strings.TrimSpace(p.text)) {
		if _, within := p.shortcut(first); !within && !othersHaveAnswers {
			rd.markAnswersUnread(column,
				"%s gives no answer, as a row's cells are .[0] to .[%d]; %s", p.quoted(), len(cells)-1, withheldAdvice)
		}
	}
	if len(absent) == 0 {
		return
	}
	// If the recipe reads answers in other files, or expects none, only a similar name suggests a mistake.
	near, expectsNone := similarNames(absent, names), othersHaveAnswers || rd.isBuiltIn() || column.allowsWithheld
	if near == nil && !expectsNone {
		near = slices.DeleteFunc(unused, func(name string) bool { return !holdsAnswers(name, column.samples) })
	}
	cause := fmt.Sprintf("%s gives no answer, as no record has %s", p.quoted(), anyOf(absent))
	switch {
	case len(near) > 0:
		rd.markAnswersUnread(column,
			"%s; did you mean %s? Correct the name, or leave item.answer out if the answers are withheld",
			cause, anyOf(near))
	case !expectsNone:
		rd.items.warnings = append(rd.items.warnings, pos.Warnf(ruleUnknownColumn, p.String(),
			"%s, so all count as withheld; the first is %s. Correct the name; %s", cause, show(first), withheldAdvice))
	}
}

// markAnswersUnread reports that a file's answers were not read, so that its items do not count as withheld.
func (rd *itemReader) markAnswersUnread(column *answerColumn, format string, args ...any) {
	rd.release.Findings = append(rd.release.Findings,
		release.Position{File: column.file}.Errorf(release.RuleUnreadAnswers, rd.item.answer.String(), format, args...))
	for i := range rd.items.items {
		if item := &rd.items.items[i]; item.Pos.File == column.file {
			item.BadGold = true
		}
	}
}

const withheldAdvice = "if the answers are withheld, end the program with `// empty`"

// holdsAnswers reports whether a column is called as answers are, or names an option in every sample.
func holdsAnswers(name string, samples []sample) bool {
	filled, naming := 0, 0
	for _, s := range samples {
		value := fieldsOf(s.record)[name]
		if value != nil && value != "" {
			filled++
		}
		text, _ := textOf(value)
		if a := choice.ReadAnswer(text, s.options); text != "" && (a.Letter >= 0 || a.Texts != nil) {
			naming++
		}
	}
	return filled > 0 && answerName.MatchString(plainName(name)) || naming == len(samples)
}

// checkGroupFields warns of a key of the groups that a misspelt column leaves empty.
func (rd *itemReader) checkGroupFields() {
	p, watch := rd.item.groups, rd.items.groupFields
	isFilled := len(rd.items.grouped) > 0 && !slices.Contains(slices.Collect(maps.Values(rd.items.grouped)), false)
	if len(watch.absent) == 0 || len(rd.items.items) == 0 || isFilled || rd.isPublished() {
		return
	}
	advice := "the first is " + show(watch.first)
	if near := similarNames(watch.absent, rd.unused(watch.first)); near != nil {
		advice = "did you mean " + anyOf(near) + "?"
	} else if rd.isBuiltIn() {
		return
	}
	rd.items.warnings = append(rd.items.warnings, release.Position{File: rd.items.items[0].Pos.File}.Warnf(
		ruleUnknownColumn, p.String(), "no record has %s, so scores are not broken down by it; %s",
		anyOf(watch.absent), advice))
}

// anyOf quotes up to three names.
func anyOf(names []string) string {
	var texts []string
	for _, name := range names[:min(3, len(names))] {
		texts = append(texts, records.Quote(name))
	}
	return strings.Join(texts, " or ")
}

// similarNames lists the names that one of wanted may be a misspelling of.
func similarNames(wanted, names []string) (near []string) {
	for _, name := range names {
		if slices.ContainsFunc(wanted, func(w string) bool {
			a, b := []rune(strings.ToLower(w)), []rune(strings.ToLower(name))
			return withinEdits(a, b, min(2, max(len(a), len(b))/3))
		}) {
			near = append(near, name)
		}
	}
	return near
}

// withinEdits reports whether so many letters added, dropped, changed or swapped make b of a.
func withinEdits(a, b []rune, edits int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || edits == 0 {
		return len(a)+len(b) <= edits
	}
	edits--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b, edits) || withinEdits(a, b[1:], edits) || withinEdits(a[1:], b[1:], edits) ||
		swapped && withinEdits(a[2:], b[2:], edits)
}
