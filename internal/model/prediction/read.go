package prediction

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A Set is the records of one run.
type Set struct {
	Name    string // the file or files that it comes from
	Run     *Run
	Records []*Record
	// Failed counts the items, of those with a gold answer, whose request a batch reports as failed.
	Failed int
	// FailedBy counts, by chat.Cause, the items with a gold answer whose last request failed, in a
	// batch or in eval.
	FailedBy map[string]int
}

// A File is what a predictions file or a gold.jsonl holds.
type File struct {
	Sets []*Set // in order of appearance
	// Torn is the number of a last line that its writer did not live to finish, or 0.
	Torn int
}

// Read reads lines that benchcut wrote, or those of a toolkit that recognize knows. recognize may be nil.
func Read(path string, recognize release.Recognizer) (*File, error) {
	r := reader{
		path: path, recognize: recognize, groups: map[string][]Group{},
		runs: map[string]*Run{}, sets: map[*Run]*Set{}, seen: map[seenKey]int{}, ranks: map[release.Group]int{},
	}
	var broken error // fatal unless it is the last line, and one of ours
	for record, err := range records.Named(path).AnyLength().Lines() {
		if err != nil || broken != nil {
			return nil, errors.Join(broken, err)
		}
		var l line
		if broken = r.decode(record, &l); broken != nil {
			if !isTorn(record.Data) {
				return nil, broken
			}
			r.file.Torn = record.Pos.Line
		} else if err := r.add(&l, record.Pos.Line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, record.Pos.Line, err)
		}
	}
	if broken != nil && slices.ContainsFunc(r.file.Sets, func(s *Set) bool { return s.Run.Coverage == nil }) {
		return nil, broken // without coverage, nothing would show that the file is short
	}
	return &r.file, countFailures(path, r.file.Sets)
}

// decode reads a line. More than half of one is its run, which comes last and mostly repeats that
// of the line before, so it is not read again.
func (r *reader) decode(record records.Record, l *line) error {
	if head, repeated := bytes.CutSuffix(record.Data, r.lastEnding); repeated && r.lastRun != nil {
		r.short = append(append(r.short[:0], head...), "}}"...)
		if (records.Record{Data: r.short}).Decode(l) == nil && l.Own != nil && l.Own.Run == nil {
			l.Own.Run = r.lastRun
			return nil
		}
		*l = line{}
	}
	err := record.Decode(l)
	if err == nil && l.Own != nil {
		r.lastRun, r.lastEnding = l.Own.Run, fmt.Appendf(nil, `,"run":%s}}`, l.Own.Run)
	}
	return err
}

// isTorn reports whether a line is the start of one of ours. Nothing else may be cut off a file.
func isTorn(line []byte) bool {
	n := min(len(line), len(opening))
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return string(line[:n]) == opening[:n] && errors.Is(err, io.ErrUnexpectedEOF)
}

type reader struct {
	path   string
	file   File
	runs   map[string]*Run    // by their text, which most lines repeat
	groups map[string][]Group // likewise
	sets   map[*Run]*Set
	seen   map[seenKey]int
	ranks  map[release.Group]int

	recognize                  release.Recognizer
	lastRun, lastEnding, short []byte // see decode
}

type seenKey struct {
	set  *Set
	item Key
}

func (r *reader) add(l *line, number int) error {
	switch {
	case l.ItemID == "" && l.CustomID != "":
		return fmt.Errorf(
			"this is a batch's file, not predictions; score its results with %s and the pack's gold.jsonl", goldOption)
	case l.ItemID == "":
		return errors.New("the line has no item_id, so it is no prediction")
	case l.Gold == nil && l.Answer == nil:
		return errors.New("the line has neither gold nor answer, so it cannot be scored")
	}
	rec := &Record{ItemID: l.ItemID, RequestID: l.CustomID, Answered: l.Pred != nil, Reasoning: l.Reasoning}
	if l.Raw != nil {
		rec.Raw = *l.Raw
	}
	decode := decodeAnswer
	if l.Own != nil {
		if err := r.own(rec, l.Own); err != nil {
			return err
		}
		if rec.Run.Task.Answer.Kind == release.Open {
			decode = decodeTexts
		}
	}
	var err error
	if rec.Gold, err = decode("gold", l.Gold); err == nil && rec.Gold == nil {
		rec.Gold, err = decode("answer", l.Answer)
	}
	if err == nil {
		rec.Pred, err = decode("pred", l.Pred)
	}
	if err == nil && l.Own == nil {
		if rec.Gold == nil {
			return nil // toolkits leave these out too
		}
		err = r.foreign(rec, l.Dimension)
	}
	if err == nil {
		err = rec.check()
	}
	if err != nil {
		return err
	}
	if form := rec.Run.Task.Answer; form.Kind == release.Letters && form.Max > 1 {
		rec.Pred = rec.Pred[:min(len(rec.Pred), form.Max)]
	}
	return r.keep(rec, number)
}

func (r *reader) own(rec *Record, o *own) error {
	if o.Format > Format {
		return fmt.Errorf("the line has format %d, and this benchcut reads up to format %d; use a newer one",
			o.Format, Format)
	}
	if rec.Run = r.runs[string(o.Run)]; rec.Run == nil {
		if err := (records.Record{Data: o.Run}).Decode(&rec.Run); err != nil || rec.Run == nil || o.Format < 1 {
			return errDamaged
		}
		if err := rec.Run.Task.check(); err != nil {
			return err
		}
		r.runs[string(o.Run)] = rec.Run
	}
	if o.Item == nil {
		return errDamaged
	}
	rec.Item = o.Item.Item
	if rec.Groups = r.groups[string(o.Item.Groups)]; rec.Groups == nil && o.Item.Groups != nil {
		if err := (records.Record{Data: o.Item.Groups}).Decode(&rec.Groups); err != nil {
			return errDamaged
		}
		r.groups[string(o.Item.Groups)] = slices.Clip(rec.Groups)
	}
	return nil
}

func (r *reader) foreign(rec *Record, dimension string) error {
	if r.recognize == nil {
		return fmt.Errorf("benchcut did not write this prediction for %s", records.Quote(rec.ItemID))
	}
	kind, task, item, ok := r.recognize(rec.ItemID, dimension, rec.Gold)
	if !ok {
		return fmt.Errorf("neither benchcut nor the toolkit of a benchmark that it knows wrote this prediction for %s",
			records.Quote(rec.ItemID))
	}
	key := kind + " " + task.Name
	if r.runs[key] == nil {
		r.runs[key] = &Run{Benchmark: kind, Task: TaskOf(task)}
	}
	rec.Run = r.runs[key]
	rec.Item = Item{Clip: item.ClipID, Options: len(item.Options), Slots: 1}
	for _, group := range item.Groups {
		if _, known := r.ranks[group]; !known {
			r.ranks[group] = len(r.ranks)
		}
		rec.Groups = append(rec.Groups, Group{Group: group, Rank: r.ranks[group]})
	}
	return nil
}

func (r *reader) keep(rec *Record, number int) error {
	set := r.setOf(rec.Run)
	if first, repeated := r.seen[seenKey{set, rec.Key()}]; repeated {
		return fmt.Errorf("item %s is on line %d too; keep one, or keep two runs in two files",
			records.Quote(rec.ItemID), first)
	}
	r.seen[seenKey{set, rec.Key()}] = number
	if rec.Run.Wording != "" || set.Run.Wording == "" {
		set.Run = rec.Run // the latest coverage
	}
	set.Records = append(set.Records, rec)
	return nil
}

func (r *reader) setOf(run *Run) *Set {
	if set := r.sets[run]; set != nil {
		return set
	}
	i := slices.IndexFunc(r.file.Sets, func(s *Set) bool { return s.Run.Same(run) })
	if i < 0 {
		i, r.file.Sets = len(r.file.Sets), append(r.file.Sets, &Set{Name: r.path, Run: run})
	}
	r.sets[run] = r.file.Sets[i]
	return r.file.Sets[i]
}
