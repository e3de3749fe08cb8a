// Package prediction is the format of predictions files and of a pack's gold.jsonl.
//
// Each line is about one item, under the keys that benchmarks' own toolkits read. All else that
// scoring needs is on the same line, under "benchcut". A file therefore needs no build beside it,
// and still scores rightly after its lines were sorted, filtered or joined.
package prediction

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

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

	Answered bool
	Pred     []string // nil where the reply is unparsed
	Raw      string
}

// Item is what scoring needs to know of a question.
type Item struct {
	Clip    string  `json:"clip"`
	Groups  []Group `json:"groups,omitempty"`
	Options int     `json:"options,omitempty"`
	// Shown has the release's letter of each option, in the order shown, if that is another.
	Shown string `json:"shown,omitempty"`
	// The request asks Slots items at once, of which this one is number Slot, from 0.
	Slot  int `json:"slot"`
	Slots int `json:"slots"`
	// Digest stands for the request's text and images.
	Digest       string `json:"digest"`
	NoTranscript bool   `json:"transcript_missing,omitempty"`

	CutOff bool        `json:"cut_off,omitempty"`
	Usage  reply.Usage `json:"usage,omitzero"` // on the first of a request's lines
}

// A Group is one of an item's groups, and what the whole release says of it.
type Group struct {
	release.Group
	Size int `json:"size"` // its items, run or not
	Rank int `json:"rank"` // its place among groups of its kind
}

// A Run is what all lines of one task under one model and one set of conditions share.
type Run struct {
	Benchmark string `json:"benchmark"`
	Task      Task   `json:"task"`
	Conditions
	Model    string                     `json:"model,omitempty"`
	Sampling map[string]json.RawMessage `json:"sampling,omitempty"`
	// Coverage is nil for another tool's predictions, which do not say what they left out.
	Coverage *Coverage `json:"coverage,omitempty"`
}

// Task is how a release.Task is answered and scored.
type Task struct {
	Name       string           `json:"name"`
	Title      string           `json:"title"`
	Answer     release.Answer   `json:"answer"`
	Metrics    []release.Metric `json:"metrics"`
	Breakdowns []string         `json:"breakdowns,omitempty"`
}

// TaskOf keeps what scoring needs of a task.
func TaskOf(t release.Task) Task { return Task{t.Name, t.Title, t.Answer, t.Metrics, t.Breakdowns} }

// Conditions are the user's choices of what a model is shown.
type Conditions struct {
	Setting      string  `json:"setting,omitempty"`
	Split        string  `json:"split,omitempty"`
	NoVideo      bool    `json:"no_video,omitempty"`
	NoTranscript bool    `json:"no_transcript,omitempty"`
	Redact       string  `json:"redact,omitempty"` // a digest of the list of terms
	Shuffle      *uint64 `json:"shuffle,omitempty"`
}

// Variations names the ways in which requests differ from the setting's usual ones.
func (c Conditions) Variations() []string {
	var names []string
	if c.NoVideo {
		names = append(names, "no-video")
	}
	if c.NoTranscript {
		names = append(names, "no-transcript")
	}
	if c.Redact != "" {
		names = append(names, "redact-"+c.Redact)
	}
	if c.Shuffle != nil {
		names = append(names, fmt.Sprint("shuffle-", *c.Shuffle))
	}
	return names
}

// Coverage counts a task's items that have a gold answer, in the chosen split.
type Coverage struct {
	Items   int            `json:"items"`
	LeftOut map[string]int `json:"left_out,omitempty"` // those that cannot be asked, by reason
	Groups  map[string]int `json:"groups,omitempty"`   // how many there are of each kind
	NoGold  int            `json:"no_gold,omitempty"`  // further items, which cannot be scored
}

// String says all that makes a run another run. Coverage does not: a build can grow.
func (r *Run) String() string {
	words := []string{r.Benchmark + " task " + r.Task.Name}
	for _, pair := range [][2]string{{"setting", r.Setting}, {"split", r.Split}, {"model", r.Model}} {
		if pair[1] != "" {
			words = append(words, pair[0]+" "+pair[1])
		}
	}
	words = append(words, r.Variations()...)
	for _, name := range slices.Sorted(maps.Keys(r.Sampling)) {
		words = append(words, name+"="+canonical(r.Sampling[name]))
	}
	return strings.Join(words, ", ")
}

// canonical spells a value alike, whichever program last wrote it.
func canonical(value json.RawMessage) string {
	var parsed any
	_ = json.Unmarshal(value, &parsed) // it was read as JSON already
	text, _ := json.Marshal(parsed)
	return string(text)
}

// Answer takes the record's answer from the reply to its request.
func (r *Record) Answer(c reply.Completion) {
	form := reply.Form{Answer: r.Run.Task.Answer, Options: r.Options, Items: r.Slots}
	read := form.Read
	if c.CutOff {
		read = form.ReadCutOff
	}
	r.Answered, r.Raw, r.CutOff, r.Pred = true, c.Text, c.CutOff, nil
	if answers := read(c.Text); answers != nil {
		r.Pred = answers[r.Slot]
	}
}

// Unshuffled is Pred in the release's own letters.
func (r *Record) Unshuffled() []string {
	letters := slices.Clone(r.Pred)
	for i, letter := range letters {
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
