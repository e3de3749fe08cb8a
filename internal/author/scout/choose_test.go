package scout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func ms(n int) time.Duration { return time.Duration(n) * time.Millisecond }

// talking is the levels of a voice that stops during pauses, or of a steady hum where it is not heard.
func talking(length time.Duration, heard func(time.Duration) bool, pauses []media.Stretch) []int8 {
	levels := make([]int8, length/step)
	for i := range levels {
		at := time.Duration(i) * step
		switch {
		case slices.ContainsFunc(pauses, func(p media.Stretch) bool { return p.Start <= at && at < p.End }):
			levels[i] = -48
		case heard(at) && i%4 == 0:
			levels[i] = -32
		default:
			levels[i] = -20
		}
	}
	return levels
}

func TestSpansKeepEveryRule(t *testing.T) {
	const length, wanted = 10 * time.Minute, 30 * time.Second
	for seed := range uint64(20) {
		dice := rand.New(rand.NewPCG(seed, 1))
		stretches := func(n int) (all []media.Stretch) {
			for range n {
				at := ms(dice.IntN(590_000))
				all = append(all, media.Stretch{Start: at, End: at + ms(500+dice.IntN(9000))})
			}
			return all
		}
		found := &media.Detection{Black: stretches(2), Frozen: stretches(2), Silent: stretches(1)}
		for at := ms(dice.IntN(9000)); at < length; at += time.Duration(30+dice.IntN(300)) * 1001 * time.Second / 30000 {
			found.ShotChanges = append(found.ShotChanges, at.Round(time.Microsecond))
		}
		var said, pauses []media.Stretch
		var segments []string
		for at := time.Duration(0); at < length-time.Second; {
			word := media.Stretch{Start: at, End: at + ms(150+50*dice.IntN(9))}
			said, at = append(said, word), word.End
			segments = append(segments, fmt.Sprintf(`{"utf8":" w","tOffsetMs":%d}`, word.Start.Milliseconds()))
			if dice.IntN(10) == 0 {
				pauses, at = append(pauses, media.Stretch{Start: at, End: at + ms(800)}), at+ms(800)
			}
		}
		found.Levels = talking(length, func(time.Duration) bool { return true }, pauses)
		words, err := transcript.Parse([]byte(`{"events":[{"segs":[` + strings.Join(segments, ",") + `]}]}`))
		if err != nil {
			t.Fatal(err)
		}

		spans := newTimeline(length, found, words, nil).choose(wanted)
		if len(spans) < 10 {
			t.Errorf("seed %d: only %d spans", seed, len(spans))
		}
		for i, s := range spans {
			overlaps := func(other media.Stretch) bool { return other.Start < s.End && s.Start < other.End }
			splits := func(w media.Stretch) bool {
				return w.Start < s.Start && s.Start < w.End || w.Start < s.End && s.End < w.End
			}
			switch {
			case (s.End - s.Start - wanted).Abs() > wanted/5:
				t.Errorf("seed %d: %+v has the wrong length", seed, s)
			case i > 0 && s.Start < spans[i-1].End:
				t.Errorf("seed %d: %+v overlaps the one before", seed, s)
			case slices.ContainsFunc(slices.Concat(found.Black, found.Frozen, found.Silent), overlaps):
				t.Errorf("seed %d: %+v has a defect", seed, s)
			case slices.ContainsFunc(said, splits):
				t.Errorf("seed %d: %+v splits a word", seed, s)
			}
		}
	}
}

func TestSpeechIsPreferredAndSpansLieBetweenPauses(t *testing.T) {
	const length = 2 * time.Minute
	var pauses []media.Stretch
	for at := ms(7000); at < length; at += ms(7500) {
		pauses = append(pauses, media.Stretch{Start: at, End: at + ms(500)})
	}
	heard := func(at time.Duration) bool { return at >= time.Minute && at < 90*time.Second }
	v := &video{}
	v.Spans = newTimeline(length, &media.Detection{Levels: talking(length, heard, pauses)}, nil, nil).choose(30 * time.Second)
	best := v.nextBest(1)[0]
	if best.Start != ms(59850) || best.End != ms(89850) || len(v.Spans) != 4 {
		t.Errorf("the best of %d is %+v", len(v.Spans), best)
	}
	testenv.Contains(t, best.Why, "100% speech by its sound", "starts at a pause", "ends at a pause")
}

func TestShotChangeIsRoundedIntoTheShot(t *testing.T) {
	found := &media.Detection{ShotChanges: []time.Duration{10_010_010 * time.Microsecond}}
	spans := newTimeline(20*time.Second, found, nil, nil).choose(10 * time.Second)
	if len(spans) != 2 || spans[0].End != ms(10010) || spans[1].Start != ms(10011) {
		t.Fatalf("%+v", spans)
	}
}

func TestFootageWithoutEdgesIsStillUsedAndSaysSo(t *testing.T) {
	found := &media.Detection{Frozen: []media.Stretch{{End: time.Minute}}}
	frozen := newTimeline(time.Minute, found, nil, nil)
	if spans := frozen.choose(30 * time.Second); len(spans) > 0 {
		t.Errorf("%+v", spans[0])
	}
	testenv.Contains(t, frozen.explainNoSpans(30*time.Second), "100% frozen")
	spans := newTimeline(time.Minute, found, nil, []Defect{Frozen}).choose(30 * time.Second)
	if len(spans) != 2 {
		t.Fatalf("%+v", spans)
	}
	testenv.Contains(t, spans[0].Why, "no sound track", "no pause or shot change is near")
}
