package recipe

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// The tasks of a recipe that names none. A dataset with options for only some questions has both.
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
	specs    []*taskSpec // of each task
	items    []release.Item
	warnings []release.Finding
}

// Made reports whether a recipe read a release.
func Made(rel *release.Release) bool {
	_, is := rel.Benchmark.(interface{ fromRecipe() })
	return is
}

func (*benchmark) fromRecipe() {}

func (rd *reader) newBenchmark() (*benchmark, error) {
	b := &benchmark{recipe: rd.Recipe, inputs: rd.inputs, clips: rd.release.Clips}
	for _, read := range rd.items {
		items := read.items.items
		hasChoices := slices.ContainsFunc(items, func(item release.Item) bool { return item.Options != nil })
		names := []string{cmp.Or(read.task.name, taskQA)}
		for i := range items {
			if items[i].Task = names[0]; read.task.name == "" && hasChoices && items[i].Options == nil {
				items[i].Task, names = taskOpen, append(names[:1], taskOpen)
			}
		}
		for _, name := range names {
			if err := b.addTask(read.task, name, items); err != nil && len(rd.release.Findings) > 0 {
				return nil, fmt.Errorf("%w\nThat may be because rows cannot be read, such as %s", err, rd.release.Findings[0])
			} else if err != nil {
				return nil, err
			}
		}
		if b.warnings = append(b.warnings, read.items.warnings...); b.items == nil {
			b.items = items // which need not be copied
		} else {
			b.items = append(b.items, items...)
		}
	}
	for _, lost := range rd.unread {
		isUnnamed := len(b.tasks) == 1 && b.specs[0].name == "" && b.tasks[0].Answer.Kind == release.Open
		if len(b.tasks) == 1 && lost.Task == "" || isUnnamed && lost.Task == taskOpen {
			lost.Task = b.tasks[0].Name
		}
		rd.release.Unread = append(rd.release.Unread, lost)
	}
	return b, nil
}

var titles = map[release.AnswerKind]string{
	release.Letters: "Multiple-choice questions", release.Open: "Open questions", release.YesNo: "Yes-or-no questions",
	release.Number: "Questions with a number for an answer", release.Caption: "Captioning",
	release.Spans: "Temporal grounding", release.Grounded: "Grounded questions", release.Mixed: "Questions",
}

// addTask adds the task of those items that have its name, if there are any. They keep an Answer of their own only
// if it is mixed.
func (b *benchmark) addTask(spec *taskSpec, name string, items []release.Item) error {
	task := release.Task{
		Name: name, Settings: spec.settings(), Inputs: spec.show.inputs(), Optional: spec.optional,
		Wording: b.recipe.wording(spec),
	}
	lastMain := release.Position{File: b.inputs[len(b.inputs)-1].file.Name} // a finding's file is one of the release's
	var kinds []release.AnswerKind
	var splits []string
	var own []*release.Item
	for i := range items {
		item := &items[i]
		if item.Task != name {
			continue
		}
		if own = append(own, item); len(own) == 1 {
			task.Answer = *item.Answer
		} else if task.Answer != *item.Answer {
			task.Answer = release.Answer{Kind: release.Mixed}
		}
		kinds, splits = withNew(kinds, item.Answer.Kind), withNew(splits[:min(len(splits), 100)], item.Group(bySplit))
		for _, group := range item.Groups {
			task.Breakdowns = withNew(task.Breakdowns, group.By)
		}
		if p := spec.item.groups; len(task.Breakdowns) > maxBreakdowns {
			return records.Errorf(p.pos, records.RuleLimit, p.key,
				"it gives more than the limit of %d keys; a key is a kind of group, as in {type: .type}", maxBreakdowns)
		}
	}
	if own == nil {
		if spec.name != "" && spec.when != nil && !b.recipe.isBuiltIn() && !b.recipe.isPublished() {
			b.warnings = append(b.warnings, lastMain.Warnf("empty-task", spec.when.String(),
				"task %s has no item, so it is left out; check the names in %s", name, spec.when.quoted()))
		}
		return nil
	}
	// A program of types makes a mixed task whatever the rows are, so that part of a release has the task of the whole.
	if spec.item.typeProgram != nil {
		task.Answer = release.Answer{Kind: release.Mixed}
	}
	for _, item := range own {
		if task.Answer.Kind != release.Mixed {
			item.Answer = nil
		}
	}
	task.Title = cmp.Or(spec.title, titles[task.Answer.Kind])
	if len(splits) > 1 && slices.Contains(splits, spec.split) {
		task.Split = spec.split
	} else if len(splits) > 1 && spec.split != "" {
		b.warnings = append(b.warnings, lastMain.Warnf("unknown-split", "split", "no item of task %s is in the split %s, "+
			"so all its splits are asked together: %s", name, records.Quote(spec.split), plural.List(splits, 5)))
	}
	if spec.show.Timestamps == nil { // without them, a model cannot tell when anything happens
		task.Inputs.Timestamps = slices.Contains(kinds, release.Spans) || slices.Contains(kinds, release.Grounded)
	}
	if err := spec.addMetrics(&task, kinds); err != nil {
		return err
	}
	b.warnOfUngrouped(spec, task, own)
	b.warnOfImpossibleSpans(spec, task, own)
	b.tasks, b.specs = append(b.tasks, task), append(b.specs, spec)
	return nil
}

func withNew[T comparable](list []T, element T) []T {
	if slices.Contains(list, element) {
		return list
	}
	return append(list, element)
}

// task finds a task of the release, and its part of the recipe. That is nil where there is no such task.
func (b *benchmark) task(name string) (release.Task, *taskSpec) {
	if i := slices.IndexFunc(b.tasks, func(t release.Task) bool { return t.Name == name }); i >= 0 {
		return b.tasks[i], b.specs[i]
	}
	return release.Task{}, nil
}

func (b *benchmark) findClip(id string) *release.Clip {
	return (&release.Release{Clips: b.clips}).FindClip(id)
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
				findings = withNew(findings, records.Finding(err))
			}
		}
	}
	return findings
}

// FieldName points at the program that made a field.
func (b *benchmark) FieldName(neutral string, pos release.Position, groups []release.Group) string {
	clip := b.recipe.clip
	programs := map[string]*program{
		"video_id": cmp.Or(clip.id, clip.youTube, clip.file, clip.url), "youtube_id": clip.youTube, "url": clip.url,
		"file": clip.file, "start_sec": clip.start, "end_sec": cmp.Or(clip.end, clip.until, clip.start),
		"subtitles": clip.subtitles,
	}
	if spec := b.specAt(pos, groups); spec != nil {
		item := spec.item
		programs["item_id"], programs["answer"] = item.id, item.answer
		programs["options"] = cmp.Or(item.options, item.question)
	}
	if p := programs[neutral]; p != nil {
		return p.String()
	}
	return neutral
}

// specAt is that of the first task that has such an item, or nil.
func (b *benchmark) specAt(pos release.Position, groups []release.Group) *taskSpec {
	if len(b.recipe.tasks) == 1 {
		return b.recipe.tasks[0]
	}
	for i := range b.items {
		if item := &b.items[i]; item.Pos == pos && item.Options != nil && slices.Equal(item.Groups, groups) {
			_, spec := b.task(item.Task)
			return spec
		}
	}
	return nil
}
