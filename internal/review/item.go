package review

import (
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

type item struct {
	ID        string             `json:"id"`
	Task      string             `json:"task"`
	Question  string             `json:"question"`
	Options   []option           `json:"options,omitempty"`
	Kind      release.AnswerKind `json:"kind"`
	Gold      []string           `json:"gold,omitempty"` // without its spans
	GoldSpans [][2]float64       `json:"gold_spans,omitempty"`
	BadGold   bool               `json:"bad_gold,omitempty"`
	Spans     [][2]float64       `json:"spans,omitempty"` // the evidence, unless it is the gold
	Evidence  []release.Seconds  `json:"evidence,omitempty"`
	Groups    []release.Group    `json:"groups,omitempty"`
	Notes     []note             `json:"notes,omitempty"`
}

// An option is a text, or the still at a time.
type option struct {
	Label string           `json:"label,omitempty"` // where the release has its own
	Text  string           `json:"text,omitempty"`
	At    *release.Seconds `json:"at,omitempty"`
}

type note struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

func newItem(task release.Task, from release.Item) item {
	it := item{
		ID: from.ID, Task: from.Task, Question: from.Question, Kind: task.AnswerOf(from).Kind,
		Gold: from.Gold, BadGold: from.BadGold, Groups: from.Groups,
	}
	if it.Kind == release.Spans || it.Kind == release.Grounded {
		it.GoldSpans = release.SpanPairs(metric.SpansOf(from.Gold))
		it.Gold = from.Gold[:len(from.Gold)-len(it.GoldSpans)]
	}
	if evidence := release.SpanPairs(from.Spans); !slices.Equal(evidence, it.GoldSpans) {
		it.Spans = evidence
	}
	for i, o := range from.Options {
		shown := option{Text: o.Text}
		if o.IsStill {
			shown = option{At: new(release.Seconds(o.At))}
		}
		if i < len(from.Labels) {
			shown.Label = from.Labels[i]
		}
		it.Options = append(it.Options, shown)
	}
	for _, at := range from.Evidence {
		it.Evidence = append(it.Evidence, release.Seconds(at))
	}
	for _, n := range from.Notes {
		it.Notes = append(it.Notes, note(n))
	}
	return it
}
