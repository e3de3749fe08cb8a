package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// An Omission is a clip that the release lacks, or some labels of one.
type Omission struct {
	Clip   string      `json:"clip"`
	Labels []label.Key `json:"labels,omitempty"` // none, where it is the whole clip
	Why    string      `json:"why"`

	what string // the labels, in words
}

// String is the omission on one line.
func (m Omission) String() string {
	return release.Printable(fmt.Sprintf("%s: %s (%s)", m.Clip, cmp.Or(m.what, "the whole clip"), m.Why))
}

// releasable is the sheet without the drafts that someone has begun to correct and, unless
// keepUnchecked, those that nobody has answered. A person or a chain stays for its labels' sake.
func (o *Outcome) releasable(keepUnchecked bool) (label.Sheet, []Omission) {
	sheet, id := o.Sheet.With(nil), o.Draft.Clip.ID
	var omissions []Omission
	var unchecked []label.Key
	for _, key := range o.Draft.Keys(o.Sheet) {
		switch {
		case len(o.answers(key)) > 0 || !o.Sheet.Keeps(key):
		case len(o.unfinished[key]) > 0:
			delete(sheet, key)
			why := o.unfinished[key][0].Rater + "'s answer is unfinished"
			if key.Type() != o.header.Kind.Asked() {
				why += "; the labels that need it are left out too"
			}
			omissions = append(omissions, Omission{id, []label.Key{key}, why, o.describe(key)})
		case !keepUnchecked && key.Type() == o.header.Kind.Asked():
			delete(sheet, key)
			unchecked = append(unchecked, key)
		}
	}
	if n := len(unchecked); n > 0 {
		what := o.describe(unchecked[0])
		if n > 1 {
			what += fmt.Sprintf(", and %d more", n-1)
		}
		omissions = append(omissions, Omission{id, unchecked, "nobody has checked the draft", what})
	}
	return sheet, omissions
}

// whyRejected gives the reasons of those who rejected the clip.
func (o *Outcome) whyRejected() string {
	var reasons []string
	for _, vote := range o.answers(label.WholeClip) {
		if vote.Answer.Rejected {
			reasons = append(reasons, vote.Rater+": "+vote.Answer.Brief(label.WholeClip))
		}
	}
	return strings.Join(reasons, "; ")
}

// whyEmpty says how a clip that is not rejected came to have nothing to ask.
func (o *Outcome) whyEmpty() string {
	why := "no " + string(o.header.Kind.Asked()) + " is left"
	var rejected []string
	for _, key := range slices.Sorted(maps.Keys(o.Sheet)) {
		if o.Sheet[key].Rejected && key.Type() != o.header.Kind.Asked() {
			rejected = append(rejected, o.describe(key))
		}
	}
	switch {
	case len(rejected) > 0:
		return why + " without " + strings.Join(rejected, " and ")
	case o.Draft.Clip.Empty() && o.Raters == 0:
		return "drafting produced no label"
	}
	return why
}

// A Dispute is a label that the rule does not decide.
type Dispute struct {
	Clip  string    `json:"clip"`
	Label label.Key `json:"label"`
	About string    `json:"about"` // the label, in words
	Votes []Vote    `json:"votes"`
}

func (o *Outcome) disputes() (all []Dispute) {
	for _, key := range o.Disputed {
		all = append(all, Dispute{o.Draft.Clip.ID, key, o.describe(key), o.AllAnswers(key)})
	}
	return all
}

// AllAnswers lists the answers to a label, finished or not.
func (o *Outcome) AllAnswers(key label.Key) []Vote {
	return slices.Concat(o.answers(key), o.unfinished[key])
}

func (o *Outcome) describe(key label.Key) string {
	name := func(person label.Key) string { return cmp.Or(o.Sheet[person].Name, o.Example(person).Name) }
	switch key.Type() {
	case label.OfClip:
		return "whether to keep the clip"
	case label.OfPerson:
		return "the person " + records.Quote(name(key))
	case label.OfScore:
		subject, target, dimension := key.Pair()
		return fmt.Sprintf("%s towards %s, on %s", name(subject), name(target), dimension)
	}
	return fmt.Sprint(key.Type(), " ", key.ID())
}

// String is the dispute on one line.
func (d Dispute) String() string {
	var votes []string
	for _, vote := range d.Votes {
		said := "unfinished"
		if !vote.Unfinished {
			said = vote.Answer.Brief(d.Label)
		}
		votes = append(votes, vote.Rater+": "+said)
	}
	if len(votes) == 0 {
		votes = []string{"it no longer fits the clip's other labels"}
	}
	return release.Printable(fmt.Sprintf("%s: %s (%s)", d.Clip, d.About, strings.Join(votes, "; ")))
}
