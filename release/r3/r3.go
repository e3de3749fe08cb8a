// Package r3 reads R3-Bench (Hard and DX) and R3-FDT: five-option questions on the causes and
// mental states in a video, some of them linked in causal chains.
//
// No released row was seen, so the column names are defaults that a mapping file overrides.
package r3

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// Adapter reads a folder of R3's tables, or one table.
var Adapter = release.Adapter{Kind: "r3", Detect: detect, Read: read, Annotations: annotations}

// The kinds of group.
const (
	byType     = "type"
	byChain    = "chain"
	bySubchain = "subchain"
)

type benchmark struct {
	own      bool // an author's benchmark in this format
	sets     []*set
	findings []release.Finding   // of records that could be read
	fields   map[string][]string // the columns that are read, by table
}

// Fields are a table's columns that are read. The schemas of the other files allow no others.
func (b *benchmark) Fields(file string) []string { return b.fields[file] }

// A set is the questions of one task.
type set struct {
	task      string
	questions []*question
	byID      map[string]*question
	// incomplete are the chains and subchains that have a question which the set lacks.
	incomplete map[release.Group]bool
}

// A question is an item whose Groups are its chains and subchains.
type question struct {
	*release.Item
	kind string // EU, MSE, CW, CH/W, or what else the release calls it
}

// settings are the variants of the authors' scripts, the default first.
var settings = []string{"subtitles", "no_subtitles", "tom_subtitles", "tom_no_subtitles"}

var titles = map[string]string{"hard": "R3-Bench-Hard", "dx": "R3-Bench-DX", "fdt": "R3-FDT"}

func (b *benchmark) Tasks() []release.Task {
	var tasks []release.Task
	for _, s := range b.sets {
		task := release.Task{
			Name: s.task, Title: cmp.Or(titles[s.task], "Questions"),
			Settings: settings, Answer: choice.One, Metrics: []release.Metric{choice.Accuracy},
		}
		if b.own {
			task.Title = "Questions"
		}
		if slices.ContainsFunc(s.questions, func(q *question) bool { return q.kind != "" }) {
			task.Breakdowns = []string{byType}
		}
		for _, by := range []string{byChain, bySubchain} {
			if slices.ContainsFunc(s.questions, func(q *question) bool { return q.Group(by) != "" }) {
				task.Metrics = append(task.Metrics,
					release.Metric{Key: by + "_consistency", Credit: release.Exact, Pool: release.Consistency, By: by})
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func (b *benchmark) Items() iter.Seq[release.Item] {
	return func(yield func(release.Item) bool) {
		for _, s := range b.sets {
			for _, q := range s.questions {
				if !yield(s.item(q)) {
					return
				}
			}
		}
	}
}

func (s *set) item(q *question) release.Item {
	item := *q.Item
	if item.Groups = nil; q.kind != "" {
		item.Groups = []release.Group{{By: byType, Name: q.kind}}
	}
	for _, group := range q.Groups {
		group.Incomplete = s.incomplete[group]
		item.Groups = append(item.Groups, group)
	}
	return item
}

const (
	plainOpening = "Answer a question about a video.\n\n"
	mindOpening  = "Answer a question about a video. Before you choose, work out in silence what happens, " +
		"and what each person believes, intends, wants and feels, including what they do not say.\n\n"
)

func (*benchmark) Prompts(_, setting string, items []release.Item) ([]release.Prompt, error) {
	subtitles := release.Part{Kind: release.TimedTranscript,
		Before: "Subtitles, each with its start and end in seconds:\n", After: "\n\n"}
	shown, known := map[string][]release.Part{
		"subtitles":        {{Text: plainOpening}, choice.Frames, subtitles},
		"no_subtitles":     {{Text: plainOpening}, choice.Frames},
		"tom_subtitles":    {{Text: mindOpening}, choice.Frames, subtitles},
		"tom_no_subtitles": {{Text: mindOpening}, choice.Frames},
	}[setting]
	if !known {
		return nil, fmt.Errorf("there is no setting %q", setting)
	}
	return choice.PromptEach(items, shown), nil
}

func (b *benchmark) Check() []release.Finding { return slices.Clone(b.findings) }

func (b *benchmark) set(task string) *set {
	if i := slices.IndexFunc(b.sets, func(s *set) bool { return s.task == task }); i >= 0 {
		return b.sets[i]
	}
	return nil
}
