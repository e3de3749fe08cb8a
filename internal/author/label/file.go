package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release/pivots"
)

// Format is the version of the drafts file that this program writes.
const Format = 1

// Read reads a file of drafts: JSON Lines, with the Header first and then a Clip a line. Every
// label of the result has passed its checks.
func Read(path string) (*Set, error) {
	var set Set
	lines := map[string]int{}
	for line, err := range records.Named(path).Lines() {
		if err != nil {
			return nil, err
		}
		if set.Format == 0 {
			if err := set.read(line); err != nil {
				return nil, err
			}
			continue
		}
		var clip Clip
		if err := line.Decode(&clip); err != nil {
			return nil, err
		}
		if err := cmp.Or(checkGiven(line), clip.Check(set.Header)); err != nil {
			return nil, records.BadValue(line.Pos, "", err)
		}
		if clip.ID == "" {
			return nil, fmt.Errorf("%s: the line names no clip; give each file of drafts by itself", line.Pos)
		}
		if first := lines[clip.ID]; first > 0 {
			return nil,
				fmt.Errorf("%s: clip %s is on line %d already; keep one", line.Pos, records.Quote(clip.ID), first)
		}
		lines[clip.ID] = line.Pos.Line
		set.Clips = append(set.Clips, clip)
	}
	if set.Format == 0 {
		return nil, fmt.Errorf("%s is empty; 'benchcut draft' writes a file of drafts", path)
	}
	return &set, nil
}

// checkGiven refuses a line that lacks a score or an answer, which would be read as 0.
func checkGiven(line records.Record) error {
	var given struct {
		Pairs []struct {
			Scores map[string]struct {
				Score *int `json:"score"`
			} `json:"scores"`
		} `json:"pairs"`
		Questions []struct {
			Answer *int `json:"answer"`
		} `json:"questions"`
	}
	if err := line.Decode(&given); err != nil {
		return err
	}
	for _, pair := range given.Pairs {
		for key, score := range pair.Scores {
			if score.Score == nil {
				return fmt.Errorf("on %s, the score is missing; give one, or leave the dimension out",
					records.Quote(key))
			}
		}
	}
	for _, q := range given.Questions {
		if q.Answer == nil {
			return errors.New("a question has no answer")
		}
	}
	return nil
}

func (h *Header) read(line records.Record) error {
	if err := line.Decode(h); err != nil {
		return err
	}
	switch {
	case h.Format > Format:
		return fmt.Errorf("%s has format %d, which is newer than this benchcut's; upgrade benchcut",
			line.Pos.File, h.Format)
	case h.Format < 1 || !slices.Contains(Kinds, h.Kind):
		return fmt.Errorf(`%s: this is no file of drafts, `+
			`whose first line is a header such as {"format":%d,"pipeline":%q}`,
			line.Pos, Format, Pivots)
	case h.Kind != Pivots:
		return nil
	case h.Rubric == nil:
		h.Rubric = pivots.DefaultRubric()
	}
	if err := h.Rubric.Check(); err != nil {
		return records.BadValue(line.Pos, "rubric", err)
	}
	return nil
}

// Write replaces the file at path.
func (s *Set) Write(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetEscapeHTML(false)
		header := s.Header
		header.Format = Format
		if err := enc.Encode(header); err != nil {
			return err
		}
		for _, clip := range s.Clips {
			if err := enc.Encode(clip); err != nil {
				return err
			}
		}
		return nil
	})
}
