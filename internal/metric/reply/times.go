package reply

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// This file finds every span that a text mentions. spans.go chooses among them.

const (
	secondUnit = `(?:seconds?|secs?|s)`
	minuteUnit = `(?:minutes?|mins?)`
	hourUnit   = `(?:hours?|hrs?|h)`
	amount     = `\d+(?:\.\d+)?`
	roughly    = `(?:(?:about|around|approximately|approx\.|roughly|the|second|time|timestamp) |~|t ?= ?)*`
)

var (
	// A time is a clock time, several amounts with their units, or a number with or without a unit.
	timePattern = regexp.MustCompile(`(?i)(\d+:\d\d:\d\d,\d{3}\b|\d+(?::\d+)+(?:\.\d+)?)(?: ?(?:` + secondUnit + `|` +
		minuteUnit + `)\b)?|` +
		`((?:\d+ ?` + hourUnit + ` ?(?:and )?)?\d+ ?(?:` + minuteUnit + `|m) ?(?:and )?` + amount + ` ?` + secondUnit + `|` +
		`\d+ ?` + hourUnit + ` ?(?:and )?` + amount + ` ?(?:` + minuteUnit + `|m|` + secondUnit + `))\b|` +
		`(` + decimal + `)(?:[ -]?((?:milliseconds?|ms|` + secondUnit + `|` + minuteUnit + `|` + hourUnit + `)\b|秒))?`)
	timePart   = regexp.MustCompile(`(` + amount + `) ?([A-Za-z])`)
	signedJSON = regexp.MustCompile(`(?:[\[(,]|["']:)\s*["']?-$`)
)

// A timeMention is a number in a text that may be a time.
type timeMention struct {
	start, end int
	value      *big.Rat // nil if it is no valid time
	unit       *big.Rat // in seconds; nil if the number has none
	compound   bool     // it has several units, so it lends none to a bare number
}

func findTimes(text string) []timeMention {
	var times []timeMention
	for _, m := range timePattern.FindAllStringSubmatchIndex(text, -1) {
		t := timeMention{start: m[0], end: m[1], unit: big.NewRat(1, 1)}
		switch {
		case m[2] >= 0:
			t.value = clockSeconds(text[m[2]:m[3]])
		case m[4] >= 0:
			t.value, t.compound = compoundSeconds(text[m[4]:m[5]]), true
		case m[8] >= 0:
			t.value, t.unit = exact(text[m[6]:m[7]]), unitSeconds(text[m[8]:m[9]])
		default:
			t.value, t.unit = exact(text[m[6]:m[7]]), nil
		}
		if t.value != nil && strings.HasSuffix(text[:t.start], "-") && signedJSON.MatchString(before(text, t.start)) {
			t.start--
			t.value.Neg(t.value)
		}
		times = append(times, t)
	}
	return times
}

func unitSeconds(unit string) *big.Rat {
	switch unit = strings.ToLower(unit); {
	case unit == "ms", strings.HasPrefix(unit, "milli"):
		return big.NewRat(1, 1000)
	case unit[0] == 'm':
		return big.NewRat(60, 1)
	case unit[0] == 'h':
		return big.NewRat(3600, 1)
	}
	return big.NewRat(1, 1)
}

// clockSeconds adds up exactly, since floats can be off in the last bit.
func clockSeconds(clock string) *big.Rat {
	sum, sixty := new(big.Rat), big.NewRat(60, 1)
	for i, field := range strings.Split(strings.Replace(clock, ",", ".", 1), ":") {
		x := exact(field)
		if x == nil || i > 2 || i > 0 && x.Cmp(sixty) >= 0 {
			return nil
		}
		sum.Add(sum.Mul(sum, sixty), x)
	}
	return sum
}

func compoundSeconds(text string) *big.Rat {
	sum := new(big.Rat)
	for _, part := range timePart.FindAllStringSubmatch(text, -1) {
		x := exact(part[1])
		if x == nil {
			return nil
		}
		sum.Add(sum, x.Mul(x, unitSeconds(part[2])))
	}
	return sum
}

// seconds gives a time in its own unit, or else in that of the span's other end: "1 to 2 minutes".
func (t timeMention) seconds(other timeMention) (float64, bool) {
	if t.value == nil {
		return 0, false
	}
	x := new(big.Rat).Set(t.value)
	switch {
	case t.unit != nil:
		x.Mul(x, t.unit)
	case other.compound && x.Sign() != 0:
		return 0, false
	case other.unit != nil && other.unit.Cmp(big.NewRat(1, 1)) != 0 && other.start < t.start:
		return 0, false // "1 minute to 90"
	case other.unit != nil:
		x.Mul(x, other.unit)
	}
	value, _ := x.Float64()
	return value, !math.IsInf(value, 0)
}

// A spanMention is a pair of times in a text.
type spanMention struct {
	release.Span
	start, end int
	unclear    bool // as in "5 to 9 or 10 seconds"
}

const (
	// fieldName is what may stand between "start" or "end" and its time. A frame's number is no time.
	fieldName = `(?:[ _]?(?:time(?:stamp)?|point|sec(?:ond)?s?|s))?(?: ?\((?:s|sec|(?:in )?seconds)\))?["'>]?\s*` +
		`(?:(?:is|at|from|of|by) |[:=]\s*|- )*` + roughly + `["'<(\[]?$`
	closers = `^(?: mark)?["'>)\]]?`
	openers = roughly + `["'<(\[]?$`
)

var (
	startName = regexp.MustCompile(`(?i)(?:\b|_)(?:(?:start|begin)(?:s|ed|ing|ning)?|began|"from")` + fieldName)
	endName   = regexp.MustCompile(`(?i)(?:\b|_)(?:(?:end|stop|finish|conclude)(?:s|es|ed|ing|ped)?|until|to")` + fieldName)
	rangeGap  = regexp.MustCompile(`(?i)` + closers + ` *(?:-+>?|[—~→到至]|(?:up )?to|until|till|through) *` + openers)
	andGap    = regexp.MustCompile(`(?i)` + closers + ` and ` + openers)
	between   = regexp.MustCompile(`(?i)\bbetween ` + openers)
	commaGap  = regexp.MustCompile(`^["']?\s*,\s*["']?$`)
	tagGap    = regexp.MustCompile(`^> ?<$`)
	rowOpens  = regexp.MustCompile(`[\[(]\s*["']?$`)
	rowCloses = regexp.MustCompile(`^["']?\s*[\])]`)
	innerRow  = regexp.MustCompile(`[\[,]\s*[\[(]\s*["']?$`)
	// A pair without brackets needs a line of its own, but for a label or an option's letter.
	lineOpens  = regexp.MustCompile(`(?:^|\n|[:>]|\bis|\b[A-Z][).,;]?) *$`)
	lineCloses = regexp.MustCompile(`^\.? *(?:$|\n|<|[,;] ?\(?[A-Z]\)?\.?$)`)
	thousands  = regexp.MustCompile(`^\d{1,3},\d{3}$`)
	confidence = regexp.MustCompile(`(?i)["'](?:confidence|score)["']\s*:\s*(` + decimal + `)`)
)

// pairAt finds the span whose first time is times[0], and says how many of the times it takes.
func pairAt(text string, times []timeMention) (from, to timeMention, score *big.Rat, taken int) {
	a, b := times[0], times[1]
	ahead, gap := before(text, a.start), text[a.end:b.start]
	switch {
	case rangeGap.MatchString(gap), andGap.MatchString(gap) && between.MatchString(ahead):
		return a, b, nil, 2
	case tagGap.MatchString(gap) && strings.HasSuffix(ahead, "<"),
		gap == " " && strings.TrimSpace(text[:a.start]) == "" && strings.Trim(text[b.end:], ". \n") == "":
		return a, b, nil, 2
	case commaGap.MatchString(gap):
		behind := after(text, b.end)
		if !rowOpens.MatchString(ahead) {
			if lineCloses.MatchString(behind) && lineOpens.MatchString(ahead) && !thousands.MatchString(text[a.start:b.end]) {
				return a, b, nil, 2
			}
			break
		}
		if rowCloses.MatchString(behind) {
			return a, b, nil, 2
		}
		// Three numbers are a list of times, unless the third can be a confidence.
		if len(times) > 2 {
			if c := times[2]; c.value != nil && c.unit == nil && commaGap.MatchString(text[b.end:c.start]) &&
				rowCloses.MatchString(after(text, c.end)) && (innerRow.MatchString(ahead) || c.value.Cmp(big.NewRat(1, 1)) <= 0) {
				return a, b, c.value, 3
			}
		}
	case startName.MatchString(ahead), startsDoing.MatchString(ahead) && !videoStarts.MatchString(ahead):
		// Other numbers may come between: "starts at 3 s when person 1 enters, and ends at 8 s".
		for i, t := range times[1:min(len(times), 4)] {
			name := before(text, t.start)
			if t.start-a.end > 200 || strings.Contains(text[a.end:t.start], "}") || startName.MatchString(name) {
				break
			}
			if endName.MatchString(name) && !videoEnds.MatchString(name) {
				return a, t, nil, i + 2
			}
		}
	case strings.Contains(gap, `"`) && !strings.Contains(gap, "}") && endName.MatchString(ahead) &&
		startName.MatchString(before(text, b.start)):
		return b, a, nil, 2 // JSON with sorted keys
	}
	return a, b, nil, 0
}

var (
	startsDoing = regexp.MustCompile(`(?i)\b(?:start|begin)s (?:to \pL+|\pL+ing)(?: \pL+){0,6} at ` + roughly + `$`)
	videoStarts = regexp.MustCompile(`(?i)\b(?:video|clip|footage) (?:start|begin)s [^.,]*$`)
	videoEnds   = regexp.MustCompile(`(?i)\b(?:video|clip) (?:ends|stops|finishes) [^.,]*$`)
	// These introduce the length of the video or of an event, or a span where the event is not.
	wholeVideo = regexp.MustCompile(`(?i)(?:(?:^|[.,:;!\n"]|while|though|since|as)\s*(?:(?:the|this) )?` +
		`(?:(?:whole|entire|full|total|given|provided) )?(?:video|clip|footage)(?: clip)?(?:'s)?(?: itself)? ` +
		`(?:runs|lasts|spans|goes|covers|plays|ranges|extends|is|starts|begins|duration|length|timeline)|` +
		`\bsampled|\bvideo,? (?:that|which) (?:runs|lasts|spans))(?::| (?:is|from|at|between|the|range|time|of))*[ (\[]*$`)
	videoAside = regexp.MustCompile(`(?i)\b(?:video|clip|long) [(\[]$`)
	duration   = regexp.MustCompile(`(?i)\b(?:for|lasts?|lasting|lasted|takes|took|every) ` + roughly + `$`)
	lengthWord = regexp.MustCompile(`(?i)^ (?:long|later|earlier|each|apart|[ap]\.?m)\b`)
	negated    = regexp.MustCompile(`(?i)(?:\b(?:not|never|nothing|rather than|instead of)|n't)\b[^.,:;!?\n]{0,40}$`)
	irrelevant = regexp.MustCompile(`(?i)^[^.!?;\n\d]*\b(?:(?:is|are|does|do)(?: not|n't) (?:relevant|related|match)|` +
		`irrelevant|unrelated)\b`)
	butAfter = regexp.MustCompile(`(?i)\b(?:but|until)\b[^.,:;!?\n]*$`)

	// These show that numbers without a unit count something other than seconds.
	countedBefore = regexp.MustCompile(`(?i)(?:\b|_)(?:frames?|images?|steps?|persons?|people|options?|scenes?|shots?|` +
		`ind(?:ex|ices)|scale|age[ds]?|count|percent(?:age)?s?|scores?|confidence|b?box|coordinates|position)` +
		`(?:[ _](?:numbers?|range|ids?|ind(?:ex|ices)|from|between|of|is|are))*["']?[\s:#=(\[]*$`)
	countedAfter = regexp.MustCompile(`^(?:[\])]* ?(?:%|percent|frames?\b)| ?([a-z]+)|[A-Z°/])`)
	functionWord = regexp.MustCompile(`^(?:and|or|but|in|of|on|at|is|as|the|an?|when|where|while|with|which|because|` +
		`since|he|she|it|they|then|shows?|approximately|respectively)$`)
	listGap = regexp.MustCompile(`^[\s,;&()\[\]"']*(?:and[\s(\[]*)?$`)

	unclearBefore = regexp.MustCompile(`(?i)(?:\d ?[a-z]* or |\d ?- ?|-|\d[.:])$`)
	unclearAfter  = regexp.MustCompile(`(?i)^(?:\?|[\])]?[ ,(]*(?:or|maybe|perhaps|possibly) (?:\w+ ){0,3}[\[(]?\d|` +
		` ?(?:-|/|to )\d|\.\d)`)
)

// findSpans finds the spans that a text offers as times of an event.
func findSpans(text string) []spanMention {
	var spans []spanMention
	countedEnd := -1 // of the last pair that counts something else, as then does the rest of its list
	for times := findTimes(text); len(times) > 1; {
		from, to, score, taken := pairAt(text, times)
		if taken == 0 {
			times = times[1:]
			continue
		}
		s := spanMention{start: times[0].start, end: times[taken-1].end}
		times = times[taken:]
		ahead, behind := before(text, s.start), after(text, s.end)
		if from.unit == nil && to.unit == nil &&
			(countsOtherThings(ahead, behind) || countedEnd >= 0 && listGap.MatchString(text[countedEnd:s.start])) {
			countedEnd = s.end
			continue
		}
		countedEnd = -1
		var startOK, endOK bool
		s.Start, startOK = from.seconds(to)
		s.End, endOK = to.seconds(from)
		if wholeVideo.MatchString(ahead) || s.Start == 0 && videoAside.MatchString(ahead) || duration.MatchString(ahead) ||
			lengthWord.MatchString(behind) || negated.MatchString(ahead) && !butAfter.MatchString(ahead) ||
			isNoAnswer(ahead, behind) || irrelevant.MatchString(behind) && !contrast.MatchString(irrelevant.FindString(behind)) {
			continue
		}
		if score == nil {
			score = objectConfidence(text, s)
		}
		if score != nil {
			s.Confidence, _ = score.Float64()
		}
		s.unclear = !startOK || !endOK || math.IsInf(s.Confidence, 0) ||
			unclearBefore.MatchString(ahead) || unclearAfter.MatchString(behind) || isPartOfMore(ahead, behind, to)
		spans = append(spans, s)
	}
	markDecimalCommas(text, spans)
	return spans
}

var (
	noAnswerBefore = regexp.MustCompile(`(?i)\b(?:no such|no one|nobody|no \w+ (?:is|was|occurs|happens))\b[^.,:;!?\n]{0,40}$`)
	notTheEvent    = regexp.MustCompile(`(?i)(?:\b(?:look like|for example|for instance|(?:before|after) the)|\be\.g\.)[,:]? [\[("]*$|"(?:found|present|exists|occurs)" ?: ?false\b[^{}]*$`)
	noAnswerAfter  = regexp.MustCompile(`(?i)^,? (?:nobody|no one|nothing)\b|^[^{}]*"found" ?: ?false`)

	otherUnit     = regexp.MustCompile(`(?i)^[\])]? ?\((?:in )?(?:frame|normali[sz]ed|fraction|percent|minutes|ms\b|milli)|^[^{}]*"units?" ?: ?"[^s]`)
	minutesBefore = regexp.MustCompile(`(?i)\d ?(?:` + minuteUnit + ` ?|分|')$`)
	minutesAfter  = regexp.MustCompile(`^(?:分|' ?\d)`)
	secondsAfter  = regexp.MustCompile(`^ \d`)
	laterEnd      = regexp.MustCompile(`(?i)^[\s,;]*(?:and |then )?(?:it )?(?:ends?|finish\w*|continues|lasts until|goes on)\b[^.\n\d]{0,20}\d`)
)

// isNoAnswer reports whether a span is an example of the format, or one in which the event is said not to be.
func isNoAnswer(ahead, behind string) bool {
	return noAnswerBefore.MatchString(ahead) && !butAfter.MatchString(ahead) || notTheEvent.MatchString(ahead) ||
		noAnswerAfter.MatchString(behind)
}

// isPartOfMore reports whether the words around a pair make something else of it: a start that has an end of its
// own, times such as "1 min 5" of which it has only a part, or another unit.
func isPartOfMore(ahead, behind string, to timeMention) bool {
	endsInMinutes := to.unit != nil && to.unit.Cmp(big.NewRat(1, 1)) > 0
	return laterEnd.MatchString(behind) || otherUnit.MatchString(behind) || minutesBefore.MatchString(ahead) ||
		minutesAfter.MatchString(behind) || endsInMinutes && secondsAfter.MatchString(behind)
}

var commaBefore, commaAfter = regexp.MustCompile(`\d,$`), regexp.MustCompile(`^,\d`)

// markDecimalCommas makes "24,3 - 30,4" unclear. In "1-2,5-9", the digits beside each comma are another span's.
func markDecimalCommas(text string, spans []spanMention) {
	for i := range spans {
		s := &spans[i]
		if strings.Contains(text[s.start:s.end], ",") {
			continue // a row such as [1,2,0.9]
		}
		s.unclear = s.unclear || commaBefore.MatchString(before(text, s.start)) && (i == 0 || spans[i-1].end != s.start-1) ||
			commaAfter.MatchString(after(text, s.end)) && (i+1 == len(spans) || spans[i+1].start != s.end+1)
	}
}

// countsOtherThings reports whether the words around a pair give it a unit that is not time.
func countsOtherThings(ahead, behind string) bool {
	m := countedAfter.FindStringSubmatch(behind)
	return m != nil && !functionWord.MatchString(m[1]) || countedBefore.MatchString(ahead)
}

// objectConfidence finds a confidence in the JSON object that holds a span.
func objectConfidence(text string, s spanMention) *big.Rat {
	from := max(0, s.start-300)
	opens := strings.LastIndexAny(text[from:s.start], "{}")
	closes := strings.IndexAny(text[s.end:min(len(text), s.end+300)], "{}")
	if opens < 0 || closes < 0 || text[from+opens] != '{' || text[s.end+closes] != '}' {
		return nil
	}
	if m := confidence.FindStringSubmatch(text[from+opens : s.end+closes]); m != nil {
		return exact(m[1])
	}
	return nil
}
