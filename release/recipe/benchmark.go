package recipe

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// The tasks. A task has one form of answer, so a dataset with both forms has both tasks.
const (
	taskQA   = "qa"
	taskOpen = "open"
)

// bySplit is the kind of group that names an item's split.
const bySplit = "split"

// maxBreakdowns keeps a recipe from making a kind of group of every value.
const maxBreakdowns = 32

type benchmark struct {
	recipe   *Recipe
	inputs   []input
	clips    []release.Clip
	tasks    []release.Task
	items    []release.Item
	warnings []release.Finding
}

func (rd *reader) newBenchmark() (*benchmark, error) {
	b := &benchmark{
		recipe: rd.Recipe, inputs: rd.inputs, clips: rd.release.Clips,
		items: rd.items.items, warnings: rd.items.warnings,
	}
	hasChoices := slices.ContainsFunc(b.items, func(item release.Item) bool { return item.Options != nil })
	for i := range b.items {
		item := &b.items[i]
		if item.Task = taskQA; hasChoices && item.Options == nil {
			item.Task = taskOpen
		}
		task := b.taskOf(item)
		for _, group := range item.Groups {
			if !slices.Contains(task.Breakdowns, group.By) {
				task.Breakdowns = append(task.Breakdowns, group.By)
			}
		}
		if len(task.Breakdowns) > maxBreakdowns {
			return nil, records.Errorf(rd.item.groups.pos, records.RuleLimit, rd.item.groups.key,
				"it gives more than the limit of %d keys; a key is a kind of group, as in {type: .type}", maxBreakdowns)
		}
	}
	slices.SortFunc(b.tasks, func(x, y release.Task) int { return cmp.Compare(y.Name, x.Name) }) // qa first
	for _, lost := range rd.items.unread {
		switch {
		case lost.Task == "" && len(b.tasks) == 1:
			lost.Task = b.tasks[0].Name
		case lost.Task == taskOpen && !hasChoices:
			lost.Task = taskQA
		}
		rd.release.Unread = append(rd.release.Unread, lost)
	}
	for i := range b.tasks {
		if err := b.addGroupMean(&b.tasks[i]); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// taskOf finds an item's task, which the first item of it defines.
func (b *benchmark) taskOf(item *release.Item) *release.Task {
	if i := slices.IndexFunc(b.tasks, func(t release.Task) bool { return t.Name == item.Task }); i >= 0 {
		return &b.tasks[i]
	}
	task := release.Task{
		Name: item.Task, Title: "Multiple-choice questions", Settings: b.recipe.settings(),
		Answer: choice.One, Metrics: []release.Metric{choice.Accuracy},
	}
	if item.Options == nil {
		task.Title, task.Answer = "Open questions", release.Answer{Kind: release.Open, Min: 1, Max: 1}
		task.Metrics = []release.Metric{
			{Key: "exact_match", Credit: release.Exact, Pool: release.Mean},
			{Key: "f1", Credit: release.F1, Pool: release.Mean},
		}
	}
	b.tasks = append(b.tasks, task)
	return &b.tasks[len(b.tasks)-1]
}

// addGroupMean adds the main metric of a recipe that has mean_over.
func (b *benchmark) addGroupMean(task *release.Task) error {
	by := b.recipe.meanOver
	if by == "" {
		return nil
	}
	if !slices.Contains(task.Breakdowns, by) {
		return records.Errorf(release.Position{File: b.recipe.file}, ruleRecipe, "mean_over",
			"no item of task %s has the key %s in its groups", task.Name, records.Quote(by))
	}
	mean := release.Metric{Key: fmt.Sprintf("mean_over_%s", by), Credit: release.Exact, Pool: release.GroupMean, By: by}
	task.Metrics = slices.Insert(task.Metrics, 0, mean)
	return nil
}

func (b *benchmark) Tasks() []release.Task         { return slices.Clone(b.tasks) }
func (b *benchmark) Items() iter.Seq[release.Item] { return slices.Values(b.items) }

// Check also makes one item's prompt in every setting, so that a fault in a prompt shows before any run.
func (b *benchmark) Check() []release.Finding {
	findings := slices.Clone(b.warnings)
	for _, task := range b.tasks {
		first := slices.IndexFunc(b.items, func(item release.Item) bool { return item.Task == task.Name })
		for _, setting := range task.Settings {
			if _, err := b.Prompts(task.Name, setting, b.items[first:first+1]); err != nil {
				findings = append(findings, records.Finding(err))
			}
		}
	}
	return findings
}

// FieldName points at the program that made a field.
func (b *benchmark) FieldName(neutral string, _ release.Position, _ []release.Group) string {
	clip := b.recipe.clip
	programs := map[string]*program{
		"video_id": cmp.Or(clip.id, clip.youTube, clip.file, clip.url), "youtube_id": clip.youTube, "url": clip.url,
		"file": clip.file, "start_sec": clip.start, "end_sec": cmp.Or(clip.end, clip.start),
	}
	if item := b.recipe.item; item != nil {
		programs["item_id"], programs["options"], programs["answer"] = item.id, item.options, item.answer
	}
	if p := programs[neutral]; p != nil {
		return p.String()
	}
	return neutral
}
