package merge

import (
	"maps"
	"net/url"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/release/pivots"
)

// An Outcome is what people made of one clip.
type Outcome struct {
	Draft *rating.Draft
	// Sheet has each label that is decided, or that nobody has checked.
	Sheet rating.Sheet
	// Disputed lists the labels that are not, and that could still reach a release.
	Disputed []rating.Key
	// Votes are the raters' alone, by label. Raters counts those who gave any.
	Votes  map[rating.Key][]Vote
	Raters int
	// Unfinished counts the answers that were left half-written, and are no votes.
	Unfinished int

	header  label.Header
	rulings map[rating.Key][]Vote // the adjudicators'
}

// Decide merges the answers about one clip.
func (in *Input) Decide(id string, rule Rule) *Outcome {
	o := &Outcome{
		Draft: rating.NewDraft(in.drafts[id]), header: in.Header,
		Votes: map[rating.Key][]Vote{}, rulings: map[rating.Key][]Vote{},
	}
	keepers := 0
	for i, file := range in.Raters {
		if work := file.Clips[id]; work != nil && o.addVotes(raterPseudonym(i), work) {
			keepers++
		}
	}
	o.Raters = keepers + len(o.Votes[rating.WholeClip])
	o.Sheet = o.Draft.Sheet.With(nil)
	open := map[rating.Key]bool{}
	for key, votes := range o.Votes {
		answer, decided := o.count(rule, key, votes, keepers)
		if o.Sheet[key], open[key] = answer, !decided; !decided {
			delete(o.Sheet, key)
		}
	}
	for i, file := range in.Adjudicators {
		if work := file.Clips[id]; work != nil {
			o.addRulings(adjudicatorPseudonym(i), work)
		}
	}
	for key, rulings := range o.rulings {
		differs := func(v Vote) bool { return substance(key, v.Answer) != substance(key, rulings[0].Answer) }
		if o.Sheet[key], open[key] = rulings[0].Answer, slices.ContainsFunc(rulings, differs); open[key] {
			delete(o.Sheet, key)
		}
	}
	o.reopenMisfits(open)
	o.listDisputes(open)
	return o
}

// addVotes reports whether the rater has answered something, and kept the clip.
func (o *Outcome) addVotes(rater string, work *rating.Work) (kept bool) {
	seen := rating.NewDraft(work.Draft).Sheet
	sheet := seen.With(work.Answers)
	if rejection := work.Answers[rating.WholeClip]; rejection.Rejected {
		o.Votes[rating.WholeClip] = append(o.Votes[rating.WholeClip], Vote{Rater: rater, Answer: rejection})
		return false
	}
	for key, answer := range work.Answers {
		switch {
		case key == rating.WholeClip: // only an adjudicator votes to keep it
		case sheet.Fault(o.header, work.Draft, key) != nil:
			o.Unfinished++
		case sheet.Stands(key) || answer.Rejected && canReject(key, seen, sheet):
			common := o.commonKey(key, seen, sheet)
			vote := Vote{Rater: rater, Answer: o.tidy(common, answer), Blind: work.Blind || !seen.Has(key)}
			o.Votes[common] = append(o.Votes[common], vote)
			kept = true
		}
	}
	return kept
}

// canReject reports whether rejecting a label is a vote: it was drafted, or is a score of two people
// whom the rater kept. What a rater added and then rejected was never there.
func canReject(key rating.Key, seen, sheet rating.Sheet) bool {
	if key.Kind() == rating.OfScore {
		subject, target, _ := key.Pair()
		return sheet.Has(subject) && sheet.Has(target)
	}
	return seen.Has(key)
}

// addRulings needs no commonKey, since an adjudicator's page shows the merged labels.
func (o *Outcome) addRulings(adjudicator string, work *rating.Work) {
	sheet := o.Sheet.With(work.Answers)
	for key, answer := range work.Answers {
		// A label whose person or chain is still in dispute is checked once that is settled.
		if sheet.Fault(o.header, o.Draft.Clip, key) != nil || !answer.Rejected && !sheet.Stands(key) {
			o.Unfinished++
		} else {
			o.rulings[key] = append(o.rulings[key], Vote{Rater: adjudicator, Answer: answer})
		}
	}
}

// commonKey is the key that all raters have for a label. People whom they added are matched by name.
func (o *Outcome) commonKey(key rating.Key, seen, sheet rating.Sheet) rating.Key {
	switch {
	case key.Kind() == rating.OfScore:
		subject, target, dimension := key.Pair()
		subject, target = o.commonKey(subject, seen, sheet), o.commonKey(target, seen, sheet)
		return rating.OfScore.Key(subject.ID(), target.ID(), dimension)
	case key.Kind() != rating.OfPerson || seen.Has(key):
		return key
	}
	for drafted, answer := range o.Draft.Sheet {
		if drafted.Kind() == rating.OfPerson && !seen.Has(drafted) && label.SameText(answer.Name, sheet[key].Name) {
			return drafted
		}
	}
	return rating.OfPerson.Key(nameID(sheet[key].Name))
}

// nameID is the same for names that differ only in case, spacing and punctuation.
func nameID(name string) string { return "+" + url.PathEscape(pivots.Slug(name)) }

// tidy gives a question that was answered blind as the draft did the notes that were hidden.
func (o *Outcome) tidy(key rating.Key, answer rating.Answer) rating.Answer {
	drafted := o.Draft.Sheet[key]
	if drafted.Question != nil && substance(key, answer) == substance(key, drafted) {
		return drafted
	}
	return answer
}

func (o *Outcome) count(rule Rule, key rating.Key, votes []Vote, keepers int) (rating.Answer, bool) {
	switch {
	case key == rating.WholeClip:
		return rating.Answer{Rejected: len(votes) > keepers}, len(votes) != keepers
	case key.Kind() == rating.OfScore || o.Draft.Sheet.Has(key):
		return rule.count(key, votes, len(votes))
	}
	// What one rater added, the others who worked on the clip could have added too.
	return rule.count(key, votes, keepers)
}

// reopenMisfits disputes labels that each won their vote but cannot stand together, such as two
// people of one name, or a question about a node that was taken out of its chain.
func (o *Outcome) reopenMisfits(open map[rating.Key]bool) {
	decided := maps.Clone(o.Sheet)
	for key := range decided {
		if key != rating.WholeClip && decided.Fault(o.header, o.Draft.Clip, key) != nil {
			open[key] = true
			delete(o.Sheet, key)
		}
	}
}

func (o *Outcome) listDisputes(open map[rating.Key]bool) {
	if o.Sheet[rating.WholeClip].Rejected {
		return
	}
	candidates := rating.Sheet{}
	for key, isOpen := range open {
		if isOpen {
			candidates[key] = o.Example(key)
		}
	}
	rejected := func(key rating.Key) bool { return o.Sheet[key].Rejected }
	o.Disputed = slices.DeleteFunc(o.Draft.Keys(candidates), func(key rating.Key) bool {
		return slices.ContainsFunc(candidates.Needs(key), rejected)
	})
}

// Example is some value of a label, by which to describe it: the draft's, or else a rater's.
func (o *Outcome) Example(key rating.Key) rating.Answer {
	if drafted, found := o.Draft.Sheet[key]; found {
		return drafted
	}
	for _, vote := range slices.Concat(o.Votes[key], o.rulings[key]) {
		if !vote.Answer.Rejected {
			return vote.Answer
		}
	}
	return rating.Answer{Rejected: true}
}

// provenance says who stands behind each label of the sheet.
func (o *Outcome) provenance() map[rating.Key]label.Provenance {
	all := map[rating.Key]label.Provenance{}
	for key, answer := range o.Sheet {
		p := o.Draft.Provenance[key]
		for _, vote := range slices.Concat(o.Votes[key], o.rulings[key]) {
			p.Raters = append(p.Raters, vote.Rater)
		}
		switch drafted, found := o.Draft.Sheet[key]; {
		case !found:
			p.Status = label.Written
		case len(p.Raters) == 0:
			p.Status = label.ModelLabelled
		case answer.String() == drafted.String():
			p.Status = label.Confirmed
		default:
			p.Status = label.Changed
		}
		all[key] = p
	}
	return all
}
