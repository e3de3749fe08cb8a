// Package multivation reads MultivationBench: multi-label questions on why a character in a
// picture story acts. Its clips are stories, restored from the user's copies of three datasets.
package multivation

import (
	"fmt"
	"iter"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// Adapter reads the benchmark's repository, its data folder, or its main file.
var Adapter = release.Adapter{
	Kind:   "multivation",
	Detect: func(path string) bool { _, _, found := findMain(path); return found },
	Read:   read,

	Annotations: annotations,
}

type benchmark struct {
	stories  []*story
	byID     map[string]*story
	points   map[string]*point
	findings []release.Finding // of records that could be read
	datasets datasets
	own      *ownBenchmark // nil for MultivationBench itself
}

// The datasets that stories come from.
const (
	ssid           = "ssid"
	storyReasoning = "storyreasoning"
	movieBench     = "moviebench"
)

type story struct {
	id, dataset string
	mapping     *storyMapping // nil where the main file has the text
	images      []string      // base names, in the story's order
	texts       []string      // of each image, in a story that has no points yet
	points      []*point      // in time order
	incomplete  bool          // one of its questions could not be read
}

// A point is one behaviour, with the story up to it and no further.
type point struct {
	id, character string
	provenance    string
	images        []int   // places in the story's images, rising
	context       *string // nil until restored
	questions     [len(tasks)]*question
	pos           release.Position
}

type question struct {
	text          string
	options, gold []string
}

var tasks = [...]struct{ name, title, field string }{
	{"maslow_definition", "Which of Maslow's needs moves the character", "maslow_std"},
	{"maslow_practical", "What the character wants, by Maslow's needs", "maslow"},
	{"reiss_definition", "Which of Reiss's desires moves the character", "reiss_std"},
	{"reiss_practical", "What the character wants, by Reiss's desires", "reiss"},
}

const (
	multimodal = "multimodal"
	textOnly   = "text_only"
	imageOnly  = "image_only"
)

var settings = []string{multimodal, textOnly, imageOnly}

func (*benchmark) Tasks() (all []release.Task) {
	for _, task := range tasks {
		all = append(all, release.Task{
			Name: task.name, Title: task.title, Settings: settings,
			Answer: release.Answer{Kind: release.Letters, Min: 1},
			Metrics: []release.Metric{
				{Key: "exact_match", Credit: release.Exact, Pool: release.Mean},
				{Key: "f1", Credit: release.F1, Pool: release.Mean},
				{Key: "story_consistency", Credit: release.Exact, Pool: release.Consistency, By: "story"},
			},
			Breakdowns: []string{"length", "dataset"},
		})
	}
	return all
}

func (b *benchmark) Items() iter.Seq[release.Item] {
	return func(yield func(release.Item) bool) {
		for _, s := range b.stories {
			for _, p := range s.points {
				for task, q := range p.questions {
					if q != nil && !yield(s.item(p, task)) {
						return
					}
				}
			}
		}
	}
}

func (s *story) item(p *point, task int) release.Item {
	q := p.questions[task]
	item := release.Item{
		ID: p.id, Task: tasks[task].name, ClipID: s.id,
		Question: q.text, Options: choice.Options(q.options), Gold: slices.Clone(q.gold),
		Groups: []release.Group{
			{By: "story", Name: s.id, Incomplete: s.incomplete},
			{By: "length", Name: lengthBucket(len(s.images))},
			{By: "dataset", Name: s.dataset},
		},
		Notes: []release.Note{{Label: "Story shown",
			Text: fmt.Sprintf("%d of %d images, and %s", len(p.images), len(s.images), p.contextAsset())}},
		Pos: p.pos,
	}
	if p.provenance != "" {
		item.Notes = append(item.Notes, release.Note{Label: release.ProvenanceNote, Text: p.provenance})
	}
	return item
}

func lengthBucket(images int) string {
	switch {
	case images <= 5:
		return "short"
	case images <= 9:
		return "medium"
	}
	return "long"
}

// A prompt can refer only to its own point's assets, so it cannot show what comes later.
func (p *point) contextAsset() string { return "context-" + p.id + ".txt" }
func imageAsset(place int) string     { return fmt.Sprintf("image-%02d.jpg", place+1) }

func (b *benchmark) Prompts(_, setting string, items []release.Item) ([]release.Prompt, error) {
	if !slices.Contains(settings, setting) {
		return nil, fmt.Errorf("there is no setting %q", setting)
	}
	instruction := metric.Form{Answer: release.Answer{Kind: release.Letters}}.Instruction()
	prompts := make([]release.Prompt, len(items))
	for i, item := range items {
		p := b.points[item.ID]
		if p == nil {
			return nil, fmt.Errorf("there is no behaviour point %q", item.ID)
		}
		prompts[i] = choice.Prompt(item, p.shown(setting), instruction)
	}
	return prompts, nil
}

func (p *point) shown(setting string) []release.Part {
	parts := []release.Part{{Text: "Here is a story, up to something that a character does. Judge why they do it.\n\n"}}
	if setting != textOnly {
		for n, place := range p.images {
			parts = append(parts, release.Part{Kind: release.AssetImage, Text: imageAsset(place),
				Before: fmt.Sprintf("Image %d:\n", n+1), After: "\n"})
		}
	}
	if setting != imageOnly {
		parts = append(parts,
			release.Part{Kind: release.AssetText, Text: p.contextAsset(), Before: "The story so far:\n", After: "\n\n"})
	}
	if p.character != "" {
		parts = append(parts, release.Part{Text: "Character: " + p.character + "\n"})
	}
	return parts
}

func (b *benchmark) Check() []release.Finding { return slices.Clone(b.findings) }
