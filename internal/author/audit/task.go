package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/internal/metric"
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
	picks int // see usualPicks
}

// An item is a question, prepared for guessing.
type item struct {
	release.Item
	form   metric.Form
	length float64 // of its clip in seconds, or 0 where that is not known
	video  string  // the same for all the clips of one video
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
			it.video = clip.Video()
			if clip.End != release.NoEnd {
				it.length = max(0, clip.End-clip.Start).Seconds()
			}
			if it.split == "" && len(clip.Splits) == 1 {
				it.split = clip.Splits[0]
			}
		}
		if it.split != "" && !slices.Contains(splits, it.split) {
			splits = append(splits, it.split)
		}
		if t := named[from.Task]; t != nil && (split == "" || split == it.split) && it.prepare(t.Task) {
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
func (it *item) prepare(task release.Task) bool {
	if it.form = metric.FormOf(task, it.Item); !it.form.HasOptions() {
		return len(it.Gold) > 0
	}
	it.questionWords = wordSet(it.Question)
	for i, o := range it.Options {
		it.right = append(it.right, slices.Contains(it.Gold, release.Letter(i)))
		it.words = append(it.words, wordSet(o.Text))
	}
	return len(it.Options) > 1 && slices.Contains(it.right, true)
}

// picksFor is how many options a guess names: as many as are asked for or, where that is open, the task's usual number.
func (t *task) picksFor(it *item) int {
	if it.form.Kind == release.Grounded {
		return 1
	}
	return cmp.Or(it.form.Max, max(t.picks, it.form.Min))
}

// usualPicks is how many options are most often right, where any number may be.
func (t *task) usualPicks() int {
	sizes := map[int]int{}
	usual := 1
	for _, it := range t.where(func(it *item) bool { return it.form.Kind == release.Letters && it.form.Max == 0 }) {
		if sizes[len(it.Gold)]++; sizes[len(it.Gold)] > sizes[usual] {
			usual = len(it.Gold)
		}
	}
	return usual
}

// rightLetters is the part of the gold that names options.
func (it *item) rightLetters() []string { return lettersOf(it.form, it.Gold) }

func lettersOf(form metric.Form, answer []string) []string {
	if form.Kind == release.Grounded {
		return answer[:len(answer)-len(metric.SpansOf(answer))]
	}
	return answer
}

// earns is the credit of an answer under a metric that gives each item one.
func (it *item) earns(m release.Metric, answer, gold []string) float64 {
	graded := metric.Item{Form: it.form}
	graded.AddAttempt(answer, gold)
	credit, _ := graded.Credit(m)
	return credit
}

// metricAmong is the task's first metric that gives one of these credits, or else the mean of the first of them.
func (t *task) metricAmong(credits ...release.Credit) release.Metric {
	for _, m := range t.Metrics {
		if slices.Contains(credits, m.Credit) {
			return m
		}
	}
	return release.Metric{Key: string(credits[0]), Credit: credits[0], Pool: release.Mean}
}

// group is the item's group among those that the headline is a mean over, or else of the task's first breakdown.
func (t *task) group(it *item) string {
	if m := t.Metrics[0]; m.Pool == release.GroupMean {
		return it.Group(m.By)
	}
	if len(t.Breakdowns) == 0 || t.Breakdowns[0] == bySplit {
		return ""
	}
	return it.Group(t.Breakdowns[0])
}

// ofKind gives the items with one of some kinds of answer. It leaves out those whose judge picks an option, since
// their gold is no answer that a reply is compared with.
func (t *task) ofKind(kinds ...release.AnswerKind) []*item {
	return t.where(func(it *item) bool { return slices.Contains(kinds, it.form.Kind) && !it.isPicked() })
}

func (it *item) isPicked() bool { return it.Rubric != nil && it.Rubric.Right != "" }

// spread gives at most n members of a list, evenly spaced.
func spread[T any](all []T, n int) []T {
	some := make([]T, min(n, len(all)))
	for i := range some {
		some[i] = all[i*len(all)/len(some)]
	}
	return some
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
