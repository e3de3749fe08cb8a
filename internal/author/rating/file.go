// Package rating is the file in which annotate keeps one person's answers for merge.
package rating

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// Format is the version of the ratings file that this program writes.
const Format = 1

// A Header is the first line of a ratings file.
type Header struct {
	Format int    `json:"ratings_format"`
	Rater  string `json:"rater"`
	// Adjudicates says that the rater saw the others' answers, and makes the final decision.
	Adjudicates bool         `json:"adjudicates,omitempty"`
	Plan        Plan         `json:"plan,omitzero"`
	Labels      label.Header `json:"labels"`
}

// A Change is any later line. A clip's first has its draft, so that merging needs no other file. A
// later one with a draft starts the clip again.
type Change struct {
	Clip    string                      `json:"clip"`
	Draft   *label.Clip                 `json:"draft,omitempty"`
	Blind   bool                        `json:"blind,omitempty"`
	Answers map[label.Key]*label.Answer `json:"answers"` // nil removes an answer
	// Verdicts record, in an adjudicator's file, what the raters had decided about each of Answers.
	Verdicts map[label.Key]string `json:"verdicts,omitempty"`
}

// A File is one person's work.
type File struct {
	Header
	Path   string
	Clips  map[string]*Work
	Latest string // the clip of the last change
}

// Work is one person's work on one clip.
type Work struct {
	Draft    label.Clip
	Blind    bool
	Answers  label.Sheet
	Verdicts map[label.Key]string // as in Change
}

// HasAnswers is false for nil, and where all were removed, as if the clip had never been opened.
func (w *Work) HasAnswers() bool { return w != nil && len(w.Answers) > 0 }

// apply adds a change to the work on its clip, which it starts if the change has a draft.
func (f *File) apply(change Change) {
	f.Latest = change.Clip
	if change.Draft != nil {
		f.Clips[change.Clip] = &Work{
			Draft: *change.Draft, Blind: change.Blind, Answers: label.Sheet{}, Verdicts: map[label.Key]string{},
		}
	}
	maps.Copy(f.Clips[change.Clip].Verdicts, change.Verdicts)
	for key, answer := range change.Answers {
		if answer == nil {
			delete(f.Clips[change.Clip].Answers, key)
		} else {
			f.Clips[change.Clip].Answers[key] = *answer
		}
	}
}

// IsFile reports whether the file at path starts as a ratings file does.
func IsFile(path string) bool {
	for line, err := range records.Named(path).Lines() {
		var h Header
		return err == nil && line.Decode(&h) == nil && h.Format != 0
	}
	return false
}

// Read reads a ratings file, ignoring a torn last line. With no whole line, the File's Format is 0.
func Read(path string) (*File, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	lines, err := runner.Read[struct {
		Header
		Change
	}](path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Clips: map[string]*Work{}}
	for i, line := range lines {
		if i == 0 {
			f.Header, err = line.Header, line.check()
		} else if err = f.check(line.Change); err == nil {
			f.apply(line.Change)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return f, nil
}

func (h Header) check() error {
	switch {
	case h.Format > Format:
		return fmt.Errorf("the file has format %d, which is newer than this benchcut's; upgrade benchcut", h.Format)
	case h.Format < 1 || h.Rater == "" || !slices.Contains(label.Kinds, h.Labels.Kind):
		return fmt.Errorf(`not a ratings file; its first line must start with {"ratings_format":%d`, Format)
	case !h.Labels.Kind.HasRubric():
		return nil
	case h.Labels.Rubric == nil:
		return fmt.Errorf("the header has no rubric; %s", keepAsWritten)
	}
	return h.Labels.Rubric.Check()
}

const keepAsWritten = "keep each rater's file as 'benchcut annotate' wrote it"

func (f *File) check(change Change) error {
	if f.Clips[change.Clip] == nil || change.Draft != nil {
		if change.Draft == nil || change.Draft.ID != change.Clip {
			return fmt.Errorf("the line is not about a clip whose draft is in this file; %s", keepAsWritten)
		}
		if err := change.Draft.Check(f.Labels); err != nil {
			return err
		}
	}
	if err := f.checkAnswers(change); err != nil {
		return fmt.Errorf("%w; %s", err, keepAsWritten)
	}
	return nil
}

func (f *File) checkAnswers(change Change) error {
	for key, answer := range change.Answers {
		if answer == nil {
			continue
		}
		if err := f.Labels.CheckAnswer(key, *answer); err != nil {
			return err
		}
	}
	return nil
}
