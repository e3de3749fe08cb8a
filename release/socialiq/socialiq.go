// Package socialiq reads Social-IQ 2.0: four-option questions on 60 s excerpts of YouTube videos.
//
// Each split is a task. The splits share videos and question ids but not options, so nothing
// that one split says of a question holds for another.
package socialiq

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// Adapter reads the challenge's repository, or its siq2 folder.
var Adapter = release.Adapter{
	Kind:   "socialiq",
	Detect: func(path string) bool { return findRoot(path) != "" },
	Read:   read,

	Annotations: annotations,
}

const unlabelledSplit = "test"

var splitNames = []string{"train", "val", unlabelledSplit}

type benchmark struct {
	splits  []split
	trims   trims.Table // nil if the release has none
	subsets subsets
	listed  map[string][]listing // by video
}

type split struct {
	name          string
	questions     []question
	answersUnread bool // none of its answers can be used
}

const (
	withTranscript    = "transcript"
	withoutTranscript = "no_transcript"
)

func (b *benchmark) Tasks() []release.Task {
	var tasks []release.Task
	for _, s := range b.splits {
		tasks = append(tasks, release.Task{
			Name:       s.name,
			Title:      "Questions of the " + s.name + " split",
			Settings:   []string{withTranscript, withoutTranscript},
			Answer:     choice.One,
			Metrics:    []release.Metric{choice.Accuracy},
			Breakdowns: []string{"split", "subset"},
		})
	}
	return tasks
}

func (b *benchmark) Items() iter.Seq[release.Item] {
	return func(yield func(release.Item) bool) {
		for _, s := range b.splits {
			for i := range s.questions {
				if !yield(b.item(&s, &s.questions[i])) {
					return
				}
			}
		}
	}
}

func (b *benchmark) item(s *split, q *question) release.Item {
	item := release.Item{
		ID: q.id, Task: s.name, ClipID: q.Video,
		Question: strings.TrimSpace(q.Text),
		Options:  choice.Options(q.options()),
		Groups:   []release.Group{{By: "split", Name: s.name}},
		BadGold:  s.answersUnread,
		Pos:      q.pos,
	}
	for _, subset := range b.subsetsOf(q.Video, s.name) {
		item.Groups = append(item.Groups, release.Group{By: "subset", Name: subset})
	}
	if q.Answer != nil && !item.BadGold {
		item.Gold = []string{release.Letter(*q.Answer)}
	}
	if len(q.Origins) > 0 {
		item.Notes = []release.Note{{Label: "Origin of each option", Text: strings.Join(q.Origins, ", ")}}
	}
	return item
}

func (*benchmark) Prompts(_, setting string, items []release.Item) ([]release.Prompt, error) {
	const opening = "Answer a question about the people in a video and how they relate to each other.\n\n"
	shown := []release.Part{{Text: opening}, choice.Frames}
	switch setting {
	case withTranscript:
		shown = append(shown, choice.Transcript)
	case withoutTranscript:
	default:
		return nil, fmt.Errorf("there is no setting %q", setting)
	}
	return choice.PromptEach(items, shown), nil
}

func (b *benchmark) split(name string) *split {
	if i := slices.IndexFunc(b.splits, func(s split) bool { return s.name == name }); i >= 0 {
		return &b.splits[i]
	}
	return nil
}
