package transcript

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"strconv"
	"time"
)

// An event is a line of json3 or srv3, which are one model in two notations. Times are in
// milliseconds.
type event struct {
	Start    float64 `json:"tStartMs"`
	Length   float64 `json:"dDurationMs"`
	Append   int     `json:"aAppend"`
	Segments []piece `json:"segs"`
}

type piece struct {
	Text       string  `json:"utf8"`
	Offset     float64 `json:"tOffsetMs"` // from the event's start
	Confidence *int    `json:"acAsrConf"` // only speech recognition has one
}

// unstatedLength is given to a line that does not say how long it stays.
const unstatedLength = 2 * time.Second

func parseJSON3(data []byte) (*Transcript, error) {
	var track struct{ Events []event }
	if err := json.Unmarshal(data, &track); err != nil {
		return nil, fmt.Errorf("the captions are not json3: %w", err)
	}
	return fromEvents(track.Events)
}

func fromEvents(events []event) (*Transcript, error) {
	t := new(Transcript)
	inRange := true
	duration := func(ms float64) time.Duration {
		inRange = inRange && ms >= 0 && ms <= float64(maxTime.Milliseconds())
		return time.Duration(ms+0.5) * time.Millisecond
	}
	for _, e := range events {
		start, length := duration(e.Start), duration(e.Length)
		if length == 0 {
			length = unstatedLength
		}
		t.Automatic = t.Automatic || e.Append == 1
		segments := make([]segment, len(e.Segments))
		at := start
		for i, p := range e.Segments {
			at = max(at, start+duration(p.Offset))
			segments[i] = segment{at, p.Text}
			t.wordTimes = t.wordTimes || p.Offset > 0
			t.Automatic = t.Automatic || p.Confidence != nil
		}
		if !inRange {
			return nil, fmt.Errorf("the caption at %v ms has a time that is negative or past %.0f hours",
				e.Start, maxTime.Hours())
		}
		t.add(start, start+length, segments)
	}
	return t, nil
}

// maxDepth is far past the four levels of srv3.
const maxDepth = 32

// parseXML reads srv3, and srv1, which has <text> in seconds where srv3 has <p>.
func parseXML(data []byte) (*Transcript, error) {
	var (
		events []event
		open   *event
		next   piece // what the text of the current <s> becomes
		root   string
		depth  int
	)
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // Parse has decoded it
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return fromEvents(events)
		}
		if err != nil {
			return nil, fmt.Errorf("the captions are not srv3: %w", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return nil, fmt.Errorf("the captions' elements are nested deeper than the limit of %d", maxDepth)
			}
			numbers := numericAttributes(token)
			switch name := token.Name.Local; {
			case root == "":
				if root = name; root != "timedtext" && root != "transcript" {
					return nil, fmt.Errorf("the captions are a <%.20s> document, not WebVTT, SRT, srv3 or json3", root)
				}
			case name == "p":
				open = &event{Start: numbers["t"], Length: numbers["d"], Append: int(numbers["a"])}
			case name == "text" && root == "transcript":
				open = &event{Start: 1000 * numbers["start"], Length: 1000 * numbers["dur"]}
			case name == "s":
				next = piece{Offset: numbers["t"]}
				if confidence, ok := numbers["ac"]; ok {
					next.Confidence = new(int(confidence))
				}
			case name == "br" && open != nil:
				open.Segments = append(open.Segments, piece{Text: "\n"})
			}
		case xml.CharData:
			if open != nil {
				if next.Text = string(token); root == "transcript" {
					next.Text = html.UnescapeString(next.Text) // srv1 escapes twice
				}
				open.Segments = append(open.Segments, next)
			}
		case xml.EndElement:
			next, depth = piece{}, depth-1
			if name := token.Name.Local; open != nil && (name == "p" || name == "text") {
				events, open = append(events, *open), nil
			}
		}
	}
}

func numericAttributes(element xml.StartElement) map[string]float64 {
	numbers := make(map[string]float64, len(element.Attr))
	for _, attribute := range element.Attr {
		number, err := strconv.ParseFloat(attribute.Value, 64)
		if err != nil {
			number = -1 // as a time, fromEvents refuses it
		}
		numbers[attribute.Name.Local] = number
	}
	return numbers
}
