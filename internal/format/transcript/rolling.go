package transcript

import (
	"regexp"
	"slices"
	"time"
)

// YouTube's automatic WebVTT rolls: row 1 of a cue repeats the line before, row 2 is new, and a
// 10 ms cue between them holds the finished line. Words are told from repeats by that position
// alone, since comparing text would drop what is really said twice.

const holdLength = 10 * time.Millisecond

var recognisedWord = regexp.MustCompile(`<` + clock + `><c[.>]`)

// rolls reports whether cues are rolling captions, which may have lost their tags.
func rolls(cues []cue) bool {
	pairs, carries := 0, 0
	for i, c := range cues {
		if slices.ContainsFunc(c.rows, recognisedWord.MatchString) {
			return true
		}
		if i == 0 || cues[i-1].end != c.start {
			continue
		}
		texts, before := c.texts(), cues[i-1]
		carried := len(texts) > 0 && texts[0] == before.lastText()
		if carried && (c.isHold() || before.isHold()) {
			return true
		}
		if len(texts) == 2 {
			pairs++
			if carried {
				carries++
			}
		}
	}
	// Old tracks have no holds. A song repeats a row now and then; they do so nearly always.
	return carries >= 3 && 10*carries >= 9*pairs
}

func (c cue) isHold() bool { return c.end-c.start == holdLength }

// texts is the rows that have words.
func (c cue) texts() []string {
	var texts []string
	for _, row := range c.rows {
		if text := plain(row); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (c cue) lastText() string {
	for _, row := range slices.Backward(c.rows) {
		if text := plain(row); text != "" {
			return text
		}
	}
	return ""
}

// newRows is the rows of a rolling cue that no earlier cue brought. carried is the line that the
// cue before it ended with.
func (c cue) newRows(carried string) []string {
	if len(c.rows) == 0 {
		return nil
	}
	first := c.rows[0]
	// Where a copy has dropped blank rows, new words stand alone in row 1.
	alone := len(c.texts()) == 1 && !c.isHold() && plain(first) != carried
	if alone || wordTime.MatchString(first) {
		return c.rows
	}
	return c.rows[1:]
}
