package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A Run is one model's answers to one task, ready to be scored.
type Run struct {
	*prediction.Run
	Name string // the file or files that it comes from
	// Items are sorted by id, so that no figure depends on the order in which replies arrived.
	Items []*metric.Item
	// Replies has each item's line or, under circular evaluation, those of its rotations.
	Replies []Replies
	// Metrics are the task's, and one for each judge.
	Metrics  []release.Metric
	Covered  *Coverage // nil where the file does not record it
	Warnings []string
	Grading
	// Reading is nil unless a model has read some of the unparsed replies.
	Reading *Reading

	set      *prediction.Set
	subset   *Subset
	judges   []string             // whose verdicts count, the one that was asked last first
	ownJudge string               // the one that gives the task's own judged figures
	withheld []*prediction.Record // the lines of items whose gold answer is withheld
}

// Replies are the lines of one item, its first rotation's first.
type Replies []*prediction.Record

// Unparsed reports whether no answer could be read from one of them.
func (r Replies) Unparsed() bool {
	return slices.ContainsFunc(r, func(record *prediction.Record) bool { return len(record.Pred) == 0 })
}

// RunOf prepares a set's replies for scoring by the gold answers in their lines. subset may be nil.
func RunOf(set *prediction.Set, subset *Subset) *Run {
	r := &Run{Run: set.Run, Name: set.Name, Metrics: slices.Clone(set.Run.Task.Metrics), set: set, subset: subset}
	var lines []*prediction.Record
	for _, rec := range subset.lines(set) {
		switch {
		case len(rec.Gold) > 0:
			lines = append(lines, rec)
		case rec.Rotation == 0 && !rec.BadGold:
			r.withheld = append(r.withheld, rec)
		}
	}
	slices.SortFunc(lines, func(a, b *prediction.Record) int {
		return cmp.Or(strings.Compare(a.ItemID, b.ItemID), a.Rotation-b.Rotation)
	})
	partial := 0
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && lines[n].ItemID == lines[0].ItemID {
			n++
		}
		// An item that lacks a rotation is left out even if it is wrong already: to keep only those
		// would lower the score.
		if !r.Circular || n == lines[0].RotationCount() {
			r.Items, r.Replies = append(r.Items, itemOf(lines[:n])), append(r.Replies, lines[:n])
		} else {
			partial++
		}
		lines = lines[n:]
	}
	r.cover(partial)
	return r
}

func itemOf(replies Replies) *metric.Item {
	first := replies[0]
	item := &metric.Item{
		ID: first.ItemID, Clip: first.Clip, Groups: first.Groups, Form: first.Form(), Version: versionOf(replies),
		HasRubric: first.Rubric != nil,
	}
	for _, reply := range replies {
		item.AddAttempt(reply.Pred, reply.Gold)
	}
	return item
}

// Withheld counts the answers to items whose gold answer is withheld.
func (r *Run) Withheld() int { return len(r.withheld) }

// Counts are of a run's scored items.
type Counts struct {
	Unparsed int `json:"unparsed"` // counted as wrong
	// PartlyParsed have only an option or only spans, where both are asked for.
	PartlyParsed      int `json:"partly_parsed,omitempty"`
	Clips             int `json:"n_clips"`
	CutOff            int `json:"cut_off"`            // replies that ran into the token limit
	TranscriptMissing int `json:"transcript_missing"` // items asked without one, since the build has none
}

// Count counts the run's scored items.
func (r *Run) Count() (c Counts) {
	clips := map[string]bool{}
	for i, replies := range r.Replies {
		clips[replies[0].Clip] = true
		if replies.Unparsed() {
			c.Unparsed++
		} else if !r.Items[i].IsRead() {
			c.PartlyParsed++
		}
		if replies[0].CutOff {
			c.CutOff++
		}
		if replies[0].NoTranscript {
			c.TranscriptMissing++
		}
	}
	c.Clips = len(clips)
	return c
}

// SameTask reports whether two runs are about the same questions. Two authors' benchmarks can
// share a format, and even ids, so their titles count where both are known.
func SameTask(a, b *prediction.Run) bool {
	sameTitle := a.Title == b.Title || a.Title == "" || b.Title == ""
	return a.Benchmark == b.Benchmark && sameTitle && a.Task.Name == b.Task.Name && a.Task.Answer == b.Task.Answer
}

func (r *Run) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
