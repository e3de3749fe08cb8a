package review

import (
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/web/player"
	"github.com/benchcut/benchcut/release"
)

// A summary is what the page reads when it opens: enough for the overview and the list.
type summary struct {
	Licence string          `json:"licence"`
	Tasks   map[string]task `json:"tasks"`
	Clips   []row           `json:"clips"`
	// LeftOut counts the release's clips that the build was not asked for.
	LeftOut int `json:"left_out"`
}

type task struct {
	Title  string         `json:"title"`
	Answer release.Answer `json:"answer"`
}

// A row is a clip's line in the list.
type row struct {
	ID        string          `json:"id"`
	Status    manifest.Status `json:"status"`
	Reason    string          `json:"reason,omitempty"`
	Next      string          `json:"next,omitempty"`
	Items     int             `json:"items"`
	Label     string          `json:"label,omitempty"`    // the first, which stands in for items where there are none
	Warnings  []string        `json:"warnings,omitempty"` // their rules, each once
	Thumbnail string          `json:"path,omitempty"`
}

// newSummary takes one clip for each entry of the lock.
func newSummary(build *manifest.Build, clips []*clip) summary {
	s := summary{Licence: build.Release.Licence, Tasks: map[string]task{}, Clips: []row{}}
	for i, c := range clips {
		s.Clips = append(s.Clips, newRow(&build.Lock.Clips[i], c))
	}
	for _, t := range build.Release.Tasks() {
		s.Tasks[t.Name] = task{t.Title, t.Answer}
	}
	for _, clip := range build.Release.Clips {
		if build.Lock.Clip(clip.ID) == nil {
			s.LeftOut++
		}
	}
	return s
}

func newRow(entry *manifest.Entry, c *clip) row {
	r := row{ID: entry.ID, Status: entry.Status, Items: len(c.Items)}
	r.Reason, r.Next = manifest.Respell(entry.Reason), manifest.Respell(entry.Next)
	if len(c.Labels) > 0 {
		r.Label = c.Labels[0].Text
	}
	for _, warning := range c.Warnings {
		if !slices.Contains(r.Warnings, warning.Rule) {
			r.Warnings = append(r.Warnings, warning.Rule)
		}
	}
	if len(c.Stills) > 0 {
		r.Thumbnail = c.Stills[len(c.Stills)/2].Path
	} else if i := slices.IndexFunc(c.Assets, func(a player.Asset) bool { return a.Path != "" }); i >= 0 {
		r.Thumbnail = c.Assets[i].Path
	}
	return r
}
