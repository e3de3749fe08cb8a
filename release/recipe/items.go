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
	unread   []release.UnreadItem

	answers     []*answerColumn // of each file
	groupFields fieldTracker
	grouped     map[string]bool // for each key of the groups, whether some item has a name for it
}

// addItem adds a record's question. One whose answer cannot be read is kept with none, so that it
// is counted and not scored.
func (rd *reader) addItem(rec record, clipID string) error {
	item, written, err := rd.itemOf(rec, clipID)
	if err != nil {
		return cmp.Or(rd.countUnread(rec), err)
	}
	if item == nil {
		return nil
	}
	rd.items.byID[item.ID], rd.items.items = rec.pos, append(rd.items.items, *item)
	return rd.addAnswer(rec, len(rd.items.items)-1, written)
}

// countUnread counts the question of a record that gives no item. Its error is one that ends the reading.
func (rd *reader) countUnread(rec record) error {
	_, asks, questionErr := rd.value(rd.item.question, rec)
	_, hasOptions, optionsErr := rd.value(rd.item.options, rec)
	split, splitErr := rd.text(rd.clip.split, rec)
	groups, groupsErr := rd.object(rd.item.groups, rec)
	for _, err := range []error{questionErr, optionsErr, splitErr, groupsErr} {
		if err != nil && isLimit(err) {
			return err
		}
	}
	if !asks && questionErr == nil {
		return nil
	}
	grouped, _ := textOf(groups[bySplit])
	lost := release.UnreadItem{Task: taskOpen, Split: cmp.Or(grouped, split), Pos: rec.pos}
	if hasOptions || optionsErr != nil {
		lost.Task = taskQA
	}
	rd.items.unread = append(rd.items.unread, lost)
	return nil
}

// itemOf reads all of a record's item but the answer, and its options as they are written. The item is
// nil for a record that has no question.
func (rd *reader) itemOf(rec record, clipID string) (item *release.Item, written []string, err error) {
	question, given, err := rd.value(rd.item.question, rec)
	if err != nil || !given {
		return nil, nil, err // `empty` says that the record has no question
	}
	item = &release.Item{ClipID: clipID, Pos: rec.pos}
	if item.Question, _ = textOf(question); item.Question == "" {
		return nil, nil, rd.item.question.unexpected(question, "the question's text")
	}
	if item.ID, err = rd.itemID(rec); err != nil {
		return nil, nil, err
	}
	if written, err = rd.options(rec); err != nil {
		return nil, nil, err
	}
	if written != nil {
		texts, _ := choice.Unletter(written)
		item.Options = choice.Options(texts)
	}
	if item.Groups, err = rd.groups(rec); err != nil {
		return nil, nil, err
	}
	split, _ := rd.text(rd.clip.split, rec) // a fault in it was reported with the clip
	if split != "" && item.Group(bySplit) == "" {
		item.Groups = append(item.Groups, release.Group{By: bySplit, Name: split})
	}
	if item.Notes, err = rd.notes(rec); err != nil {
		return nil, nil, err
	}
	if i := slices.Index(item.Options, release.Option{}); i >= 0 {
		rd.items.warnings = append(rd.items.warnings, rec.pos.Warnf("empty-option", rd.item.options.String(),
			"option %s is empty, and models are shown it like that", release.Letter(i)))
	}
	return item, written, nil
}

func (rd *reader) itemID(rec record) (id string, err error) {
	p := rd.item.id
	if p == nil {
		name := strings.TrimSuffix(rec.pos.File, ".gz")
		id = strings.TrimSuffix(name, path.Ext(name)) + "_" + strconv.Itoa(rec.number)
	} else if id, err = rd.requiredText(p, rec, "the item's id"); err != nil {
		return "", err
	}
	if first, taken := rd.items.byID[id]; taken {
		return "", &valueError{cmp.Or(p, rd.item.question), "repeated-id", fmt.Sprintf(
			"%s is also the id of the item at %s; each item needs an id of its own", records.Quote(id), first)}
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

func (rd *reader) groups(rec record) (groups []release.Group, err error) {
	object, err := rd.object(rd.item.groups, rec)
	if err != nil {
		return nil, err
	}
	rd.items.groupFields.observe(rec.value)
	for key, value := range object {
		rd.items.grouped[key] = rd.items.grouped[key] || !isNull(value)
	}
	err = eachText(rd.item.groups, object, func(by, name string) {
		groups = append(groups, release.Group{By: by, Name: name})
	})
	return groups, err
}

func (rd *reader) notes(rec record) (notes []release.Note, err error) {
	object, err := rd.object(rd.item.notes, rec)
	if err != nil {
		return nil, err
	}
	err = eachText(rd.item.notes, object, func(label, text string) {
		notes = append(notes, release.Note{Label: label, Text: text})
	})
	return notes, err
}

// eachText goes through an object whose values are texts or lists of them, in the order of its keys.
func eachText(p *program, object map[string]any, use func(key, text string)) error {
	if object == nil {
		return nil // the usual case, in which sorting would still allocate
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
