package resolve

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// A Report holds no time or signed URL, so that two runs' can be compared.
type Report struct {
	Clips    []Result                `json:"clips"`
	Statuses map[manifest.Status]int `json:"statuses"`
}

// A Result is what a build could expect for one clip.
type Result struct {
	ID        string          `json:"id"`
	Reference string          `json:"reference,omitempty"`
	Status    manifest.Status `json:"status"`
	Reason    string          `json:"reason,omitempty"`
	Next      string          `json:"next_step,omitempty"`
	Note      string          `json:"note,omitempty"` // why a clip that is ok may yet prove short

	File     string          `json:"file,omitempty"` // the user's own, where the release names one
	Title    string          `json:"title,omitempty"`
	Length   release.Seconds `json:"length_sec,omitempty"`
	Needed   release.Seconds `json:"needed_sec,omitempty"`
	Stream   string          `json:"stream,omitempty"`
	Captions string          `json:"captions,omitempty"`
}

// Failed reports whether some clip is unavailable, other than one that is withheld.
func (r *Report) Failed() bool {
	return r.Statuses[manifest.OK]+r.Statuses[manifest.Withheld] < len(r.Clips)
}

// Print writes a line for each clip, then the next step for each kind of failure, then the counts.
func (r *Report) Print(w io.Writer) {
	width := 0
	for _, c := range r.Clips {
		width = max(width, min(len(c.ID), 40))
	}
	var steps []string
	for _, c := range r.Clips {
		fmt.Fprintln(w, progress.Plain(fmt.Sprintf("%-9s  %-*s  %s", c.Status, width, c.ID, c.describe())))
		if step := fmt.Sprintf("%s: %s", c.Status, c.Next); c.Next != "" && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	if len(steps) > 0 {
		fmt.Fprintf(w, "\nNext steps\n  %s\n", strings.Join(steps, "\n  "))
	}
	fmt.Fprintf(w, "\n%d checked: %s\n", len(r.Clips), strings.Join(manifest.CountStatuses(r.Statuses), ", "))
}

func (r Result) describe() string {
	if r.Status != manifest.OK {
		return r.Reason
	}
	if r.File != "" {
		return "the local file " + r.File
	}
	var facts []string
	add := func(known bool, fact string) {
		if known {
			facts = append(facts, fact)
		}
	}
	add(r.Title != "", fmt.Sprintf("%.50q", r.Title))
	add(r.Length > 0, fmt.Sprintf("%.1f s", r.Length.Duration().Seconds()))
	add(r.Stream != "", r.Stream)
	add(r.Captions != "", r.Captions+" captions")
	add(r.Captions == "", "no captions")
	add(r.Note != "", "but "+r.Note)
	return strings.Join(facts, ", ")
}
