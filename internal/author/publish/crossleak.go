package publish

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// This file finds withheld spans and captions in other places than their own items.

func (p *publication) formOf(item release.Item) release.Answer {
	for _, task := range p.tasks {
		if task.Name == item.Task {
			return task.AnswerOf(item)
		}
	}
	return release.Answer{}
}

func (p *publication) spansOf(item release.Item) []release.Span {
	return item.AnswerSpans(p.formOf(item))
}

var decimalNumber = regexp.MustCompile(`\d+(?:\.\d+)?`)

// containsSpan looks for a span's start and then its end, to a tenth of a second, as in v7_24.3_30.4.
func containsSpan(text string, spans []release.Span) bool {
	numbers := decimalNumber.FindAllString(text, -1)
	is := func(number string, seconds float64) bool {
		x, _ := strconv.ParseFloat(number, 64) // the pattern admits only numbers
		return math.Abs(x-seconds) < 0.1
	}
	for i := 1; i < len(numbers); i++ {
		if slices.ContainsFunc(spans, func(s release.Span) bool { return is(numbers[i-1], s.Start) && is(numbers[i], s.End) }) {
			return true
		}
	}
	return false
}

// noteOwnClipEnds warns where most of a task's withheld times are where their own clips end. A benchmark that shows
// only the video up to its evidence may mean that.
func (p *publication) noteOwnClipEnds(rel *release.Release, task release.Task) {
	withheld, given := 0, 0
	for item := range rel.Items() {
		clip := rel.FindClip(item.ClipID)
		if item.Task != task.Name || clip == nil || !p.withholdsItem(item) {
			continue
		}
		var times []float64
		switch task.AnswerOf(item).Kind {
		case release.Number:
			for _, text := range item.Gold {
				x, _ := strconv.ParseFloat(text, 64) // the release has read it as one
				times = append(times, x)
			}
		case release.Spans, release.Grounded:
			for _, span := range p.spansOf(item) {
				times = append(times, span.End)
			}
		default:
			continue
		}
		isEnd := func(x float64) bool {
			return min(math.Abs(x-clip.End.Seconds()), math.Abs(x-(clip.End-clip.Start).Seconds())) < 0.05
		}
		if withheld++; slices.ContainsFunc(times, isEnd) {
			given++
		}
	}
	if 2*given > withheld {
		p.note("The published end of its own clip is the withheld number, or the end of the withheld span, of %s of "+
			"task %s.", plural.Count(given, "item"), task.Name)
	}
}

// checkOtherItems finds the withheld answers that other questions about the video give: a caption that is the
// sentence to find in it, or a span that is the clip of a question. A few may be chance.
func (p *publication) checkOtherItems(rel *release.Release) error {
	if len(p.WithholdGold) == 0 {
		return nil
	}
	byVideo := map[string][]release.Item{}
	for item := range rel.Items() {
		if clip := rel.FindClip(item.ClipID); clip != nil {
			byVideo[clip.Video()] = append(byVideo[clip.Video()], item)
		}
	}
	for _, task := range p.tasks {
		p.noteOwnClipEnds(rel, task)
		var leaking []string
		withheld := 0
		for item := range rel.Items() {
			clip := rel.FindClip(item.ClipID)
			if item.Task != task.Name || clip == nil || !p.withholdsItem(item) {
				continue
			}
			spans, isCaption := p.spansOf(item), task.AnswerOf(item).Kind == release.Caption
			if len(spans) == 0 && !isCaption {
				continue
			}
			gives := func(other release.Item) bool {
				isClip := func(span release.Span) bool { return rel.FindClip(other.ClipID).HintsAt(clip, span) }
				return isCaption && containsPhrase(other.Question, item.Gold) ||
					other.ClipID != item.ClipID && slices.ContainsFunc(spans, isClip)
			}
			if withheld++; slices.ContainsFunc(byVideo[clip.Video()], gives) {
				leaking = append(leaking, item.ID)
			}
		}
		if 2*len(leaking) > withheld {
			return fmt.Errorf("nothing was published: the words or clips of other questions give the withheld answer of "+
				"%s in task %s; publish the tasks on different videos, or withhold neither", listOf(leaking), task.Name)
		} else if len(leaking) > 0 {
			p.note("The words or clip of another question give the withheld answer to %s of task %s: %s.",
				plural.Count(len(leaking), "item"), task.Name, listOf(leaking))
		}
	}
	return nil
}
