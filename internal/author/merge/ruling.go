package merge

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/release"
)

// The verdicts other than a digest of a value.
const (
	undecided = "disputed"
	unrated   = "unrated"
)

// Verdict identifies what the raters alone decide about a label. It is stored with a ruling, to tell
// a ruling that overrules them from one that their later answers have superseded.
func (o *Outcome) Verdict(key label.Key) string {
	switch {
	case o.openToRaters[key]:
		return undecided
	case len(o.Votes[key]) == 0:
		return unrated
	}
	return digest(o.byRaters[key].Value(key))[:12]
}

// IsSuperseded reports whether an adjudicator's ruling has given way to what the raters decided after it.
func (o *Outcome) IsSuperseded(work *rating.Work, key label.Key) bool {
	verdict := work.Verdicts[key]
	switch {
	case o.openToRaters[key] || verdict == o.Verdict(key):
		return false
	case key == label.WholeClip:
		// A clip that was rejected on the adjudicator's own grounds, such as consent, must not come back.
		return !work.Answers[key].Rejected || verdict == undecided
	}
	return len(o.Votes[key]) > 0
}

// addRulings needs no commonKey, since an adjudicator's page shows the merged labels.
func (o *Outcome) addRulings(adjudicator string, work *rating.Work) {
	current := label.Sheet{}
	for key, answer := range work.Answers {
		if !o.IsSuperseded(work, key) {
			current[key] = answer
		} else if answer.Value(key) != o.byRaters[key].Value(key) {
			o.superseded = append(o.superseded, key)
		}
	}
	sheet := o.Sheet.With(current)
	for key, answer := range current {
		switch {
		case sheet.Check(o.header, o.Draft.Clip, key) != nil:
			o.unfinished[key] = append(o.unfinished[key], Vote{Rater: adjudicator, Answer: answer, Unfinished: true})
			o.open[key] = true
		case answer.Rejected || sheet.Keeps(key): // or else it waits for its person or chain to be settled
			answer = answer.WithEvidenceOf(o.agreeing(key, answer))
			o.rulings[key] = append(o.rulings[key], Vote{Rater: adjudicator, Answer: answer})
		}
	}
}

func (o *Outcome) supersededNotes() (notes []string) {
	for _, key := range slices.Compact(slices.Sorted(slices.Values(o.superseded))) {
		notes = append(notes, release.Printable(fmt.Sprintf("%s: the ruling on %s is not used, since the raters "+
			"have since decided otherwise, or their files are missing; to overrule them, adjudicate the clip again",
			o.Draft.Clip.ID, o.describe(key))))
	}
	return notes
}

// applyRulings leaves a label open where adjudicators differ.
func (o *Outcome) applyRulings() {
	for key, rulings := range o.rulings {
		differs := func(v Vote) bool { return v.Answer.Value(key) != rulings[0].Answer.Value(key) }
		o.Sheet[key], o.open[key] = rulings[0].Answer, slices.ContainsFunc(rulings, differs)
	}
}

// agreeing lists the raters' answers that have a ruling's value or, failing those, the draft if it has.
func (o *Outcome) agreeing(key label.Key, ruling label.Answer) (answers []label.Answer) {
	for _, vote := range o.Votes[key] {
		if vote.Answer.Value(key) == ruling.Value(key) {
			answers = append(answers, vote.Answer)
		}
	}
	drafted, found := o.Draft.Sheet[key]
	if found && len(answers) == 0 && o.draftWasShown(key) && drafted.Value(key) == ruling.Value(key) {
		answers = append(answers, drafted)
	}
	return answers
}
