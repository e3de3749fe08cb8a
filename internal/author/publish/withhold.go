package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func (p *publication) withholds(split string) bool { return slices.Contains(p.WithholdGold, split) }

func (p *publication) withholdsItem(item release.Item) bool {
	return slices.ContainsFunc(item.Groups, func(g release.Group) bool {
		return g.By == "split" && p.withholds(g.Name)
	})
}

// splitsOf lists the splits of items and of clips, since a dataset may have labels and no questions.
func splitsOf(rel *release.Release) []string {
	splits := map[string]bool{}
	for item := range rel.Items() {
		splits[item.Group("split")] = true
	}
	for _, clip := range rel.Clips {
		for _, split := range clip.Splits {
			splits[split] = true
		}
	}
	delete(splits, "")
	return slices.Sorted(maps.Keys(splits))
}

// withoutGold gives the release's files less what is withheld, if anything is.
func (p *publication) withoutGold(rel *release.Release) ([]release.File, error) {
	if _, rewrites := rel.Benchmark.(release.Rewriter); !rewrites && len(p.WithholdGold) == 0 {
		return rel.Files, nil
	}
	known := splitsOf(rel)
	withholder, can := rel.Benchmark.(release.GoldWithholder)
	for _, split := range p.WithholdGold {
		if !can || len(known) == 0 {
			return nil, option.Errorf("%s: this release has no splits", optionWithhold)
		} else if !slices.Contains(known, split) {
			return nil, option.Errorf("%s %s: the release has no such split; it has %q", optionWithhold, split, known)
		}
	}
	if err := cmp.Or(p.checkSplitsAreClear(rel), p.checkNames(rel), p.checkOtherItems(rel)); err != nil {
		return nil, err
	}
	if rewriter, ok := withholder.(release.Rewriter); ok && p.WithFootage {
		withholder = rewriter.WithOwnCaptions(isOwnFootage)
	}
	files, err := withholder.WithoutGold(rel.Files, p.WithholdGold)
	return benchmarks.KeepName(files, rel), err
}

// checkSplitsAreClear refuses answers that may be of a withheld split, though they do not say so.
func (p *publication) checkSplitsAreClear(rel *release.Release) error {
	bare := func(split string) string { return notWord.ReplaceAllString(strings.ToLower(split), "") }
	var unclear []string
	for item := range rel.Items() {
		split := bare(item.Group("split"))
		resembles := func(withheld string) bool { return split == "" || split == bare(withheld) }
		if len(item.Gold) > 0 && !p.withholdsItem(item) && slices.ContainsFunc(p.WithholdGold, resembles) {
			unclear = append(unclear, item.ID)
		}
	}
	if unclear != nil {
		return fmt.Errorf("nothing was published: the split of %s is blank, or is another spelling of a "+
			"withheld split, so its answer would be published; correct the split", listOf(unclear))
	}
	return nil
}

// answerTexts are an item's answers in words.
func answerTexts(item release.Item) (texts []string) {
	if len(item.Options) == 0 {
		return item.Gold
	}
	for i, option := range item.Options {
		if slices.Contains(item.Gold, release.Letter(i)) {
			texts = append(texts, option.Text)
		}
	}
	return texts
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// containsPhrase looks for whole words, whatever joins them. A number or a letter or two is anywhere by chance.
func containsPhrase(text string, wanted []string) bool {
	words := func(s string) string {
		return " " + strings.TrimSpace(notWord.ReplaceAllString(strings.ToLower(s), " ")) + " "
	}
	return slices.ContainsFunc(wanted, func(w string) bool {
		return len(w) > 2 && strings.ContainsFunc(w, unicode.IsLetter) && strings.Contains(words(text), words(w))
	})
}

// checkNames refuses ids and files that are named after their answers, as in archery/0001.mp4: users
// need those names, so they cannot be left out. A few may be chance.
func (p *publication) checkNames(rel *release.Release) error {
	var leaking []string
	withheld, hasItems := 0, false
	check := func(id string, clip *release.Clip, answers []string, spans []release.Span) {
		if len(answers) > 0 {
			withheld++
		}
		names := fmt.Sprintln(id, clip.ID, clip.LocalFile, clip.URL)
		if containsPhrase(names, answers) || containsSpan(names, spans) {
			leaking = append(leaking, id)
		}
	}
	for item := range rel.Items() {
		hasItems = true
		if clip := rel.FindClip(item.ClipID); clip != nil && p.withholdsItem(item) {
			check(item.ID, clip, answerTexts(item), p.spansOf(item))
		}
	}
	for i := range rel.Clips {
		if clip := &rel.Clips[i]; !hasItems && slices.ContainsFunc(clip.Splits, p.withholds) {
			check(clip.ID, clip, slices.Concat(slices.Collect(maps.Values(clip.LabelTexts()))...), nil)
		}
	}
	if 2*len(leaking) > withheld {
		return fmt.Errorf("nothing was published: ids or video file names contain the withheld answer of %s; "+
			"rename them, and build again", listOf(leaking))
	} else if len(leaking) > 0 {
		p.note("An id or a video file name contains the withheld answer of %s.", listOf(leaking))
	}
	return nil
}

type itemKey struct{ task, id string }

func keyOf(item release.Item) itemKey { return itemKey{item.Task, item.ID} }

func questionKey(item release.Item) string {
	return fmt.Sprintln(item.ClipID, item.Question, item.Options)
}

func gradedAlike(a, b release.Item) bool {
	return slices.Equal(a.Labels, b.Labels) && slices.Equal(a.Spans, b.Spans) &&
		reflect.DeepEqual(a.Answer, b.Answer) && reflect.DeepEqual(a.Rubric, b.Rubric)
}

// checkSameItems fails unless the published release asks what the other does, and has the same
// answers but for those withheld, of which it has none.
func (p *publication) checkSameItems(other *release.Release) error {
	published, answered := map[itemKey]release.Item{}, map[string]bool{}
	for item := range p.release.Items() {
		published[keyOf(item)] = item
		if len(p.WithholdGold) > 0 && len(item.Gold) > 0 {
			answered[questionKey(item)] = true
		}
	}
	count, answeredElsewhere, hidden := 0, 0, 0
	var inGroups []string
	for item := range other.Items() {
		count++
		ours, withheld := published[keyOf(item)], p.withholdsItem(item)
		if withheld && len(item.Gold) > 0 {
			if answered[questionKey(item)] {
				answeredElsewhere++
			}
			isAnswer := func(g release.Group) bool {
				return g.By != "split" &&
					(slices.Contains(item.Gold, g.Name) || containsPhrase(g.Name, answerTexts(item)) ||
						containsSpan(g.Name, p.spansOf(item)))
			}
			if hidden++; slices.ContainsFunc(ours.Groups, isAnswer) {
				inGroups = append(inGroups, item.ID)
			}
			item.Gold = nil
		}
		if withheld {
			item.Spans, item.Rubric = nil, nil
		}
		if questionKey(ours) != questionKey(item) || !slices.Equal(ours.Gold, item.Gold) || !gradedAlike(ours, item) {
			return fmt.Errorf("nothing was published: item %s would read differently in the published folder",
				release.Printable(item.ID))
		}
	}
	isNew := func(clip release.Clip) bool { return other.FindClip(clip.ID) == nil }
	if count != len(published) || slices.ContainsFunc(p.release.Clips, isNew) ||
		len(other.Clips) != len(p.release.Clips) && len(p.WithholdGold) == 0 {
		return errors.New("nothing was published: the folder would not have the same items and clips as the release")
	}
	if 2*len(inGroups) > hidden {
		return fmt.Errorf("nothing was published: a group that the prompt shows contains the withheld answer of %s; "+
			"take it out of the recipe's prompt", listOf(inGroups))
	} else if len(inGroups) > 0 {
		p.note("A group that the prompt shows contains the withheld answer of %s.", listOf(inGroups))
	}
	if answeredElsewhere > 0 {
		p.note("Another split gives the answer to %s that you withhold.", plural.Count(answeredElsewhere, "item"))
	}
	return nil
}
