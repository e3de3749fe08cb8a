package publish

import (
	"encoding/json"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

func provenanceOf(item release.Item) string {
	for _, note := range item.Notes {
		if note.Label == release.ProvenanceNote {
			return note.Text
		}
	}
	return ""
}

// statusMeanings describes each status for a reader of the card.
var statusMeanings = map[label.Status]string{
	label.ModelLabelled: "A model wrote it, and no person has checked it",
	label.Confirmed:     "A model wrote it, and people confirmed it",
	label.Changed:       "A model wrote it, and people changed it",
	label.Written:       "People wrote it with no draft",
}

// countProvenance counts items by who made their label. It is empty where no item says.
func countProvenance(rel *release.Release) []release.Count {
	counts, unstated := map[string]int{}, 0
	for item := range rel.Items() {
		status, _, _ := strings.Cut(provenanceOf(item), ";")
		if meaning, known := statusMeanings[label.Status(status)]; known {
			counts[meaning]++
		} else if len(item.Gold) > 0 {
			unstated++
		}
	}
	var rows []release.Count
	for _, meaning := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, release.Count{Name: meaning, N: counts[meaning]})
	}
	if len(rows) > 0 && unstated > 0 {
		rows = append(rows, release.Count{Name: "The record does not say", N: unstated})
	}
	return rows
}

func hasModelDrafts(counts []release.Count) bool {
	return slices.ContainsFunc(counts, func(c release.Count) bool {
		return c.Name == statusMeanings[label.ModelLabelled] || c.Name == statusMeanings[label.Confirmed] ||
			c.Name == statusMeanings[label.Changed]
	})
}

// writeLabelling keeps merge's figures, which name no rater.
func (p *publication) writeLabelling() error {
	if p.labelling == nil {
		return nil
	}
	return p.write(merge.SummaryFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(p.labelling) })
}

// agreement is what merge measured, or else the release's own table of it, or empty.
func (p *publication) agreement() (string, error) {
	if p.labelling != nil {
		return p.labelling.String(), nil
	}
	for _, name := range p.names() {
		if path.Base(name) == "agreement.csv" {
			return records.In(p.dir, name).Text()
		}
	}
	return "", nil
}
