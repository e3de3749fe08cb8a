package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// This file writes the recipe that reads published rows.

const (
	publishedName     = "questions.jsonl"
	publishedClipKeys = `files:
  main: {path: questions.jsonl}
clip:
  id: .clip
  youtube: .youtube
  url: .url
  file: .file
  start: .start
  end: .end // empty
  split: .split
  labels: .labels
  caption: .caption
`
	publishedItemKeys = `item:
  id: .id
  question: .question // empty
  options: .options // empty
  answer: .answer
  groups: .groups
  notes: .notes
`
)

// A recipeText is YAML. It writes values as JSON, which is YAML too.
type recipeText struct{ strings.Builder }

// key leaves out an empty text.
func (t *recipeText) key(indent, key string, value any) {
	if value != "" {
		encoded, _ := json.Marshal(value) // texts, and lists and structs of them
		fmt.Fprintf(t, "%s%s: %s\n", indent, key, encoded)
	}
}

// programIf writes a key that only some releases need.
func (t *recipeText) programIf(needed bool, key, program string) {
	if needed {
		fmt.Fprintf(t, "  %s: %s\n", key, program)
	}
}

func (t *recipeText) programs(indent, key string, all []setting) {
	if len(all) > 0 {
		fmt.Fprintf(t, "%s%s:\n", indent, key)
	}
	for _, s := range all {
		t.key(indent+"  ", s.name, s.prompt.text)
	}
}

// publishedText is a recipe for the rows of some items that has the benchmark's name, tasks, prompts and scoring.
func (b *benchmark) publishedText(clips []release.Clip, items, withheld []release.Item) string {
	var text recipeText
	r := b.recipe
	for _, line := range [][2]string{
		{"name", r.Name}, {"title", r.Title}, {"licence", r.Licence}, {"citation", r.Citation},
		{"authors_prompt", r.AuthorsPrompt},
	} {
		text.key("", line[0], line[1])
	}
	anyClip := func(has func(c release.Clip) bool) bool { return slices.ContainsFunc(clips, has) }
	anyItem := func(has func(i release.Item) bool) bool { return slices.ContainsFunc(items, has) }
	text.WriteString(publishedClipKeys)
	text.programIf(anyClip(func(c release.Clip) bool { return c.EndIsLimit && c.End != release.NoEnd }),
		"until", ".until // empty")
	text.programIf(anyClip(func(c release.Clip) bool { return c.Subtitles != nil }), "subtitles", ".subtitles")
	text.programIf(anyClip(func(c release.Clip) bool { return c.SubtitleOffset != 0 }),
		"subtitle_offset", ".subtitle_offset // 0")
	text.programIf(anyClip(func(c release.Clip) bool { return c.FrameRate != 0 }), "frame_rate", ".frame_rate // empty")
	text.programIf(anyClip(func(c release.Clip) bool { return c.OnlyAsked }), "only_asked", ".only_asked")
	text.WriteString(publishedItemKeys)
	text.programIf(anyItem(func(i release.Item) bool { return i.Labels != nil }), "option_labels", ".option_labels")
	text.programIf(anyItem(func(i release.Item) bool { return i.Spans != nil }), "spans", ".spans")
	text.programIf(anyItem(func(i release.Item) bool { return len(i.Options) == 1 }), "fewest_options", "1")
	for i, spec := range b.specs {
		if slices.ContainsFunc(withheld, func(item release.Item) bool { return spec.name == "" || item.Task == spec.name }) {
			spec = new(*spec)
			spec.submission = withReadableShape(spec.submission)
		}
		if spec.name == "" {
			text.protocol("", spec, groupsKept(items, b.tasks))
			break
		}
		if i == 0 {
			text.WriteString("tasks:\n")
		}
		text.task(b.tasks[i], spec)
		text.protocol("    ", spec, groupsKept(items, b.tasks[i:i+1]))
	}
	return text.String()
}

// groupsKept tells whether each of some tasks still has the groups that a metric is over. Withheld items lose theirs.
func groupsKept(items []release.Item, tasks []release.Task) func(metricSpec) bool {
	return func(m metricSpec) bool {
		for _, task := range tasks {
			for _, by := range m.groups() {
				isGrouped := func(item release.Item) bool { return item.Task == task.Name && item.Group(by) != "" }
				if !slices.ContainsFunc(items, isGrouped) {
					return false
				}
			}
		}
		return true
	}
}

func (t *recipeText) task(task release.Task, spec *taskSpec) {
	const indent = "    "
	fmt.Fprintf(t, "  %s:\n", encode(task.Name))
	t.key(indent, "title", spec.title)
	t.key(indent, "when", fmt.Sprintf(".task == %s", encode(task.Name)))
	t.key(indent, "item", map[string]string{"type": cmp.Or(typeName(task.Answer), ".type")})
	if spec.optional {
		t.key(indent, "optional", true)
	}
}

func (t *recipeText) protocol(indent string, spec *taskSpec, hasGroups func(metricSpec) bool) {
	t.key(indent, "split", spec.split)
	if groups := spec.meanOver.groups(); len(groups) == 1 && hasGroups(spec.meanOver) {
		t.key(indent, "mean_over", groups[0])
	} else if groups != nil && hasGroups(spec.meanOver) {
		t.key(indent, "mean_over", groups)
	}
	if spec.show != (showDocument{}) {
		t.key(indent, "show", spec.show)
	}
	if spec.judge != nil {
		t.key(indent, "judge", spec.judge.written)
	}
	for i, m := range slices.DeleteFunc(slices.Clone(spec.metrics), func(m metricSpec) bool { return !hasGroups(m) }) {
		if i == 0 {
			fmt.Fprintf(t, "%smetrics:\n", indent)
		}
		t.key(indent+"  ", m.key, m.metricDocument)
	}
	t.programs(indent, "prompts", spec.prompts)
	t.programs(indent, "submission", spec.submission)
}
