package scout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/media"
)

// An edge is a time at which a span may start or end.
type edge struct {
	at      time.Duration
	quality float64
	why     string
}

// How well an edge of each kind suits a clip.
const (
	atBoth       = 1.0 // a shot change in a pause
	atPause      = 0.8
	atShotChange = 0.6
	lastResort   = 0.0
)

// lengthsNear is the shortest and the longest that a span may be.
func lengthsNear(length time.Duration) (shortest, longest time.Duration) {
	return length - length/5, length + length/5
}

// margin is how much of a pause a span keeps before its first word, so as not to clip it.
const margin = 150 * time.Millisecond

// edges lists the pauses and shot changes, as starts and as ends.
func (t *timeline) edges() (starts, ends []edge) {
	for _, p := range t.pauses {
		kept := min(margin, (p.End-p.Start)/2)
		starts = append(starts, edge{p.End - kept, atPause, "at a pause"})
		// A last word fades, and captions do not say when it ends.
		ends = append(ends, edge{min(p.Start+3*margin, p.End-kept), atPause, "at a pause"})
	}
	for _, at := range t.shots {
		e := edge{at, atShotChange, "at a shot change"}
		if slices.ContainsFunc(t.pauses, func(p media.Stretch) bool { return p.Start <= at && at <= p.End }) {
			e = edge{at, atBoth, "at a shot change in a pause"}
		}
		starts, ends = append(starts, e), append(ends, e)
	}
	return starts, ends
}

// otherEdges are for footage that has no pause or shot change where one is needed.
func (t *timeline) otherEdges(length time.Duration) (edges []edge) {
	for _, s := range t.spoken {
		edges = append(edges, edge{s.Start, lastResort, "between words"})
	}
	for at := time.Duration(0); at < t.length; at += length / 10 {
		edges = append(edges, edge{at, lastResort, "where no pause or shot change is near"})
	}
	return edges
}

// choose picks spans of about this length that do not overlap, in time order.
func (t *timeline) choose(length time.Duration) []*Span {
	starts, ends := t.edges()
	others := t.otherEdges(length)
	var spans []*Span
	for _, bounds := range t.usable() {
		from, to := bounds[0], bounds[1]
		starts, ends := append(within(starts, from.at, to.at), from), append(within(ends, from.at, to.at), to)
		natural := t.best(starts, ends, length)
		spans = append(spans, natural...)

		// Other edges serve only where that leaves all of the stretch, or a long part, unused.
		unusedFrom := from.at
		for _, next := range append(natural, &Span{Start: to.at}) {
			if len(natural) == 0 || next.Start-unusedFrom >= 3*length {
				starts := within(slices.Concat(starts, others), unusedFrom, next.Start)
				ends := within(slices.Concat(ends, others), unusedFrom, next.Start)
				spans = append(spans, t.best(starts, ends, length)...)
			}
			unusedFrom = next.End
		}
	}
	slices.SortFunc(spans, func(a, b *Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

func within(edges []edge, from, to time.Duration) (inside []edge) {
	for _, e := range edges {
		if from <= e.at && e.at <= to {
			inside = append(inside, e)
		}
	}
	return inside
}

// validEdges rounds edges to the millisecond, in the direction given, and sorts those that split no word.
func (t *timeline) validEdges(edges []edge, roundUp bool) []edge {
	var kept []edge
	for _, e := range edges {
		if roundUp {
			e.at += time.Millisecond - time.Microsecond
		}
		if e.at = e.at.Truncate(time.Millisecond); !t.splitsWords(e.at) {
			kept = append(kept, e)
		}
	}
	slices.SortStableFunc(kept, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
	return kept
}

// best is the set of spans between these edges with the highest total utility. That is the cube of
// the score, so that one good span is not given up for two poor ones.
func (t *timeline) best(starts, ends []edge, length time.Duration) []*Span {
	// Rounding inwards keeps the frames of the shots before and after out of the span.
	starts, ends = t.validEdges(starts, true), t.validEdges(ends, false)
	shortest, longest := lengthsNear(length)

	// plans[i] is the best use of the first i ends.
	type plan struct {
		utility    float64
		start, end edge // of its last span
		before     int  // the plan for what precedes that span
	}
	plans := make([]plan, len(ends)+1)
	for i, end := range ends {
		plans[i+1] = plans[i]
		first := sort.Search(len(starts), func(s int) bool { return end.at-starts[s].at <= longest })
		for _, start := range starts[first:] {
			if end.at-start.at < shortest {
				break
			}
			before := sort.Search(i, func(e int) bool { return ends[e].at > start.at })
			utility := plans[before].utility + math.Pow(t.score(start, end, length), 3)
			if utility > plans[i+1].utility {
				plans[i+1] = plan{utility, start, end, before}
			}
		}
	}
	var spans []*Span
	for p := plans[len(ends)]; p.utility > 0; p = plans[p.before] {
		spans = append(spans, &Span{
			Start: p.start.at, End: p.end.at, Score: t.score(p.start, p.end, length), Why: t.why(p.start, p.end),
		})
	}
	slices.Reverse(spans)
	return spans
}

// score is mostly a span's share of speech, less something for poor edges and for its length being off.
func (t *timeline) score(start, end edge, length time.Duration) float64 {
	speech := 0.1 + 0.9*t.speechShare(start.at, end.at)
	edges := 0.7 + 0.15*(start.quality+end.quality)
	fit := 1 - (end.at-start.at-length).Abs().Seconds()/length.Seconds()
	return speech * edges * fit
}

func (t *timeline) why(start, end edge) string {
	percent := 100 * t.speechShare(start.at, end.at)
	speech := "no sound track"
	switch {
	case len(t.spoken) > 0:
		speech = fmt.Sprintf("%.0f%% speech by its captions", percent)
	case t.hasAudio:
		speech = fmt.Sprintf("%.0f%% speech by its sound", percent)
	}
	shots := 1
	for _, at := range t.shots {
		if start.at < at && at < end.at {
			shots++
		}
	}
	return fmt.Sprintf("%s; %s; starts %s; ends %s", speech, plural.Count(shots, "shot"), start.why, end.why)
}
