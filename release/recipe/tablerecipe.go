package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// A TableRecipe is an adapter's recipe for one table. Its programs see each row under the adapter's
// field names, and findings name the table's own columns, since the user has not seen the programs.
type TableRecipe struct {
	// Text is the clip and the item of a recipe. The clip may also have a source. The item's programs
	// also see .clip_id, and its groups may give several objects. A program that picks no field of
	// Columns is left out.
	Text string
	// Helpers are more jq functions, each of a cell's text.
	Helpers map[string]func(string) string
	// Columns are the table's columns for each field. Several give a list.
	Columns map[string][]string
	// Answers is letter, text, index0 or index1. If it is empty, the answers are letters or texts.
	Answers string
	// AnswersAdvice tells the user how to set Answers to the value of its one %q.
	AnswersAdvice string
}

// A joinedRow is what a TableRecipe makes of a row. With an error, it has at most the clip's id and
// the item's groups.
type joinedRow struct {
	clip      release.Clip
	item      release.Item
	answer    givenAnswer
	idProgram *program
	err       error
}

func (t TableRecipe) compile(table *Table) (*Recipe, error) {
	r, err := parse("the recipe for "+table.Header.Pos.File, t.Text, false)
	if err != nil {
		return nil, err
	}
	for _, p := range r.programs {
		p.helpers, p.skipped = t.Helpers, true
		if pick, name, _ := strings.Cut(p.text, " | "); t.Helpers[name] != nil {
			p.shortcut = shortcutOf(pick).then(t.Helpers[name])
		}
		for _, field := range slices.Backward(p.fields()) {
			if columns := t.Columns[field]; len(columns) > 0 {
				p.column, p.skipped = columns[0], false
			}
		}
	}
	return r, nil
}

// read also returns the findings about the table as a whole.
func (t TableRecipe) read(table *Table) (rows []*joinedRow, findings []release.Finding, err error) {
	r, err := t.compile(table)
	if err != nil {
		return nil, nil, err
	}
	source := table.rows(slices.Concat(slices.Collect(maps.Values(t.Columns))...))
	rd := &reader{Recipe: r, variables: []any{nil}}
	var made []*joinedRow
	var tally choice.Column
	err = sandboxed(func(s *sandbox) error {
		rd.sandbox = s
		for row, err := range source {
			joined := new(joinedRow)
			if object, isObject := row.value.(map[string]any); err == nil && isObject {
				s.startRow(row.pos.Line, row.size)
				err = rd.readJoined(joined, row.pos, t.fieldsOf(object), &tally)
				s.idle()
			} else if err == nil {
				err = failure(row.pos, records.RuleSyntax, "", notAnObject)
			}
			if isLimit(err) {
				return err
			}
			joined.err, made = atRow(row.pos, err), append(made, joined)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if r.item != nil {
		findings = t.setGold(made, r.item.answer, &tally, table.Header.Pos)
	}
	return made, findings, nil
}

// fieldsOf renames a row's columns. A list drops the empty cells at its end, where rows have fewer
// options than the table has columns for.
func (t TableRecipe) fieldsOf(row map[string]any) map[string]any {
	fields := make(map[string]any, len(t.Columns))
	for field, columns := range t.Columns {
		if len(columns) == 1 {
			fields[field] = row[columns[0]]
			continue
		}
		cells, filled := make([]any, len(columns)), 0
		for i, column := range columns {
			if cells[i] = row[column]; cellText(cells[i]) != "" {
				filled = i + 1
			}
		}
		fields[field] = cells[:filled]
	}
	return fields
}

// atRow gives a program's error the position of its row.
func atRow(pos release.Position, err error) error {
	if bad, ok := errors.AsType[*valueError](err); ok {
		return failure(pos, bad.rule, bad.program.String(), "%s", bad.message)
	}
	return err
}

func (rd *reader) readJoined(row *joinedRow, pos release.Position, fields map[string]any, tally *choice.Column) error {
	rec := record{pos: pos, value: fields}
	clipErr := rd.readClipPart(&row.clip, rec)
	if rd.item == nil {
		return clipErr
	}
	fields["clip_id"] = row.clip.ID
	item, questionErr := rd.questionOf(rec, row.clip.ID)
	if item != nil {
		row.item, row.idProgram = *item, rd.item.id
		row.item.Notes, questionErr = rd.notes(rec)
	}
	answerErr := rd.readChoices(row, rec, tally) // a bad row's answer also tells the form of the others
	groupsErr := rd.each(rd.item.groups, rec.value, rd.variables, func(value any) error {
		object, _ := value.(map[string]any)
		groups, err := groupsIn(rd.item.groups, object)
		row.item.Groups = append(row.item.Groups, groups...)
		return err
	})
	return cmp.Or(groupsErr, questionErr, answerErr, clipErr)
}

// readClipPart reads what a row says of its clip. What it does not say stays zero.
func (rd *reader) readClipPart(clip *release.Clip, rec record) error {
	var errs [6]error
	clip.Pos = rec.pos
	clip.ID, errs[0] = rd.requiredText(rd.clip.id, rec, "the video's name")
	clip.YouTubeID, errs[1] = rd.text(rd.clip.youTube, rec)
	clip.URL, errs[2] = rd.text(rd.clip.url, rec)
	clip.LocalFile, errs[3] = rd.text(rd.clip.file, rec)
	clip.Source, errs[4] = rd.text(rd.clip.source, rec)
	if errs[5] = rd.readSpan(clip, rec); clip.EndIsLimit {
		clip.End, clip.EndIsLimit = 0, false
	}
	return cmp.Or(errs[:]...)
}

func (rd *reader) readChoices(row *joinedRow, rec record, tally *choice.Column) error {
	written, err := rd.options(rec)
	if err != nil {
		return err
	}
	text, err := rd.requiredText(rd.item.answer, rec, "the answer")
	options, lettered := choice.Unletter(written)
	row.item.Options = choice.Options(options)
	row.answer = givenAnswer{Answer: choice.ReadAnswer(text, written, options), value: text, lettered: lettered}
	tally.Add(row.answer.Answer)
	if i := slices.Index(options, ""); i >= 0 && err == nil {
		return rd.item.options.errorf("option %s is empty", release.Letter(i))
	}
	return err
}

// setGold reads the rows' answers, all in one form. It returns a finding if the positions count from
// another number than Answers says; those that happen to be in range would name the wrong options.
func (t TableRecipe) setGold(
	rows []*joinedRow, p *program, tally *choice.Column, header release.Position,
) []release.Finding {
	cause, meant := "", ""
	switch {
	case tally.Len() < 2: // one answer is a bad row, not a pattern
	case t.Answers == "index0" && tally.Base() == 1:
		cause, meant = countsFromOne, "index1"
	case t.Answers == "index1" && tally.HasFirst() && !tally.ReachesCount():
		cause, meant = "count from 0: they have a 0, and never reach the number of options", "index0"
	}
	for _, row := range rows {
		if row.err != nil {
			continue
		}
		option, err := t.optionOf(row.answer, p, tally)
		if row.err, row.item.BadGold = atRow(row.item.Pos, err), cause != ""; cause == "" {
			row.item.Gold = []string{release.Letter(option)}
		}
	}
	if cause == "" {
		return nil
	}
	return []release.Finding{header.Errorf(release.RuleUnreadAnswers, p.String(),
		"the answers %s. None is scored; set %s", cause, fmt.Sprintf(t.AnswersAdvice, meant))}
}

func (t TableRecipe) optionOf(a givenAnswer, p *program, tally *choice.Column) (int, error) {
	r := answerReader{
		program: p, declared: choice.Form(t.Answers), own: tally, evidence: tally, advice: t.AnswersAdvice,
	}
	expected := fmt.Sprintf("a letter from A to %s or an option's text, in the same form as the other answers",
		release.Letter(a.Count-1))
	switch t.Answers {
	case "index0":
		r.declared, expected = choice.ByPosition, fmt.Sprintf("a number from 0 to %d", a.Count-1)
	case "index1":
		r.declared, expected = choice.ByPosition, fmt.Sprintf("a number from 1 to %d", a.Count)
		a.Number--
	case "letter":
		expected = "a letter from A to " + release.Letter(a.Count-1)
	case "text":
		expected = "an option's text"
	default:
		if a.IsNumber {
			return 0, p.errorf("found %s, and a number may count from 0 or from 1; set %s, or %q",
				a.value, fmt.Sprintf(t.AnswersAdvice, "index0"), "index1")
		}
	}
	switch option, fault := r.option(a); {
	case fault == nil:
		return option, nil
	case fault.rule == ruleAmbiguous:
		return 0, fault
	}
	return 0, p.unexpected(a.value, expected)
}
