package prediction

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// linePrefix is how each line that Append writes begins.
const linePrefix = `{"item_id":`

// line is a Record as it is written. A raw field tells null from absent.
type line struct {
	ItemID    string          `json:"item_id"`
	Dimension string          `json:"dimension,omitempty"`
	Pred      json.RawMessage `json:"pred,omitempty"`
	Gold      json.RawMessage `json:"gold,omitempty"`   // a rating
	Answer    json.RawMessage `json:"answer,omitempty"` // a letter, a list of them, or the accepted texts
	Raw       *string         `json:"raw,omitempty"`
	Reasoning string          `json:"reasoning,omitempty"`
	CustomID  string          `json:"custom_id,omitempty"`
	Own       *own            `json:"benchcut,omitempty"`
}

type own struct {
	Format int             `json:"format"`
	Item   *ownItem        `json:"item"`
	Run    json.RawMessage `json:"run"`
}

// An ownItem keeps its groups as text, since most lines repeat those of another.
type ownItem struct {
	Item
	ReplyMetadata
	Groups json.RawMessage `json:"groups,omitempty"`
}

// Append adds the record's line to buf.
func (r *Record) Append(buf []byte) []byte {
	var groups json.RawMessage
	if len(r.Groups) > 0 {
		groups = marshal(r.Groups)
	}
	l := line{
		ItemID: r.ItemID, Dimension: r.Group("dimension"), CustomID: r.RequestID,
		Own: &own{Format, &ownItem{r.Item, r.ReplyMetadata, groups}, marshal(r.Run)},
	}
	form := r.Form()
	if gold := marshal(form.EncodeGold(r.Gold)); form.Kind == release.Rating {
		l.Gold = gold
	} else {
		l.Answer = gold
	}
	if r.Answered {
		l.Pred, l.Raw, l.Reasoning = marshal(form.Encode(r.Pred)), &r.Raw, r.Reasoning
	}
	return append(append(buf, withAddedKeys(marshal(l), r.line)...), '\n')
}

// ownKeys are those of a line.
var ownKeys = []string{"item_id", "dimension", "pred", "gold", "answer", "raw", "reasoning", "custom_id", "benchcut"}

// withAddedKeys keeps the keys that a user added to a line, such as a note, when it is rewritten.
func withAddedKeys(written, read []byte) []byte {
	var added map[string]json.RawMessage
	if read == nil || json.Unmarshal(read, &added) != nil {
		return written
	}
	maps.DeleteFunc(added, func(key string, _ json.RawMessage) bool { return slices.Contains(ownKeys, key) })
	if len(added) == 0 {
		return written
	}
	return slices.Concat(written[:len(written)-1], []byte(","), marshal(added)[1:])
}

// Lines gives the lines of some records.
func Lines(records []*Record) []byte {
	var lines []byte
	for _, record := range records {
		lines = record.Append(lines)
	}
	return lines
}

// marshal is for this package's own types, which cannot fail to encode.
func marshal(v any) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(buf.Bytes())
}

// KeyOf names the item that a line of ours is about, for a journal. Other text is its own key.
func KeyOf(text []byte) string {
	var l line
	if (records.Record{Data: text}).Decode(&l) != nil || l.Own == nil || l.Own.Item == nil {
		return string(text)
	}
	return fmt.Sprint(l.Own.Item.Rotation, " ", l.ItemID)
}

var errDamaged = errors.New(`its "benchcut" key is damaged; restore the line`)

// hasWholeOrder reports whether Shown is empty, or has each option's letter once.
func (it *Item) hasWholeOrder() bool {
	for i := range len(it.Shown) {
		if !strings.Contains(it.Shown, release.Letter(i)) {
			return false
		}
	}
	return it.Shown == "" || len(it.Shown) == it.Options
}

// check refuses a line that benchcut cannot have written, and that scoring could not use.
func (r *Record) check() error {
	if r.Options < 0 || r.Options > 26 || r.Slot < 0 || r.Slot >= r.Slots || r.Rotations < 0 || !r.hasWholeOrder() ||
		r.Labels != nil && (len(r.Labels) != r.Options || len(r.Texts) != r.Options || r.Slots != 1) ||
		r.Rotation < 0 || r.Rotation > 0 && (!r.Run.Circular || r.Rotation >= r.RotationCount()) {
		return errDamaged
	}
	lacksSpan := r.Form().Kind == release.Grounded && metric.SpansOf(r.Gold) == nil
	if len(r.Gold) > 0 && (!r.Form().Valid(r.Gold) || lacksSpan) {
		return fmt.Errorf("the gold answer %s is not a valid answer to task %s",
			strings.Join(r.Gold, ","), r.Run.Task.Name)
	}
	return nil
}
