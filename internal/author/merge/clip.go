package merge

import (
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
)

// An Outcome is the merged answers about one clip.
type Outcome struct {
	Draft *label.Draft
	// Sheet has each label that is decided, or that nobody has checked.
	Sheet label.Sheet
	// Disputed lists the labels that are not, and that could still reach a release.
	Disputed []label.Key
	// Votes are the raters' alone, by label. Raters counts those who gave any.
	Votes  map[label.Key][]Vote
	Raters int

	header     label.Header
	blind      bool                 // no rater saw the draft's values
	open       map[label.Key]bool   // not decided
	rulings    map[label.Key][]Vote // the adjudicators' that count
	superseded []label.Key          // the rulings that the raters have since decided otherwise
	// unfinished has the answers that were left incomplete, and do not count as votes.
	unfinished map[label.Key][]Vote
	// onOtherDrafts has the work that was done on another draft of the clip.
	onOtherDrafts []Omission
	// uncorrected has the labels as the model wrote them, where a rater saw them before they were corrected.
	uncorrected label.Sheet
	// byRaters and openToRaters are Sheet and open as they are with no adjudicator.
	byRaters     label.Sheet
	openToRaters map[label.Key]bool
}

// Decide merges the answers about one clip.
func (in *Input) Decide(id string, rule Rule) *Outcome {
	o := &Outcome{
		Draft: label.NewDraft(in.drafts[id]), header: in.Header, open: map[label.Key]bool{},
		Votes: map[label.Key][]Vote{}, rulings: map[label.Key][]Vote{}, unfinished: map[label.Key][]Vote{},
		uncorrected: label.Sheet{},
	}
	keepers, assisted := 0, false
	for i, file := range in.Raters {
		rater := raterPseudonym(i)
		if work := o.workOnDraft(rater, file.Clips[id]); work != nil && o.addVotes(rater, work) {
			keepers++
			assisted = assisted || !work.Blind && !rating.IsUndrafted(work.Draft)
		}
	}
	o.Raters, o.blind = keepers+len(o.Votes[label.WholeClip]), keepers > 0 && !assisted
	o.Sheet = o.Draft.Sheet.With(nil)
	for key, votes := range o.Votes {
		answer, decided := o.count(rule, key, votes, keepers)
		if o.Sheet[key], o.open[key] = answer, !decided; !decided {
			delete(o.Sheet, key)
		}
	}
	o.byRaters, o.openToRaters = o.Sheet.With(nil), maps.Clone(o.open)
	o.reopenConflicts(o.byRaters, o.openToRaters)

	for i, file := range in.Adjudicators {
		if work := o.workOnDraft(adjudicatorPseudonym(i), file.Clips[id]); work != nil {
			o.addRulings(adjudicatorPseudonym(i), work)
		}
	}
	o.applyRulings()
	maps.DeleteFunc(o.Sheet, func(key label.Key, _ label.Answer) bool { return o.open[key] })
	o.reopenConflicts(o.Sheet, o.open)
	o.listDisputes()
	return o
}

// addVotes reports whether the rater has answered something, and kept the clip.
func (o *Outcome) addVotes(rater string, work *rating.Work) (kept bool) {
	draft := label.NewDraft(work.Draft)
	seen := draft.Sheet
	for key, answer := range seen {
		if o.Draft.Provenance[key].ByHand() && !draft.Provenance[key].ByHand() &&
			answer.String() != o.Draft.Sheet[key].String() {
			o.uncorrected[key] = answer
		}
	}
	sheet := seen.With(work.Answers)
	if rejection := work.Answers[label.WholeClip]; rejection.Rejected {
		o.Votes[label.WholeClip] = append(o.Votes[label.WholeClip], Vote{Rater: rater, Answer: rejection})
		return false
	}
	for key, answer := range work.Answers {
		common := o.commonKey(key, seen, sheet)
		vote := Vote{Rater: rater, Answer: answer, Blind: work.Blind || !seen.Has(key)}
		switch {
		case key == label.WholeClip: // only an adjudicator votes to keep it
		case sheet.Check(o.header, work.Draft, key) != nil:
			vote.Unfinished = true
			o.unfinished[common] = append(o.unfinished[common], vote)
		case sheet.Keeps(key) || answer.Rejected && canReject(key, seen, sheet):
			vote.Answer = o.restoreModelNotes(common, answer)
			o.Votes[common] = append(o.Votes[common], vote)
			kept = true
		}
	}
	return kept
}

// canReject reports whether rejecting a label is a vote: it was drafted, or is a score of two people
// whom the rater kept. What a rater added and then rejected was never there.
func canReject(key label.Key, seen, sheet label.Sheet) bool {
	if key.Type() == label.OfScore {
		return sheet.HasNeeds(key)
	}
	return seen.Has(key)
}

// commonKey is the key that all raters have for a label. People whom they added are matched by name.
func (o *Outcome) commonKey(key label.Key, seen, sheet label.Sheet) label.Key {
	switch {
	case key.Type() == label.OfScore:
		subject, target, dimension := key.Pair()
		subject, target = o.commonKey(subject, seen, sheet), o.commonKey(target, seen, sheet)
		return label.OfScore.Key(subject.ID(), target.ID(), dimension)
	case key.Type() != label.OfPerson || seen.Has(key):
		return key
	}
	for drafted, answer := range o.Draft.Sheet {
		if drafted.Type() == label.OfPerson && !seen.Has(drafted) && label.SameText(answer.Name, sheet[key].Name) {
			return drafted
		}
	}
	return label.OfPerson.Key(label.NameID(sheet[key].Name))
}

// restoreModelNotes gives the draft, with its hidden notes, for a blind answer to a question that agrees with it.
func (o *Outcome) restoreModelNotes(key label.Key, answer label.Answer) label.Answer {
	drafted := o.Draft.Sheet[key]
	if drafted.Question != nil && answer.Value(key) == drafted.Value(key) {
		return drafted
	}
	return answer
}

func (o *Outcome) count(rule Rule, key label.Key, votes []Vote, keepers int) (label.Answer, bool) {
	switch {
	case key == label.WholeClip:
		return label.Answer{Rejected: len(votes) > keepers}, len(votes) != keepers
	case key.Type() == label.OfScore || o.Draft.Sheet.Has(key):
		return rule.count(key, votes, len(votes)+o.objections(key))
	}
	// What one rater added, the others who worked on the clip could have added too.
	return rule.count(key, votes, keepers)
}

// objections counts the raters who have begun to change a drafted value, and not finished. They vote
// for no value, but must not leave the draft to win as if they had never seen it.
func (o *Outcome) objections(key label.Key) (n int) {
	for _, vote := range o.unfinished[key] {
		if !vote.Blind && vote.Answer.Value(key) != o.Draft.Sheet[key].Value(key) {
			n++
		}
	}
	return n
}

// reopenConflicts disputes labels that each won their vote but contradict each other, such as two
// people of one name, or a question about a node that was taken out of its chain.
func (o *Outcome) reopenConflicts(sheet label.Sheet, open map[label.Key]bool) {
	decided := maps.Clone(sheet)
	for key := range decided {
		if key != label.WholeClip && decided.Check(o.header, o.Draft.Clip, key) != nil {
			open[key] = true
			delete(sheet, key)
		}
	}
}

func (o *Outcome) listDisputes() {
	if o.Sheet[label.WholeClip].Rejected {
		return
	}
	candidates := label.Sheet{}
	for key, isOpen := range o.open {
		if isOpen {
			candidates[key] = o.Example(key)
		}
	}
	rejected := func(key label.Key) bool { return o.Sheet[key].Rejected }
	o.Disputed = slices.DeleteFunc(o.Draft.Keys(candidates), func(key label.Key) bool {
		return slices.ContainsFunc(candidates.Needs(key), rejected)
	})
}

// Example is some value of a label, by which to describe it: the draft's, or else a rater's.
func (o *Outcome) Example(key label.Key) label.Answer {
	if drafted, found := o.Draft.Sheet[key]; found {
		return drafted
	}
	for _, vote := range o.answers(key) {
		if !vote.Answer.Rejected {
			return vote.Answer
		}
	}
	return label.Answer{Rejected: true}
}
