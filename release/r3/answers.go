package r3

import (
	"fmt"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// An answerForm is a mapping's answer: letter, text, index0 or index1. If it is empty, the answers are
// letters or texts.
type answerForm string

// answersAdvice tells the user how to set the form to the value of its one verb.
const answersAdvice = `{"answer": %q} in a mapping`

// base is the number that positions count from.
func (f answerForm) base() (first int, isPosition bool) {
	if f == "index1" {
		return 1, true
	}
	return 0, f == "index0"
}

// inRecipe is the form that the recipe is told. It gets positions as letters, since a recipe's count from 0.
func (f answerForm) inRecipe() string {
	if _, isPosition := f.base(); isPosition {
		return string(choice.ByLetter)
	}
	return string(f)
}

// forRecipe is an answer in the form of inRecipe.
func (f answerForm) forRecipe(answer string) string {
	first, isPosition := f.base()
	if !isPosition {
		return answer
	}
	if n, isNumber := choice.WholeNumber(answer); isNumber && n >= first && n-first < choice.MaxOptions {
		return release.Letter(n - first)
	}
	return ""
}

// expected describes the answers to a question with count options.
func (f answerForm) expected(count int) string {
	letters := "a letter from A to " + release.Letter(count-1)
	switch first, isPosition := f.base(); {
	case isPosition:
		return fmt.Sprintf("a number from %d to %d", first, first+count-1)
	case f == "letter":
		return letters
	case f == "text":
		return "an option's text"
	}
	return letters + " or an option's text, in the same form as the other answers"
}

// shift says why a table's positions count from another number than the form does, or is empty. Those
// that happen to be in range would name the wrong options.
func (f answerForm) shift(rows []*row) string {
	var tally choice.Column
	for _, row := range rows {
		if row.item != nil {
			n, isNumber := choice.WholeNumber(row.answer)
			tally.Add(choice.Answer{Letter: -1, Number: n, IsNumber: isNumber, Count: len(row.item.Options)})
		}
	}
	const advice = ". None is scored; set " + answersAdvice
	switch {
	case tally.Len() < 2: // one answer is a bad row, not a pattern
	case f == "index0" && tally.Base() == 1:
		return fmt.Sprintf("the answers "+choice.CountsFromOne+advice, "index1")
	case f == "index1" && tally.HasFirst() && !tally.ReachesCount():
		return fmt.Sprintf("the answers count from 0: they have a 0, and never reach the number of options"+advice,
			"index0")
	}
	return ""
}
