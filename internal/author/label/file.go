package label

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/format/records"
)

// Format is the version of the drafts file that this program writes.
const Format = 1

// A History is what drafting has put in a file so far. It is in the first line, so that it goes
// with every copy of the file.
type History struct {
	// Batches has the clips that each run added, which are assigned to raters a batch at a time.
	// A clip stays in its batch when it leaves the file, so that the others keep their places.
	Batches [][]string `json:"batches,omitempty"`
	Drafted Drafted    `json:"drafted,omitzero"`
	// FirstFootage has the first fingerprint of each clip whose footage was replaced since.
	FirstFootage map[string]*frames.Fingerprint `json:"first_footage,omitempty"`
}

// Drafted is what a file held as it was drafted, from which a person's later changes are detected.
type Drafted struct {
	Name   string             `json:"name,omitempty"`
	Rubric string             `json:"rubric,omitempty"` // a digest
	Clips  map[string]string  `json:"clips"`            // a digest of each line
	Labels map[string]Digests `json:"labels,omitempty"` // by clip
}

// Read reads a drafts file: JSON Lines, with the Header first and then a Clip a line. Every
// label of the result has passed its checks, and is credited to a person if one has corrected it.
func Read(path string) (*Set, error) {
	var set Set
	lines := map[string]int{}
	for line, err := range records.Named(path).Lines() {
		if err != nil {
			return nil, err
		}
		if set.Format == 0 {
			if err := cmp.Or(set.read(line), line.Decode(&set.History)); err != nil {
				return nil, err
			}
			continue
		}
		var clip Clip
		if err := line.Decode(&clip); err != nil {
			return nil, err
		}
		if err := cmp.Or(checkAnswersGiven(line), clip.Check(set.Header)); err != nil {
			return nil, records.BadValue(line.Pos, "", err)
		}
		if clip.ID == "" {
			return nil, fmt.Errorf("%s: the line has no clip id; do not join drafts files into one", line.Pos)
		}
		if first := lines[clip.ID]; first > 0 {
			return nil, fmt.Errorf("%s: clip %s is on line %d already; keep one",
				line.Pos, records.Quote(clip.ID), first)
		}
		lines[clip.ID] = line.Pos.Line
		set.History.Drafted.credit(&clip)
		set.Clips = append(set.Clips, clip)
	}
	if set.Format == 0 {
		return nil, fmt.Errorf("%s is empty; 'benchcut draft' writes a drafts file", path)
	}
	return &set, nil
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
		return fmt.Errorf(`%s: not a drafts file; its first line must be a header such as {"format":%d,"pipeline":%q}`,
			line.Pos, Format, Kinds[0])
	case !h.Kind.HasRubric():
		return nil
	case h.Rubric == nil:
		h.Rubric = h.Kind.DefaultRubric()
	}
	if err := h.Rubric.Check(); err != nil {
		return records.BadValue(line.Pos, "rubric", err)
	}
	return nil
}

// Encode writes the set as a drafts file. A clip that has a line in verbatim is written as that.
func (s *Set) Encode(w io.Writer, verbatim map[string]json.RawMessage) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	first := struct {
		Header
		History
	}{s.Header, s.History}
	first.Format = Format
	err := enc.Encode(first)
	for _, clip := range s.Clips {
		if err != nil {
			break
		}
		if line, found := verbatim[clip.ID]; found {
			_, err = fmt.Fprintf(w, "%s\n", line)
		} else {
			err = enc.Encode(clip)
		}
	}
	return err
}
