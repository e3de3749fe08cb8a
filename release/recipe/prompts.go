package recipe

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// The settings of a recipe that has no prompt of its own.
const (
	withoutTranscript = "no_transcript"
	withTranscript    = "transcript"
)

func (r *Recipe) settings() (names []string) {
	if len(r.prompts) == 0 {
		return []string{withoutTranscript, withTranscript}
	}
	for _, s := range r.prompts {
		names = append(names, s.name)
	}
	return names
}

func (b *benchmark) Prompts(_, setting string, items []release.Item) ([]release.Prompt, error) {
	if b.recipe.item == nil {
		return nil, fmt.Errorf("%s has no questions", b.recipe.Title)
	}
	i := slices.Index(b.recipe.settings(), setting)
	if i < 0 {
		return nil, fmt.Errorf("there is no setting %q", setting)
	}
	if len(b.recipe.prompts) == 0 {
		return defaultPrompts(items, setting == withTranscript), nil
	}
	prompts := make([]release.Prompt, len(items))
	err := sandboxed(func(s *sandbox) error {
		for n, item := range items {
			parts, err := promptParts(s, b.recipe.prompts[i].prompt, item)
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

func defaultPrompts(items []release.Item, transcript bool) []release.Prompt {
	shown := []release.Part{{Text: "Answer a question about a video.\n\n"}, choice.Frames}
	if transcript {
		shown = append(shown, choice.Transcript)
	}
	prompts := make([]release.Prompt, len(items))
	for i, item := range items {
		form := metric.Form{Answer: choice.One}
		if len(item.Options) == 0 {
			form.Kind = release.Open
		}
		prompts[i] = choice.Prompt(item, shown, form.Instruction())
	}
	return prompts
}

var shownKinds = map[string]release.PartKind{
	"frames": release.Context, "transcript": release.Transcript, "timed_transcript": release.TimedTranscript,
}

// promptParts runs a prompt's program, which never sees the answer. The frames come first unless it
// places them.
func promptParts(s *sandbox, p *program, item release.Item) ([]release.Part, error) {
	options, groups, size := make([]any, len(item.Options)), map[string]any{}, len(item.Question)
	for i, option := range item.Options {
		options[i], size = option.Text, size+len(option.Text)
	}
	for _, group := range slices.Backward(item.Groups) {
		groups[group.By] = group.Name
	}
	s.startRow(item.Pos.Line, size)
	value, _, err := s.one(p, map[string]any{"question": item.Question, "options": options, "groups": groups}, nil)
	if err != nil {
		return nil, err
	}
	var parts []release.Part
	for _, element := range listOf(value) {
		part, ok := partOf(element)
		if !ok {
			return nil, p.unexpected(element, "a text, or a list of texts, frames and transcript(BEFORE; AFTER)")
		}
		parts = append(parts, part)
	}
	if !slices.ContainsFunc(parts, func(part release.Part) bool { return part.Kind == release.Context }) {
		parts = slices.Insert(parts, 0, release.Part{Kind: release.Context})
	}
	return parts, nil
}

func partOf(value any) (part release.Part, ok bool) {
	if text, isText := value.(string); isText {
		return release.Part{Text: text}, true
	}
	object, _ := value.(map[string]any)
	shown, _ := object["show"].(string)
	part.Before, _ = object["before"].(string)
	part.After, _ = object["after"].(string)
	part.Kind, ok = shownKinds[shown]
	return part, ok
}
