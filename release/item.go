package release

import (
	"slices"
	"time"
)

// An Item is one question about one clip.
type Item struct {
	ID     string // unique within its task
	Task   string
	ClipID string

	Question string
	Options  []Option // lettered from A to Z at most; none unless the answer is Letters or Grounded
	// Labels are the names of the options' places, such as "Caption A", where the release has its own.
	Labels []string
	// Answer is the form of the item's answer where its task's is Mixed, and else nil.
	Answer *Answer
	// Gold is the right answer: option letters, one rating such as "-2", "yes" or "no", or the texts or
	// numbers of which any is right. A span is written by Span.String, and a Grounded answer is a letter
	// and then its spans. It is empty where the release gives none.
	Gold []string
	// BadGold says that the release gives an answer which cannot be used: it is none of the options,
	// ambiguous, off the scale or unreadable. Gold is then empty. Without BadGold, an empty Gold is
	// withheld or absent.
	BadGold bool

	Evidence []time.Duration // the moments that support the answer
	Spans    []Span          // the stretches that do
	Groups   []Group
	Notes    []Note
	Rubric   *Rubric // nil unless the benchmark has its own judge for the item

	Pos Position
}

// Group is the name of the item's first group of a kind, or empty.
func (i Item) Group(by string) string {
	for _, group := range i.Groups {
		if group.By == by {
			return group.Name
		}
	}
	return ""
}

// AnswerSpans are the spans that answer or support an item whose answer has this form.
func (i Item) AnswerSpans(form Answer) []Span {
	spans := slices.Clone(i.Spans)
	for _, part := range i.Gold {
		if span, ok := ParseSpan(part); ok && form.Kind == Spans {
			spans = append(spans, span)
		}
	}
	return spans
}

// A Rubric is how a benchmark has a model judge the answers to one item.
type Rubric struct {
	// Prompt is what the judge is sent, with the answer to grade between each two of its texts.
	Prompt []string `json:"prompt"`
	// Scale is the lowest and the highest score, where the judge gives one.
	Scale [2]int `json:"scale,omitzero"`
	// Right is set where the judge picks an option from the answer alone. It is the right one's letter.
	Right string `json:"right,omitempty"`
}

// An UnreadItem is a question that a bad record would have given.
type UnreadItem struct {
	Task, Split string // empty where they cannot be told
	Pos         Position
}

// An Option is a text or, where IsStill, the clip's frame At.
type Option struct {
	Text    string
	IsStill bool
	At      time.Duration
}

// A Group is a set that an item is scored in, such as dimension P or chain 17. An item can be
// in several groups of one kind.
type Group struct {
	By   string `json:"by"`
	Name string `json:"name"`
	// Incomplete says that the release names a member which it lacks, so that the group can never
	// count as consistent.
	Incomplete bool `json:"incomplete,omitempty"`
}

// A Note is an annotation for people, such as a rationale. No model sees it.
type Note struct {
	Label string
	Text  string
}

// ProvenanceNote is the Label of the Note that says how an item's label was made.
const ProvenanceNote = "Provenance"

// Letter names the option at index i.
func Letter(i int) string { return string(rune('A' + i)) }
