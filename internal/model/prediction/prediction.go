// Package prediction is the format of predictions files and of a pack's gold.jsonl.
//
// Each line is about one item, under the keys that benchmarks' own toolkits read. All else that
// scoring needs is on the same line, under "benchcut". A file therefore needs no build beside it,
// and still scores rightly after its lines were sorted, filtered or joined.
package prediction

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/reply"
	"github.com/benchcut/benchcut/release"
)

// Format is the version of the lines that this program writes. Keys may be added within a
// version; every version stays readable.
const Format = 1

// A Record is one item as it was asked and, in a predictions file, the answer that it got.
type Record struct {
	ItemID    string
	RequestID string
	Gold      []string // as the options were shown; empty where the benchmark keeps it back
	Item
	Run *Run

	Answered  bool
	Pred      []string // nil where the reply is unparsed
	Raw       string
	Reasoning string // where the server gives it apart from the reply
}

// Item is what scoring needs to know of a question.
type Item struct {
	Clip    string  `json:"clip"`
	Groups  []Group `json:"groups,omitempty"`
	Options int     `json:"options,omitempty"`
	// Shown has the release's letter of each option, in the order shown, if that is another.
	Shown string `json:"shown,omitempty"`
	// Rotation is by how many places a circular run has turned the options, from 0.
	Rotation int `json:"rotation,omitempty"`
	// Question is kept for an open answer, whose judge needs it.
	Question string `json:"question,omitempty"`
	// The request asks Slots items at once, of which this one is number Slot, from 0.
	Slot  int `json:"slot"`
	Slots int `json:"slots"`
	// Digest stands for the request's text and images.
	Digest       string `json:"digest"`
	NoTranscript bool   `json:"transcript_missing,omitempty"`

	CutOff bool       `json:"cut_off,omitempty"`
	Usage  chat.Usage `json:"usage,omitzero"` // on the first of a request's lines
}

// A Group is one of an item's groups, and what the whole release says of it.
type Group struct {
	release.Group
	Size int `json:"size"` // its items, run or not
	Rank int `json:"rank"` // its place among groups of its kind
}

// Answer takes the record's answer from the reply to its request.
func (r *Record) Answer(c chat.Reply) {
	form := reply.Form{Answer: r.Run.Task.Answer, Options: r.Options, Items: r.Slots}
	read := form.Read
	if c.CutOff {
		read = form.ReadCutOff
	}
	r.Answered, r.Raw, r.CutOff, r.Pred = true, c.Text, c.CutOff, nil
	r.Reasoning = cmp.Or(c.Reasoning, r.Reasoning)
	if answers := read(c.Text); answers != nil {
		r.Pred = answers[r.Slot]
	}
}

// A Key tells the records of one run apart.
type Key struct {
	ItemID   string
	Rotation int
}

// Key is the record's key.
func (r *Record) Key() Key { return Key{r.ItemID, r.Rotation} }

// Unshuffled is Pred in the release's own letters.
func (r *Record) Unshuffled() []string {
	letters := slices.Clone(r.Pred)
	for i, letter := range letters {
		if r.Shown == "" {
			break
		}
		if at := int(letter[0] - 'A'); at < len(r.Shown) {
			letters[i] = r.Shown[at : at+1]
		}
	}
	slices.Sort(letters)
	return letters
}

// Group finds the name of the record's first group of a kind.
func (r *Record) Group(by string) string {
	for _, group := range r.Groups {
		if group.By == by {
			return group.Name
		}
	}
	return ""
}

// Tally words counts by reason: "12 gone, 3 withheld".
func Tally(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[reason], " ", strings.ReplaceAll(reason, "_", " ")))
	}
	return strings.Join(parts, ", ")
}
