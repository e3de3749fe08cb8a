package reply

import (
	"regexp"
	"slices"
	"strings"
)

// This file finds the places where a yes or no, a number or a span can stand.

// A placeReader reads the text of one place. It reports whether the text attempts an answer, and
// gives no values if the attempt is unclear.
type placeReader func(text string) (values []string, attempted bool)

var (
	answerTag = regexp.MustCompile(`(?is)<answer>(.*?)</answer>`)
	// Searched for together, each unclosed mark would have the rest of the reply scanned again.
	answerMarks = []*regexp.Regexp{
		answerTag,
		regexp.MustCompile(`\\boxed\{([^{}]*)\}`),
		regexp.MustCompile(`(?s)<\|begin_of_box\|>(.*?)<\|end_of_box\|>`),
		betweenHashes,
	}
	answerCue = regexp.MustCompile(`(?i)(?:(?:\b|_)(?:answer|result)["']?(?: (?:to|for) (?:the|this|your) \w+)?` +
		`(?: (?:is|would be|should be|must be)\b:?| ?[:=]|\n)|答案[:是]?|<answer>)\s*`)
	// In JSON, a value is finished once the next field starts or the object closes.
	finishedField = regexp.MustCompile(`(?i)"(?:final_)?(?:answer|result)"\s*:\s*("[^"\n]*"|[^\s,"{}\[]+)\s*(?:\}|,\s*")`)
)

// decide resolves the claims of the first finder that has any.
func (f Form) decide(text string, finders ...func(string) []claim) []string {
	for _, find := range finders {
		if claims := find(text); len(claims) > 0 {
			return f.resolve(text, claims)
		}
	}
	return nil
}

// marked finds answers in a tag or box, or between hashes. A tag or box without an answer leaves
// the reply unparsed; hashes may be a heading.
func (read placeReader) marked(text string) []claim {
	var claims []claim
	for _, mark := range answerMarks {
		for _, m := range mark.FindAllStringSubmatchIndex(text, -1) {
			values, attempted := read(strings.TrimSpace(text[m[2]:m[3]]))
			if attempted || mark != betweenHashes {
				claims = append(claims, claim{values: values, start: m[0], end: m[1], hedged: values == nil, marked: true})
			}
		}
	}
	slices.SortFunc(claims, func(a, b claim) int { return a.start - b.start })
	return claims
}

// fields finds answers in finished JSON fields.
func (read placeReader) fields(text string) []claim {
	var claims []claim
	for _, m := range finishedField.FindAllStringSubmatchIndex(text, -1) {
		values, _ := read(strings.Trim(text[m[2]:m[3]], `"`))
		claims = append(claims, claim{values: values, start: m[0], end: m[3], hedged: values == nil})
	}
	return claims
}

var (
	// clauseEnd ends a declared answer, and starts its explanation.
	clauseEnd = regexp.MustCompile(`(?i)[.!](?:\s|$)|\n|[,;]? (?:because|since|as|which|but|not|based|given)\b|` +
		` \(|, ?["']| (?:is|was|would be) (?:wrong|incorrect)`)
	afterthought = regexp.MustCompile(`(?i)^[\s.,;(]*(?:but )?(?:or|maybe|perhaps|possibly|it (?:could|might|may) )\b`)
	unknown      = regexp.MustCompile(`(?i)\b(?:unknown|uncertain|unsure|undetermined|no idea|n/a|` +
		`(?:hard|difficult|no way) to)\b`)
)

// declared finds answers that are introduced as such.
func (read placeReader) declared(text string) []claim {
	var claims []claim
	cues := answerCue.FindAllStringIndex(text, -1)
	for i, at := range cues {
		if denial.MatchString(before(text, at[0])) {
			continue
		}
		end := len(text)
		if i+1 < len(cues) {
			end = cues[i+1][0]
		}
		if m := clauseEnd.FindStringIndex(text[at[1]:end]); m != nil {
			end = at[1] + m[0]
		}
		values, attempted := read(text[at[1]:end])
		if attempted || refuses(text[at[1]:end]) {
			hedged := values == nil || afterthought.MatchString(after(text, end))
			claims = append(claims, claim{values: values, start: at[0], end: end, hedged: hedged})
		}
	}
	return claims
}

// refuses reports whether text says that it has no answer.
func refuses(text string) bool { return refusal.MatchString(text) || unknown.MatchString(text) }

// after is the few words that follow a position.
func after(text string, at int) string { return text[at:min(len(text), at+80)] }
