package merge

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/release"
)

// provenance says who wrote and who checked a label of the sheet.
func (o *Outcome) provenance(key label.Key) label.Provenance {
	p := o.Draft.Provenance[key]
	for _, vote := range o.answers(key) {
		p.Raters = append(p.Raters, vote.Rater)
	}
	switch drafted, found := o.Draft.Sheet[key]; {
	case !found || len(p.Raters) > 0 && !o.comesFromDraft(key):
		return label.Provenance{Status: label.Written, Raters: p.Raters}
	case o.keptUncorrected(key):
		p.Status = label.Confirmed
	case p.ByHand(): // in the file of drafts, whatever raters then made of it
	case len(p.Raters) == 0:
		p.Status = label.ModelLabelled
	case o.Sheet[key].String() == drafted.String():
		p.Status = label.Confirmed
	default:
		p.Status = label.Changed
	}
	return p
}

// keptUncorrected reports whether raters kept a label as the model wrote it, which was later corrected.
func (o *Outcome) keptUncorrected(key label.Key) bool {
	return o.uncorrected.Has(key) && o.Sheet[key].String() == o.uncorrected[key].String()
}

// overruledCorrections names the corrections in the drafts that raters' earlier answers override.
func (o *Outcome) overruledCorrections() (notes []string) {
	for _, key := range o.Draft.Keys(o.uncorrected) {
		if o.Sheet.Has(key) && o.Sheet[key].String() != o.Draft.Sheet[key].String() {
			notes = append(notes, release.Printable(fmt.Sprintf("%s: the correction of %s in the drafts is not used, "+
				"since raters answered before it was made; ask them to change their answers",
				o.Draft.Clip.ID, o.describe(key))))
		}
	}
	return notes
}

// answers are the raters' and then the adjudicators' that count.
func (o *Outcome) answers(key label.Key) []Vote { return slices.Concat(o.Votes[key], o.rulings[key]) }

// comesFromDraft reports whether a model had a part in a drafted label as people left it. A blind
// clip hides all of a score, but a question or a behaviour keeps the model's wording.
func (o *Outcome) comesFromDraft(key label.Key) bool {
	return key.Type() != label.OfScore || o.draftWasChecked(key)
}

// draftWasShown reports whether a label's drafted value was in view of someone who answered it. It
// always is of an adjudicator who answers what no rater has.
func (o *Outcome) draftWasShown(key label.Key) bool {
	votes := o.Votes[key]
	return len(votes) == 0 && !o.blind || slices.ContainsFunc(votes, func(v Vote) bool { return !v.Blind })
}

// draftWasChecked also holds where the raters were blind, and an adjudicator took the draft over theirs.
func (o *Outcome) draftWasChecked(key label.Key) bool {
	if o.draftWasShown(key) {
		return true
	}
	drafted, final := o.Draft.Sheet[key], o.Sheet[key]
	isFinal := func(v Vote) bool { return v.Answer.String() == final.String() }
	if len(o.rulings[key]) == 0 || final.Rejected || slices.ContainsFunc(o.Votes[key], isFinal) {
		return false
	}
	return final.String() == drafted.String() ||
		final.Score != nil && final.Score.Rationale != "" && final.Score.Rationale == drafted.Score.Rationale
}
