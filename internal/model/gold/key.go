// Package gold holds the answer key of a task in one version of a release: its questions, gold answers, groups
// and metrics. The key grades replies, however old they are.
package gold

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/optionorder"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// BySplit is the kind of group that tells an item's split.
const BySplit = "split"

// A Key is the answer key of one task, or of one split of it.
type Key struct {
	Release *release.Release
	Task    release.Task
	Items   []release.Item // in the release's order
	Digest  string         // a hash of the whole key

	split        string
	indexes      map[string]int  // by id
	inOtherSplit map[string]bool // the ids of the task's items in other splits
	questions    []string        // each item's prediction.Sources.Question
	groups       *metric.GroupCounts
}

// FindTask finds a release's task by its name, in any letter case.
func FindTask(rel *release.Release, name string) (release.Task, error) {
	tasks := rel.Tasks()
	i := slices.IndexFunc(tasks, func(t release.Task) bool { return strings.EqualFold(t.Name, name) })
	if i < 0 {
		return release.Task{}, option.Errorf("there is no task %q; %s is one of %s",
			name, option.Task, TaskNames(tasks))
	}
	return tasks[i], nil
}

// UsualTasks are those that are asked where the user names none.
func UsualTasks(rel *release.Release) []release.Task {
	usual := slices.DeleteFunc(slices.Clone(rel.Tasks()), func(t release.Task) bool { return t.Optional })
	if len(usual) == 0 {
		return rel.Tasks()
	}
	return usual
}

// TaskNames lists tasks for a message.
func TaskNames(tasks []release.Task) string {
	var names []string
	for _, task := range tasks {
		names = append(names, fmt.Sprintf("%s (%s)", task.Name, task.Title))
	}
	return strings.Join(names, ", ")
}

// KeyOf gives a task's key. An empty split means all.
func KeyOf(rel *release.Release, task release.Task, split string) (*Key, error) {
	k := &Key{Release: rel, Task: task, split: split, indexes: map[string]int{}, groups: metric.NewGroupCounts(task)}
	if err := k.choose(); err != nil {
		return nil, err
	}
	for _, item := range k.Items {
		k.questions = append(k.questions, QuestionDigest(k.Clip(item.ClipID), item))
		if IsScored(item) {
			k.groups.Add(item.Groups)
		}
	}
	k.Digest = k.computeDigest()
	return k, nil
}

// IsScored reports whether a complete run would score the item, if the release had no errors.
func IsScored(item release.Item) bool { return len(item.Gold) > 0 || item.BadGold }

// choose gathers the task's items in the chosen split.
func (k *Key) choose() error {
	var others []string
	k.inOtherSplit = map[string]bool{}
	for item := range k.Release.Items() {
		if item.Task != k.Task.Name {
			continue
		}
		if splits := k.SplitsOf(item); k.split != "" && !slices.Contains(splits, k.split) {
			others, k.inOtherSplit[item.ID] = append(others, splits...), true
			continue
		}
		if _, seen := k.indexes[item.ID]; seen {
			return fmt.Errorf("%s:%d: the id %q is used by two items, so their replies cannot be told apart; "+
				"`benchcut validate` lists all such errors", item.Pos.File, item.Pos.Line, item.ID)
		}
		k.indexes[item.ID], k.Items = len(k.Items), append(k.Items, item)
	}
	slices.Sort(others)
	switch {
	case len(k.Items) > 0:
		return nil
	case len(others) > 0:
		return option.Errorf("task %s has no split %q, only %s%s", k.Task.Name, k.split,
			strings.Join(slices.Compact(others), ", "), k.Release.OtherFilesAdvice())
	case k.split != "":
		return option.Errorf("task %s has no splits", k.Task.Name)
	}
	return option.Errorf("the release has no item of task %s", k.Task.Name)
}

// SplitsOf prefers the item's own split to its clip's, since splits can share a clip.
func (k *Key) SplitsOf(item release.Item) []string {
	if split := item.Group(BySplit); split != "" {
		return []string{split}
	}
	return k.Clip(item.ClipID).Splits
}

// Clip finds a clip of the release. One that the release lacks has only its id.
func (k *Key) Clip(id string) release.Clip {
	if clip := k.Release.FindClip(id); clip != nil {
		return *clip
	}
	return release.Clip{ID: id}
}

// Item finds an item by its id.
func (k *Key) Item(id string) (item release.Item, found bool) {
	if i, found := k.indexes[id]; found {
		return k.Items[i], true
	}
	return item, false
}

// Movable gives the sets of places among which an item's options can move. An option such as
// "Both A and B" means something else once it, or those that it names, have moved.
func Movable(item release.Item) [][]int {
	texts := make([]string, len(item.Options))
	for i, o := range item.Options {
		texts[i] = o.Text
	}
	return optionorder.Classes(texts)
}

// HasPinnedOptions reports whether some of an item's options cannot move. Earlier versions of benchcut moved them
// anyway, under the same request id.
func (k *Key) HasPinnedOptions(id string) bool {
	item, _ := k.Item(id)
	return len(Movable(item)) > 1
}

// InOtherSplit reports whether the task has the item, though not in the key's split.
func (k *Key) InOtherSplit(id string) bool { return k.inOtherSplit[id] }

// Question is the digest of an item's question, or empty if the key lacks the item.
func (k *Key) Question(id string) string {
	if i, found := k.indexes[id]; found {
		return k.questions[i]
	}
	return ""
}

// QuestionDigest hashes an item's question, options and clip. It is stored, so what it hashes must not change.
func QuestionDigest(clip release.Clip, item release.Item) string {
	hash := sha256.New()
	video := cmp.Or(clip.YouTubeID, clip.URL, clip.LocalFile, clip.ID)
	fmt.Fprintf(hash, "%q %d %d %q\n", video, int64(clip.Start), int64(clip.End), item.Question)
	for _, o := range item.Options {
		fmt.Fprintf(hash, "%q %d\n", o.Text, int64(o.At))
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// computeDigest does not depend on the order of the items.
func (k *Key) computeDigest() string {
	hash := sha256.New()
	for _, m := range k.Task.Metrics {
		fmt.Fprintln(hash, m.Key, m.Credit, m.Pool, m.By)
		if m != (release.Metric{Key: m.Key, Credit: m.Credit, Pool: m.Pool, By: m.By}) {
			fmt.Fprintln(hash, m.Within, m.AtLeast, m.NeedsChoice, m.Scale)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(k.indexes)) {
		item := k.Items[k.indexes[id]]
		fmt.Fprintf(hash, "%q %s %q", id, k.Question(id), slices.Sorted(slices.Values(item.Gold)))
		for _, group := range k.groups.Of(item.Groups) {
			fmt.Fprintf(hash, " %q=%q", group.By, group.Name)
		}
		if item.Answer != nil {
			fmt.Fprint(hash, *item.Answer)
		}
		if item.Rubric != nil {
			fmt.Fprint(hash, *item.Rubric)
		}
		fmt.Fprintln(hash)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// FillRun sets the fields of a run that come from the release. Its coverage then leaves out only the release's bad
// answers and rows.
func (k *Key) FillRun(run *prediction.Run) {
	run.Benchmark, run.Title, run.Task, run.Gold = k.Release.Kind, k.Release.Title, prediction.TaskOf(k.Task), k.Digest
	c := &prediction.Coverage{LeftOut: map[string]int{}, Groups: k.groups.Kinds}
	for _, item := range k.Items {
		if !IsScored(item) {
			c.NoGold++
			continue
		}
		if c.Items++; item.BadGold {
			c.LeftOut[prediction.BadAnswer]++
		}
	}
	for _, unread := range k.Release.Unread {
		// A row that does not tell its task or split may be of any.
		if cmp.Or(unread.Task, k.Task.Name) == k.Task.Name &&
			(k.split == "" || cmp.Or(unread.Split, k.split) == k.split) {
			c.Items++
			c.LeftOut[prediction.BadRow]++
		}
	}
	run.Coverage = c
}

// Describe sets the fields of a record that come from the release. Its Shown must be set already.
func (k *Key) Describe(record *prediction.Record, item release.Item) {
	if own, found := k.Item(item.ID); found { // a prompt's copy may have its options reordered
		item = own
	}
	record.ItemID, record.Gold, record.BadGold = item.ID, record.AsShown(item.Gold), item.BadGold
	record.Clip, record.Groups, record.Options = item.ClipID, k.groups.Of(item.Groups), len(item.Options)
	record.Sources.Question, record.Retired = k.Question(item.ID), false
	record.ItemAnswer, record.Rubric, record.Labels, record.Texts = item.Answer, item.Rubric, item.Labels, nil
	form := metric.FormOf(k.Task, item)
	if item.Labels == nil && record.Slots == 1 && form.NeedsTexts(item.Options) {
		record.Labels = form.Choices()
	}
	if record.Labels != nil {
		record.Texts = OptionsShown(record, item)
	}
	if form.InWords() {
		record.Question = item.Question
	}
}

// OptionsShown gives the texts of an item's options in the order in which a record's request showed them.
func OptionsShown(record *prediction.Record, item release.Item) []string {
	texts := make([]string, len(item.Options))
	for i, o := range item.Options {
		texts[record.AsShown([]string{release.Letter(i)})[0][0]-'A'] = o.Text
	}
	return texts
}
