package socialiq

import (
	"slices"

	"github.com/benchcut/benchcut/release/internal/choice"
)

// answersError says why none of a split's answers can be used, or is empty.
func (s *split) answersError(answers *choice.Column) string {
	some := func(test func(question) bool) bool { return slices.ContainsFunc(s.questions, test) }
	confirmed := func(q question) bool {
		return q.Answer != nil && q.AnswerText != nil && *q.AnswerText == q.options()[*q.Answer]
	}
	switch indexed := some(func(q question) bool { return q.Answer != nil }); {
	case indexed && answers.Base() == 1 && !atLeastHalf(s.questions, confirmed):
		return "the answers count from 1: they reach 4, and 0 is rare or absent; subtract 1 from each"
	case !indexed && some(func(q question) bool { return q.AnswerText != nil }):
		return "no row has it, though rows have ans_corr; check its spelling"
	}
	return ""
}

func atLeastHalf(questions []question, test func(question) bool) bool {
	passed := 0
	for _, q := range questions {
		if test(q) {
			passed++
		}
	}
	return 2*passed >= len(questions)
}
