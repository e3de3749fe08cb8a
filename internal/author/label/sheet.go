package label

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// A Key names one label of a clip: its Type, a slash and its id.
type Key string

// Type is a type of label, such as a score or a question.
type Type string

// OfClip is the type of WholeClip. All that can be said of a clip as a whole is that it is rejected.
const OfClip Type = "clip"

// WholeClip is the key under which a clip is rejected.
const WholeClip = Key(OfClip)

// Key names the label of this type that has the id.
func (t Type) Key(id ...string) Key { return Key(string(t) + "/" + strings.Join(id, "/")) }

// Type is the key's first part.
func (k Key) Type() Type {
	name, _, _ := strings.Cut(string(k), "/")
	return Type(name)
}

// ID is the rest of the key.
func (k Key) ID() string {
	_, id, _ := strings.Cut(string(k), "/")
	return id
}

// A Sheet is a clip's labels, each by itself, so that they can be answered and voted on one by one.
type Sheet map[Key]Answer

// With is a copy of the sheet in which other's answers replace its own.
func (s Sheet) With(other Sheet) Sheet {
	both := Sheet{}
	maps.Copy(both, s)
	maps.Copy(both, other)
	return both
}

// Has reports whether the sheet has the label, and does not reject it.
func (s Sheet) Has(key Key) bool {
	answer, found := s[key]
	return found && !answer.Rejected
}

// Needs lists the labels without which one has no meaning: a score's people, a question's chain.
func (s Sheet) Needs(key Key) []Key {
	if spec := types[key.Type()]; spec != nil {
		return spec.needs(key, s[key])
	}
	return nil
}

// HasNeeds reports whether the sheet has all that a label needs.
func (s Sheet) HasNeeds(key Key) bool {
	return !slices.ContainsFunc(s.Needs(key), func(need Key) bool { return !s.Has(need) })
}

// Keeps reports whether the sheet has the label and all that it needs.
func (s Sheet) Keeps(key Key) bool { return s.Has(key) && s.HasNeeds(key) }

// Check says what keeps one of the sheet's labels out of a release. clip gives the video and story.
func (s Sheet) Check(h Header, clip Clip, key Key) error {
	switch {
	case key == WholeClip && s[key].Rejected && blank(s[key].Reason):
		return errors.New("say why the clip is rejected")
	case key == WholeClip || !s.Keeps(key):
		return nil
	}
	return types[key.Type()].check(h, clip, s, key)
}

// A Draft is a clip's drafted labels as a Sheet. It has none where people start from nothing.
type Draft struct {
	Clip       Clip
	Sheet      Sheet
	Order      []Key
	Provenance map[Key]Provenance
}

// NewDraft splits a clip's labels into a Sheet.
func NewDraft(clip Clip) *Draft {
	d := &Draft{Clip: clip, Sheet: Sheet{}, Provenance: map[Key]Provenance{}}
	clip.eachLabel(func(key Key, a Answer, p *Provenance) {
		d.Sheet[key], d.Order, d.Provenance[key] = a, append(d.Order, key), *p
	})
	return d
}

// Keys lists a sheet's keys: those of the draft in its order, then the others.
func (d *Draft) Keys(sheet Sheet) []Key {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(sheet)), d.Sheet.Has)
	drafted := slices.DeleteFunc(slices.Clone(d.Order), func(key Key) bool { _, found := sheet[key]; return !found })
	return append(drafted, added...)
}

// Assemble joins the labels that a sheet keeps into the draft's clip. All must have passed Sheet.Check.
func (d *Draft) Assemble(sheet Sheet, provenance map[Key]Provenance) Clip {
	clip := Clip{ID: d.Clip.ID, Video: d.Clip.Video, Story: d.Clip.Story}
	for _, key := range d.Keys(sheet) {
		if key != WholeClip && sheet.Keeps(key) {
			types[key.Type()].add(&clip, sheet, key, provenance[key])
		}
	}
	return clip
}
