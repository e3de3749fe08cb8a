package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// An itemSet gathers questions.
type itemSet struct {
	items    []release.Item
	byID     map[string]release.Position
	warnings []release.Finding
}

// addItem adds a record's question. One whose answer cannot be read is kept with none, so that it
// is counted and not scored.
func (rd *reader) addItem(rec record, clipID string) (err error) {
	item := release.Item{ClipID: clipID, Pos: rec.pos}
	question, given, err := rd.value(rd.item.question, rec)
	if err != nil || !given {
		return err // `empty` says that the record has no question
	}
	if item.Question, _ = textOf(question); item.Question == "" {
		return rd.item.question.unexpected(question, "the question's text")
	}
	if item.ID, err = rd.itemID(rec); err != nil {
		return err
	}
	written, err := rd.options(rec)
	if err != nil {
		return err
	}
	if written != nil {
		texts, _ := choice.Unletter(written)
		item.Options = choice.Options(texts)
	}
	if item.Groups, err = rd.groups(rec); err != nil {
		return err
	}
	hasSplit := slices.ContainsFunc(item.Groups, func(g release.Group) bool { return g.By == bySplit })
	if split, _ := rd.text(rd.clip.split, rec); split != "" && !hasSplit { // a fault in it was reported with the clip
		item.Groups = append(item.Groups, release.Group{By: bySplit, Name: split})
	}
	if item.Notes, err = rd.notes(rec); err != nil {
		return err
	}
	if i := slices.Index(item.Options, release.Option{}); i >= 0 {
		rd.items.warnings = append(rd.items.warnings, rec.pos.Warnf("empty-option", rd.item.options.String(),
			"option %s is empty, and is asked so", release.Letter(i)))
	}
	item.Gold, err = rd.gold(rec, written, item.Options)
	if rd.items.byID == nil {
		rd.items.byID = map[string]release.Position{}
	}
	rd.items.byID[item.ID], rd.items.items = rec.pos, append(rd.items.items, item)
	return err
}

func (rd *reader) itemID(rec record) (string, error) {
	p := rd.item.id
	id, err := rd.text(p, rec)
	switch {
	case err != nil:
		return "", err
	case p == nil:
		name := strings.TrimSuffix(rec.pos.File, ".gz")
		id = strings.TrimSuffix(name, path.Ext(name)) + "_" + strconv.Itoa(rec.number)
	case id == "":
		return "", p.errorf("%s gives nothing, expected the item's id", p.excerpt())
	}
	if first, taken := rd.items.byID[id]; taken {
		return "", &valueError{cmp.Or(p, rd.item.question), "repeated-id",
			fmt.Sprintf("%s is also the id of the item at %s; each item needs an id of its own",
				records.Quote(id), first)}
	}
	return id, nil
}

// options gives the options as they are written, and nil for an open question.
func (rd *reader) options(rec record) ([]string, error) {
	p := rd.item.options
	value, given, err := rd.value(p, rec)
	if err != nil || !given {
		return nil, err
	}
	list, isList := value.([]any)
	if text, _ := value.(string); strings.HasPrefix(text, "[") {
		return nil, p.unexpected(value, "a list; `| frompython` reads one that a cell holds")
	}
	if !isList || len(list) < 2 || len(list) > choice.MaxOptions {
		return nil, p.unexpected(value, fmt.Sprintf("a list of 2 to %d options", choice.MaxOptions))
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

func (rd *reader) gold(rec record, written []string, options []release.Option) ([]string, error) {
	p := rd.item.answer
	value, _, err := rd.value(p, rec)
	if err != nil || value == nil || value == "" {
		return nil, err
	}
	if options == nil {
		texts, ok := textsOf(value)
		if !ok {
			return nil, p.unexpected(value, "a text, or a list of the texts that count as right")
		}
		return distinct(texts), nil
	}
	var matches []int
	if number, isNumber := numberOf(value); isNumber {
		if i, err := strconv.Atoi(strings.TrimSuffix(number, ".0")); err == nil && i >= 0 && i < len(options) {
			matches = []int{i}
		}
	} else if text, isText := textOf(value); isText {
		matches = optionsNamed(text, written, options)
	}
	switch len(matches) {
	case 0:
		expected := fmt.Sprintf("an option's text, a letter from A to %s, or a number from 0 to %d",
			release.Letter(len(options)-1), len(options)-1)
		if text, _ := value.(string); text != "" && strings.Trim(text, ".0123456789") == "" {
			expected += "; a table's cell is a text, which `| tonumber` makes a number"
		}
		return nil, p.unexpected(value, expected)
	case 1:
		return []string{release.Letter(matches[0])}, nil
	}
	return nil, &valueError{p, "ambiguous-answer", fmt.Sprintf(
		"the answer %s is the text of both option %s and option %s, so the item is not scored; change one of them",
		show(value), release.Letter(matches[0]), release.Letter(matches[1]))}
}

// optionsNamed finds the options that an answer names: by their text as written, or else by a
// letter, or else by their text without the letter. To ["A. B", "B. A"], the answer A is the first.
func optionsNamed(answer string, written []string, options []release.Option) (matches []int) {
	for i, text := range written {
		if text == answer {
			matches = append(matches, i)
		}
	}
	if len(matches) > 0 {
		return matches
	}
	if i := choice.Index(strings.ToUpper(strings.Trim(answer, "().")), len(options)); i >= 0 {
		return []int{i}
	}
	for i, option := range options {
		if option.Text == answer {
			matches = append(matches, i)
		}
	}
	return matches
}

func (rd *reader) groups(rec record) (groups []release.Group, err error) {
	err = rd.eachText(rd.item.groups, rec, func(by, name string) {
		groups = append(groups, release.Group{By: by, Name: name})
	})
	return groups, err
}

func (rd *reader) notes(rec record) (notes []release.Note, err error) {
	err = rd.eachText(rd.item.notes, rec, func(label, text string) {
		notes = append(notes, release.Note{Label: label, Text: text})
	})
	return notes, err
}

// eachText goes through an object whose values are texts or lists of them, in the order of its keys.
func (rd *reader) eachText(p *program, rec record, use func(key, text string)) error {
	object, err := rd.object(p, rec)
	if err != nil || object == nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		texts, ok := textsOf(object[key])
		if !ok {
			return p.errorf("%s is %s, expected a text or a list of texts", records.Quote(key), show(object[key]))
		}
		for _, text := range distinct(texts) {
			use(key, text)
		}
	}
	return nil
}
