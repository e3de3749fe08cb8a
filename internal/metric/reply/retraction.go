package reply

import (
	"regexp"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// This file tells an answer that a model stands by from one that it names and then rejects.

const (
	sameSentence = `[^.!?\n]*`
	// isWrong follows the thing that it rejects.
	isWrong = `(?:(?: (?:is|are|was|seems?|looks?|would be|must be|turns out)|'s)(?: to be)?(?: \w+ly| also)? ` +
		`(?:wrong|incorrect|false|mistaken|misleading|unlikely|implausible|impossible|unsupported|ruled out|` +
		`eliminated|` +
		`a (?:trap|mistake|distractor)|not(?: (?:quite|really))?(?: (?:right|correct|true|it|so|supported|likely|` +
		`the (?:case|answer|best|right|correct))\b|[.,;]|$))|` +
		`(?: (?:is|are|was|does|do|would|can|could))(?:n't|'t| ?not) (?:be )?(?:right|correct|true|fit|match|hold|` +
		`work|the (?:case|answer))\b|` +
		` (?:can|should|must) be (?:ruled out|eliminated|rejected|excluded))`
)

var (
	// hypothetical introduces an answer as someone else's, or as one to be examined.
	hypothetical = regexp.MustCompile(
		`(?i)(?:\b(?:one|you|some|someone|people|many|others|a \w+) (?:might|may|could|would) ` +
			`(?:\w+ )?(?:think|say|argue|guess|assume|believe|conclude|expect|suppose|pick|choose)|` +
			`\btempt\w+|\b(?:I|we) (?:first|initially|originally) (?:thought|guessed|assumed))[^.,;!?\n]*$|` +
			`\b(?:suppose|assume|assuming)(?: that)?(?: the)?(?: correct)? $|` +
			`\b(?:naive|wrong|incorrect|worst|least likely) $`)
	// provisional introduces one that stands only if no contrast follows.
	provisional = regexp.MustCompile(`(?i)(?:\b(?:at first|initially|on the surface|superficially)\b` + sameSentence +
		`|\b(?:obvious|intuitive|initial|first|apparent|common|popular|possible|plausible|tentative) )$`)

	rejectedAtOnce = regexp.MustCompile(`(?i)^(?: \([^()\n]*\))?(?:, (?:which|however,))?` + isWrong)
	retraction     = regexp.MustCompile(
		`(?i)(?:\b(?:but|however|yet|though|actually|wait|no|hmm)\b[,.]? (?:no, )?(?:I think )?` +
			`(?:that|this|it|that answer|this answer)` + isWrong + `|\b(?:wait|actually|hmm)[,.]* no[,.!]|` +
			`\b(?:scratch that|I was wrong|I take that back|I retract)\b)|^[.!] (?:that|this)(?: answer)?` +
			isWrong + `|^\? no\b`)
	contrast = regexp.MustCompile(`(?i)\b(?:but|however|yet|actually|wait|instead|correction|in fact|` +
		`on (?:second thought|reflection|closer \w+)|looking (?:again|closer))\b`)

	// chosenAfter and chosenBefore stand around a letter that a reply finally chooses.
	chosenAfter = regexp.MustCompile(`(?i)^\)?(?: (?:is|seems)(?: to be)?(?: \w+ly)? (?:correct|right|better|best|` +
		`more (?:likely|accurate|plausible)|the (?:answer|best|better|correct|right (?:answer|option|choice|one)))\b|` +
		` (?:\w+ ){1,2}(?:best|better)[.,!\n])`)
	chosenBefore = regexp.MustCompile(
		`(?i)\b(?:points? to|supports?|favou?rs?|go with|choose|pick|select|prefer|switch to|` +
			`(?:it|answer)(?: is|'s| must be| should be| has to be)(?: actually| really)?|make that|` +
			`I meant?) (?:option |choice )?\(?$`)
	setAside = regexp.MustCompile(`(?i)^\)?(?: (?:is|are|seems?|could|would|might|may) (?:also|only|too|less)\b|'s\b)`)
)

// isHypothetical reports whether a claim is not the reply's own: "One might think the answer is A",
// "Answer: A is wrong". lastContrast is where the reply's last contrast starts.
func isHypothetical(text string, c claim, lastContrast int) bool {
	ahead := before(text, c.start)
	return hypothetical.MatchString(ahead) || rejectedAtOnce.MatchString(text[c.end:min(len(text), c.end+120)]) ||
		provisional.MatchString(ahead) && lastContrast >= c.end
}

// isRetracted reports whether the rest of a reply rejects its last claim, or chooses another
// option.
func (f Form) isRetracted(text string, c claim) bool {
	rest := text[c.end:]
	if f.Kind == release.YesNo && c.values[0] == "no" {
		// "No. That is not true" rejects the question's statement, and not the answer.
		rest = deniesStatement.ReplaceAllString(rest, "")
	}
	if retraction.MatchString(rest) {
		return true
	}
	if f.Kind != release.Letters {
		return false
	}
	contrastEnd := len(rest)
	if at := contrast.FindStringIndex(rest); at != nil {
		contrastEnd = at[1]
	}
	return slices.ContainsFunc(f.mentions(rest), func(m claim) bool {
		ahead, behind := before(rest, m.start), rest[m.end:min(len(rest), m.end+120)]
		switch {
		case f.outOfRange(m.values[0]):
			return false
		case slices.Contains(c.values, m.values[0]):
			return rejectedAtOnce.MatchString(behind[len(closing.FindString(behind)):])
		case denial.MatchString(ahead), hypothetical.MatchString(ahead), setAside.MatchString(behind):
			return false
		}
		if chosenAfter.MatchString(behind) || m.start >= contrastEnd && chosenBefore.MatchString(ahead) {
			return true
		}
		// After a contrast, another option that is named and not dismissed may be the one that is meant.
		return !c.marked && m.start >= contrastEnd && m.start-contrastEnd < 60 && !dismissed.MatchString(behind) &&
			!namedThing.MatchString(ahead)
	})
}

// namedThing stands before a letter that is a name in the image, and no option.
var namedThing = regexp.MustCompile(
	`(?i)\b(?:person|point|box|angle|side|line|figure|table|part|plan|vitamin|type|and|than) \(?$`)
