package annotate

import (
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
)

// checkNeeds refuses changes that would leave an answer without its person or chain, where no page
// shows it. A tab makes such a change when it has not seen another's.
func checkNeeds(base, stored label.Sheet, changes map[label.Key]*label.Answer) error {
	after := base.With(stored)
	for key, answer := range changes {
		if answer != nil {
			after[key] = *answer
		} else if _, offered := base[key]; !offered {
			delete(after, key)
		}
	}
	for key, answer := range after {
		if answer.Before != nil {
			answer = *answer.Before // restoring brings it back
		}
		_, offered := base[key]
		for _, need := range (label.Sheet{key: answer}).Needs(key) {
			_, had := stored[need]
			switch _, has := after[need]; {
			case has:
			case had:
				return errNeeded
			case changes[key] != nil && !offered:
				return errBaseless
			}
		}
	}
	return nil
}

// checkAnswers checks a person's answers about a clip, which add to the labels in base. The clip is
// finished if it is rejected, or has a valid answer to each of the wanted labels that still matters.
func checkAnswers(
	h label.Header, clip label.Clip, wanted []label.Key, base, answers label.Sheet,
) (faults map[label.Key]string, finished bool) {
	sheet, faults := base.With(answers), map[label.Key]string{}
	for key := range answers {
		if err := sheet.Check(h, clip, key); err != nil {
			faults[key] = err.Error()
		}
	}
	if answers[label.WholeClip].Rejected {
		return faults, faults[label.WholeClip] == ""
	}
	isOpen := func(key label.Key) bool {
		_, answered := answers[key]
		return !answered && sheet.HasNeeds(key)
	}
	return faults, len(faults) == 0 && !slices.ContainsFunc(wanted, isOpen)
}
