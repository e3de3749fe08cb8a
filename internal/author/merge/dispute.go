package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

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
