package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

var spanCredits = []release.Credit{release.IoU, release.IoP, release.SetIoU, release.AveragePrecision}

// A spanGuesser answers with spans that ignore the question.
type spanGuesser struct {
	metric release.Metric
	latest float64 // the last end of any gold span, which stands in for a length that is not known
}

// spanChecks tries the spans that need no video.
func (t *task) spanChecks() []*Check {
	items := t.ofKind(release.Spans, release.Grounded)
	g := spanGuesser{metric: t.metricAmong(spanCredits...)}
	for _, it := range items {
		for _, span := range metric.SpansOf(it.Gold) {
			g.latest = max(g.latest, span.End)
		}
	}
	scored, solves := fmt.Sprintf(" It is scored by %s.", g.metric.Key), shortcut
	if len(t.ofKind(release.Grounded)) > 0 {
		scored, solves = fmt.Sprintf(" Only the span is scored, as in %s.", g.metric.Key), tendency
		g.metric.NeedsChoice = false
	}
	return []*Check{
		crossValidate(items, g.bestConstant, commonestAnswerVariance).measure(Check{
			Name: "constant-span", Task: t.Name, kind: solves,
			Message: "Give the one span, in seconds or as a share of the clip, that does best in the other videos." + scored,
			Advice:  "Cut the clips so that a moment is as likely to be anywhere in them, or report this score too.",
		}),
		g.wholeClip(items).measure(Check{
			Name: "whole-clip", Task: t.Name, kind: solves, Message: "Give the whole clip as the span." + scored,
			Advice: "Ask about moments that are a small part of their clip.",
		}),
	}
}

// A constantSpan is in seconds or, if relative, in shares of a clip's length.
type constantSpan struct {
	start, end float64
	relative   bool
}

func (g spanGuesser) lengthOf(it *item) float64 { return cmp.Or(it.length, g.latest) }

func (g spanGuesser) earns(it *item, c constantSpan, gold []string) float64 {
	if c.relative {
		c.start, c.end = c.start*g.lengthOf(it), c.end*g.lengthOf(it)
	}
	return it.earns(g.metric, []string{release.Span{Start: c.start, End: c.end}.String()}, gold)
}

// candidates are the spans between any two deciles of the gold's times.
func (g spanGuesser) candidates(known []*item, relative bool) (all []constantSpan) {
	var times []float64
	for _, it := range known {
		unit := 1.0
		if relative {
			unit = it.length
		}
		if span := metric.SpansOf(it.Gold)[0]; unit > 0 {
			times = append(times, span.Start/unit, span.End/unit)
		}
	}
	if slices.Sort(times); times != nil {
		times = slices.Compact(append(spread(times, 10), times[len(times)-1]))
	}
	for i, start := range times {
		for _, end := range times[i+1:] {
			all = append(all, constantSpan{start, end, relative})
		}
	}
	return all
}

func (g spanGuesser) bestConstant(known, asked []*item) (outcomes []outcome) {
	const learnedFrom = 500 // more would take long, and hardly find a better span
	known = spread(known, learnedFrom)
	var best constantSpan
	most := 0.0
	for _, c := range slices.Concat(g.candidates(known, false), g.candidates(known, true)) {
		var sum float64
		for _, it := range known {
			sum += g.earns(it, c, it.Gold)
		}
		if sum > most {
			best, most = c, sum
		}
	}
	for n, it := range asked {
		outcomes = append(outcomes, it.outcome(g.earns(it, best, it.Gold), g.ifMoved(it, best, n)))
	}
	return outcomes
}

// ifMoved is what a span would earn if the gold were as likely to lie anywhere in its clip. The places that are tried
// differ with n, so that they favour no span.
func (g spanGuesser) ifMoved(it *item, c constantSpan, n int) (mean float64) {
	const places = 16
	spans := metric.SpansOf(it.Gold)
	first, last := math.Inf(1), math.Inf(-1)
	for _, span := range spans {
		first, last = min(first, span.Start), max(last, span.End)
	}
	room := max(0, g.lengthOf(it)-(last-first))
	_, offset := math.Modf(float64(n) * math.Phi)
	for place := range places {
		shift := room*(float64(place)+offset)/places - first
		var moved []string
		for _, span := range spans {
			moved = append(moved, release.Span{Start: span.Start + shift, End: span.End + shift}.String())
		}
		mean += g.earns(it, c, moved) / places
	}
	return mean
}

// wholeClip is tried where a clip's length is known. By chance, one gives a span between any two tenths of the clip.
func (g spanGuesser) wholeClip(items []*item) (tr trial) {
	const steps, pairs = 10, 10 * 11 / 2
	for _, it := range items {
		if it.length == 0 {
			continue
		}
		var chance float64
		for start := range steps {
			for end := start + 1; end <= steps; end++ {
				chance += g.earns(it, constantSpan{float64(start) / steps, float64(end) / steps, true}, it.Gold) / pairs
			}
		}
		tr.outcomes = append(tr.outcomes, it.outcome(g.earns(it, constantSpan{0, 1, true}, it.Gold), chance))
	}
	return tr
}
