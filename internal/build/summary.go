package build

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// How much a summary lists. The lock has all.
const (
	maxNamed    = 200 // clips in a group
	maxPrinted  = 5   // of those, for people
	maxMisses   = 50  // groups
	maxWarnings = 20  // groups
)

// A Summary counts a build's clips, and groups them by what is wrong.
type Summary struct {
	Clips    int                     `json:"clips"`
	Statuses map[manifest.Status]int `json:"statuses"`
	Built    int                     `json:"built"`   // by this run
	Pending  int                     `json:"pending"` // no run has come to them yet

	Misses   []*Group      `json:"misses"`   // the clips that are not there; Kind is their status
	Warnings []*Group      `json:"warnings"` // of clips that are there; Kind is a rule
	Shards   []ShardReport `json:"shards,omitempty"`

	groups   map[[3]string]*Group
	out      string // the build's folder, as the user gave it
	unusable bool   // some clip's new source cannot be used
	layout   string // what layout.Write said
}

// A Group is the clips with the same problem.
type Group struct {
	Kind   string   `json:"kind"`
	Reason string   `json:"reason"`
	Next   string   `json:"next_step,omitempty"`
	Count  int      `json:"count"`
	IDs    []string `json:"ids"` // the first maxNamed; of an item, where the warning is about one
}

func newSummary(out string) *Summary {
	return &Summary{
		Statuses: map[manifest.Status]int{}, Misses: []*Group{}, Warnings: []*Group{},
		groups: map[[3]string]*Group{}, out: out,
	}
}

// Failed reports whether some clip could not be built, other than one that is withheld.
func (s *Summary) Failed() bool {
	return s.unusable || s.Statuses[manifest.OK]+s.Statuses[manifest.Withheld] < s.Clips
}

// KeptOutdated reports whether some clip was kept as it was built, since a better source could not be used.
func (s *Summary) KeptOutdated() bool { return s.unusable }

func (s *Summary) group(list *[]*Group, id, kind, reason, next string) {
	key := [3]string{kind, reason, next}
	g := s.groups[key]
	if g == nil {
		g = &Group{Kind: kind, Reason: manifest.Respell(reason), Next: manifest.Respell(next)}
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
	if entry.Clamped {
		s.group(&s.Warnings, entry.ID, "clamped", "its video ends before its span does, so the clip is shorter", "")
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
	if why := result.unusable; why != nil {
		s.unusable = true
		reason := "kept as it was built, since its new source cannot be used: " + why.Reason
		s.group(&s.Warnings, entry.ID, "source-unusable", reason, why.Next)
	}
	if files := result.conflicts; len(files) > 0 {
		reason := fmt.Sprintf("it was cut from %s, though %s could be its video too",
			files[0], strings.Join(files[1:], " or "))
		s.group(&s.Warnings, entry.ID, "two-files", reason, "")
	}
}

// Print writes the summary for people. The counts come last, where they are seen first.
func (s *Summary) Print(w io.Writer) {
	misses := slices.Clone(s.Misses)
	place := func(g *Group) int { return slices.Index(manifest.Statuses, manifest.Status(g.Kind)) }
	slices.SortStableFunc(misses, func(a, b *Group) int { return place(a) - place(b) })
	printGroups(w, s.Warnings, "warning: ", maxWarnings)
	printGroups(w, misses, "", maxMisses)
	if len(misses) > maxMisses || slices.ContainsFunc(misses, func(g *Group) bool { return g.Count > maxPrinted }) {
		largest := slices.MaxFunc(misses, func(a, b *Group) int { return a.Count - b.Count })
		fmt.Fprintf(w, "With %s %s, 'benchcut status %s' lists every clip with that status.\n\n",
			option.Name("list"), largest.Kind, s.out)
	}
	printShards(w, s.Shards)
	fmt.Fprint(w, s.layout)

	counts := manifest.CountStatuses(s.Statuses)
	if s.Built > 0 {
		counts[0] += fmt.Sprintf(" (%d built now)", s.Built)
	}
	if s.Pending > 0 {
		counts = append(counts, fmt.Sprintf("%d to do", s.Pending))
	}
	fmt.Fprintf(w, "%s: %s\n", plural.Count(s.Clips, "clip"), strings.Join(counts, ", "))
}

func printGroups(w io.Writer, groups []*Group, prefix string, most int) {
	for _, g := range groups[:min(most, len(groups))] {
		kind, ids := g.Kind, strings.Join(g.IDs[:min(maxPrinted, len(g.IDs))], ", ")
		if g.Count > maxPrinted {
			kind += fmt.Sprintf(" (%d)", g.Count)
			ids += fmt.Sprintf(", and %d more", g.Count-maxPrinted)
		}
		fmt.Fprintln(w, progress.Plain(prefix+kind+": "+ids))
		fmt.Fprintf(w, "  why:  %s\n", progress.Plain(g.Reason))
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
