package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// A spanList is spans that a reply gives together.
type spanList []spanMention

func (l spanList) start() int { return l[0].start }
func (l spanList) end() int   { return l[len(l)-1].end }

var (
	// These join a span to the one before it.
	sameList = regexp.MustCompile(`(?i)^(?:[\s,;:&()\[\]{}<>"'•-]|\([^()\n]*\)|` +
		`\b(?:and|then|from|between|at|seconds|s|starts?(?:[ _]time)?)\b)*$`)
	again    = regexp.MustCompile(`(?i)\b(?:again|also|as well as|another|a second time)\b[^.\n]*$`)
	nextLine = regexp.MustCompile(`(?i)^[^\n]*\n\s*(?:(?:[-•]|\d+[.)]) [^\n]*|[\[(<]*|start(?: time)?: *|` +
		`(?:span|segment|interval|window|moment|clip) \d+:[^\n]*)$`)
	nextObject = regexp.MustCompile(`^[^{}]*\}\s*,?\s*\{[^{}]*$`)

	// These introduce a list, from the most deliberate to the least.
	declaredSpans = regexp.MustCompile(answerCue.String() + `(?:\(?[A-Z]\)?[.,;]\s*)?[^.!?\n"]*(?:"?|:?\n)` + listOpening)
	spanField     = regexp.MustCompile(`["']\w+["']\s*:[\s\[("']*$`)
	statedSpans   = regexp.MustCompile(`(?i)\b(?:happen\w*|occur\w*|takes place|(?:can be|is) (?:found|seen|located)|` +
		`therefore|thus|so|final|evidence|(?:relevant|matching|best|correct|target) \w+|the (?:event|moment|query))\b` +
		`[^.!?\n]*(?::\n)?` + listOpening)
	listEnds = regexp.MustCompile(`(?i)[.!?]\s|\n|":|\b(?:because|since|while|whereas|after|before|although)\b`)
	noSpans  = regexp.MustCompile(answerCue.String() + `"?(?:\[\s*\]|(?:none|null|unknown|n/a|not found)\b)`)
	ownLine  = regexp.MustCompile(`^[\s\])>}".]*$`)

	spanLineOpens = regexp.MustCompile(`(?i)(?:^|\n)\s*(?:\(?(?-i:[A-Z])\)?[.,;:]?\s*)?(?:from |between |start\w*:? )?` +
		listOpening)
)

const listOpening = `[\s\[({<]*(?:[-•] |1[.)] )?(?:["']\w+["']\s*:[\s\["']*)?$`

var fromTheStart = regexp.MustCompile(`(?i)\bfrom the (?:very )?(?:beginning|start)(?: of the (?:video|clip))? (to|until)\b`)

// readSpans gives the spans of a reply's final answer. The text is normalized.
func (f Form) readSpans(text string, cutOff bool) []string {
	text = fromTheStart.ReplaceAllString(text, "from 0 $1")
	marked := placeReader(func(inside string) ([]string, bool) {
		lists := findLists(inside)
		if len(lists) == 0 {
			return nil, false
		}
		if claims := f.chooseLists(inside, lists, false); len(lists) > 1 && claims != nil {
			return f.resolve(inside, claims), true
		}
		if c := f.spanClaim(slices.Concat(lists...)); !c.hedged {
			return c.values, true
		}
		return nil, true
	}).marked
	return f.decide(text, func(text string) []claim {
		// A mark may hold only the letter, with the spans outside it.
		return slices.DeleteFunc(marked(text), func(c claim) bool {
			return f.Kind == release.Grounded && c.values == nil && findSpans(text[c.start:c.end]) == nil
		})
	}, func(text string) []claim { return f.unmarkedSpans(text, cutOff) })
}

// findLists groups the spans of a text.
func findLists(text string) []spanList {
	var lists []spanList
	for _, s := range findSpans(text) {
		if n := len(lists) - 1; n >= 0 {
			gap := text[lists[n].end():s.start]
			if sameList.MatchString(gap) || nextObject.MatchString(gap) ||
				!contrast.MatchString(gap) && !answerCue.MatchString(gap) && (again.MatchString(gap) ||
					nextLine.MatchString(gap) && isEntry(text, lists[n][len(lists[n])-1], gap)) {
				lists[n] = append(lists[n], s)
				continue
			}
		}
		lists = append(lists, spanList{s})
	}
	return lists
}

var entryOpens = regexp.MustCompile(`(?i)(?:^|\n)\s*(?:(?:[-•]|\d+[.)]|\w+ \d+:) [^\n]*|[\[(<]*)$`)

// isEntry reports whether a span, which a gap follows, stands in a list of lines and not in prose.
func isEntry(text string, s spanMention, gap string) bool {
	rest, _, _ := strings.Cut(gap, "\n")
	ahead := before(text, s.start)
	return entryOpens.MatchString(ahead) || rest == "" && startName.MatchString(ahead)
}

// spanClaim makes one answer of a list.
func (f Form) spanClaim(list spanList) claim {
	c := claim{start: list.start(), end: list.end()}
	for _, s := range list {
		if f.Max > 0 && len(c.values) == f.Max {
			break
		}
		c.values, c.hedged = append(c.values, s.String()), c.hedged || s.unclear
	}
	return c
}

// chooseLists finds the lists that are introduced as the answer.
func (f Form) chooseLists(text string, lists []spanList, cutOff bool) []claim {
	for _, cue := range []*regexp.Regexp{declaredSpans, spanField, statedSpans} {
		var claims []claim
		for i, list := range lists {
			from := max(0, list.start()-200)
			if i > 0 {
				from = max(from, lists[i-1].end())
			}
			if !cue.MatchString(text[from:list.start()]) {
				continue
			}
			c := f.spanClaim(list)
			c.hedged = c.hedged || cutOff && !f.isFinished(text, list)
			// More spans in the same sentence may have been meant as part of the answer.
			if i+1 < len(lists) && (f.Max == 0 || len(list) < f.Max) {
				c.hedged = c.hedged || !listEnds.MatchString(text[list.end():lists[i+1].start()])
			}
			claims = append(claims, c)
		}
		if claims != nil {
			return claims
		}
	}
	return nil
}

func (f Form) unmarkedSpans(text string, cutOff bool) []claim {
	lists := findLists(text)
	if len(lists) == 0 || f.Kind == release.Spans && noSpans.MatchString(text) {
		return nil
	}
	first, last := lists[0], lists[len(lists)-1]
	// "I cannot find it between 0 and 30 seconds"
	if refuses(text[:first.start()]) && !contrast.MatchString(text) && !answerCue.MatchString(text) &&
		!spanField.MatchString(before(text, last.start())) {
		return nil
	}
	alone := func(list spanList) bool {
		rest, _, _ := strings.Cut(text[list.end():], "\n")
		return spanLineOpens.MatchString(before(text, list.start())) && ownLine.MatchString(rest)
	}
	claims := f.chooseLists(text, lists, cutOff)
	switch {
	case !cutOff && len(lists) > 1 && alone(last) && ownLine.MatchString(text[last.end():]) &&
		!answerCue.MatchString(text) && !alone(first):
		return []claim{f.spanClaim(last)}
	case claims != nil:
		// A correction need not repeat the cue: "It happens at 1-2 s. Wait, it is 5-9 s."
		if end := claims[len(claims)-1].end; end < last.start() && correction.MatchString(text[end:last.start()]) {
			claims = append(claims, f.spanClaim(last))
			claims[len(claims)-1].hedged = claims[len(claims)-1].hedged || cutOff
		}
		return claims
	case cutOff:
		if len(lists) == 1 && spanLineOpens.MatchString(text[:first.start()]) && f.isFinished(text, first) &&
			(alone(first) || strings.Contains(before(text, first.start()), "[")) {
			return []claim{f.spanClaim(first)}
		}
		return nil
	case len(lists) == 1 && f.Max == 1 && isTimeline(text, first):
		return nil
	case alone(first) && !strings.Contains(text[:first.start()], "\n") && !correction.MatchString(text):
		return []claim{f.spanClaim(first)}
	case f.Max != 1 && !contrast.MatchString(text[first.end():max(first.end(), last.start())]):
		return []claim{f.spanClaim(distinctSpans(lists))}
	}
	for _, list := range lists {
		claims = append(claims, f.spanClaim(list))
	}
	return claims
}

var correction = regexp.MustCompile(`(?i)\b(?:wait|actually|correction|on (?:second thought|reflection))\b`)

// distinctSpans joins lists, without the spans that a later sentence only repeats.
func distinctSpans(lists []spanList) spanList {
	seen := map[release.Span]bool{}
	var all spanList
	for i, list := range lists {
		for _, s := range list {
			if i == 0 || !seen[s.Span] {
				all, seen[s.Span] = append(all, s), true
			}
		}
	}
	return all
}

var description = regexp.MustCompile(`\pL{2,} \pL{2,}`)

// isTimeline reports whether a list narrates the video from its start, so that its first span is
// merely the earliest.
func isTimeline(text string, list spanList) bool {
	return len(list) > 1 && list[0].Start == 0 && list[1].Start >= list[0].End && list[1].Start <= list[0].End+1 &&
		description.MatchString(text[list[0].end:list[1].start])
}

var (
	outerCloses  = regexp.MustCompile(`^["']?\s*[\])}]\s*[\]}]|^[^{}\[]*\}\s*\]`)
	closedAtOnce = regexp.MustCompile(`^(?:["']?\s*[\])}>]|\.\s|\s*\n|, ?")`)
	endsWithUnit = regexp.MustCompile(`(?:\ds|\d s|secs|seconds)$`)
	moreEntries  = regexp.MustCompile(`^[^\n]*\s*(?:[-•\d\[({][^\n]*)?$`)
)

// isFinished reports whether a cut-off reply has written all of a list that counts.
func (f Form) isFinished(text string, list spanList) bool {
	rest := text[list.end():]
	closed := closedAtOnce.MatchString(rest) || rest == "." && endsWithUnit.MatchString(before(text, list.end()))
	if f.Max > 0 && len(list) >= f.Max {
		return closed || len(list) > f.Max
	}
	if opened := before(text, list.start()); innerRow.MatchString(opened) || spanField.MatchString(opened) {
		return outerCloses.MatchString(rest)
	}
	return closed && !moreEntries.MatchString(rest)
}
