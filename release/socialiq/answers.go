package socialiq

import "github.com/benchcut/benchcut/release/internal/choice"

// answersError says why none of a split's answers can be used, or is empty.
func (s *split) answersError(answers *choice.Column) string {
	indexed, hasText, confirmed := false, false, 0
	for _, q := range s.questions {
		indexed, hasText = indexed || q.Answer != nil, hasText || q.AnswerText != nil
		if q.Answer != nil && q.AnswerText != nil && *q.AnswerText == q.options()[*q.Answer] {
			confirmed++
		}
	}
	switch {
	case indexed && answers.Base() == 1 && 2*confirmed < len(s.questions):
		return "the answers count from 1: they reach 4, and 0 is rare or absent; subtract 1 from each"
	case !indexed && hasText:
		return "no row has it, though rows have ans_corr; check its spelling"
	}
	return ""
}
