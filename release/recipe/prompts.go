package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// The settings of a recipe that has no prompt of its own.
const (
	withoutTranscript = "no_transcript"
	withTranscript    = "transcript"
)

func (t *taskSpec) settings() (names []string) {
	if len(t.prompts) == 0 {
		return []string{withoutTranscript, withTranscript}
	}
	for _, s := range t.prompts {
		names = append(names, s.name)
	}
	return names
}

// wording says whose words a task's prompts are.
func (r *Recipe) wording(t *taskSpec) string {
	text := "that of the recipe " + r.Name
	if len(t.prompts) == 0 || r.isBuiltIn() {
		text = "benchcut's own"
	}
	if r.AuthorsPrompt != "" {
		text += " (the authors' prompt: " + r.AuthorsPrompt + ")"
	}
	return text
}

func (b *benchmark) Prompts(name, setting string, items []release.Item) (prompts []release.Prompt, err error) {
	task, spec := b.task(name)
	if spec == nil {
		return nil, fmt.Errorf("%s has no questions of a task %q", b.recipe.Title, name)
	}
	switch i := slices.Index(task.Settings, setting); {
	case i < 0:
		return nil, fmt.Errorf("there is no setting %q", setting)
	case len(spec.prompts) == 0:
		prompts = defaultPrompts(task, items, setting == withTranscript)
	default:
		prompts, err = (&Prompt{program: spec.prompts[i].prompt}).Ask(task, items)
	}
	for i := range prompts {
		prompts[i].System = strings.TrimSpace(spec.show.System)
	}
	return prompts, err
}

func defaultPrompts(task release.Task, items []release.Item, transcript bool) []release.Prompt {
	shown := []release.Part{{Text: "Answer a question about a video.\n\n"}, choice.Frames}
	if transcript {
		shown = append(shown, choice.Transcript)
	}
	prompts := make([]release.Prompt, len(items))
	for i, item := range items {
		prompts[i] = choice.Prompt(item, shown, instruction(item, task.AnswerOf(item)))
	}
	return prompts
}

func instruction(item release.Item, form release.Answer) string {
	text := metric.Form{Answer: form}.Instruction()
	if len(item.Labels) > 0 && item.Labels[0] != "A" && form == choice.One {
		return strings.Replace(text, "letter", "label", 1)
	}
	return text
}

// A Prompt is a program that words items.
type Prompt struct {
	program *program
	words   release.PartKind // what the program's subtitles stand for
}

// Ask makes a request for each item.
func (p *Prompt) Ask(task release.Task, items []release.Item) ([]release.Prompt, error) {
	prompts := make([]release.Prompt, len(items))
	err := sandboxed(func(s *sandbox) error {
		for n, item := range items {
			if n == 0 {
				input, _ := itemInput(item, task.AnswerOf(item))
				if err := checkKeys(s, p.program, input, false); err != nil {
					return atRow(item.Pos, err)
				}
			}
			parts, err := p.parts(s, item, task.AnswerOf(item))
			if err != nil {
				return atRow(item.Pos, err)
			}
			prompts[n] = release.Prompt{ID: item.ID, ClipID: item.ClipID, Parts: parts, Items: []release.Item{item}}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return prompts, nil
}

// itemInput is what a prompt's program knows of an item, which is never its answer, and about how large that is.
func itemInput(item release.Item, form release.Answer) (input map[string]any, size int) {
	groups := map[string]any{}
	for _, group := range slices.Backward(item.Groups) {
		groups[group.By] = group.Name
	}
	listed := strings.TrimSuffix(choice.Listed(item), "\n")
	return map[string]any{
		"question": item.Question, "options": anyList(optionTexts(item)), "listed": listed, "groups": groups,
		"type": typeName(form), "instruction": instruction(item, form),
	}, len(item.Question) + len(listed)
}

func anyList(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// parts runs the program. The frames come first unless it places them.
func (p *Prompt) parts(s *sandbox, item release.Item, form release.Answer) ([]release.Part, error) {
	input, size := itemInput(item, form)
	s.startRow(item.Pos.Line, size)
	value, _, err := s.one(p.program, input, nil)
	if err != nil {
		return nil, err
	}
	var parts []release.Part
	for _, element := range listOf(value) {
		part, ok := p.partOf(element)
		if !ok {
			return nil, p.program.unexpected(element, "a text, or a list of texts, frames and transcript(BEFORE; AFTER)")
		}
		if strings.Contains(part.Text, "{question}") && strings.Contains(p.program.text, "{question}") &&
			!strings.Contains(item.Question, "{question}") {
			return nil, p.program.errorf(`it sends {question} as it is; in a program, write \(.question) and \(.listed)`)
		}
		if err := checkInterpolated(p.program, input, part.Text); err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if !slices.ContainsFunc(parts, func(part release.Part) bool { return part.Kind == release.Context }) {
		parts = slices.Insert(parts, 0, release.Part{Kind: release.Context})
	}
	return parts, nil
}

var shownKinds = map[string]release.PartKind{
	"frames": release.Context, "transcript": release.Transcript, "timed_transcript": release.TimedTranscript,
	"sampled_transcript": release.SampledTranscript, "interleaved_transcript": release.InterleavedTranscript,
}

func (p *Prompt) partOf(value any) (part release.Part, ok bool) {
	if text, isText := value.(string); isText {
		return release.Part{Text: text}, true
	}
	object, _ := value.(map[string]any)
	shown, _ := object["show"].(string)
	part.Before, _ = object["before"].(string)
	part.After, _ = object["after"].(string)
	if part.Kind, ok = shownKinds[shown]; shown == "subtitles" {
		part.Kind, ok = cmp.Or(p.words, release.Transcript), true
	}
	return part, ok
}
