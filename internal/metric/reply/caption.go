package reply

import (
	"regexp"
	"strings"
)

var (
	// The closing tag is missing from a caption that was cut off.
	captionTag = regexp.MustCompile(`(?is)<answer>(.*?)(?:</answer>|$)`)
	// Single marks are emphasis only around words, unlike those of "2 * 3" and "file_name".
	italics      = regexp.MustCompile(`\B\*([^*\s](?:[^*\n]*[^*\s])?)\*\B|\b_{1,2}([^_\s](?:[^_\n]*[^_\s])?)_{1,2}\b`)
	boxTokens    = strings.NewReplacer("<|begin_of_box|>", "", "<|end_of_box|>", "")
	captionLabel = regexp.MustCompile(`(?i)^[\s#]*(?:(?:generated|video|final|short|detailed) )?` +
		`(?:caption|description|summary|answer) *[:：\n]`)
)

// readCaption gives all that a reply says, or what it has in answer tags.
func readCaption(text string, cutOff bool) []string {
	if cutOff && openReasoning.MatchString(reasoning.ReplaceAllString(text, "")) {
		return nil
	}
	text = boxTokens.Replace(visibleText(text))
	if captionTag.MatchString(text) {
		text = lastMatch(captionTag, text)
	}
	text = captionLabel.ReplaceAllString(italics.ReplaceAllString(emphasis.Replace(text), "$1$2"), "")
	if words := strings.Fields(text); len(words) > 0 {
		return []string{strings.Join(words, " ")}
	}
	return nil
}
