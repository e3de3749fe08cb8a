package annotate

import (
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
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

// faultsOf checks a person's answers, which add to the labels in base.
func faultsOf(h label.Header, work *rating.Work, base label.Sheet) map[label.Key]string {
	sheet, faults := base.With(work.Answers), map[label.Key]string{}
	for key := range work.Answers {
		if err := sheet.Check(h, work.Draft, key); err != nil {
			faults[key] = err.Error()
		}
	}
	return faults
}

// isFinished reports whether a clip is rejected, or has a valid answer to each of the wanted
// labels that still matters.
func isFinished(wanted []label.Key, base, answers label.Sheet, faults map[label.Key]string) bool {
	if answers[label.WholeClip].Rejected {
		return faults[label.WholeClip] == ""
	}
	sheet := base.With(answers)
	for _, key := range wanted {
		_, settled := answers[key]
		for _, need := range sheet.Needs(key) {
			settled = settled || !sheet.Has(need)
		}
		if !settled {
			return false
		}
	}
	return len(faults) == 0
}
