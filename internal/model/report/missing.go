package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// missingClips names the clips that the runs needed and their build lacked. It says nothing unless
// all used one build, which is available and has not changed since.
func missingClips(runs []*run) []string {
	runs = filter(runs, func(r *run) bool { return r.Lock != "" && r.needsClips() })
	if len(runs) == 0 || slices.ContainsFunc(runs, func(r *run) bool {
		return r.grading.Build == nil || r.Lock != runs[0].Lock
	}) {
		return nil
	}
	build := runs[0].grading.Build
	if lock, err := build.LockDigest(); err != nil || lock != runs[0].Lock {
		return []string{"The build has changed since, so its missing clips are not listed."}
	}
	needed, seen := map[string]bool{}, map[*gold.Key]bool{}
	for _, r := range runs {
		if key := r.grading.Key; !seen[key] {
			seen[key] = true
			for _, item := range filter(key.Items, gold.IsScored) {
				needed[item.ClipID] = true
			}
		}
	}
	return clipSentences(build.Lock, slices.Sorted(maps.Keys(needed)))
}

// needsClips reports whether the run's requests show anything of a clip.
func (r *run) needsClips() bool {
	leftOutFor := func(s manifest.Status) bool { return r.Coverage.LeftOut[string(s)] > 0 }
	return r.provenance.showsClips || !r.FromOtherTool() && slices.ContainsFunc(manifest.Statuses, leftOutFor)
}

func clipSentences(lock *manifest.Lock, needed []string) []string {
	lacking, chosen, count := map[manifest.Status][]string{}, 0, 0
	for _, id := range needed {
		entry := lock.Clip(id)
		if entry == nil {
			continue
		}
		if chosen++; entry.Status != manifest.OK {
			lacking[entry.Status], count = append(lacking[entry.Status], id), count+1
		}
	}
	var sentences, parts []string
	if chosen < len(needed) {
		sentences = append(sentences,
			fmt.Sprintf("The runs were limited to %d of the %d clips of these tasks.", chosen, len(needed)))
	}
	if count == 0 {
		return append(sentences, fmt.Sprintf("None of the %d clips was missing.", chosen))
	}
	for _, status := range slices.Sorted(maps.Keys(lacking)) {
		parts = append(parts, fmt.Sprintf("%s (%s)", plural.List(lacking[status], 12), status))
	}
	return append(sentences,
		fmt.Sprintf("The build lacked %d of %s: %s.", count, plural.Count(chosen, "clip"), strings.Join(parts, "; ")))
}

// missingItems says how many of the task's items could be asked, under each condition where they differ.
func (t *task) missingItems(subset *score.Subset) []string {
	if subset != nil {
		return []string{fmt.Sprintf("Only the subset %s (digest %s) was scored, which lists %s of task %s.",
			filepath.Base(subset.Path), subset.Digest(),
			plural.Count(subset.Len(t.runs[0].Task.Name), "item"), t.name())}
	}
	askable := func(r *run) string { return r.askable }
	var runs []*run
	differ := false // the models of one condition
	for _, c := range t.conditions {
		runs, differ = append(runs, c.runs()...), differ || len(distinct(c.runs(), askable)) > 1
	}
	var sentences []string
	counts := distinct(runs, askable)
	for _, sentence := range counts {
		alike := filter(runs, func(r *run) bool { return r.askable == sentence })
		if differ {
			sentence += " for " + list(distinct(alike, modelName))
		}
		if len(counts) > 1 && len(t.conditions) > 1 {
			conditions := distinct(alike, func(r *run) string { return r.condition.String() })
			sentence += " under " + strings.Join(conditions, "; ")
		}
		sentences = append(sentences, sentence+".")
	}
	if len(counts) == 0 {
		sentences = append(sentences, "It is not recorded which items of task "+t.name()+" could be asked.")
	}
	if slices.ContainsFunc(t.runs, func(r *run) bool { return r.covered != nil && r.items < r.Coverage.Askable() }) {
		sentences = append(sentences,
			"Not every run has a reply to each of those; the tables give each score's sample size.")
	}
	return sentences
}

// askableItems says how many items the run could ask, and is empty where that is not recorded.
func (r *run) askableItems() string {
	switch c, task := r.Coverage, r.Task.Name+r.splitSuffix(); {
	case !r.KnowsAskable():
		return ""
	case c.Askable() == c.Items:
		return fmt.Sprintf("All %d items of task %s could be asked", c.Items, task)
	case c.Askable() == r.items && r.items == r.itemsOfItsSplits():
		return fmt.Sprintf("All %d items of task %s in %s could be asked, and none of its other splits",
			c.Askable(), task, list(r.splits))
	default:
		return fmt.Sprintf("Of the %d items of task %s, %d could be asked and scored (left out: %s)",
			c.Items, task, c.Askable(), prediction.FormatCounts(c.LeftOut))
	}
}

// itemsOfItsSplits counts the task's items in the splits that the run has scores in. It is -1 where
// that is not known.
func (r *run) itemsOfItsSplits() int {
	key := r.grading.Key
	if key == nil || len(r.splits) == 0 || r.Coverage.LeftOut[prediction.BadRow] > 0 {
		return -1
	}
	isRunSplit := func(split string) bool { return slices.Contains(r.splits, split) }
	return len(filter(key.Items, func(item release.Item) bool {
		return gold.IsScored(item) && slices.ContainsFunc(key.SplitsOf(item), isRunSplit)
	}))
}
