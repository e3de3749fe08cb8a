package optionorder

import (
	"regexp"
	"slices"
	"strings"
)

// The words that may stand between labels: those for which the labels' order does not matter, and the rest.
const (
	symmetricWords = `and|or|nor|both|neither|either|all|none|of|only|just|the|are|is|correct|right|true|wrong|false|` +
		`incorrect|together|options?|choices?|answers?|[&+/、和与與及或跟都均皆是对對仅只有以]|正确|正確|[选選][项項]|答案|错误?|錯誤?`
	asymmetricWords = `but|not|except|then|before|after|same|as|than|rather|without|>|<|->|→|[不但非而除了外先后後]`
	label           = `(?:\([A-Za-z1-9]\)|[A-Z1-9]\b)`
	joiner          = `(?:,? (?:and|or|nor|but not|&) |, ?|[&、和与與及或])`
)

var (
	token      = regexp.MustCompile(`(?i)正确|正確|[选選][项項]|答案|错误|錯誤|[a-z]+|\d+|->|[^\s(),.;]`)
	symmetric  = regexp.MustCompile(`(?i)^(?:` + symmetricWords + `)$`)
	asymmetric = regexp.MustCompile(`(?i)^(?:` + asymmetricWords + `)$`)
	isLabel    = regexp.MustCompile(`^[A-Za-z1-9]$`)
	inProse    = regexp.MustCompile(`(?:(?i:\b(?:options?|choices?) )|[选選][项項] ?)` +
		label + `(?:` + joiner + label + `)*` +
		`|(?:^|(?i:\b(?:both|neither|either|answers) ))\(?[A-Z]\b\)?(?:` + joiner + `\(?[A-Z]\b\)?)+`)
	mentionsOptions = regexp.MustCompile(`(?i)option|choice|answer|both|neither|[选選][项項]`)
	conjunction     = regexp.MustCompile(`(?i)\b(?:and|or|but)\b|[&和与與或]`)
	digit           = regexp.MustCompile(`\d`)
)

// byLabel finds the options that the one at a position names by letter or number.
func byLabel(texts []string, at int) reference {
	text := texts[at]
	named, words := labelsIn(text)
	isProse := slices.ContainsFunc(words, func(w string) bool {
		return !symmetric.MatchString(w) && !asymmetric.MatchString(w)
	})
	if isProse && len(named) > 0 {
		text = strings.Join(inProse.FindAllString(text, -1), " ")
		named, _ = labelsIn(text)
	}
	if len(named) == 0 || len(named) == 1 && len(words) == 0 { // a lone letter is a note, or a grade
		return reference{}
	}
	if slices.Max(named) >= len(texts) {
		return reference{labelled: true}
	}
	// Among numbers, "2 and 3" is more numbers.
	hasDigit := func(i int) bool { return digit.MatchString(texts[i]) }
	if digit.MatchString(text) && !mentionsOptions.MatchString(text) &&
		(!conjunction.MatchString(text) || slices.ContainsFunc(named, hasDigit)) {
		return reference{}
	}
	// A bare list may be a sequence, and "A and B or C" treats its parts unequally.
	lower := strings.ToLower(text)
	mixed := slices.Contains(strings.Fields(lower), "and") && slices.Contains(strings.Fields(lower), "or")
	if isProse || len(words) == 0 || mixed || isTwoSided(text) || slices.ContainsFunc(words, asymmetric.MatchString) {
		return reference{sets: singletons(named), labelled: true}
	}
	return reference{sets: [][]int{named}, labelled: true}
}

var (
	affirms = regexp.MustCompile(`(?i)\b(?:correct|right|true)\b|对|對|正确|正確`)
	denies  = regexp.MustCompile(`(?i)\b(?:incorrect|wrong|false)\b|错|錯`)
)

// isTwoSided tells a text such as "A is right and B is wrong".
func isTwoSided(text string) bool { return affirms.MatchString(text) && denies.MatchString(text) }

// labelsIn splits a text into the positions that its single letters and digits stand for, and its other words.
func labelsIn(text string) (named []int, words []string) {
	for _, t := range token.FindAllString(text, -1) {
		switch {
		case len(t) > 1 || !isLabel.MatchString(t):
			words = append(words, t)
		case t[0] <= '9':
			named = append(named, int(t[0]-'1'))
		default:
			named = append(named, int(strings.ToUpper(t)[0]-'A'))
		}
	}
	return named, words
}
