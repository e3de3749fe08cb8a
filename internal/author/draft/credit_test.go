package draft

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
)

// byHand lists the labels of the drafts that are credited to a person.
func (t *trial) byHand() string {
	var all []string
	for _, clip := range t.drafts().Clips {
		for key, p := range label.NewDraft(clip).Provenance {
			if p.Status != label.ModelLabelled {
				all = append(all, fmt.Sprint(clip.ID, " ", key.Type(), " ", p.Status))
			}
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func TestOnlyTheLabelThatWasCorrectedIsCreditedToAPerson(t *testing.T) {
	for _, c := range []struct{ pipeline, old, changed, want string }{
		{"pivots", "What shows T.", "I saw it.", "clip0000 score person-changed"},
		{"pivots", `"cast":[`, `"cast":[{"name":"child"},`, "clip0000 person person-written"},
		{"pivots", `"cast":`, `"note":"looks right", "cast":`, ""},
		{"chains", "The right one", "The true one", "clip0000 question person-changed"},
		{"chains", `"kind":"event","text":"`, `"kind":"event","text":"First, `, "clip0000 chain person-changed"},
		{"motivations", `"applies":false`, `"applies":true`, "clip0000 behaviour person-changed"},
	} {
		for _, recorded := range []bool{true, false} {
			tr := threeOfFive(t, c.pipeline)
			if !recorded {
				tr.dropRecords()
			}
			tr.edit(1, c.old, c.changed)
			if got := tr.byHand(); recorded && got != c.want {
				t.Errorf("%s: got %q, want %q", c.changed, got, c.want)
			}
			for range 2 {
				if tr.run(); tr.byHand() != c.want {
					t.Errorf("%s, after a run, recorded %v: got %q, want %q", c.changed, recorded, tr.byHand(), c.want)
				}
			}
			if tr.edit(1, c.changed, c.old); tr.byHand() != "" {
				t.Errorf("%s, undone: got %q", c.changed, tr.byHand())
			}
		}
	}
}

func TestALineOfOtherDraftsStaysTheModels(t *testing.T) {
	tr := threeOfFive(t, "pivots")
	line := tr.lines()[1]
	tr.edit(1, line, line+strings.Replace(line, "clip0000", "other", 1))
	if got := tr.byHand(); got != "" || len(tr.drafts().Clips) != 4 {
		t.Errorf("got %q", got)
	}
}
