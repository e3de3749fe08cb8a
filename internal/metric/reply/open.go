package reply

import (
	"regexp"
	"strings"
)

// readOpen finds an answer in the model's own words, with the first extractor that finds one. It
// leaves letter case and punctuation to the scoring.
func readOpen(text string, extractors ...func(string) string) [][]string {
	text = texWrapper.ReplaceAllString(emphasis.Replace(visibleText(text)), "$1")
	for _, extract := range extractors {
		if answer := strings.Join(strings.Fields(extract(text)), " "); answer != "" {
			return [][]string{{answer}}
		}
	}
	return nil
}

var (
	emphasis      = strings.NewReplacer("**", "", "`", "", "\r", "")
	betweenHashes = regexp.MustCompile(`###([^#\n]+)###`)
	answerLabel   = regexp.MustCompile(
		`(?im)(?:^[ \t#]*|[.!?] +)(?:(?:so|thus|therefore),? )?(?:the |my )?(?:final |correct |` +
			`short )?answer(?: is\b:?| ?:)\s*(.+)`)
)

// markedText is the last text between marks.
func markedText(text string) string {
	if boxed.MatchString(text) {
		return lastMatch(boxed, text)
	}
	return lastMatch(betweenHashes, text)
}

// declaredText is the rest of the last line that says "Answer:" or "The answer is".
func declaredText(text string) string { return lastMatch(answerLabel, text) }

func wholeText(text string) string { return text }

// lastMatch is what the pattern's groups capture in its last match.
func lastMatch(pattern *regexp.Regexp, text string) string {
	if all := pattern.FindAllStringSubmatch(text, -1); len(all) > 0 {
		return strings.Join(all[len(all)-1][1:], "")
	}
	return ""
}
