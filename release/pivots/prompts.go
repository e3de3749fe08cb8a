package pivots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// The settings of Task 1. The other tasks have only the first.
const (
	separate   = "separate"
	joint      = "joint"
	pairwise   = "pairwise"
	multiStage = "multi_stage"
	inContext  = "in_context"
)

// templateFiles has each task's templates in the order of its settings.
var templateFiles = [taskCount][]string{
	{"task1_separate.txt", "task1_joint.txt", "task1_pairwise.txt", "multi_stage.txt", "in_context.txt"},
	{"task2_keyframe.txt"},
	{"task3_causal.txt"},
}

func templatePlaceholders(task int) []string {
	if task == causal {
		return []string{"definition", "transcript", "question", "options"}
	}
	return []string{"definition", "transcript", "question"}
}

// Prompts gives one prompt an item, but for the joint setting one a record, and for the pairwise
// setting one for both directions. Those list all the items that the reply answers,
// whichever were handed in. A direction that the release lacks has items without Gold.
func (b *benchmark) Prompts(taskName, setting string, items []release.Item) ([]release.Prompt, error) {
	all := tasks(b.rubric.Scale)
	task := slices.IndexFunc(all[:], func(t release.Task) bool { return t.Name == taskName })
	if task < 0 {
		return nil, fmt.Errorf("%s has no task %q; choose 1, 2 or 3", b.title(), taskName)
	}
	which := slices.Index(all[task].Settings, cmp.Or(setting, separate))
	if which < 0 {
		return nil,
			fmt.Errorf("task %s has no setting %q; choose from %s",
				taskName, setting, strings.Join(all[task].Settings, ", "))
	}
	t, err := b.template(templateFiles[task][which])
	if err != nil {
		return nil, err
	}
	if setting == joint || setting == pairwise {
		return b.recordPrompts(t, setting, items)
	}
	prompts := make([]release.Prompt, len(items))
	for i, item := range items {
		var options []string
		var stills []release.Part
		for i, option := range item.Options {
			if option.IsStill {
				stills = append(stills, release.Part{Kind: release.Still, At: option.At})
			} else {
				options = append(options, release.Letter(i)+": "+option.Text)
			}
		}
		if task != causal {
			stills = append(stills, release.Part{Kind: release.Context})
		} else if len(item.Evidence) > 0 {
			stills = append(stills, release.Part{Kind: release.Still, At: item.Evidence[0]})
		}
		parts := append(b.fill(t, item.Question, strings.Join(options, "; ")), stills...)
		prompts[i] = release.Prompt{ID: item.ID, ClipID: item.ClipID, Parts: parts, Items: []release.Item{item}}
	}
	return prompts, nil
}

func (b *benchmark) template(name string) (template, error) {
	t := parseTemplate(b.texts[name])
	needed := []string{name}
	if strings.Contains(b.texts[name], "{definition}") {
		needed = append(needed, definitionFile)
	}
	for _, name := range needed {
		if _, ok := b.texts[name]; !ok {
			return nil,
				fmt.Errorf("the release has no readable %s%s; put it there, beside the data folder, and build again",
					promptsFolder, name)
		}
	}
	return t, nil
}

func (b *benchmark) fill(t template, question, options string) (parts []release.Part) {
	for i, piece := range t {
		part := release.Part{Text: piece}
		if i%2 == 1 {
			switch {
			case piece == "definition":
				part.Text = b.texts[definitionFile]
			case piece == "transcript":
				part = release.Part{Kind: release.Transcript}
			case piece == "question":
				part.Text = question
			case piece == "options" && options != "":
				part.Text = options
			default:
				part.Text = "{" + piece + "}"
			}
		}
		if part != (release.Part{}) {
			parts = append(parts, part)
		}
	}
	return parts
}

// recordPrompts makes the prompts of the joint and pairwise settings.
func (b *benchmark) recordPrompts(t template, setting string, items []release.Item) ([]release.Prompt, error) {
	var prompts []release.Prompt
	byID := make(map[string]*pair, len(b.pairs))
	for _, p := range b.pairs {
		byID[p.id] = p
	}
	asked := map[*pair]bool{}
	for _, item := range items {
		p := byID[item.ID[:max(0, strings.LastIndex(item.ID, "__"))]]
		if p == nil {
			return nil, fmt.Errorf("%q is not an item of task 1", item.ID)
		}
		if asked[p] {
			continue
		}
		directions, wording := []*pair{p}, b.questions[askJoint]
		if setting == pairwise {
			directions, wording = b.bothDirections(p), b.questions[askPairwise]
		}
		first := directions[0]
		line := b.fillQuestion(wording, question{heading: first.heading})
		parts := append(b.fill(t, line, ""), release.Part{Kind: release.Context})
		prompt := release.Prompt{ID: first.id, ClipID: p.clip.ID, Parts: parts}
		for _, direction := range directions {
			asked[direction] = true
			for d := range direction.ratings {
				prompt.Items = append(prompt.Items, b.ratingItem(direction, d))
			}
		}
		prompts = append(prompts, prompt)
	}
	return prompts, nil
}

// bothDirections gives p and its reverse in the release's order, so that a pair's prompt is the
// same whichever of its items are asked for.
func (b *benchmark) bothDirections(p *pair) []*pair {
	key := p.key()
	back := b.byPair[key.reverse()]
	switch {
	case back == nil || back == p || b.byPair[key] != p:
		back = b.newPair(heading{
			id: p.id + "__reversed", clip: p.clip, subject: p.target, target: p.subject, pos: p.pos,
		})
	case back.pos.Line < p.pos.Line:
		return []*pair{back, p}
	}
	return []*pair{p, back}
}
