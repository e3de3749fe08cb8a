// Package stats describes a release in figures: its size, the distribution of its answers, and
// the score of the best constant answer.
package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/benchcut/benchcut/release"
)

// Stats are the figures of one release.
type Stats struct {
	Benchmark string          `json:"benchmark"`
	Clips     int             `json:"clips"`
	Withheld  int             `json:"withheld_clips"`
	OnlyAsked int             `json:"only_asked_clips,omitempty"` // see release.Clip.OnlyAsked
	Items     int             `json:"items"`
	Sources   []*Source       `json:"sources"`
	Tasks     []*Task         `json:"tasks"`
	Tallies   []release.Tally `json:"tallies"` // the benchmark's own counts

	title string
}

// A Source is the part of a release whose clips come from one place.
type Source struct {
	Name     string `json:"name"`
	Clips    int    `json:"clips"`
	Withheld int    `json:"withheld_clips"`
	// Seconds is the length of the clips together, without those that have no stated end.
	Seconds release.Seconds `json:"total_sec"`
	Items   int             `json:"items"`
	ByTask  map[string]int  `json:"items_by_task"`
}

// Of counts the records of rel that could be read.
func Of(rel *release.Release) *Stats {
	s := &Stats{Benchmark: rel.Kind, Clips: len(rel.Clips), title: rel.Title}
	s.Tasks, s.Tallies = []*Task{}, []release.Tally{} // in JSON, [] and not null
	sources := map[string]*Source{}
	sourceOf := make(map[string]*Source, len(rel.Clips))
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		source := sources[clip.Source]
		if source == nil {
			source = &Source{Name: clip.Source, ByTask: map[string]int{}}
			sources[clip.Source] = source
		}
		sourceOf[clip.ID] = source
		source.Clips++
		if clip.Withheld {
			source.Withheld++
			s.Withheld++
		}
		if clip.OnlyAsked {
			s.OnlyAsked++
		}
		if clip.End != release.NoEnd {
			source.Seconds += release.Seconds(max(0, clip.End-clip.Start))
		}
	}
	s.Sources = slices.AppendSeq([]*Source{}, maps.Values(sources))
	slices.SortFunc(s.Sources, func(a, b *Source) int { return cmp.Or(b.Clips-a.Clips, cmp.Compare(a.Name, b.Name)) })

	items := map[string][]release.Item{}
	for item := range rel.Items() {
		s.Items++
		item.Question, item.Notes = "", nil // no figure needs them, and a large release has many
		items[item.Task] = append(items[item.Task], item)
		if source := sourceOf[item.ClipID]; source != nil {
			source.Items++
			source.ByTask[item.Task]++
		}
	}
	for _, task := range rel.Tasks() {
		s.Tasks = append(s.Tasks, newTask(task, items[task.Name]))
	}
	if tallier, ok := rel.Benchmark.(release.Tallier); ok {
		s.Tallies = append(s.Tallies, tallier.Tallies()...)
	}
	return s
}

// A Bin counts the times from From up to, but not at, To.
type Bin struct {
	From release.Seconds `json:"from_sec"`
	To   release.Seconds `json:"to_sec"`
	N    int             `json:"n"`
}

// histogram uses bins of 5 s, doubled until a dozen hold all the times.
func histogram(times []time.Duration) []Bin {
	if len(times) == 0 {
		return nil
	}
	const maxBins = 12
	width, last := 5*time.Second, max(0, slices.Max(times))
	for last/width >= maxBins {
		width *= 2
	}
	bins := make([]Bin, last/width+1)
	for i := range bins {
		from := time.Duration(i) * width
		bins[i] = Bin{From: release.Seconds(from), To: release.Seconds(from + width)}
	}
	for _, at := range times {
		bins[max(0, at)/width].N++
	}
	return bins
}
