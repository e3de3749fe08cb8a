package release

import (
	"math"
	"strconv"
	"strings"
)

// A Span is a stretch of a clip, in seconds from its start. The times are the floats that the official
// scorers compute with, since their last bit decides an overlap that lies on a threshold.
type Span struct {
	Start, End float64
	Confidence float64 // a model's own, by which it ranks several spans; 0 where it gives none
}

// String gives the span as an answer holds it: 24.3-30.4, or 24.3-30.4@0.9 with a confidence.
func (s Span) String() string {
	decimal := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	text := decimal(s.Start) + "-" + decimal(s.End)
	if s.Confidence != 0 {
		text += "@" + decimal(s.Confidence)
	}
	return text
}

// SpanPairs gives each span as its start and its end.
func SpanPairs(spans []Span) (pairs [][2]float64) {
	for _, s := range spans {
		pairs = append(pairs, [2]float64{s.Start, s.End})
	}
	return pairs
}

// ParseSpan undoes Span.String.
func ParseSpan(text string) (s Span, ok bool) {
	times, confidence, ranked := strings.Cut(text, "@")
	if len(times) < len("0-0") {
		return s, false
	}
	dash := strings.IndexByte(times[1:], '-') + 1 // a start may be below 0
	if dash == 0 {
		return s, false
	}
	ok = true
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ok = ok && err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
		return x
	}
	s.Start, s.End = number(times[:dash]), number(times[dash+1:])
	if ranked {
		s.Confidence = number(confidence)
	}
	return s, ok
}
