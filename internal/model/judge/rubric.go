package judge

import (
	"regexp"
	"strconv"
	"strings"
)

// Judges write these as lines, as JSON or as a Python dictionary. The patterns of each go from the most deliberate
// to the least.
var (
	scoreFields = []*regexp.Regexp{
		field(`(?:score|rating)(?: ?\([^()]*\))?`, number),
		regexp.MustCompile(`(?i)\b(?:score|rating)(?: is |\W*\n\W*?)` + number),
		regexp.MustCompile(`(?:^|\n)\W*?` + number + `\W*$`),
	}
	verdictFields = []*regexp.Regexp{field("verdict|pred", verdictWord), field("correct|is_correct", verdictWord)}
	// letterVerdict is for a prompt that defines A and B as benchcut's own does. In prose, a letter is an option's.
	letterVerdict = regexp.MustCompile(`^\W*[AB]\W*$|###[AB]###\W*$`)
)

const (
	// number also takes what makes it none, or one of another scale: 3-4, 0 to 5, 4/10.
	number      = `(-?\d+(?:\.\d+)?(?: ?(?:/|-|–|to|or|out of) ?\d+)?)`
	verdictWord = `(yes|no|true|false|correct|incorrect|right|wrong)\b( ?(?:or|/) ?(?:yes|no)| (?:answer|verdict|way|idea))?`
)

func field(names, value string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:` + names + `)["'*]*\s*[:=][\s"'*]*` + value)
}

// readRubric reads the verdict and the score that a benchmark's own prompt asks for. Either may be nil. A score
// loses its fraction, as in Video-ChatGPT's scorer.
func readRubric(reply string, cutOff bool, scale [2]int) (correct *bool, score *int) {
	reply = strings.TrimSpace(thinking.ReplaceAllString(reply, ""))
	if cutOff || strings.Contains(reply, "<think>") {
		return nil, nil
	}
	written, _ := valueOf(scoreFields, reply)
	for _, outOf := range []string{"/", "outof"} {
		written = strings.TrimSuffix(strings.ReplaceAll(written, " ", ""), outOf+strconv.Itoa(scale[1]))
	}
	if x, err := strconv.ParseFloat(written, 64); err == nil && scale[0] < scale[1] &&
		x >= float64(scale[0]) && x <= float64(scale[1]) {
		score = new(int(x))
	}
	if word, found := valueOf(verdictFields, reply); found {
		return readPlain(word, false), score
	}
	if letter := letterVerdict.FindString(reply); letter != "" {
		return new(strings.Contains(letter, "A")), score
	}
	for _, pattern := range scoreFields {
		reply = pattern.ReplaceAllString(reply, "")
	}
	return readPlain(reply, false), score
}

// valueOf gives what the first pattern that matches finds. It is empty where its matches disagree.
func valueOf(patterns []*regexp.Regexp, text string) (value string, found bool) {
	for _, pattern := range patterns {
		for _, m := range pattern.FindAllStringSubmatch(text, -1) {
			if len(m) > 2 && m[2] != "" {
				continue // it repeats the prompt's "yes or no", or begins a sentence
			}
			if found && !strings.EqualFold(m[1], value) {
				return "", true
			}
			value, found = m[1], true
		}
		if found {
			break
		}
	}
	return value, found
}
