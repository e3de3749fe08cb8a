package prediction

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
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
	// Torn is the number of the last line if it is truncated, as by a killed writer, or else 0.
	Torn int
}

// Read reads lines that benchcut wrote, or those of a toolkit that recognize knows. recognize may be nil.
func Read(path string, recognize release.Recognizer) (*File, error) {
	return newReader(path, recognize).read()
}

// ReadGold reads a pack's gold.jsonl.
func ReadGold(path string) ([]*Set, error) {
	file, err := Read(path, nil)
	if err != nil {
		return nil, err
	}
	if file.Torn > 0 {
		return nil, fmt.Errorf("%s:%d: the line is truncated; run pack again", path, file.Torn)
	}
	return file.Sets, nil
}

// ReadToResume is Read for a file that may be rewritten.
func ReadToResume(path string) (*File, error) {
	r := newReader(path, nil)
	r.keepLines = true
	return r.read()
}

// AsidePath names the file that keeps the replies which a predictions file no longer needs, such as
// those to a question that was edited. Its lines are a predictions file's, and an item may have several.
func AsidePath(predictions string) string { return predictions + ".aside" }

// ReadAside reads the replies that were set aside from a predictions file, if there are any.
func ReadAside(predictions string) ([]*Record, error) {
	path := AsidePath(predictions)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r := newReader(path, nil)
	r.keepLines, r.repeats = true, true
	file, err := r.read()
	if err != nil {
		return nil, fmt.Errorf("%w\nThis file holds replies to earlier requests. Fix it, or move it away", err)
	}
	var all []*Record
	for _, set := range file.Sets {
		all = append(all, set.Records...)
	}
	return all, nil
}

// FirstRun reads the run of a file's first line alone. It is nil where there is none to read.
func FirstRun(path string) *Run {
	for record, err := range records.Named(path).AnyLength().Lines() {
		var l struct {
			Own struct {
				Run *Run `json:"run"`
			} `json:"benchcut"`
		}
		if err == nil && record.Decode(&l) == nil && l.Own.Run != nil {
			l.Own.Run.dropSecrets()
			return l.Own.Run
		}
		break
	}
	return nil
}

// IsOtherFile reports whether a file can be read, and none of its first lines starts as a prediction does.
func IsOtherFile(path string) bool {
	linesLeft := 10 // more than one, since the first may be damaged
	for record, err := range records.Named(path).AnyLength().Lines() {
		if err != nil && records.Finding(err).Rule == records.RuleUnreadableFile ||
			bytes.HasPrefix(record.Data, []byte(linePrefix)) {
			return false
		}
		if linesLeft--; linesLeft == 0 {
			break
		}
	}
	return true
}

func newReader(path string, recognize release.Recognizer) *reader {
	return &reader{
		path: path, recognize: recognize, groups: map[string][]metric.Group{},
		runs: map[string]*Run{}, sets: map[*Run]*Set{}, seen: map[seenKey]int{}, ranks: map[release.Group]int{},
	}
}

func (r *reader) read() (*File, error) {
	var malformed error // fatal unless it is the last line, and one of ours
	for record, err := range records.Named(r.path).AnyLength().Lines() {
		if err != nil || malformed != nil {
			return nil, errors.Join(malformed, err)
		}
		var l line
		if malformed = r.decode(record, &l); malformed != nil {
			if !isTorn(record.Data) {
				return nil, malformed
			}
			r.file.Torn = record.Pos.Line
		} else if err := r.add(&l, record); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", r.path, record.Pos.Line, err)
		}
	}
	if malformed != nil && slices.ContainsFunc(r.file.Sets, func(s *Set) bool { return s.Run.FromOtherTool() }) {
		return nil, malformed // without coverage, nothing would show that the file is short
	}
	return &r.file, countFailures(r.path, r.file.Sets)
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

// isTorn reports whether a line is a truncated one that benchcut wrote. No other line may be dropped from a file.
func isTorn(line []byte) bool {
	n := min(len(line), len(linePrefix))
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return string(line[:n]) == linePrefix[:n] && errors.Is(err, io.ErrUnexpectedEOF)
}

type reader struct {
	path   string
	file   File
	runs   map[string]*Run           // by their text, which most lines repeat
	groups map[string][]metric.Group // likewise
	sets   map[*Run]*Set
	seen   map[seenKey]int
	ranks  map[release.Group]int

	keepLines                  bool
	repeats                    bool // an item may have several lines
	recognize                  release.Recognizer
	lastRun, lastEnding, short []byte // see decode
}

type seenKey struct {
	set  *Set
	item Key
}

func (r *reader) add(l *line, record records.Record) error {
	switch {
	case l.ItemID == "" && l.CustomID != "":
		return fmt.Errorf("this is a batch file, not a predictions file; convert its results with "+
			"`benchcut import`, or score them with %s and the pack's gold.jsonl", goldOption)
	case l.ItemID == "":
		return errors.New("the line has no item_id, so it is not a prediction; `benchcut import` reads other formats")
	case l.Gold == nil && l.Answer == nil:
		return errors.New("the line has neither gold nor answer, so it cannot be scored; " +
			"`benchcut import` converts plain replies to predictions")
	}
	rec := &Record{ItemID: l.ItemID, RequestID: l.CustomID}
	rec.Answered, rec.Reasoning = l.Pred != nil, l.Reasoning
	if l.Raw != nil {
		rec.Raw = *l.Raw
	}
	if r.keepLines {
		rec.line = bytes.Clone(record.Data)
	}
	decode := metric.DecodeChoices
	if l.Own != nil {
		if err := r.own(rec, l.Own); err != nil {
			return err
		}
		decode = rec.Form().Decode
	}
	if err := l.decodeAnswers(rec, decode); err != nil {
		return err
	}
	if l.Own == nil {
		if rec.Gold == nil {
			return nil // toolkits leave these out too
		}
		if err := r.fromToolkit(rec, l.Dimension); err != nil {
			return err
		}
	}
	if err := rec.check(); err != nil {
		return err
	}
	if form := rec.Form(); form.Kind == release.Letters && form.Max > 1 {
		rec.Pred = rec.Pred[:min(len(rec.Pred), form.Max)]
	}
	return r.keep(rec, record.Pos.Line)
}

func (l *line) decodeAnswers(rec *Record, decode func(json.RawMessage) ([]string, error)) (err error) {
	if rec.Gold, err = decode(l.Gold); err != nil {
		return fmt.Errorf("gold is %w", err)
	}
	if rec.Gold == nil {
		if rec.Gold, err = decode(l.Answer); err != nil {
			return fmt.Errorf("answer is %w", err)
		}
	}
	if rec.Pred, err = decode(l.Pred); err != nil {
		return fmt.Errorf("pred is %w", err)
	}
	return nil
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
		if len(rec.Run.Task.Metrics) == 0 {
			return errDamaged
		}
		if err := metric.Check(rec.Run.Task.Answer, rec.Run.Task.Metrics); err != nil {
			return err
		}
		rec.Run.dropSecrets()
		r.runs[string(o.Run)] = rec.Run
	}
	if o.Item == nil {
		return errDamaged
	}
	rec.Item, rec.ReplyMetadata = o.Item.Item, o.Item.ReplyMetadata
	if rec.ItemAnswer != nil {
		if err := metric.Check(*rec.ItemAnswer, nil); err != nil {
			return err
		}
	}
	if rec.Form().Kind == release.Mixed {
		return errDamaged
	}
	if rec.Groups = r.groups[string(o.Item.Groups)]; rec.Groups == nil && o.Item.Groups != nil {
		if err := (records.Record{Data: o.Item.Groups}).Decode(&rec.Groups); err != nil {
			return errDamaged
		}
		r.groups[string(o.Item.Groups)] = slices.Clip(rec.Groups)
	}
	return nil
}

func (r *reader) fromToolkit(rec *Record, dimension string) error {
	if r.recognize == nil {
		return fmt.Errorf("benchcut did not write this prediction for %s", records.Quote(rec.ItemID))
	}
	kind, task, item, ok := r.recognize(rec.ItemID, dimension, rec.Gold)
	if !ok {
		return fmt.Errorf("neither benchcut nor a known benchmark's toolkit wrote this prediction for %s",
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
		rec.Groups = append(rec.Groups, metric.Group{Group: group, Rank: r.ranks[group]})
	}
	return nil
}

func (r *reader) keep(rec *Record, number int) error {
	set := r.setOf(rec.Run)
	if first, repeated := r.seen[seenKey{set, rec.Key()}]; repeated && !r.repeats {
		return fmt.Errorf("item %s is on line %d too; keep one, or keep two runs in two files",
			records.Quote(rec.ItemID), first)
	}
	r.seen[seenKey{set, rec.Key()}] = number
	if rec.Run.supersedes(set.Run) {
		set.Run = rec.Run // the latest coverage
	}
	set.Records = append(set.Records, rec)
	return nil
}

func (r *reader) setOf(run *Run) *Set {
	if set := r.sets[run]; set != nil {
		return set
	}
	i := slices.IndexFunc(r.file.Sets, func(s *Set) bool { return s.Run.same(run) })
	if i < 0 {
		i, r.file.Sets = len(r.file.Sets), append(r.file.Sets, &Set{Name: r.path, Run: run})
	}
	r.sets[run] = r.file.Sets[i]
	return r.file.Sets[i]
}
