package audit

import (
	"encoding/json"
	"io"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// An itemRef is a line of a subset, as score and report read it.
type itemRef struct {
	Task   string `json:"task"`
	ItemID string `json:"item_id"`
	// Question lets the line follow its item to another id.
	Question string `json:"question_digest,omitempty"`
}

// unsolved lists the items that no flagged shortcut solves. One that is not flagged is right only
// by luck, and removes nothing.
func (r *Report) unsolved() []itemRef {
	solved := map[itemRef]bool{}
	for _, c := range r.Checks {
		if c.Flagged && c.kind == shortcut {
			for _, id := range c.Items {
				solved[itemRef{Task: c.Task, ItemID: id}] = true
			}
		}
	}
	var left []itemRef
	for _, t := range r.tasks {
		for _, it := range t.items {
			if !solved[itemRef{Task: t.Name, ItemID: it.ID}] {
				left = append(left, itemRef{t.Name, it.ID, it.digest})
			}
		}
	}
	return left
}

// WriteSubset writes the items that no shortcut solves, as JSON Lines.
func (r *Report) WriteSubset(w io.Writer) error {
	lines := json.NewEncoder(w)
	for _, ref := range r.unsolved() {
		if err := lines.Encode(ref); err != nil {
			return err
		}
	}
	return nil
}

// The kinds of file that an audit writes.
var (
	SubsetOutput = output.Kind{Name: "subset", Recognize: isSubset}
	PageOutput   = output.Kind{Name: "audit page", Recognize: output.Containing("<h1>Audit of ")}
)

// isSubset reports whether a file begins as WriteSubset writes, and so with nothing but a reference.
func isSubset(path string) bool {
	for record, err := range records.Named(path).Lines() {
		var ref map[string]string
		if err != nil || record.Decode(&ref) != nil {
			return false
		}
		delete(ref, "question_digest")
		return len(ref) == 2 && ref["task"] != "" && ref["item_id"] != ""
	}
	return false
}
