package choice

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// Inline is a question that was written with its options in it.
type Inline struct {
	Question string
	// Lines are the options as they were written, each with a label such as "B" or "Caption B", and a text.
	Lines, Labels, Texts []string
}

// optionLine captures a label's word, if it has one, its letter or number, and the text.
var optionLine = regexp.MustCompile(`^(?:(\pL+ )|\(?)([A-Z]|\d{1,2})[.:)](?:\s+(.*))?$`)

// InQuestion takes the options off the end of a question. They are two lines or more, whose labels have one word
// and count up from A or from 1.
func InQuestion(text string) (in Inline, found bool) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for start, line := range slices.Backward(lines) {
		if first := optionLine.FindStringSubmatch(strings.TrimSpace(line)); first != nil && start > 0 &&
			(first[2] == "A" || first[2] == "1") {
			if in, found = optionsFrom(lines[start:], first[1], first[2] == "1"); found {
				in.Question = strings.TrimSpace(strings.Join(lines[:start], "\n"))
				return in, true
			}
		}
		if len(lines)-start > 4*MaxOptions {
			break
		}
	}
	return Inline{}, false
}

// optionsFrom reads lines that are all options.
func optionsFrom(lines []string, word string, numbered bool) (in Inline, ok bool) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		place := release.Letter(len(in.Lines))
		if numbered {
			place = strconv.Itoa(len(in.Lines) + 1)
		}
		m := optionLine.FindStringSubmatch(line)
		if m == nil || m[1] != word || m[2] != place {
			return in, false
		}
		in.Lines, in.Labels, in.Texts = append(in.Lines, line), append(in.Labels, word+place), append(in.Texts, m[3])
	}
	return in, len(in.Lines) >= 2 && len(in.Lines) <= MaxOptions
}
