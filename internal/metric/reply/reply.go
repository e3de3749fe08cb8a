// Package reply finds the answer in what a model wrote, and never guesses one.
//
// It looks in the places where an answer can stand, from the most deliberate to the least. The
// first kind of place that holds anything decides: if what it holds is out of range or at odds
// with itself, the reply is unparsed, whatever else it says.
package reply

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/benchcut/benchcut/release"
)

// A Form is what a reply was asked to look like.
type Form struct {
	release.Answer
	Options int // how many letters there are to choose from
	Items   int // how many items the one reply answers
	// Labels and Texts are the options as a single-choice question shows them, such as "Option 1" and
	// "The door opens". Where they are given, a reply may name an option by either.
	Labels, Texts []string
}

// Read returns each item's answer, or nil for a reply that is unparsed. An answer is option letters
// in alphabetical order, a rating or number such as "-2", "yes" or "no", the text of an open answer
// or a caption, or spans as release.Span writes them, after their option's letter if they have one.
func (f Form) Read(text string) [][]string { return f.readKind(text, false) }

// ReadCutOff is Read for a reply that ran into the token limit. Its reasoning might have changed
// course, and its list might have continued, so only an answer that is visibly finished counts.
func (f Form) ReadCutOff(text string) [][]string { return f.readKind(text, true) }

func (f Form) readKind(text string, cutOff bool) [][]string {
	var answer []string
	switch f.Kind {
	case release.Open:
		if cutOff {
			return readOpen(text, markedText)
		}
		return readOpen(text, markedText, declaredText, wholeText)
	case release.YesNo:
		answer = f.readYesNo(text, cutOff)
	case release.Number:
		answer = f.readNumber(text, cutOff)
	case release.Caption:
		answer = readCaption(text, cutOff)
	case release.Spans:
		answer = f.readSpans(normalizeNumeric(text), cutOff)
	case release.Grounded:
		answer = f.readGrounded(text, cutOff)
	default:
		if f.Kind != release.Letters || f.several() || len(f.Labels)+len(f.Texts) == 0 {
			return f.read(text, f.extractors(cutOff)...)
		}
		answer = f.readLabelled(text, cutOff)
	}
	if len(answer) == 0 || f.Items > 1 {
		return nil
	}
	return [][]string{answer}
}

// extractors are the ways to find letters and ratings, in order.
func (f Form) extractors(cutOff bool) []func(string) []claim {
	switch {
	case !cutOff:
		return []func(string) []claim{
			f.marked, f.whole, f.declared, f.alone, f.labelled, f.concluded, f.implied, f.jsonResult,
		}
	case f.several():
		return []func(string) []claim{f.marked}
	}
	return []func(string) []claim{f.marked, f.whole, f.jsonResult}
}

func (f Form) read(text string, extractors ...func(string) []claim) [][]string {
	text = normalize(text)
	for _, extract := range extractors {
		if claims := extract(text); len(claims) > 0 {
			return f.answers(f.resolve(text, claims))
		}
	}
	return nil
}

// several reports whether one item's answer is a set of letters.
func (f Form) several() bool { return f.Kind == release.Letters && f.Max != 1 }

// A claim is one place where a reply gives an answer.
type claim struct {
	values     []string
	start, end int
	hedged     bool // as in "B or C"
	marked     bool // it stands between marks, as the reply was asked to put its answer
}

var (
	finalCue = regexp.MustCompile(
		`(?i)\b(final|my (?:answer|score|output|choice)|correction|actually|wait|on (?:second thought|reflection))\b`)
	formatExample = regexp.MustCompile(`(?i)\b(?:should output|for example|e\.g\.|such as|format(?: like| is)?)\W*$`)
)

// resolve picks the answer among claims of one kind. They must agree, unless the last one says
// that it replaces the others.
func (f Form) resolve(text string, claims []claim) []string {
	lastContrast := -1
	if all := contrast.FindAllStringIndex(text, -1); all != nil {
		lastContrast = all[len(all)-1][0]
	}
	// Models repeat the prompt's example of the format, and name answers in order to dismiss them.
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		return len(claims) > 1 && formatExample.MatchString(before(text, c.start)) ||
			isHypothetical(text, c, lastContrast)
	})
	if len(claims) == 0 {
		return nil
	}
	last := claims[len(claims)-1]
	if last.hedged || f.isRetracted(text, last) {
		return nil
	}
	for i := len(claims) - 2; i >= 0; i-- {
		if c := claims[i]; c.hedged || !slices.Equal(c.values, last.values) {
			if !finalCue.MatchString(text[c.start+1 : last.end]) {
				return nil
			}
			break
		}
	}
	return last.values
}

// before is the few words in front of a position.
func before(text string, at int) string { return text[max(0, at-80):at] }

// answers distributes values over the items, if they are what the form asks for.
func (f Form) answers(values []string) [][]string {
	if len(values) == 0 || slices.ContainsFunc(values, f.outOfRange) {
		return nil
	}
	if f.Items > 1 {
		if len(values) != f.Items {
			return nil
		}
		return slices.Collect(slices.Chunk(values, 1))
	}
	var distinct []string
	for _, value := range values {
		if !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	switch {
	case !f.several() && len(distinct) > 1, f.Kind == release.Rating && len(values) > 1:
		return nil
	case f.several() && f.Max > 0:
		distinct = distinct[:min(f.Max, len(distinct))]
	}
	slices.Sort(distinct)
	return [][]string{distinct}
}

func (f Form) outOfRange(value string) bool {
	if f.Kind == release.Letters {
		return int(value[0]-'A') >= f.Options
	}
	n, err := strconv.Atoi(value)
	return err != nil || n < f.Min || n > f.Max
}
