package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

const (
	opening = `^[ \t(\[{"']*`
	noun    = `(?i:(?:option|choice|image|frame|cue|letter)s? )`
)

var (
	letterValue   = regexp.MustCompile(opening + noun + `?[(\["']*([A-Za-z])\b`)
	letterRun     = regexp.MustCompile(opening + `([A-Z]{2,})[)\]"'.]*(?:\n|$)`)
	ratingValue   = regexp.MustCompile(opening + `([-+]?\d+(?:\.\d+)?)\b`)
	closing       = regexp.MustCompile(`^(?:[ \t]*[)\]}]|["'])*`)
	parenthetical = regexp.MustCompile(`^ \([^()\n]{4,}\)`)
	separator     = regexp.MustCompile(`^[ \t]*(?:[,;]?[ \t]*(?:and\b|&)|[,;]|\+ |[ \t])`)

	// A, I and numbers are also words of a sentence. These show that one is an answer.
	nextWord   = regexp.MustCompile(`^(?:[ \t]+|'|-)(\pL+)`)
	connective = regexp.MustCompile(`^(?:[A-Z]|(?i:and|or|because|since|as|given|is|are|seems|fits|best|for|on|in|` +
		`to|out|based|due|here|only|but|with|which))$`)
	sentenceContinues = regexp.MustCompile(`^(?:[ \t]*\pL|['.]\pL)`)
	// These are sentences and formulas, though a connective or no word follows the letter.
	notALetter = regexp.MustCompile(
		`^(?:I (?:only|based|for one)\b|A (?:best|given) (?:guess|estimate|value)|. ?[=^] ?[-\w\\])`)
	lettersContinue = regexp.MustCompile(`^ (?:and |or )?[a-zA-Z]\b`)
)

// value reads the letter or rating that text starts with.
func (f Form) value(text string) (value, rest string, ok bool) {
	pattern := letterValue
	if f.Kind == release.Rating {
		pattern = ratingValue
	}
	m := pattern.FindStringSubmatch(text)
	if m == nil {
		return "", text, false
	}
	value, rest = m[1], text[len(m[0]):]
	upper := strings.ToUpper(value)
	switch word := nextWord.FindStringSubmatch(rest); {
	case value != upper && sentenceContinues.MatchString(rest) && !lettersContinue.MatchString(rest):
		return "", text, false // "a dog", "e.g."
	case f.Kind == release.Letters && notALetter.MatchString(value+rest[:min(len(rest), 20)]):
		return "", text, false
	case word != nil && !connective.MatchString(word[1]) && (value == "A" || value == "I" || f.Kind == release.Rating):
		return "", text, false // "A dog", "I'm", "2 people"
	}
	if f.Kind == release.Rating {
		upper = plainNumber(value)
	}
	return upper, rest[len(closing.FindString(rest)):], true
}

// plainNumber writes +1 and 1.0 as 1.
func plainNumber(number string) string {
	if whole, fraction, _ := strings.Cut(number, "."); strings.Trim(fraction, "0") == "" {
		number = whole
	}
	if number == "-0" {
		return "0"
	}
	return strings.TrimPrefix(number, "+")
}

// list reads the values that text starts with, as in "B (posture) and D" or "[0,1],[2,2]".
func (f Form) list(text string) (values []string, rest string) {
	if m := letterRun.FindStringSubmatch(text); m != nil && f.several() && m[1] != "NO" {
		// Letters run together are in order, which words seldom are.
		if run := strings.Split(m[1], ""); slices.IsSorted(run) {
			return run, text[len(strings.TrimSuffix(m[0], "\n")):]
		}
	}
	rest = text
	for next := text; ; {
		value, after, ok := f.value(next)
		if !ok {
			return values, rest
		}
		values, rest = append(values, value), after
		after = after[len(parenthetical.FindString(after)):]
		between := separator.FindString(after)
		if between == "" && !strings.HasPrefix(after, "[") {
			return values, rest
		}
		next = after[len(between):]
	}
}

var (
	trailingPunctuation = regexp.MustCompile(`^[ \t.!)\]}"']*$`)
	rows                = regexp.MustCompile(`\[([^\[\]]*)\]`)
)

// only reads text that holds an answer and nothing else.
func (f Form) only(text string) []string {
	values, rest := f.list(strings.TrimSpace(text))
	if !trailingPunctuation.MatchString(parenthetical.ReplaceAllString(rest, "")) ||
		!evenRows(text) || hedge.MatchString(rest) {
		return nil
	}
	return values
}

// evenRows refuses lists such as [1,2],[1,2,0,0], which are of the right length only together.
func evenRows(text string) bool {
	all := rows.FindAllString(text, -1)
	return !slices.ContainsFunc(all, func(row string) bool {
		return strings.Count(row, ",") != strings.Count(all[0], ",")
	})
}

var (
	hedge = regexp.MustCompile(`^(?:\?|(?: \([^()\n]*\))?[ ,(]*(?:(?i:or|and/or|to|out of|maybe|perhaps|possibly|` +
		`vs\.?)(?i: maybe| perhaps| possibly| even)? ` +
		noun + `?|/ ?|- ?)\(?(?:[A-Z]|[-+]?\d+)(?:[^\w ']|$| [^a-z]| (?:is|are|would|could|because|since|as|` +
		`depending)\b))`)
	negativeNumber = regexp.MustCompile(`^ ?- ?\d`)
	// "(A)(D)", or "(A) the second image or (B) the third"
	otherOption = regexp.MustCompile(`^\([A-Z]\)|^[^.!?\n]{0,120}\bor (?:option )?\([A-Z]\)`)
	// An explanation, or the next sentence, may speak of options that were not chosen.
	explanation = regexp.MustCompile(`(?i)\n|[.!?] |\b(?:because|since|not|rather|while|whereas|unlike)\b`)
	loneLetter  = regexp.MustCompile(`\b[A-Z]\b`)
	inlineLabel = regexp.MustCompile(`(?:[,;.]| and) \(?([A-Z])[.:)] `)
	isLabel     = regexp.MustCompile(`^[.:]? `)
)

// isHedge reports whether the text after a value offers another: "B or C", "1-2", "B?". After a
// letter, a number is the option's text, as in "(G) -0.02 m".
func (f Form) isHedge(rest string) bool {
	return hedge.MatchString(rest) && (f.Kind != release.Letters || !negativeNumber.MatchString(rest))
}

// statement reads an answer that starts at a position and may have more words after it.
func (f Form) statement(text string, at int) (claim, bool) {
	line, _, _ := strings.Cut(text[at:min(len(text), at+2000)], "\n")
	values, rest := f.list(line)
	if len(values) == 0 {
		return claim{}, false
	}
	c := claim{values: values, start: at, end: at + len(line) - len(rest)}
	c.hedged = f.isHedge(rest) || !evenRows(text[at:c.end])
	if !f.several() {
		c.hedged = c.hedged || f.Kind == release.Letters && otherOption.MatchString(rest)
		return c, true
	}
	if labels := inlineLabel.FindAllStringSubmatch(rest, -1); labels != nil && isLabel.MatchString(rest) {
		// "B: posture; D: gaze"
		for _, label := range labels {
			c.values = append(c.values, label[1])
		}
		c.hedged = c.hedged || rejection.MatchString(rest)
		return c, true
	}
	// A letter that follows the list in the same clause may have been meant as part of it.
	clause := explanation.Split(rest, 2)[0]
	c.hedged = c.hedged || slices.ContainsFunc(f.mentions(clause), func(m claim) bool {
		return !slices.Contains(values, m.values[0])
	})
	return c, true
}

// mentions finds the letters in text that are not words.
func (f Form) mentions(text string) []claim {
	var found []claim
	for _, at := range loneLetter.FindAllStringIndex(text, -1) {
		if value, _, ok := f.value(text[at[0]:]); ok {
			found = append(found, claim{values: []string{value}, start: at[0], end: at[1]})
		}
	}
	return found
}
