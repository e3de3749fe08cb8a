package scout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/media"
)

// A timeline is what is known of each moment of one video.
type timeline struct {
	length  time.Duration
	shots   []time.Duration
	defects map[Defect][]media.Stretch // those to avoid
	pauses  []media.Stretch

	// spoken is the captions' words, or lines where words have no times, merged where they overlap.
	spoken   []media.Stretch
	hasAudio bool
	// speech[i] is how many steps of speech come before step i.
	speech []float64
}

const (
	step = media.LevelStep
	// minPause is longer than the gaps within a phrase.
	minPause = 250 * time.Millisecond
	// maxPauseInSpeech is the longest pause that still counts as speech.
	maxPauseInSpeech = time.Second
)

func newTimeline(length time.Duration, found *media.Detection, words *transcript.Transcript, allow []Defect) *timeline {
	t := &timeline{
		length: length, shots: found.ShotChanges, hasAudio: len(found.Levels) > 0,
		defects: map[Defect][]media.Stretch{Black: found.Black, Frozen: found.Frozen, Silent: found.Silent},
	}
	for _, d := range allow {
		delete(t.defects, d)
	}
	speech := make([]float64, length/step+1)
	if words != nil {
		t.addCaptions(words, speech)
	}
	if len(t.spoken) == 0 {
		t.pauses = findPauses(found.Levels, speech)
	} else {
		// Where nothing is said, the audio still tells a quiet moment from a loud one.
		t.pauses = append(t.pauses, findPauses(found.Levels, make([]float64, len(speech)))...)
	}
	t.speech = make([]float64, len(speech)+1)
	for i, share := range speech {
		t.speech[i+1] = t.speech[i] + share
	}
	return t
}

// soundNote matches what captions say of sound that is not speech, such as [Music].
var soundNote = regexp.MustCompile(`\[[^\]]*\]|[♪♫]|>>`)

func (t *timeline) addCaptions(words *transcript.Transcript, speech []float64) {
	for _, u := range words.Utterances() {
		if strings.TrimSpace(soundNote.ReplaceAllString(u.Text, "")) == "" {
			continue
		}
		if n := len(t.spoken); n > 0 && u.Start < t.spoken[n-1].End {
			t.spoken[n-1].End = max(t.spoken[n-1].End, u.End)
		} else {
			t.spoken = append(t.spoken, media.Stretch{Start: u.Start, End: u.End})
		}
	}
	var ended time.Duration
	for _, s := range t.spoken {
		if s.Start-ended >= minPause {
			t.pauses = append(t.pauses, media.Stretch{Start: ended, End: s.Start})
		}
		if s.Start-ended <= maxPauseInSpeech {
			s.Start = ended
		}
		fill(speech, s, 1)
		ended = s.End
	}
	if len(t.spoken) > 0 && ended < t.length {
		t.pauses = append(t.pauses, media.Stretch{Start: ended, End: t.length})
	}
}

func fill(speech []float64, s media.Stretch, share float64) {
	for i := int(s.Start / step); i < min(int(s.End/step), len(speech)); i++ {
		speech[i] = share
	}
}

// Levels, in dB.
const (
	belowSpeech = 20 // a pause is this far below the loud tenth of the video,
	aboveNoise  = 4  // or about as quiet as its quietest twentieth,
	minDrop     = 10 // but at least this far below
	syllables   = 8  // speech rises and falls by this much within a second
)

// steadyShare is what a steady sound counts for: music, a hum, or speech under loud noise.
const steadyShare = 0.25

// findPauses finds the pauses in the audio, and sets in speech how speech-like each step is.
func findPauses(levels []int8, speech []float64) (pauses []media.Stretch) {
	// Dead silence says nothing of how loud the room or the speakers are.
	const deadSilence = -70
	sorted := slices.Sorted(slices.Values(levels))
	live, _ := slices.BinarySearch(sorted, deadSilence)
	if live == len(sorted) {
		return nil
	}
	loud, noise := sorted[live+(len(sorted)-live)*9/10], sorted[len(sorted)/20]
	threshold := min(max(loud-belowSpeech, noise+aboveNoise), loud-minDrop)

	const around = int(time.Second / step / 2)
	for i := range min(len(levels), len(speech)) {
		near := levels[max(i-around, 0):min(i+around+1, len(levels))]
		if speech[i] = steadyShare; slices.Max(near)-slices.Min(near) >= syllables {
			speech[i] = 1
		}
	}
	for i := 0; i < len(levels); i++ {
		quiet := media.Stretch{Start: time.Duration(i) * step}
		for i < len(levels) && levels[i] < threshold {
			i++
		}
		quiet.End = time.Duration(i) * step
		if quiet.End-quiet.Start >= minPause {
			pauses = append(pauses, quiet)
		}
		if quiet.End-quiet.Start > maxPauseInSpeech {
			fill(speech, quiet, 0)
		}
	}
	return pauses
}

// speechShare is how much of a span has speech, from 0 to 1.
func (t *timeline) speechShare(start, end time.Duration) float64 {
	from, to := start/step, end/step
	return (t.speech[to] - t.speech[from]) / float64(max(to-from, 1))
}

// splitsWords reports whether a cut at this time would fall inside a word, or a line whose words have
// no times.
func (t *timeline) splitsWords(at time.Duration) bool {
	i := sort.Search(len(t.spoken), func(i int) bool { return t.spoken[i].End > at })
	return i < len(t.spoken) && t.spoken[i].Start < at
}

// usable is the stretches between the defects, and the edges that start and end each.
func (t *timeline) usable() (stretches [][2]edge) {
	type flaw struct {
		media.Stretch
		kind Defect
	}
	var flaws []flaw
	for _, kind := range defects {
		for _, s := range t.defects[kind] {
			flaws = append(flaws, flaw{s, kind})
		}
	}
	slices.SortStableFunc(flaws, func(a, b flaw) int { return cmp.Compare(a.Start, b.Start) })
	from := edge{0, atPause, "at the video's start"}
	for _, f := range flaws {
		if f.Start > from.at {
			to := edge{min(f.Start, t.length), atPause, "before a " + string(f.kind) + " stretch"}
			stretches = append(stretches, [2]edge{from, to})
		}
		if f.End > from.at {
			from = edge{f.End, atPause, "after a " + string(f.kind) + " stretch"}
		}
	}
	return append(stretches, [2]edge{from, {t.length, atPause, "at the video's end"}})
}

// explainNoSpans explains a video without spans.
func (t *timeline) explainNoSpans(length time.Duration) string {
	shortest, _ := lengthsNear(length)
	if t.length < shortest {
		return fmt.Sprintf("no span was found: the video is only %.1f s long; lower %s",
			t.length.Seconds(), optionLength)
	}
	var shares []string
	for _, kind := range defects {
		var total time.Duration
		for _, s := range t.defects[kind] {
			total += min(s.End, t.length) - s.Start
		}
		if total > 0 {
			shares = append(shares, fmt.Sprintf("%.0f%% %s", 100*total.Seconds()/t.length.Seconds(), kind))
		}
	}
	if len(shares) == 0 {
		return fmt.Sprintf("no span was found: each would start or end inside a caption line; try another %s",
			optionLength)
	}
	return fmt.Sprintf("no span was found: the video is %s; lower %s, or accept these with %s",
		strings.Join(shares, ", "), optionLength, optionAllow)
}
