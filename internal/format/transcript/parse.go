package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest caption file that is read: about a day of speech.
const MaxSize = 32 << 20

// maxTime keeps sums of times far from overflow.
const maxTime = 10000 * time.Hour

// Parse reads WebVTT, SRT, srv3, srv1, json3 or LongVideoBench's JSON, which it tells apart by their
// content. Captions without a word in them are an error: they are a refusal more often than a silent video.
func Parse(data []byte) (*Transcript, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the captions are larger than the limit of %d MiB", MaxSize>>20)
	}
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return nil, errors.New("the captions are not UTF-8; save them as UTF-8")
	}
	var t *Transcript
	switch content := bytes.TrimSpace(data); {
	case len(content) == 0:
		return nil, errors.New("the captions are empty")
	case content[0] == '{':
		t, err = parseJSON3(content)
	case listStart.Match(content):
		t, err = parseList(content)
	case content[0] == '<':
		t, err = parseXML(content)
	default:
		t, err = parseCues(string(data))
	}
	if err != nil {
		return nil, err
	}
	if len(t.lines) == 0 {
		return nil, errors.New("the captions hold no words")
	}
	slices.SortStableFunc(t.lines, func(a, b line) int { return cmp.Compare(a.start, b.start) })
	t.dropCopies()
	for i := range t.lines {
		l := &t.lines[i]
		if t.Automatic && i+1 < len(t.lines) {
			l.end = min(l.end, t.lines[i+1].start) // it stays on screen while the next is spoken
		}
		l.end = max(l.end, l.words[len(l.words)-1].at)
	}
	return t, nil
}

// dropCopies keeps one of the lines that have the same times and words. Styled captions are layered
// so, and joined segments repeat the cue that spans their border.
func (t *Transcript) dropCopies() {
	seen := map[Line]bool{}
	t.lines = slices.DeleteFunc(t.lines, func(l line) bool {
		key := Line{l.start, l.end, l.text()}
		isCopy := seen[key]
		seen[key] = true
		return isCopy
	})
}

// A segment is a piece of text and its start. It may hold several words, or part of one.
type segment struct {
	at   time.Duration
	text string
}

// add appends a line, unless it has no words.
func (t *Transcript) add(start, end time.Duration, segments []segment) {
	var (
		words []word
		open  strings.Builder
		at    time.Duration
	)
	finish := func() {
		if open.Len() > 0 {
			words = append(words, word{at, open.String()})
			open.Reset()
		}
	}
	for _, s := range segments {
		for _, r := range s.text {
			switch {
			case unicode.IsSpace(r):
				finish()
			case unicode.IsControl(r) || r == zeroWidthSpace:
			default:
				if open.Len() == 0 {
					at = s.at
				}
				open.WriteRune(r)
			}
		}
	}
	if finish(); len(words) > 0 {
		t.lines = append(t.lines, line{start: start, end: end, words: words})
	}
}

// zeroWidthSpace pads the styled text of uploaded tracks.
const zeroWidthSpace = '\u200b'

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
