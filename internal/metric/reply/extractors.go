package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

var (
	hashes = regexp.MustCompile(`#{3,}`)
	boxed  = regexp.MustCompile(
		`(?is)\\boxed\{([^{}]*)\}|<answer>(.*?)</answer>|<\|begin_of_box\|>(.*?)<\|end_of_box\|>`)
	markedLabel = regexp.MustCompile(`(?i)^(?:final )?(?:answers?|scores?) ?:? ?`)
	spacedSign  = regexp.MustCompile(`^([-+]) (\d)$`)
	alternative = regexp.MustCompile(`(?i)^\W*(?:or|/)\W*$`)
	conjunction = regexp.MustCompile(`(?i)^[\s,;&]*(?:and\s*)?$`)
)

// marked finds answers between ### and ###, or in a box or tag. Markdown's headings start with
// ### too, so every gap between two is tried, and must hold an answer and nothing else.
func (f Form) marked(text string) []claim {
	var claims []claim
	try := func(start, end int, inside string) {
		inside = markedLabel.ReplaceAllString(strings.Join(strings.Fields(inside), " "), "")
		inside = spacedSign.ReplaceAllString(inside, "$1$2")
		if values := f.only(inside); values != nil {
			claims = append(claims, claim{values: values, start: start, end: end, marked: true})
		} else if c, ok := f.statement(inside, 0); ok && c.hedged && !strings.Contains(text[start:end], "\n") {
			claims = append(claims, claim{start: start, end: end, hedged: true})
		}
	}
	marks := hashes.FindAllStringIndex(text, -1)
	for i := 1; i < len(marks); i++ {
		try(marks[i-1][0], marks[i][1], text[marks[i-1][1]:marks[i][0]])
	}
	for _, m := range boxed.FindAllStringSubmatchIndex(withoutUnclosedMarks(text), -1) {
		if inside := boxed.ExpandString(nil, "$1$2$3", text, m); !hashes.Match(inside) {
			try(m[0], m[1], string(inside))
		}
	}
	slices.SortFunc(claims, func(a, b claim) int { return a.start - b.start })
	return f.joinMarked(text, claims)
}

var pairedMarks = []struct{ opens, closes *regexp.Regexp }{
	{regexp.MustCompile(`(?i)<answer>`), regexp.MustCompile(`(?i)</answer>`)},
	{regexp.MustCompile(`(?i)<\|begin_of_box\|>`), regexp.MustCompile(`(?i)<\|end_of_box\|>`)},
}

// withoutUnclosedMarks blanks out opening marks that nothing closes, since each would have the rest
// of the reply searched again.
func withoutUnclosedMarks(text string) string {
	for _, mark := range pairedMarks {
		closed := 0
		if all := mark.closes.FindAllStringIndex(text, -1); all != nil {
			closed = all[len(all)-1][1]
		}
		text = text[:closed] + mark.opens.ReplaceAllStringFunc(text[closed:], func(open string) string {
			return strings.Repeat(" ", len(open))
		})
	}
	return text
}

// joinMarked makes one answer of marks that each hold a piece of it: ###B### and ###D###.
func (f Form) joinMarked(text string, claims []claim) []claim {
	var joined []claim
	for _, c := range claims {
		if n := len(joined) - 1; n >= 0 {
			last := &joined[n]
			between := text[min(last.end, c.start):c.start]
			piece := f.Items > 1 && len(last.values)+len(c.values) <= f.Items &&
				len(last.values)%max(1, len(c.values)) == 0 ||
				f.several() && len(c.values) == 1 && (conjunction.MatchString(between) ||
					len(last.values) < f.Max && !finalCue.MatchString(between) &&
						!formatExample.MatchString(before(text, last.start)))
			if or := alternative.MatchString(between); or || piece {
				last.values, last.end = append(last.values, c.values...), c.end
				last.hedged = or || last.hedged || c.hedged
				continue
			}
		}
		joined = append(joined, c)
	}
	return joined
}

// whole finds the answer of a reply that is nothing else.
func (f Form) whole(text string) []claim {
	if values := f.only(strings.Join(strings.Fields(strings.Trim(text, "#")), " ")); values != nil {
		return []claim{{values: values, end: len(text)}}
	}
	return nil
}

var (
	declaration = regexp.MustCompile(`(?i)(?:\b(?:answers?|scores?|ratings?|output|selection)|\b(?:correct|best|` +
		`final|my|chosen|selected|relevant|two) ` +
		`(?:options?|choices?|cues?|letters?|frame|image)|答案)["']?(?: ?\([^()\n]*\))?` +
		`(?:(?: (?:for|to|of|on|from|here)\b[^.:\n]{0,80}?)?(?: (?:is|are|would be|should be|must be)\b:?| ?[:=]|` +
		`是)| of|\n)` +
		`(?: (?:therefore|clearly|probably|likely|most likely|thus))?[\s#]*`)
	denial = regexp.MustCompile(`(?i)(?:\b(?:if|whether|not|never|no|neither|nor|unless|wrong|incorrect|doubt|` +
		`cannot|unable|between|either|than)|n't)\b[^.,:;!?\n]*$`)
	refusal = regexp.MustCompile(`(?i)\b(?:sorry|can ?not|can't|unable|won't|not (?:sure|able|possible|enough)|` +
		`don't know|unclear|impossible|insufficient|none of)\b`)
	rejection = regexp.MustCompile(`(?i)[.:)-] (?:no|not)\b|\b(?:incorrect|wrong|irrelevant|unlikely|false|` +
		`ruled out|no evidence)\b|(?:\bnot|n't) (?:appl|relevant|correct|fit|support|present|shown|the )`)
)

// declared finds answers that are introduced as such: "Answer: B", "the score is -1".
func (f Form) declared(text string) []claim {
	var claims []claim
	for _, at := range declaration.FindAllStringIndex(text, -1) {
		if denial.MatchString(before(text, at[0])) {
			continue
		}
		c, ok := f.labelledLines(text, at[1])
		if !ok {
			c, ok = f.statement(text, at[1])
		}
		if ok {
			c.start = at[0]
			claims = append(claims, c)
		}
	}
	return claims
}

// alone finds answers that have the first or the last line to themselves.
func (f Form) alone(text string) []claim {
	first, _, _ := strings.Cut(text, "\n")
	lastAt := strings.LastIndexByte(text, '\n') + 1
	var claims []claim
	for _, c := range []claim{{end: len(first)}, {start: lastAt, end: len(text)}} {
		if c.values = f.only(strings.Trim(text[c.start:c.end], "#")); c.values != nil {
			claims = append(claims, c)
		}
	}
	// Among other such lines, they are a list's entries or its headings.
	if len(claims) > 0 && slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		values := f.only(strings.Trim(line, "#"))
		return values != nil && !slices.Equal(values, claims[0].values)
	}) {
		return nil
	}
	return claims
}

var labelLine = regexp.MustCompile(`^[ \t#]*(?:[-•] |\d+[.)] )?[ \t]*` +
	noun + `?\(?([A-Z])(?:\)[.:]?(?: |$)|[.:](?: |$)| [-—] | \(|$)`)

// labelled finds a reply that quotes the options it chooses: "B. She is joking".
func (f Form) labelled(text string) []claim {
	if c, ok := f.labelledLines(text, 0); ok {
		return []claim{c}
	}
	return nil
}

// labelledLines reads lines that start with an option's letter, if one starts at the position.
func (f Form) labelledLines(text string, at int) (claim, bool) {
	if f.Kind != release.Letters {
		return claim{}, false
	}
	c := claim{start: at, end: at}
	opensReply, labels, saysNo := at == 0, 0, false
	next := at
	for line := range strings.Lines(text[at:min(len(text), at+4000)]) {
		content, lineAt := strings.TrimRight(line, " \n"), next
		next += len(line)
		m := labelLine.FindStringSubmatchIndex(content)
		if m == nil {
			if labels == 0 || content != "" && !opensReply {
				break
			}
			continue
		}
		if labels > 0 && !opensReply && !f.several() {
			break // the options are gone through after the answer
		}
		entry, ok := f.statement(content, m[2])
		if !ok {
			return claim{}, false
		}
		labels++
		c.values, c.end = append(c.values, entry.values...), lineAt+entry.end
		after := content[m[3]:]
		saysNo = saysNo || optionNo.MatchString(after)
		c.hedged = c.hedged || entry.hedged || labels > 1 && rejection.MatchString(content) ||
			dismissed.MatchString(after) && !optionNo.MatchString(after)
	}
	// Alone, "B. No" quotes an option. Among others, it dismisses one.
	c.hedged = c.hedged || saysNo && labels > 1
	// A walk through more options than may be chosen is no choice.
	c.hedged = c.hedged || labels > 1 && (labels >= f.Options || f.Max > 0 && labels > f.Max)
	return c, labels > 0
}

var (
	conclusion = regexp.MustCompile(
		`(?i)\b(?:therefore|thus|hence|so|based on|correct|closest|best|most)\b[^.!?\n]{0,200}?` +
			`\b(?:is|be|choose|select|pick)(?::\s*| )` + noun + `?(?-i:(\([A-Z]\))|\n([A-Z][.)] ))`)
	negative = regexp.MustCompile(`(?i)\b(?:least|not|wrong|incorrect|worst|if|whether|unless|might|could|may)\b|n't`)
)

// concluded finds an option that ends the last sentence of an argument: "So the point that
// matches is:\n(C) Point C".
func (f Form) concluded(text string) []claim {
	all := conclusion.FindAllStringSubmatchIndex(text, -1)
	if f.Kind != release.Letters || f.several() || all == nil {
		return nil
	}
	m := all[len(all)-1]
	at := max(m[2], m[4])
	sentence := text[strings.LastIndexAny(text[:m[0]], ".!?\n")+1 : at]
	c, ok := f.statement(text, at)
	if !ok || negative.MatchString(sentence) || strings.Contains(text[c.end:], "\n") ||
		slices.ContainsFunc(f.mentions(text[c.end:]), func(m claim) bool { return m.values[0] != c.values[0] }) {
		return nil
	}
	return []claim{c}
}

var (
	optionNo  = regexp.MustCompile(`(?i)^(?:\. no\.?$|\)\.? no(?:\.|$))`)
	dismissed = regexp.MustCompile(`(?i)^[ ).:-]*(?:no\W*$|no[,.;]|(?:is |are |seems? )?(?:not\b|incorrect|wrong|` +
		`unlikely|irrelevant|ruled out)|isn't|aren't|does(?:n't| not))`)
	// The ways to come to an answer without calling it one.
	lead = regexp.MustCompile(`(?i)(?:\b(?:it|that|this)(?: is|'s| must be| would be)(?-i: an?)? |` +
		`\bI(?:'d|'ll| would| will)? (?:choose|pick|select|say|think|believe|go with|(?:rate|score|give)(?: it|` +
		` this)?(?: as)?(?-i: an?)?) |^|[.!:\n]\s+|\n|, )`)
	ending = regexp.MustCompile(`^(?: \([^()\n]*\))?(?:[.!]*$|[.!]+\s|\n|, not |,? (?:because|since|as|given)\b|` +
		` (?:is|are|seems?)(?: to be)? (?:correct|right|the (?:answers?|best|correct|right|most|two))\b| (?:best|` +
		`fits)\b)`)
	ratingLabel = regexp.MustCompile(`^(?::| [-—]) `)
	listNumber  = regexp.MustCompile(`^\d+[.)] `)
)

// implied finds an answer in prose that names no other and refuses nothing: "It is B because
// she smiles", "Based on the clip, (C)."
func (f Form) implied(text string) []claim {
	if refusal.MatchString(text) {
		return nil
	}
	var claims []claim
	for _, at := range lead.FindAllStringIndex(text, -1) {
		if len(claims) > 0 && at[1] < claims[len(claims)-1].end ||
			listNumber.MatchString(text[at[1]:]) || denial.MatchString(before(text, at[1])) {
			continue
		}
		c, ok := f.statement(text, at[1])
		if rest := text[c.end:]; ok &&
			(c.hedged || ending.MatchString(rest) || c.start == 0 && ratingLabel.MatchString(rest)) {
			claims = append(claims, c)
		}
	}
	if len(claims) > 0 && f.Kind == release.Letters {
		last := &claims[len(claims)-1]
		last.hedged = last.hedged || slices.ContainsFunc(f.mentions(text), func(m claim) bool {
			return !slices.Contains(last.values, m.values[0]) &&
				!denial.MatchString(before(text, m.start)) && !dismissed.MatchString(text[m.end:])
		})
	}
	return claims
}

var resultField = regexp.MustCompile(`"result"\s*:\s*"([^"\n]*)"`)

// jsonResult finds letters in the field that CG-Bench asks for: {"result": "B"}.
func (f Form) jsonResult(text string) []claim {
	if f.Kind != release.Letters {
		return nil
	}
	var claims []claim
	for _, m := range resultField.FindAllStringSubmatchIndex(text, -1) {
		c, ok := f.statement(text[m[2]:m[3]], 0)
		claims = append(claims, claim{values: c.values, start: m[0], end: m[1], hedged: !ok || c.hedged})
	}
	return claims
}
