package reply

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	decimal = `(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3}\b)?`
	units   = `[kcm]?m|ft|in|s|secs?|ms|mins?|h|hrs?|[km]?g|lbs?|m?l|x|sqm|sqft|fps|mph|(?:centi)?met(?:er|re)s?`
)

var (
	// A numeral has a fraction's three parts or a decimal, then a scale, then the letters joined to it.
	numeral = regexp.MustCompile(`(?i)(?:(?:(\d+) +)?(\d+) ?/ ?(\d+)|([1-9]\d{0,2}(?:,\d{3})+\b(?:\.\d+)?|` + decimal +
		`))(?: (hundred|thousand|million|billion|dozen|and a half)\b)?([a-z]*)`)
	unit      = regexp.MustCompile(`(?i)^(?:` + units + `)?$`)
	unitPower = regexp.MustCompile(`(?i)((?:\b|\d)(?:[kcm]?m|ft|in|met(?:er|re)s?))\^?[23]\b`)
	scales    = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "dozen": 12}

	// These make digits part of a name: mp4, GPT-4, 3D, 2nd. The letters of 3x4 and 3m-4m do not.
	nameBefore = regexp.MustCompile(`(?:^|[^\w\\])[A-Za-z_]+-?$`)
	nameAfter  = regexp.MustCompile(`(?i)^(?:d|st|nd|rd|th|p)$`)
	// These stand around a number that is a bound, a name or a piece of something larger.
	inexactBefore = regexp.MustCompile(`(?i)(?:\b(?:than|least|most|over|under|up to|not|if|whether|half(?: an?| of)?|` +
		`the|these|those|frame|image|step|person|video|figure|question) |n't |[≥≤^√±]|(?:^|\s)[<>] ?|\\[a-z]*[ {]*|\d[:,./]|` +
		`\d ?(?:[a-z]+ )?(?:[-+×x/]|to|by|or) ?)$`)
	inexactAfter = regexp.MustCompile(`(?i)^(?:[?+^π]|-(?:[a-z]|ish)| ?\\(?:pi|sqrt)|(?: [a-z]+)? (?:or|and a)\b|` +
		` (?:halves|half|thirds?|quarters?|fourths?|fifths?|tenths?|point|pi|hundred|thousand|million|billion|trillion)\b)`)
	bareNumber = regexp.MustCompile(`(?i)^[-+]?[\d.,/]*\d ?(?:%|` + units + `|square \w+|[a-z]+s)?\.?$`)
)

// readNumber gives one number, as its shortest plain decimal.
func (f Form) readNumber(text string, cutOff bool) []string {
	text = unitPower.ReplaceAllString(spellInDigits(normalizeNumeric(text)), "$1")
	read := placeReader(numberIn)
	if !cutOff {
		return f.decide(text, read.marked, read.fields, read.declared, numberLines, numberInProse)
	}
	return f.decide(text, read.marked, read.fields, func(text string) []claim {
		// The last line may lack digits.
		return numberLines(text[:strings.LastIndexByte(text, '\n')+1])
	})
}

// numberIn reads a text whose numbers are all the same.
func numberIn(text string) (values []string, attempted bool) {
	for _, m := range numeral.FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(0, m[2*i]):max(0, m[2*i+1])] }
		ahead := text[max(0, m[0]-16):m[0]]
		if nameBefore.MatchString(ahead) || nameAfter.MatchString(group(6)) {
			continue
		}
		if strings.HasPrefix(group(4), ".") && strings.HasSuffix(ahead, ".") {
			return nil, true // "...5" may be 5 or 0.5
		}
		x, ok := numeralValue(group(1), group(2), group(3), group(4), strings.ToLower(group(5)))
		if !ok || !unit.MatchString(group(6)) || inexactBefore.MatchString(ahead) ||
			inexactAfter.MatchString(after(text, m[1])) {
			return nil, true
		}
		if x != 0 && strings.HasSuffix(ahead, "-") {
			x = -x
		}
		value := strconv.FormatFloat(x, 'f', -1, 64)
		if values != nil && values[0] != value {
			return nil, true
		}
		values = []string{value}
	}
	return values, values != nil
}

func numeralValue(whole, numerator, denominator, plain, scale string) (float64, bool) {
	x := exact(strings.ReplaceAll(plain, ",", ""))
	if plain == "" {
		n, d, w := exact(numerator), exact(denominator), exact("0"+whole)
		if n == nil || d == nil || w == nil || d.Sign() == 0 {
			return 0, false
		}
		x = w.Add(w, n.Quo(n, d))
	}
	switch {
	case x == nil:
		return 0, false
	case scale == "and a half":
		x.Add(x, big.NewRat(1, 2))
	case scale != "":
		x.Mul(x, big.NewRat(scales[scale], 1))
	}
	value, _ := x.Float64()
	return value, !math.IsInf(value, 0)
}

// exact reads a decimal without rounding it. It gives nil for the endless digits of a model in a loop.
func exact(decimal string) *big.Rat {
	if len(decimal) > 40 {
		return nil
	}
	x, _ := new(big.Rat).SetString(decimal)
	return x
}

// numberLines finds a number that has the first or the last line to itself.
func numberLines(text string) []claim {
	var claims []claim
	atEdge, start := false, 0
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); bareNumber.MatchString(content) {
			values, _ := numberIn(content)
			end := start + len(strings.TrimRight(line, ". \n"))
			hedged := values == nil || afterthought.MatchString(after(text, end))
			claims = append(claims, claim{values: values, start: start, end: end, hedged: hedged})
			atEdge = atEdge || start == 0 || start+len(line) == len(text) && !strings.HasSuffix(text, "\n")
		}
		start += len(line)
	}
	if !atEdge {
		return nil
	}
	return claims
}

var firstEntry = regexp.MustCompile(`(?m)^1[.)] +\pL`)

// numberInProse finds the number of a reply that names no other and refuses nothing.
func numberInProse(text string) []claim {
	values, _ := numberIn(text)
	all := numeral.FindAllStringIndex(text, -1)
	if values == nil || refuses(text) || len(all) == 1 && firstEntry.MatchString(text) {
		return nil
	}
	last := all[len(all)-1]
	return []claim{{values: values, start: last[0], end: last[1]}}
}

var (
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen " +
		"fourteen fifteen sixteen seventeen eighteen nineteen")
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

	belowHundred = `(?:(?:` + strings.Join(tens, "|") + `)(?:[- ](?:` + strings.Join(smallNumbers[1:10], "|") + `))?|` +
		strings.Join(smallNumbers, "|") + `)\b`
	numberWords = regexp.MustCompile(`(?i)\b(?:` + belowHundred + `(?: hundred(?: and)? ` + belowHundred + `)?|` +
		`once\b|twice\b)`)
	// "One", "once" and "twice" count nothing in "no one", "once he sits" and "twice as long".
	idiomBefore = regexp.MustCompile(`(?i)\b(?:no|the|this|that|each|every|which|any|at|another|other|first|last)[ -]$`)
	idiomAfter  = regexp.MustCompile(`(?i)^(?:'s| (?:of|another|can|could|might|may|would|must|should|as|again|more|` +
		`the|an?|he|she|it|they|you|we|I)\b)`)
)

// spellInDigits rewrites numbers that are written as words.
func spellInDigits(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range numberWords.FindAllStringIndex(text, -1) {
		words := strings.ToLower(text[at[0]:at[1]])
		if (words == "one" || words == "once" || words == "twice") &&
			(idiomBefore.MatchString(before(text, at[0])) || idiomAfter.MatchString(after(text, at[1]))) {
			continue
		}
		n := 0
		for word := range strings.FieldsSeq(strings.ReplaceAll(words, "-", " ")) {
			switch {
			case word == "hundred":
				n *= 100
			case slices.Contains(tens, word):
				n += 20 + 10*slices.Index(tens, word)
			default:
				n += max(0, slices.Index(smallNumbers, word), slices.Index([]string{"and", "once", "twice"}, word))
			}
		}
		out.WriteString(text[done:at[0]] + strconv.Itoa(n))
		done = at[1]
	}
	return spelledSign.ReplaceAllString(out.String()+text[done:], "-$1")
}
