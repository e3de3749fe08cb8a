package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// bySplit is the kind of group that tells an item's split.
const bySplit = "split"

// A task is one of the release's tasks with its items that have a gold answer.
type task struct {
	release.Task
	items []*item
	runs  []*run
	picks int // how many options a guess names
}

// An item is a question, prepared for guessing.
type item struct {
	release.Item
	video  string // the same for all the clips of one video
	split  string
	digest string     // of its question
	right  []bool     // for each option
	words  [][]string // of each option: sorted, each once

	questionWords []string // sorted, each once
}

func readTasks(rel *release.Release, split string) ([]*task, error) {
	var tasks []*task
	named := map[string]*task{}
	for _, t := range rel.Tasks() {
		named[t.Name] = &task{Task: t}
		tasks = append(tasks, named[t.Name])
	}
	var splits []string
	for from := range rel.Items() {
		it := &item{Item: from, video: from.ClipID, split: from.Group(bySplit)}
		if clip := rel.FindClip(from.ClipID); clip != nil {
			it.digest = gold.QuestionDigest(*clip, from)
			it.video = videoOf(clip)
			if it.split == "" && len(clip.Splits) == 1 {
				it.split = clip.Splits[0]
			}
		}
		if it.split != "" && !slices.Contains(splits, it.split) {
			splits = append(splits, it.split)
		}
		if t := named[from.Task]; t != nil && (split == "" || split == it.split) && it.prepare(t.Answer) {
			t.items = append(t.items, it)
		}
	}
	if split != "" && !slices.Contains(splits, split) {
		known := cmp.Or(strings.Join(splits, ", "), "none")
		return nil, option.Errorf("%s %s: the release has no such split; it has %s", option.Split, split, known)
	}
	for _, t := range tasks {
		t.picks = t.usualPicks()
	}
	return tasks, nil
}

// prepare reports whether the item has a gold answer that a guess could match.
func (it *item) prepare(form release.Answer) bool {
	if form.Kind != release.Letters {
		return len(it.Gold) > 0
	}
	it.questionWords = wordSet(it.Question)
	for i, o := range it.Options {
		it.right = append(it.right, slices.Contains(it.Gold, release.Letter(i)))
		it.words = append(it.words, wordSet(o.Text))
	}
	return len(it.Options) > 1 && slices.Contains(it.right, true)
}

// usualPicks is how many options the task asks for or, where that is open, are most often right.
func (t *task) usualPicks() int {
	if t.Answer.Max > 0 {
		return t.Answer.Max
	}
	sizes := map[int]int{}
	usual := 1
	for _, it := range t.items {
		if sizes[len(it.Gold)]++; sizes[len(it.Gold)] > sizes[usual] {
			usual = len(it.Gold)
		}
	}
	return max(usual, t.Answer.Min)
}

// textItems are those whose options are words.
func (t *task) textItems() []*item {
	return t.where(func(it *item) bool { return len(it.right) > 0 && !it.Options[0].IsStill })
}

// stillItems are those whose options are frames.
func (t *task) stillItems() []*item {
	return t.where(func(it *item) bool { return len(it.right) > 0 && it.Options[0].IsStill })
}

func (t *task) where(keep func(*item) bool) []*item {
	return slices.DeleteFunc(slices.Clone(t.items), func(it *item) bool { return !keep(it) })
}

func videoOf(clip *release.Clip) string {
	return cmp.Or(clip.YouTubeID, clip.URL, clip.LocalFile, clip.ID)
}

// words splits text in lower case. In scripts without spaces, each character counts as a word.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			fmt.Fprintf(&spaced, " %c ", r)
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		case r != '\'' && r != '’':
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

func wordSet(text string) []string { return slices.Compact(slices.Sorted(slices.Values(words(text)))) }

// normalize gives text without its case and punctuation.
func normalize(text string) string { return strings.Join(words(text), " ") }
