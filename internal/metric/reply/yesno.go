package reply

import (
	"regexp"
	"strings"
)

var (
	yesNoLetter = regexp.MustCompile(`(?i)^[\s"'(\[]*([yn])[\s"')\].!]*$`)
	yesNoWord   = regexp.MustCompile(`(?i)^[ \t"'(\[#]*(yes|no|true|false)\b["')\]]*`)
	// standsApart follows a word that is an answer, and not the start of "No one" or "True colours".
	standsApart = regexp.MustCompile(`(?i)^(?: *(?:$|[\n.,;:!?(—<}#/])| - |` +
		` (?:the|it|he|she|they|there|this|that|I|because|since|as|but|and|or)\b)`)
	bothWays = regexp.MustCompile(`(?i)^(?:\?|[ ,.;(]*(?:(?:and|or|but|also|maybe|perhaps|possibly)\b[ ,]*|/ ?)+` +
		`(?:yes|no|not|true|false)\b(?: *(?:$|[^\w -])| (?:depend|because|in|at|if))|,? (?:only )?if\b|` +
		`[ ,]+(?:yes|no)\b *(?:$|[.,!]))`)
	yesNoLead = regexp.MustCompile(`(?i)[.!?]\s+|\n|\b(?:(?:so|therefore|thus|hence|overall|in short),?|` +
		`(?:based on|according to|judging (?:by|from)) [^.,\n]{1,60},|I(?:'d| would)? (?:say|think)|` +
		`(?:statement|claim) is) |^\{\s*"\w+": ?`)
	deniesStatement = regexp.MustCompile(`(?i)^[.!] (?:that|this)\b|\bnot the case\b`)
	finishedOpening = regexp.MustCompile(`(?i)^\W*(?:yes|no|true|false)(?:$|["')\] ]*[\n.,;!])`)
)

// readYesNo gives "yes" or "no".
func (f Form) readYesNo(text string, cutOff bool) []string {
	text = normalize(text)
	read := placeReader(yesNoIn)
	// A reply that opens with its answer has finished it, unless it was about to change its mind.
	if cutOff && (!finishedOpening.MatchString(text) || contrast.MatchString(text)) {
		return f.decide(text, read.marked, read.fields)
	}
	return f.decide(text, read.marked, read.fields, read.declared, yesNoSentences)
}

// yesNoIn reads the answer that a text starts with.
func yesNoIn(text string) (values []string, attempted bool) {
	c, ok := yesNoAt(text[len(markedLabel.FindString(text)):], 0)
	if c.hedged {
		return nil, true
	}
	return c.values, ok
}

func yesNoAt(text string, at int) (claim, bool) {
	m := yesNoWord.FindStringSubmatch(after(text, at))
	if m == nil && at == 0 {
		m = yesNoLetter.FindStringSubmatch(text)
	}
	if m == nil {
		return claim{}, false
	}
	c := claim{values: []string{"no"}, start: at, end: at + len(m[0])}
	if strings.ContainsAny(m[1][:1], "yYtT") {
		c.values[0] = "yes"
	}
	rest := after(text, c.end)
	if !standsApart.MatchString(rest) && !strings.EqualFold(m[1], "yes") {
		return claim{}, false
	}
	c.hedged = bothWays.MatchString(rest)
	return c, true
}

// yesNoSentences finds the sentences that start with an answer.
func yesNoSentences(text string) []claim {
	var claims []claim
	if c, ok := yesNoAt(text, 0); ok {
		claims = append(claims, c)
	} else if refuses(text) {
		return nil
	}
	for _, at := range yesNoLead.FindAllStringIndex(text, -1) {
		if c, ok := yesNoAt(text, at[1]); ok && !denial.MatchString(before(text, at[1])) {
			claims = append(claims, c)
		}
	}
	return claims
}
