package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

var (
	// These belong to a span, and go with it.
	spanPrefix = regexp.MustCompile(`(?i)[\s,;|@-]*(?:\b(?:evidence|spans?|time(?:stamp)?s?|start(?: time)?): *)?` +
		`(?:\b(?:from|between|at|during) )?[\s(\[<]*$`)
	spanSuffix = regexp.MustCompile(`^[)\]>]*[ \t,;:.|-]*`)
	// "B, 5.0" and "B, no such moment" still choose an option.
	openingLetter = regexp.MustCompile(`^\(?[A-Z]\)?[,;] *(?:$|[\d\[(<]|(?:at|from|no|none)\b)`)
	optionField   = regexp.MustCompile(`(?i)"(?:option|choice|letter)"(\s*:)`)
)

// readGrounded gives an option's letter and then the spans, or the one part that a reply has.
func (f Form) readGrounded(text string, cutOff bool) []string {
	text = normalizeNumeric(text)
	spans := f.readSpans(text, cutOff)

	choice := f
	choice.Answer = release.Answer{Kind: release.Letters, Min: 1, Max: 1}
	rest := optionField.ReplaceAllString(withoutSpans(text), `"answer"$1`)
	// Finished spans show that the reply had come to its answer.
	letter := choice.readKind(rest, cutOff && spans == nil)
	if letter == nil && openingLetter.MatchString(rest) && len(choice.mentions(rest)) == 1 && !contrast.MatchString(rest) {
		letter = choice.Read(rest[:strings.IndexAny(rest, ",;")])
	}
	return append(slices.Concat(letter...), spans...)
}

// withoutSpans puts a line break in the place of each span, which leaves a reply to a plain question.
func withoutSpans(text string) string {
	var out strings.Builder
	done := 0
	for _, s := range findSpans(text) {
		ahead := text[min(done, s.start):s.start]
		out.WriteString(strings.TrimSuffix(ahead, spanPrefix.FindString(before(ahead, len(ahead)))) + "\n")
		done = s.end + len(spanSuffix.FindString(after(text, s.end)))
	}
	return strings.TrimSpace(out.String() + text[done:])
}
