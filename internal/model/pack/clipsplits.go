package pack

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/release"
)

const (
	trainSplit = "train"    // of every clip, in a dataset without splits
	noSplit    = "no_split" // of a clip that has none, where others do
)

// splitsOf lists the splits of a dataset's own clips.
func splitsOf(rel *release.Release) []string {
	splits := map[string]bool{}
	for _, clip := range rel.Clips {
		for _, split := range clip.Splits {
			if !clip.OnlyAsked {
				splits[split] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(splits))
}

// groupBySplit puts together the clips that are in the same splits, so that they can have shards of their own.
// chosen is the one split that was asked for, if any.
func groupBySplit(samples []clipSample, rel *release.Release, chosen string) {
	hasSplits := len(splitsOf(rel)) > 0
	for i, s := range samples {
		var names []string
		switch {
		case chosen != "":
			names = []string{loadableSplit(chosen)}
		case !hasSplits:
			names = []string{trainSplit}
		case len(s.Splits) == 0:
			names = []string{noSplit}
		default:
			for _, split := range s.Splits {
				names = append(names, loadableSplit(split))
			}
		}
		slices.SortFunc(names, compareSplits)
		samples[i].loadedAs = slices.Compact(names)
	}
	slices.SortStableFunc(samples, func(a, b clipSample) int {
		return slices.CompareFunc(a.loadedAs, b.loadedAs, compareSplits)
	})
}

// compareSplits puts train first and test last. The datasets library takes the columns' types from the first split,
// and a test set may have no labels.
func compareSplits(a, b string) int {
	rank := map[string]int{trainSplit: -1, "test": 1}
	return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b))
}

// loadableSplit is a split's name as the datasets library accepts it.
func loadableSplit(split string) string {
	if split == "all" { // its word for every split together
		return "all_"
	}
	return notInName.ReplaceAllString(split, "_")
}
