package optionorder

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A reference is what one option says of the others.
type reference struct {
	// sets are the positions that it speaks of. Within a set, their order does not matter to it.
	sets [][]int
	// labelled says that it has letters or numbers, which may also be the question's own.
	labelled bool
}

func references(options []string) []reference {
	texts, refs := make([]string, len(options)), make([]reference, len(options))
	for i, option := range options {
		texts[i] = strings.TrimRight(strings.TrimSpace(norm.NFKC.String(option)), ".。!")
	}
	for i := range texts {
		refs[i] = byLabel(texts, i)
	}
	// Where labels name only other lists of labels, as among "(a)(c)(b)" and "(b)(a)(c)", they stand
	// for things in the question.
	namesPlain := slices.ContainsFunc(refs, func(ref reference) bool {
		return slices.ContainsFunc(slices.Concat(ref.sets...), func(i int) bool { return !refs[i].labelled })
	})
	for i, text := range texts {
		if !namesPlain {
			refs[i].sets = nil
		}
		refs[i].sets = append(refs[i].sets, byPosition(strings.ToLower(text), i, len(texts))...)
	}
	return refs
}

const (
	every    = `(?:all|none|both|neither)`
	quantity = `(?:` + every + `|no|any|either|each|one|two|three|some|more)`
	nouns    = `(?:options?|choices?|answers?|statements?|alternatives?)`
	ending   = `(?:$|[,;:]| (?:are|is|apply|applies|` + nouns + `)\b)`
)

// toward matches a phrase that points at the options on one side.
func toward(side, adjectives, chinese string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + quantity + ` (?:of (?:the |those |these )?|the )` + side + `\b` +
		`|\b` + quantity + ` of the ` + adjectives + ending +
		`|(?:^|\b` + every + ` |\bthe |\bas )` + side + ending +
		`|(?:^|^the |\b` + quantity + ` (?:of )?(?:the )?)` + adjectives + ` (?:two |three |four )?` + nouns + ending +
		`|\bthe ` + adjectives + ` (?:two |three |four )?options?\b` +
		`|\b` + nouns + ` (?:listed |given |mentioned )?` + side + `\b` +
		`|\b` + every + ` (?:of (?:those |these )?)?(?:listed|mentioned) ` + side + `\b|` + chinese)
}

var (
	above = toward(`above`, `(?:above|preceding|previous|foregoing|aforementioned)`,
		`(?:^|[,;]|不是|不在|全部|所有|非)以上|上述|前述|^同上|^(?:上面|前面)的?(?:都|均|皆|全|[选選])`)
	below  = toward(`below`, `(?:below|following)`, `^(?:以下|下列|下述)`)
	others = regexp.MustCompile(`\b` + quantity + ` of (?:these|those|the others)` +
		`(?:$| (?:is|are) (?:correct|right|true)| appl| ` + nouns + `)` +
		`|\b` + every + ` (?:of )?(?:the |these )?(?:other |given |listed )?` + nouns + ending +
		`|^全?[都均皆](?:不?(?:是|对|對|正确|正確)|错误?|錯誤?|非)$|(?:所有|其他|其它|其余)[选選][项項]`)
	pair    = regexp.MustCompile(`\b(?:both|neither|either|two)\b|[两兩二]`)
	counted = regexp.MustCompile(`^(?:(?:only|both|all|none|neither|either) (?:of )?)?(?:the )?(first|last) ` +
		`(two|three|four|[234])(?: ` + nouns + `)?(?: only| are \w+)?$|^[仅只]?有?(前|后|後)([两兩二三四])[项項个個者](?:$|[都均皆选選])`)
	ordinal = regexp.MustCompile(`\b(?:first|second|third|fourth|fifth|last) (?:options?|choices?)\b` +
		`|^(?:both|neither) (?:the )?(?:first|second|third) (?:and|nor) (?:the )?(?:second|third|fourth|last)$` +
		`|第[一二三四五]个?[选選][项項]`)

	counts = map[string]int{
		"two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4, "两": 2, "兩": 2, "二": 2, "三": 3, "四": 4,
	}
)

// positionWords let most options skip the patterns, since each English pattern needs one of them.
var positionWords = strings.Fields("above below preceding previous foregoing aforementioned following these those " +
	"others option choice answer statement alternative first second third last")

// byPosition finds the options that the one at a position speaks of by where they stand.
func byPosition(text string, at, count int) [][]int {
	isASCII := utf8.RuneCountInString(text) == len(text)
	if isASCII && !slices.ContainsFunc(positionWords, func(word string) bool { return strings.Contains(text, word) }) {
		return nil
	}
	if m := counted.FindStringSubmatch(text); m != nil {
		n := min(counts[m[2]+m[4]], count)
		if m[1] == "first" || m[3] == "前" {
			return [][]int{span(0, n)}
		}
		// The last of all, or the last before this one.
		return [][]int{span(count-n, count), span(max(0, at-n), at)}
	}
	switch isAbove := above.MatchString(text); {
	case ordinal.MatchString(text):
		return singletons(span(0, count))
	case isAbove && !plural.MatchString(text):
		return singletons(span(0, at+1)) // "same as above" means the one before it
	case isAbove && pair.MatchString(text):
		return [][]int{span(0, at), span(max(0, at-2), at)}
	case isAbove:
		return [][]int{span(0, at)}
	case below.MatchString(text):
		return [][]int{span(at+1, count)}
	case others.MatchString(text):
		return [][]int{span(0, count)}
	}
	return nil
}

var plural = regexp.MustCompile(`\b(?:` + quantity + `|are|options|choices|answers|statements)\b|以上|[上前][述面]`)

func span(from, to int) (positions []int) {
	for i := from; i < to; i++ {
		positions = append(positions, i)
	}
	return positions
}

func singletons(positions []int) [][]int { return slices.Collect(slices.Chunk(positions, 1)) }
