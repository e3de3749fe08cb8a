package pivots

import (
	"maps"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// Tallies counts the directed pairs of each source, and how often each cue is named.
func (b *benchmark) Tallies() []release.Tally {
	pairs, named, right := map[string]int{}, map[string]int{}, map[string]int{}
	for _, p := range b.pairs {
		pairs[p.clip.Source]++
		for d := range p.ratings {
			for _, cue := range p.ratings[d].cues {
				named[cue]++
			}
		}
	}
	for _, item := range b.causals {
		for _, cue := range item.rightCues() {
			right[cue]++
		}
	}
	var tallies []release.Tally
	if len(b.pairs) > 0 {
		bySource := release.Tally{Key: "pairs", Title: "Directed pairs", BySource: true}
		for _, source := range slices.Sorted(maps.Keys(pairs)) {
			bySource.Counts = append(bySource.Counts, release.Count{Name: source, N: pairs[source]})
		}
		tallies = append(tallies, bySource, b.cueTally("cues", "Cues that Task 1 records name", named))
	}
	if len(b.causals) > 0 {
		tallies = append(tallies, b.cueTally("answer_cues", "Cues that are right in Task 3", right))
	}
	return tallies
}

func (b *benchmark) cueTally(key, title string, counts map[string]int) release.Tally {
	tally := release.Tally{Key: key, Title: title}
	for _, cue := range b.rubric.CueKeys() {
		tally.Counts = append(tally.Counts, release.Count{Name: cue + " " + b.rubric.Cues[cue], N: counts[cue]})
	}
	return tally
}
