package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// FromLines makes a transcript of what a model heard. Lines without a word are left out.
func FromLines(lines []Line) *Transcript {
	t := &Transcript{Automatic: true}
	for _, heard := range lines {
		l := line{start: heard.Start, end: heard.End}
		for text := range strings.FieldsSeq(heard.Text) {
			l.words = append(l.words, word{at: heard.Start, text: text})
		}
		if len(l.words) > 0 {
			t.lines = append(t.lines, l)
		}
	}
	slices.SortStableFunc(t.lines, func(a, b line) int { return cmp.Compare(a.start, b.start) })
	return t
}
