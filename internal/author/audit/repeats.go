package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// repeatedQuestions finds the items that an earlier one answers: the same words, options and
// answer. Where questions come from a template, or have no options, only those on one clip count.
func (t *task) repeatedQuestions() *Check {
	var tr trial
	first, example := map[string]*item{}, ""
	for _, it := range t.items {
		key := it.content()
		// Short options, such as yes and no, or numbers, recur by chance.
		if t.DistinctOptions || !slices.ContainsFunc(it.words, func(words []string) bool { return len(words) > 3 }) {
			key += it.ClipID
		}
		earlier, repeated := first[key]
		if !repeated {
			first[key] = it
		} else if example == "" {
			example = fmt.Sprintf("; for example, %s repeats %s", it.ID, earlier.ID)
		}
		tr.outcomes = append(tr.outcomes, it.outcome(indicator(repeated), 0))
	}
	return tr.measure(Check{
		Name: "repeated-questions", Task: t.Name, kind: fault,
		Message: fmt.Sprintf("Found %s with the words, options and answer of an earlier one%s.",
			plural.Count(len(t.items)-len(first), "item"), example),
		Advice: "Keep one of each, since a repeat counts twice and can carry an answer from one split to another.",
	})
}

// content is the same for two items that differ only in case, punctuation and the options' order.
func (it *item) content() string {
	var parts []string
	for i, right := range it.right {
		parts = append(parts, fmt.Sprint(normalize(it.Options[i].Text), it.Options[i].At, right))
	}
	if len(parts) == 0 {
		parts = it.answers()
	}
	slices.Sort(parts)
	return normalize(it.Question) + "\n" + strings.Join(parts, "\n") + "\n"
}

// sharedVideos finds the clips whose video is in more than one split.
func sharedVideos(rel *release.Release) *Check {
	splitsOf, all := map[string][]string{}, map[string]bool{}
	for i := range rel.Clips {
		video := rel.Clips[i].Video()
		for _, split := range rel.Clips[i].Splits {
			if all[split] = true; !slices.Contains(splitsOf[video], split) {
				splitsOf[video] = append(splitsOf[video], split)
			}
		}
	}
	if len(all) < 2 {
		return nil
	}
	var tr trial
	shared, example := map[string]bool{}, ""
	for i := range rel.Clips {
		id, video := rel.Clips[i].ID, rel.Clips[i].Video()
		if splits := splitsOf[video]; len(splits) > 1 {
			if shared[video] = true; example == "" {
				example = fmt.Sprintf("; for example, the video of clip %s is in %s", id, strings.Join(splits, " and "))
			}
		}
		tr.outcomes = append(tr.outcomes, outcome{id: id, clip: video, credit: indicator(shared[video])})
	}
	return tr.measure(Check{
		Name: "shared-videos", kind: fault,
		Message: fmt.Sprintf("Found %s in more than one split%s.", plural.Count(len(shared), "video"), example),
		Advice:  "Split by video, so that no model is tested on footage that it was trained on.",
	})
}

// sharedQuestions finds the questions that are asked of one video in two splits. Items without a
// gold answer count too, since another split can give theirs away.
func sharedQuestions(rel *release.Release) *Check {
	type question struct{ video, words string }
	var tr trial
	firstSplit, splits, repeats := map[question]string{}, map[string]bool{}, 0
	tasks := map[string]release.Task{}
	for _, t := range rel.Tasks() {
		tasks[t.Name] = t
	}
	for it := range rel.Items() {
		video := cmp.Or(rel.FindClip(it.ClipID), &release.Clip{}).Video()
		if tasks[it.Task].AnswerOf(it).Kind == release.Caption { // every clip is asked for one in the same words
			video = it.ClipID
		}
		asked, split := question{video, normalize(it.Question)}, it.Group(bySplit)
		if _, seen := firstSplit[asked]; !seen {
			firstSplit[asked] = split
		}
		splits[split] = true
		repeated := indicator(firstSplit[asked] != split)
		repeats += int(repeated)
		tr.outcomes = append(tr.outcomes, outcome{id: it.ID, clip: it.ClipID, credit: repeated})
	}
	if len(splits) < 2 {
		return nil
	}
	return tr.measure(Check{
		Name: "shared-questions", kind: fault,
		Message: fmt.Sprintf("Found %s asked of the same video in two splits.",
			plural.Count(repeats, "question")),
		Advice: "Keep each question in one split, since a model can learn its answer from the other.",
	})
}
