package caption

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Tokenize splits a caption as pycocoevalcap does: with Stanford's PTBTokenizer 3.4.1, in lower case,
// and without most punctuation. Brackets stay, as "-lrb-" and the like. A token such as "1 1/2" has
// a no-break space in it.
//
// pycocoevalcap tokenizes all captions as one text, so whether a closing "B." keeps its period depends
// on the next caption. Tokenize drops it, as happens before the usual "A man...".
func Tokenize(text string) []string {
	var tokens []string
	for rest := strings.Map(normalize, text) + "\n"; ; {
		if rest = strings.TrimLeft(rest, " "); rest == "\n" {
			return tokens
		}
		token, size := nextToken(rest)
		rest = rest[size:]
		if token != "" && !punctuation[token] {
			tokens = append(tokens, lower(token))
		}
	}
}

// punctuation is what pycocoevalcap drops. It lists brackets too, but in upper case, so none matches.
var punctuation = setOf("'' ' `` ` . ? ! , : - -- ... ;")

// normalize leaves one kind of space, which frees "\n" to mark the end, and removes soft hyphens.
func normalize(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '\u00ad':
		return -1
	case r > 0xffff:
		return utf8.RuneError // Stanford's tokenizer knows no such character, not even as a letter.
	}
	return r
}

func lower(token string) string {
	// Java knows these two special cases of Unicode, and package strings does not.
	if strings.ContainsAny(token, "İΣ") {
		return cases.Lower(language.Und).String(token)
	}
	return strings.ToLower(token)
}

// lookahead is how many bytes the rules see at first. Without a limit, a rule could read to the end of
// "a,a,a,..." in vain for each token, in quadratic time.
const lookahead = 96

// nextToken returns the first token of text, which is empty for an unknown character, and its size there.
func nextToken(text string) (token string, size int) {
	if size = plainToken(text); size > 0 {
		return text[:size], size
	}
	for window := lookahead; ; window *= 2 {
		token, size = longestMatch(text[:min(window, len(text))])
		if size <= window/2 {
			return token, size
		}
	}
}

// plainToken spares nearly all tokens the rules. It is the size of an ordinary word, period or comma
// that starts text and ends at a space, or else 0.
func plainToken(text string) int {
	size := 0
	for 'a' <= text[size]|0x20 && text[size]|0x20 <= 'z' {
		size++
	}
	word, after := strings.ToLower(text[:size]), text[size:]
	marked := after[0] == ',' || after[0] == '.' && size != 1 && !abbreviations[word]
	if marked {
		after = after[1:]
	}
	switch {
	case after[0] != ' ' && after[0] != '\n', fusedWords[word]:
		return 0
	case size == 0:
		return 1
	}
	return size
}

func longestMatch(text string) (token string, size int) {
	var best rule
	longest := 0
	for _, r := range rules() {
		if ends := r.pattern.FindStringSubmatchIndex(text); ends != nil && ends[1] > longest {
			best, longest, size = r, ends[1], ends[3]
		}
	}
	switch {
	case longest == 0:
		_, size = utf8.DecodeRuneInString(text)
		return "", size
	case best.spell == nil:
		return text[:size], size
	}
	return best.spell(text[:size]), size
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		set[word] = true
	}
	return set
}
