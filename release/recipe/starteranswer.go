package recipe

import (
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// answerRows is how many rows the starter reads to find the form of the answers.
const answerRows = 20_000

// writeAnswer writes how to read the answers in a column, given the program of the options.
func (w *starter) writeAnswer(path, options string) {
	tally, numbers, others := w.tallyAnswers(path, options)
	if numbers <= others {
		w.field("answer", path, "an option's text or letter")
		if tally.IsAmbiguous() && tally.LetterOrText() == "" {
			w.linef("  # answer_is: letter  # or text; the rows fit both, so say which")
		}
		return
	}
	switch form := tally.PositionOrText(); {
	case form == choice.ByText:
		w.field("answer", path, "an option's text, though it is a number")
		w.linef("  answer_is: text")
	case form == "" && tally.IsAmbiguous():
		w.field("answer", path, "the rows do not show whether it is an option's text or a position")
		w.linef("  answer_is: CHOOSE  # text, or position; if that counts from 1, add | tonumber - 1 above")
	case tally.Base() == 1:
		w.field("answer", path+" | tonumber - 1", "a position from 0; the file's count from 1")
	case tally.HasFirst():
		w.field("answer", path+" | tonumber", "a position from 0")
	default:
		w.field("answer", path+" | tonumber",
			"a position from 0; the rows do not show which, so add - 1 if yours count from 1")
	}
}

// tallyAnswers also counts the answers that are whole numbers, and the others.
func (w *starter) tallyAnswers(path, options string) (tally choice.Column, numbers, others int) {
	both := newProgram("item", "["+path+", ("+options+")]", release.Position{}, nil)
	_ = sandboxed(func(s *sandbox) error { // at a limit, the rows so far decide
		read := 0
		for row, err := range w.source.rows(w.file, nil, nil) {
			if read++; read > answerRows {
				break
			}
			if err != nil {
				continue
			}
			s.startRow(row.pos.Line, row.size)
			value, _, err := s.one(both, row.value, nil)
			if s.idle(); err != nil && isLimit(err) {
				return err
			}
			pair, _ := value.([]any)
			if len(pair) != 2 {
				continue
			}
			text, _ := textOf(pair[0])
			written, _ := textsOf(pair[1])
			if text == "" || len(written) > choice.MaxOptions {
				continue
			}
			answer := choice.ReadAnswer(text, written)
			if tally.Add(answer); answer.IsNumber {
				numbers++
			} else {
				others++
			}
		}
		return nil
	})
	return tally, numbers, others
}
