package pivots

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// The recipe of Task 2's distractors.
var distractorOffsets = []time.Duration{-10 * time.Second, -5 * time.Second, 5 * time.Second, 10 * time.Second}

// minGap is how far a replaced distractor stays from the other options.
const minGap = time.Second

// A Recipe is an author's choices in making Task 2 and 3 items.
type Recipe struct {
	Seed      int64
	TimeOrder bool // Task 2's options are not shuffled
}

// A Draft is the file of one task, made from Task 1 records.
type Draft struct {
	Name  string
	Data  []byte
	Items int
	// Skipped has, by reason, the place of each score that gave no item.
	Skipped map[string][]release.Position
}

// Why a score gives no item.
var (
	errNoScore    = errors.New("the score is null")
	errNoEvidence = errors.New("no evidence time")
	errShortClip  = errors.New("the clip has no room for five frames 1 s apart")
	errFewCues    = errors.New("fewer than two cues")
	errManyCues   = errors.New("fewer than three cues of the vocabulary are left as distractors")
)

// Candidates makes the files of Tasks 2 and 3 for a valid release from ReadScores. An item depends
// only on the recipe and on its own record.
func Candidates(scores *release.Release, recipe Recipe) ([]Draft, error) {
	b, ok := scores.Benchmark.(*benchmark)
	if !ok {
		return nil, fmt.Errorf("a release of %s has no Task 1 records", scores.Title)
	}
	keyFrames, err := draft(b, keyFrame, recipe.keyFrame)
	if err != nil {
		return nil, err
	}
	causals, err := draft(b, causal, func(q questionJSON, r *rating) (causalJSON, error) { return recipe.causal(q, r, b.cueLetters()) })
	return []Draft{keyFrames, causals}, err
}

func draft[T any](b *benchmark, task int, makeItem func(questionJSON, *rating) (T, error)) (Draft, error) {
	out := Draft{Name: taskFiles[task], Skipped: map[string][]release.Position{}}
	var lines bytes.Buffer
	enc := json.NewEncoder(&lines)
	enc.SetEscapeHTML(false)
	for _, p := range b.pairs {
		for d := range p.ratings {
			var item T
			var skip error
			switch r := &p.ratings[d]; {
			case !r.scored:
				skip = errNoScore
			case !r.timed:
				skip = errNoEvidence
			default:
				item, skip = makeItem(p.question(d), r)
			}
			if skip != nil {
				out.Skipped[skip.Error()] = append(out.Skipped[skip.Error()], p.pos)
				continue
			}
			start := lines.Len()
			if err := enc.Encode(item); err != nil {
				return out, err
			}
			if found := b.schemas[task].Check(records.Record{Pos: p.pos, Data: lines.Bytes()[start : lines.Len()-1]}); len(found) > 0 {
				return out, fmt.Errorf("the release's schema for task %d refuses the item made from %s; change the schema, or remove it to use benchcut's", task+1, found[0])
			}
			out.Items++
		}
	}
	out.Data = lines.Bytes()
	return out, nil
}

// question is the start of an item about one of the pair's scores.
func (p *pair) question(d int) questionJSON {
	video := videoJSON{ID: p.clip.ID, Source: p.clip.Source, Start: (*release.Seconds)(&p.clip.Start), End: (*release.Seconds)(&p.clip.End)}
	if !p.withheld {
		video.YouTubeID.text = p.clip.YouTubeID
	}
	return questionJSON{
		headingJSON: headingJSON{ID: p.id + "__" + dimensionKey(d), Video: video, Subject: p.subject, Target: p.target},
		Dimension:   dimensionKey(d), Score: new(float64(p.ratings[d].score)),
	}
}

// random gives each item a stream of its own, so that no other record can move it.
func (c Recipe) random(itemID string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", c.Seed, itemID))))
}

func shuffled[T any](random *rand.Rand, values []T) []T {
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

func (c Recipe) keyFrame(q questionJSON, r *rating) (keyFrameJSON, error) {
	random := c.random(q.ID)
	times := frameOptions(random, r.at, (*q.Video.End - *q.Video.Start).Duration())
	if times == nil {
		return keyFrameJSON{}, errShortClip
	}
	if !c.TimeOrder {
		shuffled(random, times)
	}
	item := keyFrameJSON{questionJSON: q, Answer: release.Letter(slices.Index(times, r.at))}
	for _, at := range times {
		item.Options = append(item.Options, new(release.Seconds(at)))
	}
	return item, nil
}

// A replacement is a whole number of these, as the published times are.
const replacementStep = 100 * time.Millisecond

// frameOptions gives the evidence time and its distractors in time order, or nil if they do not fit.
func frameOptions(random *rand.Rand, evidence, length time.Duration) []time.Duration {
	times := []time.Duration{evidence}
	for _, offset := range distractorOffsets {
		if at := evidence + offset; at >= 0 && at < length {
			times = append(times, at)
		}
	}
	if slices.Sort(times); capacity(times, length) < optionCount {
		return nil
	}
	for len(times) < optionCount {
		at := time.Duration(random.Int64N(int64(roundUp(length)/replacementStep))) * replacementStep
		crowds := slices.ContainsFunc(times, func(other time.Duration) bool { return (at - other).Abs() < minGap })
		// In a short clip, one choice can leave no room for the next.
		if more := slices.Sorted(slices.Values(append(times, at))); !crowds && capacity(more, length) >= optionCount {
			times = more
		}
	}
	return times
}

func roundUp(t time.Duration) time.Duration {
	return (t + replacementStep - 1).Truncate(replacementStep)
}

// capacity is the most options that a clip can hold, these sorted ones among them.
func capacity(times []time.Duration, length time.Duration) int {
	n, first := len(times), time.Duration(0)
	fill := func(last time.Duration) {
		if last >= first {
			n += int(min((last-first)/minGap, optionCount)) + 1
		}
	}
	for _, at := range times {
		fill(at - minGap)
		first = roundUp(at + minGap)
	}
	fill(length - 1)
	return n
}

func (c Recipe) causal(q questionJSON, r *rating, vocabulary []string) (causalJSON, error) {
	named := distinct(r.cues)
	others := slices.DeleteFunc(vocabulary, func(cue string) bool { return slices.Contains(named, cue) })
	if len(named) < answerCues {
		return causalJSON{}, errFewCues
	}
	if len(others) < optionCount-answerCues {
		return causalJSON{}, errManyCues
	}
	q.ID += cuesSuffix
	random := c.random(q.ID)
	options := slices.Concat(shuffled(random, named)[:answerCues], shuffled(random, others)[:optionCount-answerCues])
	item := causalJSON{questionJSON: q, At: new(release.Seconds(r.at)), Options: shuffled(random, options), Rationale: r.rationale}
	for i, cue := range item.Options {
		if slices.Contains(named, cue) {
			item.Answer = append(item.Answer, release.Letter(i))
		}
	}
	return item, nil
}
