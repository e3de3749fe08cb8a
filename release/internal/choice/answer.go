package choice

import (
	"slices"
	"strconv"
	"strings"
)

// A Form is a way to name the right option.
type Form string

// The forms. The zero Form is an unknown one.
const (
	ByLetter   Form = "letter"
	ByText     Form = "text"
	ByPosition Form = "position"
)

// An Answer is one value of a column of answers, read in every form.
type Answer struct {
	Letter   int   // the option that it is the letter of, or -1
	Texts    []int // those that it is the text of
	Number   int
	IsNumber bool // it is the whole Number
	Count    int  // of the options
	Lettered bool // they were written with their letters
}

// ReadAnswer reads a value against options as they are written, and without their letters.
func ReadAnswer(value string, written []string) Answer {
	options, lettered := Unletter(written)
	a := Answer{Count: len(options), Lettered: lettered}
	a.Letter = Index(strings.ToUpper(strings.Trim(value, "().")), a.Count)
	a.Number, a.IsNumber = WholeNumber(value)
	find := func(texts []string, text string) {
		if a.Texts != nil {
			return
		}
		for i := range texts {
			if texts[i] == text {
				a.Texts = append(a.Texts, i)
			}
		}
	}
	find(written, value)
	find(options, value)
	if a.IsNumber {
		find(options, strings.TrimSuffix(value, ".0"))
	}
	return a
}

// WholeNumber also reads 1.0, since pandas makes floats of a column with a gap.
func WholeNumber(text string) (number int, ok bool) {
	number, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	return number, err == nil
}

// Position is the option that the answer is the place of, from 0, or -1.
func (a Answer) Position() int {
	if !a.IsNumber || a.Number < 0 || a.Number >= a.Count {
		return -1
	}
	return a.Number
}

// Label is the option that the answer is the letter or the position of, or -1.
func (a Answer) Label() int { return max(a.Letter, a.Position()) }

// Differs reports whether the answer is one option's letter or position, and another's text.
func (a Answer) Differs() bool {
	return a.Label() >= 0 && a.Texts != nil && !slices.Equal(a.Texts, []int{a.Label()})
}

// A Column tallies answers, to infer their form from those that can be read in only one form.
type Column struct {
	answers                   int
	letters, positions, texts int
	numericTexts              int // those of texts that are numbers
	differing                 int

	// Numbers at and just past either end of the options.
	before, first, last, past int
}

// Add counts an answer.
func (c *Column) Add(a Answer) {
	c.answers++
	switch {
	case a.Differs():
		c.differing++
	case a.Texts != nil && a.Label() < 0:
		if c.texts++; a.IsNumber {
			c.numericTexts++
		}
	case a.Texts != nil:
	case a.Letter >= 0:
		c.letters++
	case a.IsNumber && a.Number >= 0 && a.Number <= a.Count: // from 0 or from 1
		c.positions++
	}
	switch {
	case !a.IsNumber:
	case a.Number == -1:
		c.before++
	case a.Number == 0:
		c.first++
	case a.Number == a.Count-1:
		c.last++
	case a.Number == a.Count:
		c.past++
	}
}

// Len is the number of answers.
func (c *Column) Len() int { return c.answers }

// outweighs reports whether few is so much smaller than many that it counts only bad rows.
func outweighs(many, few int) bool {
	return many > 0 && (few == 0 || few == 1 && many > 1 || many >= 10*few)
}

func (c *Column) against(labels int, form Form) Form {
	switch {
	case outweighs(labels, c.texts):
		return form
	case outweighs(c.texts, labels):
		return ByText
	}
	return ""
}

// LetterOrText is the form of the answers that could be either.
func (c *Column) LetterOrText() Form { return c.against(c.letters, ByLetter) }

// PositionOrText is the form of the numbers.
func (c *Column) PositionOrText() Form { return c.against(c.positions, ByPosition) }

// HasNoEvidence reports whether no answer shows the form.
func (c *Column) HasNoEvidence() bool { return c.letters+c.positions+c.texts == 0 }

// IsAmbiguous reports whether some answer depends on the form. Otherwise each can be read by itself.
func (c *Column) IsAmbiguous() bool { return c.differing > 0 }

// HasNumericTexts reports whether some number can only be an option's text.
func (c *Column) HasNumericTexts() bool { return c.numericTexts > 0 }

// HasFirst reports whether some answer is 0.
func (c *Column) HasFirst() bool { return c.first > 0 }

// ReachesCount reports whether some answer is the number of its options.
func (c *Column) ReachesCount() bool { return c.past > 0 }

// CountsFromOne completes "the answers" in a message about a Base of 1.
const CountsFromOne = "count from 1: they reach the number of options, and 0 is rare or absent"

// Base is what positions evidently count from: 1 where they reach the number of options and are not 0,
// and -1 where they start there and do not reach the last option. Otherwise it is 0.
func (c *Column) Base() int {
	switch {
	case c.past > 0 && c.past >= 5*c.first:
		return 1
	case c.last+c.past == 0 && c.before > 0 && c.first > 0:
		return -1
	}
	return 0
}
