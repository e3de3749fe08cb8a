package label

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// An Answer is someone's version of a label: a rejection, or the one value of its type. It may be
// incomplete, since it is saved as it is typed; Sheet.Check tells.
type Answer struct {
	Rejected bool   `json:"rejected,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Before is the person's own answer that a rejection replaced, which restoring brings back.
	Before *Answer `json:"before,omitempty"`

	Name      string      `json:"name,omitempty"` // a person's
	Score     *ratedScore `json:"score,omitempty"`
	Chain     *Chain      `json:"chain,omitempty"`
	Question  *Question   `json:"question,omitempty"` // its Answer is Unchosen until one is chosen
	Behaviour *Behaviour  `json:"behaviour,omitempty"`

	Reply []string `json:"reply,omitempty"` // to an item of a finished benchmark
}

// String is the same for equal answers.
func (a Answer) String() string {
	text, _ := json.Marshal(a) // it has only plain values
	return string(text)
}

// CheckAnswer refuses an answer that the page cannot have made: one that is not of its key's type.
func (h Header) CheckAnswer(key Key, a Answer) error {
	if t := key.Type(); key == WholeClip || slices.Contains(kinds[h.Kind].types, t) && types[t].isValid(h, key, a) {
		return nil
	}
	return fmt.Errorf("the answer to %s is not a label of the %s pipeline", records.Quote(string(key)), h.Kind)
}

// Value is the same for answers that give a label the same value, whatever evidence they cite.
// Adjudications store digests of it, so it must not change.
func (a Answer) Value(key Key) string {
	switch {
	case a.Rejected:
		return "rejected"
	case key == WholeClip:
		return a.String()
	}
	return types[key.Type()].value(a)
}

// Brief gives a complete answer in a few words.
func (a Answer) Brief(key Key) string {
	switch {
	case a.Rejected:
		return strings.TrimSuffix("rejected, "+a.Reason, ", ")
	case key == WholeClip:
		return "kept"
	}
	return types[key.Type()].brief(a)
}

// Unanswered is a copy of the answer that does not tell which of its options are right.
func (a Answer) Unanswered(key Key) Answer {
	if a.Rejected {
		return a
	}
	return types[key.Type()].unanswered(a)
}

// A Measurement is one number that raters can agree on.
type Measurement struct {
	Dimension string
	Value     float64
}

// Measurements gives a complete answer as numbers. A rejection has none.
func (a Answer) Measurements(key Key) []Measurement {
	if a.Rejected {
		return nil
	}
	return types[key.Type()].measure(key, a)
}

// Vote decides a label from complete answers that keep it, of so many voters in all. It goes by
// majority or, if median is set and the type has an order, by the middle value.
func Vote(key Key, answers []Answer, voters int, median bool) (winner Answer, decided bool) {
	return types[key.Type()].vote(key, answers, voters, median)
}

// commonest gives the first answer of the largest group of equal ones, and that group's size.
func commonest[T comparable](answers []Answer, groupOf func(Answer) T) (first Answer, size int) {
	sizes := map[T]int{}
	for _, answer := range answers {
		sizes[groupOf(answer)]++
	}
	for _, answer := range answers {
		if n := sizes[groupOf(answer)]; n > size {
			first, size = answer, n
		}
	}
	return first, size
}
