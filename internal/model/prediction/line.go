package prediction

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// opening is how each line that Append writes begins.
const opening = `{"item_id":`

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
	Groups json.RawMessage `json:"groups,omitempty"`
}

// Append adds the record's line to buf.
func (r *Record) Append(buf []byte) []byte {
	answer := r.Run.Task.Answer
	var groups json.RawMessage
	if len(r.Groups) > 0 {
		groups = marshal(r.Groups)
	}
	l := line{
		ItemID: r.ItemID, Dimension: r.Group("dimension"), CustomID: r.RequestID,
		Own: &own{Format, &ownItem{r.Item, groups}, marshal(r.Run)},
	}
	switch answer.Kind {
	case release.Rating:
		l.Gold = encodeAnswer(answer, r.Gold)
	case release.Open:
		l.Answer = marshal(r.Gold)
	default:
		l.Answer = encodeAnswer(answer, r.Gold)
	}
	if r.Answered {
		l.Pred, l.Raw, l.Reasoning = encodeAnswer(answer, r.Pred), &r.Raw, r.Reasoning
	}
	return append(append(buf, marshal(l)...), '\n')
}

// marshal is for this package's own types, which always can be.
func marshal(v any) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(buf.Bytes())
}

func encodeAnswer(form release.Answer, values []string) json.RawMessage {
	if len(values) == 0 {
		return marshal(nil)
	}
	if form.Kind == release.Open {
		return marshal(values[0])
	}
	if n, err := strconv.Atoi(values[0]); err == nil {
		return marshal(n)
	}
	if form.Max == 1 && len(values) == 1 {
		return marshal(values[0])
	}
	return marshal(values)
}

// letterList takes letters that touch only as capitals, so that no word such as None passes for some.
var letterList = regexp.MustCompile(`^(?:[A-Z, ]*|[a-z](?:[, ]+[a-z])*)$`)

// decodeAnswer reads -2, "-2", -2.0, "C", ["B", "D"] or "B,D" as distinct values in their order.
func decodeAnswer(key string, raw json.RawMessage) ([]string, error) {
	if n, err := strconv.ParseInt(string(raw), 10, 32); err == nil {
		return []string{strconv.Itoa(int(n))}, nil
	}
	var text string
	var list []string
	switch {
	case len(raw) == 0:
		return nil, nil
	case len(raw) == len(`"A"`) && raw[0] == '"' && raw[1] >= 'A' && raw[1] <= 'Z': // most lines, quickly
		return []string{string(raw[1])}, nil
	case raw[0] == '-' || raw[0] >= '0' && raw[0] <= '9':
		text = string(raw)
	case json.Unmarshal(raw, &text) == nil:
	case json.Unmarshal(raw, &list) == nil:
		text = strings.Join(list, ",")
	default:
		text = string(raw)
	}
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseFloat(text, 64); err == nil && n == float64(int32(n)) {
		return []string{strconv.Itoa(int(n))}, nil
	}
	if !letterList.MatchString(text) {
		return nil, fmt.Errorf("%s is %.60s; expected a whole number, a letter, a list of letters or null", key, raw)
	}
	var letters []string
	for _, c := range strings.ToUpper(text) {
		if c >= 'A' && !slices.Contains(letters, string(c)) {
			letters = append(letters, string(c))
		}
	}
	return letters, nil
}

// decodeTexts reads an open answer, or a list of them.
func decodeTexts(key string, raw json.RawMessage) ([]string, error) {
	if n, err := strconv.ParseInt(string(raw), 10, 32); err == nil {
		return []string{strconv.Itoa(int(n))}, nil
	}
	var text string
	var list []string
	switch {
	case len(raw) == 0 || json.Unmarshal(raw, &list) == nil:
		return list, nil
	case json.Unmarshal(raw, &text) == nil:
		return []string{text}, nil
	}
	return nil, fmt.Errorf("%s is %.60s; expected a text, a list of texts or null", key, raw)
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

// check refuses a line that benchcut cannot have written, and that scoring could not use.
func (r *Record) check() error {
	form := r.Run.Task.Answer
	if r.Options < 0 || r.Options > 26 || r.Slot < 0 || r.Slot >= r.Slots ||
		r.Rotation < 0 || r.Rotation > 0 && (!r.Run.Circular || r.Rotation >= r.Options) {
		return errDamaged
	}
	for _, value := range r.Gold {
		n, err := strconv.Atoi(value)
		if form.Kind == release.Rating && (err != nil || n < form.Min || n > form.Max) ||
			form.Kind == release.Letters && (err == nil || int(value[0]-'A') >= r.Options) {
			return fmt.Errorf("the gold answer %s is none that task %s can have", value, r.Run.Task.Name)
		}
	}
	return nil
}

// maxRatings is the widest scale that scoring takes.
const maxRatings = 60

func (t Task) check() error {
	unknown := func(what any) error {
		return fmt.Errorf("it is scored by %q, which this benchcut does not know; use a newer one", what)
	}
	switch a := t.Answer; {
	case a.Kind != release.Letters && a.Kind != release.Rating && a.Kind != release.Open:
		return unknown(a.Kind)
	case len(t.Metrics) == 0, a.Kind == release.Rating && (a.Max < a.Min || uint(a.Max-a.Min) >= maxRatings):
		return errDamaged
	}
	for _, m := range t.Metrics {
		if !slices.Contains([]release.Credit{release.Exact, release.Overlap, release.F1}, m.Credit) {
			return unknown(m.Credit)
		}
		if !slices.Contains([]release.Pool{release.Mean, release.GroupMean, release.Consistency}, m.Pool) {
			return unknown(m.Pool)
		}
	}
	return nil
}
