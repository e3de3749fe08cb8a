package pivots

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// distractorOffsets are the paper's rule for Task 2: how far distractors are from the evidence frame.
var distractorOffsets = []time.Duration{-10 * time.Second, -5 * time.Second, 5 * time.Second, 10 * time.Second}

// minGap is how far a replaced distractor stays from the other options.
const minGap = time.Second

// CandidateOptions are an author's choices in making Task 2 and 3 items.
type CandidateOptions struct {
	Seed      int64
	TimeOrder bool // Task 2's options are not shuffled
	// Balanced leaves the paper's rules for ones that give no answer away: the evidence frame is
	// equally often first to last in time, and cues are distractors in proportion to how often they
	// are right. An item then depends on the other records too.
	Balanced bool
}

// A TaskFile is the file of one task, made from Task 1 records.
type TaskFile struct {
	Name  string
	Data  []byte
	Items int
	// Skipped has, by reason, the place of each score that gave no item.
	Skipped map[string][]release.Position
	// Release has these items and no others, for an audit. They have no question text.
	Release *release.Release
}

// Why a score gives no item.
var (
	errNoScore    = errors.New("the score is null")
	errNoEvidence = errors.New("no evidence time")
	errShortClip  = errors.New("the clip has no room for five frames 1 s apart")
	errFewCues    = errors.New("fewer than two cues")
	errManyCues   = errors.New("fewer than three cues of the vocabulary are left as distractors")
	errEdge       = errors.New("too many evidence frames are at the start or end of their clips to balance the answers")
	errCommonCue  = errors.New("one of its cues is the right answer too often to balance")
)

// A candidate is one score on its way to being an item of one task.
type candidate struct {
	questionJSON
	*rating
	pos    release.Position
	random *rand.Rand
	skip   error

	times          []time.Duration // Task 2's options, in time order
	right, options []string        // Task 3's cues
}

func (c *candidate) length() time.Duration { return (*c.Video.End - *c.Video.Start).Duration() }

// Candidates makes the files of Tasks 2 and 3 for a valid release from ReadScores. Unless Balanced
// is set, an item depends only on the options and on its own record.
func Candidates(scores *release.Release, opts CandidateOptions) ([]TaskFile, error) {
	b, ok := scores.Benchmark.(*benchmark)
	if !ok {
		return nil, fmt.Errorf("a release of %s has no Task 1 records", scores.Title)
	}
	frames, cues := b.candidates(opts, ""), b.candidates(opts, cuesSuffix)
	vocabulary := b.rubric.CueKeys()
	for _, c := range usable(cues) {
		c.drawCues(vocabulary)
	}
	if opts.Balanced {
		balanceFrames(usable(frames))
		balanceCues(usable(cues), vocabulary)
	} else {
		for _, c := range usable(frames) {
			if c.times = frameOptions(c.random, c.at, c.length()); c.times == nil {
				c.skip = errShortClip
			}
		}
	}
	keyFrames, err := taskFile(scores, keyFrame, frames, opts.keyFrame, (*reader).addKeyFrame)
	if err != nil {
		return nil, err
	}
	causals, err := taskFile(scores, causal, cues, (*candidate).causal, (*reader).addCausal)
	return []TaskFile{keyFrames, causals}, err
}

// candidates lists every score, for the task whose ids end in suffix.
func (b *benchmark) candidates(opts CandidateOptions, suffix string) (all []*candidate) {
	for _, p := range b.pairs {
		for d := range p.ratings {
			c := &candidate{rating: &p.ratings[d], pos: p.pos}
			switch {
			case !c.scored:
				c.skip = errNoScore
			case !c.timed:
				c.skip = errNoEvidence
			default:
				c.questionJSON = p.question(b.rubric.key(d), c.score)
				c.ID += suffix
				c.random = opts.random(c.ID)
				if opts.Balanced {
					c.Provenance = strings.TrimPrefix(p.provenanceOf(c.Dimension)+"; "+balancedMark, "; ")
				}
			}
			all = append(all, c)
		}
	}
	return all
}

func usable(all []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.skip != nil })
}

func taskFile[T any](
	scores *release.Release, task int, all []*candidate, makeItem func(*candidate) T,
	add func(*reader, heading, *T) bool,
) (TaskFile, error) {
	b := scores.Benchmark.(*benchmark)
	made := reader{benchmark: &benchmark{rubric: b.rubric, unworded: true}}
	out := TaskFile{Name: taskFiles[task], Skipped: map[string][]release.Position{}}
	out.Release = &release.Release{Kind: kind, Title: scores.Title, Clips: scores.Clips, Benchmark: made.benchmark}
	for _, c := range all {
		if c.skip != nil {
			out.Skipped[c.skip.Error()] = append(out.Skipped[c.skip.Error()], c.pos)
			continue
		}
		item := makeItem(c)
		line, err := jsonfile.Lines([]T{item})
		if err != nil {
			return out, err
		}
		if found := b.schemas[task].Check(records.Record{Pos: c.pos, Data: bytes.TrimSpace(line)}); len(found) > 0 {
			return out, fmt.Errorf("the release's schema for task %d refuses the item made from %s; "+
				"change the schema, or remove it to use benchcut's", task+1, found[0])
		}
		out.Data = append(out.Data, line...)
		out.Items++
		clip := &release.Clip{ID: c.Video.ID, Source: c.Video.Source}
		add(&made, heading{id: c.ID, clip: clip, subject: c.Subject, target: c.Target, pos: c.pos}, &item)
	}
	return out, nil
}

// question is the start of an item about one of the pair's scores.
func (p *pair) question(key string, score int8) questionJSON {
	video := videoJSON{
		ID: p.clip.ID, Source: p.clip.Source, URL: p.url, LocalFile: p.localFile,
		Start: (*release.Seconds)(&p.clip.Start), End: (*release.Seconds)(&p.clip.End),
	}
	if !p.withheld {
		video.YouTubeID.text = p.clip.YouTubeID
	}
	return questionJSON{
		headingJSON: headingJSON{ID: p.id + "__" + key, Video: video, Subject: p.subject, Target: p.target},
		Dimension:   key, Score: new(float64(score)),
	}
}

// random gives each item a stream of its own, so that no other record can move it.
func (o CandidateOptions) random(itemID string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", o.Seed, itemID))))
}

func shuffled[T any](random *rand.Rand, values []T) []T {
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

func (o CandidateOptions) keyFrame(from *candidate) keyFrameJSON {
	if !o.TimeOrder {
		shuffled(from.random, from.times)
	}
	item := keyFrameJSON{questionJSON: from.questionJSON, Answer: release.Letter(slices.Index(from.times, from.at))}
	for _, at := range from.times {
		item.Options = append(item.Options, new(release.Seconds(at)))
	}
	return item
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

// drawCues takes two of the score's cues and three of the others, all equally likely.
func (c *candidate) drawCues(vocabulary []string) {
	named, others := distinct(c.cues), c.unnamed(vocabulary)
	switch {
	case len(named) < answerCues:
		c.skip = errFewCues
	case len(others) < wrongCues:
		c.skip = errManyCues
	default:
		c.right = shuffled(c.random, named)[:answerCues]
		c.options = slices.Concat(c.right, shuffled(c.random, others)[:wrongCues])
	}
}

const wrongCues = optionCount - answerCues

// unnamed lists the cues that can be the score's distractors.
func (c *candidate) unnamed(vocabulary []string) []string {
	return slices.DeleteFunc(slices.Clone(vocabulary), func(cue string) bool { return slices.Contains(c.cues, cue) })
}

func (c *candidate) causal() causalJSON {
	item := causalJSON{
		questionJSON: c.questionJSON, At: new(release.Seconds(c.at)),
		Options: shuffled(c.random, c.options), Rationale: c.rationale,
	}
	for i, cue := range item.Options {
		if slices.Contains(c.right, cue) {
			item.Answer = append(item.Answer, release.Letter(i))
		}
	}
	return item
}
