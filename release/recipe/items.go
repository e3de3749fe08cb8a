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
)

// An itemSet gathers questions.
type itemSet struct {
	items    []release.Item
	byID     map[string]release.Position
	places   map[string]int // how often the program has given each id
	warnings []release.Finding

	answers     []*answerColumn // of each file
	groupFields fieldTracker
	grouped     map[string]bool // for each key of the groups, whether some item has a name for it
}

// An itemReader gathers the questions of one of a recipe's tasks.
type itemReader struct {
	*reader
	task  *taskSpec
	item  *itemPrograms
	items itemSet
}

func (rd *reader) newItemReader(task *taskSpec) *itemReader {
	return &itemReader{rd, task, &task.item, itemSet{
		byID: map[string]release.Position{}, grouped: map[string]bool{}, groupFields: trackFields(task.item.groups),
		places: map[string]int{},
	}}
}

func (rd *itemReader) startFile(file string) {
	column := &answerColumn{file: file, fields: trackFields(rd.item.answer)}
	column.choices = make([]givenAnswer, 0, cap(rd.items.items)-len(rd.items.items))
	rd.items.answers = append(rd.items.answers, column)
}

// addRecord adds a record's question, if it is one of the task's. clipID is that of the record's clip, if it has one.
func (rd *itemReader) addRecord(rec record, clipID string) error {
	if rd.task.when != nil {
		holds, _, err := rd.value(rd.task.when, rec)
		if err != nil {
			rd.unread = append(rd.unread, release.UnreadItem{Task: rd.task.name, Pos: rec.pos})
		}
		if err != nil || holds == nil || holds == false {
			return rd.report(rec, "", err)
		}
	}
	if own := rd.task.clip; own != nil {
		var err error
		clipID, err = rd.addClip(*own, rec)
		if err := rd.report(rec, clipID, err); err != nil {
			return err
		}
	}
	if clipID == "" {
		return rd.countUnread(rec)
	}
	if clip := rd.clips.byID[clipID]; clip != nil && rd.splitProgram() == nil && rd.task.split != "" {
		clip.Splits = withNew(clip.Splits, rd.task.split)
	}
	return rd.report(rec, "", rd.addItem(rec, clipID))
}

// finish does what has to wait until all records are read.
func (rd *itemReader) finish() error {
	rd.resolveAnswers()
	rd.checkAnswerFields()
	rd.checkGroupFields()
	return rd.addRubrics()
}

// splitProgram is nil where the task names one split for all its items, or none.
func (rd *itemReader) splitProgram() *program { return cmp.Or(rd.task.clip, &rd.clip).split }

// splitOf is empty where the record has no split.
func (rd *itemReader) splitOf(rec record) (string, error) {
	p := rd.splitProgram()
	if p == nil {
		return rd.task.split, nil
	}
	return rd.text(p, rec)
}

// addItem adds a record's question. One whose answer cannot be read is kept with none, so that it
// is counted and not scored.
func (rd *itemReader) addItem(rec record, clipID string) error {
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
func (rd *itemReader) countUnread(rec record) error {
	_, asks, questionErr := rd.value(rd.item.question, rec)
	_, hasOptions, optionsErr := rd.value(rd.item.options, rec)
	split, splitErr := rd.splitOf(rec)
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
	if hasOptions || optionsErr != nil || rd.task.name != "" {
		lost.Task = cmp.Or(rd.task.name, taskQA)
	}
	rd.unread = append(rd.unread, lost)
	return nil
}

// itemOf reads all of a record's item but the answer, and its options as they are written. The item is
// nil for a record that has no question.
func (rd *itemReader) itemOf(rec record, clipID string) (item *release.Item, written []string, err error) {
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
	if written, err = rd.readForm(item, rec); err != nil {
		return nil, nil, err
	}
	if item.Groups, err = rd.groups(rec); err != nil {
		return nil, nil, err
	}
	split, _ := rd.splitOf(rec) // a fault in it was reported with the clip
	if split != "" && item.Group(bySplit) == "" {
		item.Groups = append(item.Groups, release.Group{By: bySplit, Name: split})
	}
	if item.Notes, err = rd.notes(rec); err != nil {
		return nil, nil, err
	}
	if item.Spans, err = rd.spans(rec); err != nil {
		return nil, nil, err
	}
	if i := slices.Index(item.Options, release.Option{}); i >= 0 {
		field := cmp.Or(rd.item.options, rd.item.question).String()
		rd.items.warnings = append(rd.items.warnings, rec.pos.Warnf("empty-option", field,
			"option %s is empty, and models are shown it like that", release.Letter(i)))
	}
	return item, written, nil
}

// maxRepeats is how many items can be numbered under one id.
const maxRepeats = 100

func (rd *itemReader) itemID(rec record) (id string, err error) {
	p := rd.item.id
	if p == nil {
		name := strings.TrimSuffix(rec.pos.File, ".gz")
		id = strings.TrimSuffix(name, path.Ext(name)) + "_" + strconv.Itoa(rec.number)
	} else if id, err = rd.requiredText(p, rec, "the item's id"); err != nil {
		return "", err
	}
	if rd.item.placeRepeats {
		rd.items.places[id]++
		id += "_" + strconv.Itoa(rd.items.places[id]-1)
	}
	for n, given := 2, id; rd.item.numberRepeats && n <= maxRepeats && rd.items.byID[id].File != ""; n++ {
		id = given + "_" + strconv.Itoa(n)
	}
	if first, taken := rd.items.byID[id]; taken {
		return "", &valueError{cmp.Or(p, rd.item.question), "repeated-id", fmt.Sprintf(
			"%s is also the id of the item at %s; each item needs an id of its own", records.Quote(id), first)}
	}
	return id, nil
}

func (rd *itemReader) groups(rec record) (groups []release.Group, err error) {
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

func (rd *itemReader) notes(rec record) (notes []release.Note, err error) {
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
