package frames

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"
)

const (
	// Two builds of the same moments differ by no more than this: each may start up to 50 ms from
	// its span. Without audio, a change of frame rate adds to the doubt.
	slackWithAudio    = 100 * time.Millisecond
	slackWithoutAudio = 150 * time.Millisecond

	// Offsets closer than apart are one candidate.
	apart      = 500 * time.Millisecond
	candidates = 12
	// costMargin is the difference in cost that tells a better fit from an equal one.
	costMargin = 0.12
	// confidentCost is the cost below which a fit is more than the luck of trying many offsets.
	confidentCost = -0.6
)

// A Search says where in a Trace to look for a clip.
type Search struct {
	Expected time.Duration // where the clip should start
	Reach    time.Duration // how far either side of that it may
	// Whole wants all but a second of the clip in the trace. Otherwise a fifth of it will do. That
	// second lets a clip which overhangs the trace be found where it is, and not squeezed into it.
	Whole bool
}

// A Match is what a search found.
type Match struct {
	Found bool
	// Start is where the clip starts in the trace; it is negative if it starts before the trace.
	Start time.Duration
	// Moved says that Start is further from the expected one than encoding can account for.
	Moved bool
	// Ambiguous says that the clip fits as well somewhere else: it is still, or it repeats.
	Ambiguous bool
	// Doubt says why a match is weak, or what differs where none was found.
	Doubt string
}

// A fit is one offset and its cost, the mean logarithm of what is left unexplained there.
type fit struct {
	start time.Duration
	cost  float64
}

// A comparison holds a fingerprint against a trace.
type comparison struct {
	length time.Duration // the clip's
	trace  *Trace
	video  *videoFit
	audio  *audioFit // nil unless both have audio
}

// Locate looks for the fingerprint's clip in a trace. Video and audio propose offsets
// together, and each must then agree with the offset by itself.
func (f *Fingerprint) Locate(trace *Trace, search Search) (Match, error) {
	theirs, err := f.read()
	if err != nil {
		return Match{}, err
	}
	if len(trace.frames) == 0 {
		return Match{}, errors.New("the video has no frames")
	}
	ours := trace.audio(int(cellLength(theirs.length) / tick))
	c := comparison{length: theirs.length, trace: trace, video: newVideoFit(theirs.samples, trace)}
	if ours != nil && theirs.cells != nil {
		c.audio = newAudioFit(theirs, ours, trace.sparse)
	}

	m := c.choose(c.rank(search), search.Expected)
	// A small shift makes the few frames of the two miss each other, which must not pass for agreement.
	if trace.sparse && m.Found && !m.Moved && differsThroughout(c.video.pairs(search.Expected)) {
		m = Match{}
	}
	switch {
	case !m.Found && m.Ambiguous:
		m.Doubt = "it does not fit where it should, and fits about as well in several other places"
	case !m.Found:
		m.Doubt = cmp.Or(c.mismatch(search.Expected), "too little of the clip is there to compare")
	case m.Ambiguous && c.audio == nil:
		m.Doubt = "the picture is still or repeats, and there is no sound to compare"
	case m.Ambiguous:
		m.Doubt = "picture and sound are steady or repeat, so another moment would fit as well"
	case trace.sparse:
		m.Doubt = "the build has no clip, so only a few frames could be compared"
	case ours == nil && theirs.cells != nil:
		m.Doubt = "the authors' clip has sound and this one has none"
	case ours != nil && theirs.cells == nil:
		m.Doubt = "this clip has sound and the authors' has none"
	}
	return m, nil
}

// rank gives the cost of every offset that the search allows, the best first.
func (c *comparison) rank(search Search) []fit {
	overlap := min(c.length, c.trace.length) / 5
	if search.Whole {
		overlap = max(c.length-time.Second, c.length/2)
	}
	first := max(search.Expected-search.Reach, overlap-c.length)
	last := min(search.Expected+search.Reach, c.trace.length-overlap)
	var fits []fit
	for start := search.Expected + (first - search.Expected).Truncate(tick); start <= last; start += tick {
		if cost := c.cost(start); !math.IsInf(cost, 1) {
			fits = append(fits, fit{start, cost})
		}
	}
	distance := func(f fit) time.Duration { return (f.start - search.Expected).Abs() }
	slices.SortFunc(fits, func(a, b fit) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(distance(a), distance(b)))
	})
	return fits
}

func (c *comparison) cost(start time.Duration) float64 {
	if c.audio == nil {
		return c.video.cost(start)
	}
	video := c.video.cost(start)
	if c.trace.sparse && math.IsInf(video, 1) {
		video = 0 // the few frames of the two miss each other, so the audio alone must tell
	}
	return video + c.audio.cost(start)
}

// mismatch says what differs if the clip starts there, or is empty.
func (c *comparison) mismatch(start time.Duration) string {
	video := c.video.mismatch(start)
	if c.audio == nil {
		return video
	}
	audio := c.audio.mismatch(start)
	if video != "" && audio != "" {
		return "picture and sound differ"
	}
	return cmp.Or(video, audio)
}

// bestFits are the best offset that video and audio agree with, then those that rival it.
func (c *comparison) bestFits(fits []fit) []fit {
	var tried, agreed []fit
	for i, f := range fits {
		near := func(other fit) bool { return (other.start - f.start).Abs() < apart }
		if len(tried) == candidates || f.cost > max(fits[0].cost/2, fits[0].cost+costMargin) {
			break
		}
		if slices.ContainsFunc(tried, near) {
			continue
		}
		tried = append(tried, f)
		// Of two showings of the same footage, one may fit far better because it was encoded alike.
		repeat := len(agreed) > 0 && f.cost < min(confidentCost, agreed[0].cost*3/4) &&
			!slices.ContainsFunc(fits[:i], near)
		if (len(agreed) == 0 || repeat || f.cost < agreed[0].cost+costMargin) && c.mismatch(f.start) == "" {
			agreed = append(agreed, f)
		}
	}
	return agreed
}

func (c *comparison) choose(fits []fit, expected time.Duration) Match {
	agreed := c.bestFits(fits)
	if len(agreed) == 0 {
		return Match{}
	}
	best, ambiguous := agreed[0], len(agreed) > 1
	start, slack := best.start, max(slackWithoutAudio, min(c.trace.frameTime(), apart/2))
	reach := slack
	if c.audio != nil && c.audio.varies {
		start, slack, reach = c.audio.nearest(start), slackWithAudio, slackWithAudio/2
	}
	start = c.video.align(start, reach, expected)
	if (start - expected).Abs() <= slack {
		return Match{Found: true, Start: start, Ambiguous: ambiguous}
	}

	// A still or repeating clip fits in many places, and the expected one gets the benefit.
	near := func(f fit) bool { return (f.start - expected).Abs() <= slack/2 }
	if i := slices.IndexFunc(fits, near); i >= 0 {
		asGood := fits[i].cost < best.cost+costMargin && c.mismatch(fits[i].start) == ""
		if asGood || slices.ContainsFunc(agreed[1:], near) || best.cost > confidentCost && c.mismatch(expected) == "" {
			return Match{Found: true, Start: expected, Ambiguous: true}
		}
	}
	switch {
	case best.cost > confidentCost:
		return Match{}
	case ambiguous:
		return Match{Ambiguous: true}
	}
	return Match{Found: true, Start: start, Moved: true}
}
