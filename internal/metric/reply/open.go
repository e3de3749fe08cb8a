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
func markedText(text string) (answer string) {
	if m := lastMatch(boxed, text); m != nil {
		return m[1] + m[2] + m[3]
	}
	if m := lastMatch(betweenHashes, text); m != nil {
		return m[1]
	}
	return ""
}

// declaredText is the rest of the last line that says "Answer:" or "The answer is".
func declaredText(text string) string {
	if m := lastMatch(answerLabel, text); m != nil {
		return m[1]
	}
	return ""
}

func wholeText(text string) string { return text }

func lastMatch(pattern *regexp.Regexp, text string) []string {
	if all := pattern.FindAllStringSubmatch(text, -1); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}
