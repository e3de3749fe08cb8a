package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"time"
)

// listStart tells a JSON list from text that begins with a bracket, such as "[Music]".
var listStart = regexp.MustCompile(`^\[\s*[{\]]`)

// A listEntry is a line of LongVideoBench's subtitles, in either of its two forms.
type listEntry struct {
	Timestamp []*float64 `json:"timestamp"` // start and end, in seconds
	Text      *string    `json:"text"`

	Start string  `json:"start"`
	End   string  `json:"end"`
	Line  *string `json:"line"`
}

var errListEntry = errors.New(`expected {"timestamp": [1.23, 4.5], "text": "..."} or ` +
	`{"start": "00:00:01.230", "end": "00:00:04.500", "line": "..."}`)

func parseList(data []byte) (*Transcript, error) {
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return nil, fmt.Errorf("the captions are not a JSON list: %w", err)
	}
	t := new(Transcript)
	for i, entry := range entries {
		l, text, err := parseListEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		n := len(t.lines)
		if t.add(l.start, l.end, []segment{{l.start, plain(text)}}); len(t.lines) > n {
			t.lines[n].openEnded = l.openEnded
		}
	}
	return t, nil
}

// parseListEntry gives a line without its words, and their text.
func parseListEntry(data []byte) (l line, text string, err error) {
	var e listEntry
	switch err := json.Unmarshal(data, &e); {
	case err != nil:
	case len(e.Timestamp) == 2 && e.Timestamp[0] != nil && e.Text != nil:
		l.openEnded = e.Timestamp[1] == nil
		if l.start, err = fromSeconds(*e.Timestamp[0]); err == nil && !l.openEnded {
			l.end, err = fromSeconds(*e.Timestamp[1])
		}
		return l, *e.Text, err
	case e.Timestamp == nil && e.Line != nil:
		if l.start, err = parseClock(e.Start); err == nil {
			l.end, err = parseClock(e.End)
		}
		return l, *e.Line, err
	}
	return l, "", errListEntry
}

func fromSeconds(seconds float64) (time.Duration, error) {
	if seconds < 0 || seconds > maxTime.Seconds() {
		return 0, fmt.Errorf("the time %v s is negative or past %.0f hours", seconds, maxTime.Hours())
	}
	return time.Duration(math.Round(seconds*1000)) * time.Millisecond, nil
}
