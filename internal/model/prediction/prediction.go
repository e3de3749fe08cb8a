// Package prediction is the format of predictions files and of a pack's gold.jsonl.
//
// Each line is about one item, under the keys that benchmarks' own toolkits read. All else that
// scoring needs is on the same line, under "benchcut". A file therefore needs no build beside it,
// and still scores correctly after its lines were sorted, filtered or joined.
//
// A line's Reply never changes. The rest is a copy of what the release said when the line was written,
// and is recomputed from the release whenever that is available.
package prediction

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/release"
)

// Format is the version of the lines that this program writes. Keys may be added within a
// version; every version stays readable.
const Format = 1

// A Record is one item as it was asked and, in a predictions file, the answer that it got.
type Record struct {
	ItemID    string
	RequestID string
	Gold      []string // as the options were shown; empty where the release gives none
	Item
	Run *Run
	Reply
}

// A Reply is what came back for one item.
type Reply struct {
	Answered  bool
	Pred      []string // nil where the reply is unparsed
	Raw       string
	Reasoning string // where the server gives it apart from the reply
	ReplyMetadata
	// ReadBy names the model whose reading Pred is, where scoring has put one in. It is never written.
	ReadBy string

	line []byte // as it was read, where the file may be rewritten
}

// ReplyMetadata says how a reply was produced.
type ReplyMetadata struct {
	CutOff bool       `json:"cut_off,omitempty"`
	Usage  chat.Usage `json:"usage,omitzero"` // on the first of a request's lines
	// ServedBy and Fingerprint are the model's version, as the server reports it.
	ServedBy    string `json:"served_by,omitempty"`
	Fingerprint string `json:"system_fingerprint,omitempty"`
	// FFmpeg has the versions that made the frames, audio or video of the request.
	FFmpeg []string `json:"ffmpeg,omitempty"`
}

// Item is what scoring needs to know of a question.
type Item struct {
	Clip    string         `json:"clip"`
	Groups  []metric.Group `json:"groups,omitempty"`
	Options int            `json:"options,omitempty"`
	// ItemAnswer is the form of the answer, where the task's is release.Mixed.
	ItemAnswer *release.Answer `json:"answer,omitempty"`
	// Labels and Texts are the options as they were shown, where a reply cannot be read by letters alone.
	Labels []string `json:"labels,omitempty"`
	Texts  []string `json:"texts,omitempty"`
	// Shown has the release's letter of each option, in the order shown, if that is another.
	Shown string `json:"shown,omitempty"`
	// Rotation is by how many places a circular run has rotated the options, from 0.
	Rotation int `json:"rotation,omitempty"`
	// Rotations is how many a circular run asks, where some options keep their places.
	Rotations int `json:"rotations,omitempty"`
	// Question and Rubric are kept for an answer in words, whose judge needs them.
	Question string          `json:"question,omitempty"`
	Rubric   *release.Rubric `json:"rubric,omitempty"`
	// BadGold says that the release's answer cannot be used, and is not just withheld.
	BadGold bool `json:"bad_gold,omitempty"`

	// The request asks Slots items at once, of which this one is number Slot, from 0.
	Slot  int `json:"slot"`
	Slots int `json:"slots"`
	// Digest is a hash of the request's text and images. An imported reply may have none.
	Digest       string  `json:"digest"`
	Sources      Sources `json:"sources,omitzero"`
	NoTranscript bool    `json:"transcript_missing,omitempty"`

	// Retired marks a line that was set aside because the release no longer asks its question.
	Retired bool `json:"retired,omitempty"`
}

// Sources are digests of what a request was made from, whatever its wording and frames. Each is
// empty where the request does not show it, or the line does not record it.
type Sources struct {
	Question   string `json:"question,omitempty"` // its text and options, and the video and span that it names
	Video      string `json:"video,omitempty"`
	Transcript string `json:"transcript,omitempty"`
}

// Form is how the item is answered.
func (r *Record) Form() metric.Form {
	return metric.Form{Answer: *cmp.Or(r.ItemAnswer, &r.Run.Task.Answer), Options: r.Options}
}

// RotationCount is how many lines the item has in a whole circular run.
func (r *Record) RotationCount() int { return cmp.Or(r.Rotations, r.Options, 1) }

// Answer takes the record's answer from the reply to its request.
func (r *Record) Answer(c chat.Reply) {
	r.Answered, r.Raw, r.CutOff = true, c.Text, c.CutOff
	r.ServedBy, r.Fingerprint = c.Model, c.Fingerprint
	r.Reread()
}

// AnswerAll gives the records of one request its reply. The first keeps what they share.
func AnswerAll(records []*Record, c chat.Reply) {
	for _, record := range records {
		record.Answer(c)
	}
	records[0].Usage, records[0].Reasoning = c.Usage, c.Reasoning
}

// Reread finds the answer in the stored reply.
func (r *Record) Reread() {
	var answers [][]string
	if r.Labels != nil {
		answers = r.Form().ReadNamed(r.Raw, r.Labels, r.Texts, r.CutOff)
	} else {
		answers = r.Form().Read(r.Raw, r.Slots, r.CutOff)
	}
	if r.Pred = nil; answers != nil {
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

// Unshuffled gives an answer to the options as they were shown, such as Pred, in the release's own letters.
func (it *Item) Unshuffled(shown []string) []string {
	return it.relettered(shown, func(letter byte) int {
		if at := int(letter - 'A'); at < len(it.Shown) {
			return int(it.Shown[at] - 'A')
		}
		return -1
	})
}

// AsShown undoes Unshuffled.
func (it *Item) AsShown(answer []string) []string {
	if it.Shown == "" {
		return answer
	}
	return it.relettered(answer, func(letter byte) int { return strings.IndexByte(it.Shown, letter) })
}

// relettered moves the letters that an answer starts with, and sorts them. Spans after them keep their order.
func (it *Item) relettered(answer []string, place func(letter byte) int) []string {
	moved, n := slices.Clone(answer), 0
	for ; n < len(moved) && len(moved[n]) == 1; n++ {
		if at := place(moved[n][0]); at >= 0 {
			moved[n] = release.Letter(at)
		}
	}
	slices.Sort(moved[:n])
	return moved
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

// SameAnswer reports whether two answers have the same letters or texts, in any order.
func SameAnswer(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// FormatCounts formats counts by reason: "12 gone, 3 withheld".
func FormatCounts(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[reason], " ", strings.ReplaceAll(reason, "_", " ")))
	}
	return strings.Join(parts, ", ")
}
