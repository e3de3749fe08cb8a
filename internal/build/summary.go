package build

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/build/layout"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// How much a summary lists. The lock has all.
const (
	maxNamed     = 200 // clips in a group
	maxMisses    = 200 // groups
	maxNotes     = 20  // groups
	maxNoteNames = 10
)

// A Summary counts a build's clips, and groups them by what is wrong.
type Summary struct {
	Clips    int                     `json:"clips"`
	Statuses map[manifest.Status]int `json:"statuses"`
	Built    int                     `json:"built"`   // by this run
	Pending  int                     `json:"pending"` // no run has come to them yet

	Misses   []*Group `json:"misses"`   // the clips that are not there; Kind is their status
	Warnings []*Group `json:"warnings"` // of clips that are there; Kind is a rule
	Shards   []Report `json:"shards,omitempty"`

	groups  map[[3]string]*Group
	spurned bool
	layout  *layout.Summary
}

// A Group is the clips with the same trouble.
type Group struct {
	Kind   string   `json:"kind"`
	Reason string   `json:"reason"`
	Next   string   `json:"next_step,omitempty"`
	Count  int      `json:"count"`
	IDs    []string `json:"ids"` // the first maxNamed; of an item, where the warning is about one
}

func newSummary() *Summary {
	return &Summary{Statuses: map[manifest.Status]int{}, Misses: []*Group{}, Warnings: []*Group{}, groups: map[[3]string]*Group{}}
}

// Failed reports whether some clip could not be built, other than one that is withheld.
func (s *Summary) Failed() bool {
	return s.spurned || s.Statuses[manifest.OK]+s.Statuses[manifest.Withheld] < s.Clips
}

func (s *Summary) group(list *[]*Group, id, kind, reason, next string) {
	key := [3]string{kind, reason, next}
	g := s.groups[key]
	if g == nil {
		g = &Group{Kind: kind, Reason: reason, Next: next}
		s.groups[key], *list = g, append(*list, g)
	}
	if g.Count++; g.Count <= maxNamed {
		g.IDs = append(g.IDs, id)
	}
}

func (s *Summary) add(entry *manifest.Entry) {
	s.Clips++
	s.Statuses[entry.Status]++
	if entry.Status != manifest.OK {
		s.group(&s.Misses, entry.ID, string(entry.Status), entry.Reason, entry.Next)
	}
	if words := entry.Transcript; words != nil && words.Text == nil {
		s.group(&s.Warnings, entry.ID, "no-transcript", words.Missing, "")
	}
	for _, w := range entry.Warnings {
		s.group(&s.Warnings, cmp.Or(w.Item, entry.ID), w.Rule, w.Message, "")
	}
}

func (s *Summary) addOutcome(entry *manifest.Entry, result outcome) {
	s.add(entry)
	if result.built {
		s.Built++
	}
	if why := result.spurned; why != nil {
		s.spurned = true
		s.group(&s.Warnings, entry.ID, "source-unusable", "kept as it was built, since its new source cannot be used: "+why.Reason, why.Next)
	}
}

// Print writes the summary for people. The counts come last, where the eye falls.
func (s *Summary) Print(w io.Writer) {
	misses := slices.Clone(s.Misses)
	slices.SortStableFunc(misses, func(a, b *Group) int {
		return slices.Index(manifest.Statuses, manifest.Status(a.Kind)) - slices.Index(manifest.Statuses, manifest.Status(b.Kind))
	})
	printGroups(w, s.Warnings, "warning: ", maxNotes, maxNoteNames)
	printGroups(w, misses, "", maxMisses, maxNamed)
	printShards(w, s.Shards)
	if s.layout != nil {
		fmt.Fprint(w, s.layout)
	}

	var counts []string
	for _, status := range manifest.Statuses {
		if n := s.Statuses[status]; n > 0 || status == manifest.OK {
			counts = append(counts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if s.Built > 0 {
		counts[0] += fmt.Sprintf(" (%d built now)", s.Built)
	}
	if s.Pending > 0 {
		counts = append(counts, fmt.Sprintf("%d to do", s.Pending))
	}
	noun := "clips"
	if s.Clips == 1 {
		noun = "clip"
	}
	fmt.Fprintf(w, "%d %s: %s\n", s.Clips, noun, strings.Join(counts, ", "))
}

func printGroups(w io.Writer, groups []*Group, prefix string, most, names int) {
	for _, g := range groups[:min(most, len(groups))] {
		ids := slices.Clone(g.IDs[:min(names, len(g.IDs))])
		if more := g.Count - len(ids); more > 0 {
			ids = append(ids, fmt.Sprintf("and %d more", more))
		}
		fmt.Fprintf(w, "%s%s: %s\n  why:  %s\n", prefix, progress.Plain(g.Kind), progress.Plain(strings.Join(ids, ", ")), progress.Plain(g.Reason))
		if g.Next != "" {
			fmt.Fprintf(w, "  next: %s\n", progress.Plain(g.Next))
		}
	}
	if len(groups) > most {
		fmt.Fprintf(w, "%sand %d more, which %s lists\n", prefix, len(groups)-most, manifest.LockName)
	}
	if len(groups) > 0 {
		fmt.Fprintln(w)
	}
}
