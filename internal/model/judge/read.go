package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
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
	// Judges write these as lines, as JSON or as a Python dictionary.
	scoreField   = regexp.MustCompile(`(?i)\b(?:score|rating)["'*]*\s*(?:[:=]|is)[\s"'*]*(-?\d+(?:\.\d+)?)`)
	verdictField = regexp.MustCompile(`(?im)\b(?:pred|verdict|correct)["'*]*\s*:[\s"'*]*(\w+)["'*.]*\s*(?:[,;}]|$)`)
	loneNumber   = regexp.MustCompile(`^\W*?(-?\d+(?:\.\d+)?)(?: ?/ ?\d+)?\W*$`)
)

// readRubric reads the verdict and the score that a benchmark's own prompt asks for. Either may be nil. A score
// loses its fraction, as in Video-ChatGPT's scorer.
func readRubric(reply string, cutOff bool, scale [2]int) (correct *bool, score *int) {
	reply = thinking.ReplaceAllString(reply, "")
	if cutOff || strings.Contains(reply, "<think>") {
		return nil, nil
	}
	number := cmp.Or(lastField(scoreField, reply), lastField(loneNumber, reply))
	if x, err := strconv.ParseFloat(number, 64); err == nil && scale[0] < scale[1] &&
		x >= float64(scale[0]) && x <= float64(scale[1]) {
		score = new(int(x))
	}
	if word := lastField(verdictField, reply); word != "" {
		correct = readPlain(word, false)
	}
	return cmp.Or(correct, readVerdict(scoreField.ReplaceAllString(reply, ""), false)), score
}

func lastField(pattern *regexp.Regexp, text string) string {
	if all := pattern.FindAllStringSubmatch(text, -1); all != nil {
		return all[len(all)-1][1]
	}
	return ""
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
