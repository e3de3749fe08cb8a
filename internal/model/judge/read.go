package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

var verdictForm = metric.Form{Answer: release.Answer{Kind: release.Letters, Min: 1, Max: 1}, Options: 2}

// readVerdict reads a judge's reply, or gives nil where it is unclear.
func readVerdict(reply string, cutOff bool) *bool {
	if answers := verdictForm.Read(reply, 1, cutOff); answers != nil {
		return new(answers[0][0] == "A")
	}
	return readPlain(reply, cutOff)
}

var (
	thinking = regexp.MustCompile(`(?s)^.*</think>`)
	markup   = strings.NewReplacer("*", "", "#", "", "`", "", `"`, "", "{", "", "}", "", "[", "", "]", "")
	// sentenceEnd also ends the word before a reason, as in "Correct: both name the sofa".
	sentenceEnd = regexp.MustCompile(`[.!,;:\n]+| [-–—] `)
	plainWord   = regexp.MustCompile(`^(?:(?:the|this|that|it|it's|answer|given|to grade|is|therefore|so) )*` +
		`(not )?(correct|right|yes|true|incorrect|wrong|no|false)$`)
	correctKey = regexp.MustCompile(`\b(?:is_)?correct\s*:\s*(true|false|yes|no)\b`)
	hedge      = regexp.MustCompile(`\?|\b(?:but|however|partly|partially|maybe|perhaps|unless|if|` +
		`cannot|can't|unsure)\b`)
)

// readPlain reads a verdict in words, as judges give one though they were asked for a letter. The
// word has to be a sentence or a label's value by itself, and all such words have to agree.
func readPlain(reply string, cutOff bool) (correct *bool) {
	reply = markup.Replace(strings.ToLower(thinking.ReplaceAllString(reply, "")))
	if cutOff || strings.Contains(reply, "<think>") || hedge.MatchString(reply) {
		return nil
	}
	reply = strings.ReplaceAll(correctKey.ReplaceAllString(reply, "$1"), "correct answer:", "accepted")
	blank := func(s string) bool { return strings.TrimSpace(s) == "" }
	sentences := slices.DeleteFunc(sentenceEnd.Split(reply, -1), blank)
	for i, sentence := range sentences {
		m := plainWord.FindStringSubmatch(strings.Join(strings.Fields(sentence), " "))
		if m == nil {
			continue
		}
		// Further on, these are as likely the answer that the judge is quoting.
		quotable := slices.Contains([]string{"yes", "no", "true", "false", "right"}, m[2])
		leading := i == 0 || i == 1 && verdictLabel.MatchString(sentences[0])
		if quotable && (strings.Contains(m[0], "answer") || !leading) {
			continue
		}
		right := slices.Contains([]string{"correct", "right", "yes", "true"}, m[2]) == (m[1] == "")
		if correct != nil && *correct != right {
			return nil
		}
		correct = &right
	}
	return correct
}

var verdictLabel = regexp.MustCompile(`^\s*(?:final )?(?:verdict|grade|judge?ment|result|pred)\s*$`)
