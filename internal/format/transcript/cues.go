package transcript

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/release"
)

// A cue is one block of WebVTT or SRT. Its rows keep their positions: blank ones count.
type cue struct {
	start, end time.Duration
	rows       []string
	shift      time.Duration // of its segment; start and end have it already, and the times in rows do not
}

const clock = `(?:\d+:)?\d+:\d+(?:[.,]\d+)?`

var (
	timing     = regexp.MustCompile(`^\s*(` + clock + `)\s*-->\s*(` + clock + `)(?:\s|$)`)
	timingLike = regexp.MustCompile(`^\s*-?\d+:.*-->`)
	otherBlock = regexp.MustCompile(`^(?:NOTE(?:\s|$)|(?:STYLE|REGION)\s*$)`)
	wordTime   = regexp.MustCompile(`<(` + clock + `)>`)
	markup     = regexp.MustCompile(`</?[A-Za-z][^<>]*>|\{\\[^{}]*\}`)
	newlines   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func parseCues(text string) (*Transcript, error) {
	cues, err := splitCues(text)
	if err != nil {
		return nil, err
	}
	t := &Transcript{Automatic: rolls(cues)}
	carried := ""
	for _, c := range cues {
		rows := c.rows
		if t.Automatic {
			rows = c.newRows(carried)
			carried = c.lastText()
		}
		segments := timedSegments(strings.Join(rows, " "), c.start, c.shift)
		t.wordTimes = t.wordTimes || len(segments) > 1
		t.add(c.start, c.end, segments)
	}
	return t, nil
}

// splitCues starts a cue at each timing line, not after each blank one: rolling captions have
// blank rows inside their cues, and older ones have none between them. That is why go-astisub is not
// used: it drops the words after such a row, and refuses joined segments.
func splitCues(text string) ([]cue, error) {
	isVTT := strings.HasPrefix(strings.TrimSpace(text), "WEBVTT")
	lines := strings.Split(newlines.Replace(text), "\n")
	var cues []cue
	var timeline timeline
	inCue := false
	for i, row := range lines {
		afterBlank := i > 0 && strings.TrimSpace(lines[i-1]) == ""
		var err error
		switch {
		case isTiming(row):
			var c cue
			c, err = parseTiming(row, timeline.shift)
			cues, inCue = append(cues, c), true
		case isVTT && (segmentStart.MatchString(row) || afterBlank && otherBlock.MatchString(row)):
			inCue = false
		case isVTT && strings.HasPrefix(row, timestampMap):
			inCue, err = false, timeline.follow(row)
		case inCue && !cues[len(cues)-1].isFollowedByID(lines[i-1:], isVTT):
			last := &cues[len(cues)-1]
			last.rows = append(last.rows, row)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(cues) == 0 && !isVTT {
		return nil, errors.New("the captions are not WebVTT, SRT, srv3 or json3")
	}
	// A copy would hide from rolling captions which line came before.
	return slices.CompactFunc(cues, func(a, b cue) bool {
		return a.start == b.start && a.end == b.end && slices.Equal(a.texts(), b.texts())
	}), nil
}

func isTiming(row string) bool { return strings.Contains(row, "-->") && timingLike.MatchString(row) }

// isFollowedByID tells whether lines[1] names the next cue, or else belongs to this one.
func (c cue) isFollowedByID(lines []string, isVTT bool) bool {
	previous, row, rest := lines[0], lines[1], lines[2:]
	isNumber := strings.Trim(row, " \t0123456789") == ""
	if len(rest) > 0 && isTiming(rest[0]) {
		return isVTT && previous == "" || !isVTT && isNumber
	}
	if !isNumber || strings.TrimSpace(row) == "" || strings.TrimSpace(previous) != "" {
		return false
	}
	// Some editors leave a blank line between a cue's number and its times.
	next := slices.IndexFunc(rest, func(row string) bool { return strings.TrimSpace(row) != "" })
	return next >= 0 && isTiming(rest[next]) && (!isVTT || c.lastText() != "")
}

func parseTiming(row string, shift time.Duration) (cue, error) {
	m := timing.FindStringSubmatch(row)
	if m == nil {
		return cue{}, fmt.Errorf("%.60q is not a cue's times, such as 00:01:02.500 --> 00:01:04.000", row)
	}
	start, startErr := parseClock(m[1])
	end, endErr := parseClock(m[2])
	if err := errors.Join(startErr, endErr); err != nil {
		return cue{}, err
	}
	return cue{start: max(start+shift, 0), end: max(end+shift, 0), shift: shift}, nil
}

func parseClock(text string) (time.Duration, error) {
	return release.ParseTime(strings.Replace(text, ",", ".", 1))
}

// timedSegments splits cue text at its word times. Tags go before entities are decoded, so that
// an escaped bracket stays text.
func timedSegments(text string, at, shift time.Duration) []segment {
	var segments []segment
	from := 0
	for _, m := range wordTime.FindAllStringSubmatchIndex(text, -1) {
		segments = append(segments, segment{at, unmark(text[from:m[0]])})
		if next, err := parseClock(text[m[2]:m[3]]); err == nil {
			at = max(at, next+shift)
		}
		from = m[1]
	}
	return append(segments, segment{at, unmark(text[from:])})
}

func unmark(text string) string { return html.UnescapeString(markup.ReplaceAllString(text, "")) }

// plain is a row's words, without tags or times.
func plain(row string) string {
	if strings.ContainsAny(row, "<&{") {
		row = unmark(wordTime.ReplaceAllString(row, ""))
	}
	return strings.Join(strings.Fields(row), " ")
}
