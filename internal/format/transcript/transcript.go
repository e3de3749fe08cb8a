// Package transcript reads captions in the formats that YouTube and its downloaders produce, and
// cuts them to a span with each spoken word once.
package transcript

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Transcript is the speech of a video, or of a span of it.
type Transcript struct {
	// Name distinguishes the track from the video's others: a file's base name, or a language code.
	Name string
	// Automatic marks speech recognition, as opposed to a track that somebody uploaded.
	Automatic bool

	lines     []line // by start
	wordTimes bool   // without them, each word has its line's start
}

type line struct {
	start, end time.Duration
	words      []word // at least one
	openEnded  bool   // it lasts until the video ends, which the captions do not tell; end is its start
}

type word struct {
	at   time.Duration
	text string
}

// Track describes where the words come from, such as "automatic (en)".
func (t *Transcript) Track() string {
	kind := "uploaded"
	if t.Automatic {
		kind = "automatic"
	}
	if t.Name == "" {
		return kind
	}
	return kind + " (" + t.Name + ")"
}

// Cut returns what is said in [start, end), with times from start. With word times, that is the
// words that begin in the span. Without, it is the lines that lie at least half in the span, or
// that fill half of it.
func (t *Transcript) Cut(start, end time.Duration) *Transcript {
	cut := *t
	cut.lines = nil
	for _, l := range t.lines {
		if l.openEnded {
			l.end = max(l.start, end)
		}
		if !t.wordTimes && !t.mostlyIn(l, start, end) {
			continue
		}
		var words []word
		for _, w := range l.words {
			if !t.wordTimes || start <= w.at && w.at < end {
				words = append(words, word{max(w.at-start, 0), w.text})
			}
		}
		if len(words) > 0 {
			cut.lines = append(cut.lines, line{start: words[0].at, end: min(l.end, end) - start, words: words})
		}
	}
	return &cut
}

// slowWord is as long as a word takes in slow speech.
const slowWord = 600 * time.Millisecond

// spokenUntil is when a line's words end. A rolling line stays on screen through the silence after it.
func (t *Transcript) spokenUntil(l line) time.Duration {
	if t.Automatic {
		return min(l.end, l.start+time.Duration(len(l.words))*slowWord)
	}
	return l.end
}

func (t *Transcript) mostlyIn(l line, start, end time.Duration) bool {
	l.end = t.spokenUntil(l)
	if l.end == l.start {
		return start <= l.start && l.start < end
	}
	shared := min(l.end, end) - max(l.start, start)
	return shared > 0 && 2*shared >= min(l.end-l.start, end-start)
}

// Text is the words alone, a caption line per line. It is empty where nothing is said.
func (t *Transcript) Text() []byte {
	var text bytes.Buffer
	for _, l := range t.lines {
		text.WriteString(l.text() + "\n")
	}
	return text.Bytes()
}

// A Line is one caption line.
type Line struct {
	Start, End time.Duration
	Text       string
}

// Lines lists the caption lines, by their starts.
func (t *Transcript) Lines() []Line {
	lines := make([]Line, len(t.lines))
	for i, l := range t.lines {
		lines[i] = Line{l.start, l.end, l.text()}
	}
	return lines
}

// End is when the last line ends.
func (t *Transcript) End() (end time.Duration) {
	for _, l := range t.lines {
		end = max(end, l.end)
	}
	return end
}

// Utterances lists, by their starts, the shortest stretches of speech whose times are known: words
// where the captions time them, and else lines. No format says when a word ends, so one is taken
// to last until the next, or as long as it takes in slow speech.
func (t *Transcript) Utterances() []Line {
	var spoken []Line
	for _, l := range t.lines {
		if !t.wordTimes {
			spoken = append(spoken, Line{l.start, t.spokenUntil(l), l.text()})
			continue
		}
		for i, w := range l.words {
			if i > 0 && w.at == l.words[i-1].at {
				last := &spoken[len(spoken)-1]
				last.Text, last.End = last.Text+" "+w.text, last.End+slowWord
			} else {
				spoken = append(spoken, Line{w.at, w.at + slowWord, w.text})
			}
		}
	}
	slices.SortStableFunc(spoken, func(a, b Line) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; t.wordTimes && i < len(spoken); i++ {
		spoken[i-1].End = min(spoken[i-1].End, spoken[i].Start)
	}
	return spoken
}

var vttEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// VTT is the transcript as plain WebVTT, a cue per line.
func (t *Transcript) VTT() []byte {
	vtt := bytes.NewBufferString("WEBVTT\n")
	for _, l := range t.lines {
		end := max(l.end, l.start+time.Millisecond) // WebVTT forbids a cue of no length
		fmt.Fprintf(vtt, "\n%s --> %s\n%s\n", stamp(l.start), stamp(end), vttEscaper.Replace(l.text()))
	}
	return vtt.Bytes()
}

func (l line) text() string {
	texts := make([]string, len(l.words))
	for i, w := range l.words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

func stamp(t time.Duration) string {
	ms := t.Milliseconds()
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3600000, ms/60000%60, ms/1000%60, ms%1000)
}

// Timed turns what VTT wrote into a caption line per line, each followed by its start and end in
// seconds.
func Timed(vtt []byte) ([]byte, error) {
	lines, err := LinesOf(vtt)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range lines {
		fmt.Fprintf(&text, "%s (%.2f-%.2f s)\n", line.Text, line.Start.Seconds(), line.End.Seconds())
	}
	return text.Bytes(), nil
}
