package label

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
)

// Pivots is the kind of PIVOTSBench: the relationship of each person in a clip to each other, scored on a Rubric.
const Pivots Kind = "pivots"

// Its types of label. A person's id is their place in the cast, from 1. A score's is those of its two
// people and its dimension, as in "score/1/2/P".
const (
	OfPerson Type = "person"
	OfScore  Type = "score"
)

var pivotsKind = kindSpec{
	types: []Type{OfPerson, OfScore}, encode: encodePairs, required: scoreKeys, derived: "data/task[23]_*.jsonl",
}

// A Rubric has the scale, the dimensions and the cues of scores.
type Rubric = pivots.Rubric

// HasRubric reports whether labels are scores on a rubric's scale.
func (k Kind) HasRubric() bool { return k == Pivots }

// DefaultRubric is nil for a kind that has no rubric.
func (k Kind) DefaultRubric() *Rubric {
	if !k.HasRubric() {
		return nil
	}
	return pivots.DefaultRubric()
}

// ReadRubric reads and checks a rubric file.
func (k Kind) ReadRubric(path string) (*Rubric, error) {
	if !k.HasRubric() {
		return nil, option.Errorf("the pipeline %s takes no rubric", k)
	}
	return pivots.ReadRubric(path)
}

// A Person is one of a clip's cast, named by what one sees.
type Person struct {
	Name       string     `json:"name"`
	Provenance Provenance `json:"provenance,omitzero"`
}

// A Pair is Subject's relationship to Target. Both are names of the cast.
type Pair struct {
	Subject string `json:"subject"`
	Target  string `json:"target"`
	// Scores are by the rubric's dimension keys. One that is absent is null in a release.
	Scores map[string]*Score `json:"scores"`
}

// A Score is a pair's rating on one dimension, and the evidence for it.
type Score struct {
	Value *int `json:"score"` // nil until a rater has chosen it
	// At is the evidence frame, from the clip's start; nil where no one frame shows it.
	At         *release.Seconds `json:"timestamp_sec"`
	Cues       []string         `json:"cues"` // keys of the rubric's cues
	Rationale  string           `json:"rationale"`
	Provenance Provenance       `json:"provenance,omitzero"`
}

// A ratedScore is a Score under the JSON keys of a ratings file. Each converts to the other.
type ratedScore struct {
	Value      *int             `json:"value,omitempty"`
	At         *release.Seconds `json:"at_sec,omitempty"`
	Cues       []string         `json:"cues,omitempty"`
	Rationale  string           `json:"rationale,omitempty"`
	Provenance Provenance       `json:"-"`
}

// Answer is the score as an answer, with its cues sorted and no provenance.
func (s Score) Answer() Answer {
	s.Cues, s.Provenance = slices.Sorted(slices.Values(s.Cues)), Provenance{}
	return Answer{Score: (*ratedScore)(&s)}
}

func (s *Score) check(rubric *Rubric, length release.Seconds) error {
	if s == nil || s.Value == nil {
		return errors.New("the score is missing; choose one")
	}
	if scale := rubric.Scale; *s.Value < scale.Min || *s.Value > scale.Max {
		return fmt.Errorf("the score is %d, expected %d to %d", *s.Value, scale.Min, scale.Max)
	}
	// A still is named by its millisecond.
	if s.At != nil && (*s.At < 0 || s.At.Duration().Round(time.Millisecond) >= length.Duration()) {
		return fmt.Errorf("the time %s s is outside the clip, expected at least 0 and less than %s", s.At, length)
	}
	for i, cue := range s.Cues {
		if _, known := rubric.Cues[cue]; !known {
			return fmt.Errorf("there is no cue %s, expected one of %s",
				records.Quote(cue), strings.Join(rubric.CueKeys(), ", "))
		}
		if slices.Contains(s.Cues[:i], cue) {
			return fmt.Errorf("cue %s is named twice", records.Quote(cue))
		}
	}
	return nil
}

// CastNames lists the names of the clip's people.
func (c *Clip) CastNames() []string {
	names := make([]string, len(c.Cast))
	for i, person := range c.Cast {
		names[i] = person.Name
	}
	return names
}

// SameText reports whether two texts differ only in case, spacing and punctuation.
func SameText(a, b string) bool { return pivots.Slug(a) == pivots.Slug(b) }

// NameID is an id for a person whom a rater added. It is the same for names that are the SameText.
func NameID(name string) string { return "+" + url.PathEscape(pivots.Slug(name)) }

// CheckCast checks that each person has a unique name.
func CheckCast(names []string) error {
	if slices.ContainsFunc(names, blank) {
		return errors.New("a person of the cast has no name")
	}
	if name, found := repeated(names, pivots.Slug); found {
		return fmt.Errorf("two people of the cast are called %s", records.Quote(name))
	}
	return nil
}

// CheckPair checks a pair against the clip's cast and length, and the rubric.
func (c *Clip) CheckPair(p Pair, rubric *Rubric) error {
	for _, name := range []string{p.Subject, p.Target} {
		if !slices.Contains(c.CastNames(), name) {
			return fmt.Errorf("%s is not in the cast, which is %q", records.Quote(name), c.CastNames())
		}
	}
	if p.Subject == p.Target {
		return fmt.Errorf("%s is both the subject and the target", records.Quote(p.Subject))
	}
	keys := rubric.Keys()
	for _, key := range slices.Sorted(maps.Keys(p.Scores)) {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("there is no dimension %s, expected one of %s",
				records.Quote(key), strings.Join(keys, ", "))
		}
		if err := p.Scores[key].check(rubric, c.Video.Length()); err != nil {
			return fmt.Errorf("%s towards %s, on %s: %w", records.Quote(p.Subject), records.Quote(p.Target), key, err)
		}
	}
	return nil
}

func (c *Clip) checkPairs(h Header) error {
	if len(c.Pairs) > 0 && h.Rubric == nil {
		return fmt.Errorf("the clip has scores, which the pipeline %s does not make", h.Kind)
	}
	if err := CheckCast(c.CastNames()); err != nil {
		return err
	}
	seen := map[[2]string]bool{}
	for _, p := range c.Pairs {
		if err := c.CheckPair(p, h.Rubric); err != nil {
			return err
		}
		direction := [2]string{p.Subject, p.Target}
		if seen[direction] {
			return fmt.Errorf("%s is scored towards %s twice", records.Quote(p.Subject), records.Quote(p.Target))
		}
		seen[direction] = true
	}
	return nil
}

type personType struct{ typeDefaults }

func (personType) content(_ string, _ Key, a Answer) []any  { return []any{a.Name} }
func (personType) isValid(_ Header, key Key, _ Answer) bool { return !strings.Contains(key.ID(), "/") }
func (personType) brief(a Answer) string                    { return a.Name }
func (personType) value(a Answer) string                    { return NameID(a.Name) }

func (personType) each(c *Clip, visit visitor) {
	for i, person := range c.Cast {
		visit(OfPerson.Key(strconv.Itoa(i+1)), Answer{Name: person.Name}, &c.Cast[i].Provenance)
	}
}

func (personType) add(c *Clip, sheet Sheet, key Key, p Provenance) {
	c.Cast = append(c.Cast, Person{strings.TrimSpace(sheet[key].Name), p})
}

func (personType) check(_ Header, _ Clip, sheet Sheet, key Key) error {
	name := sheet[key].Name
	for other, answer := range sheet {
		if other != key && other.Type() == OfPerson && !answer.Rejected && SameText(answer.Name, name) {
			return CheckCast([]string{name, name})
		}
	}
	return CheckCast([]string{name})
}

// Pair splits a score's key.
func (k Key) Pair() (subject, target Key, dimension string) {
	first, rest, _ := strings.Cut(k.ID(), "/")
	second, dimension, _ := strings.Cut(rest, "/")
	return OfPerson.Key(first), OfPerson.Key(second), dimension
}

// scoreKeys lists a score for each dimension and each directed pair of the sheet's people.
func scoreKeys(h Header, sheet Sheet) (keys []Key) {
	people := slices.DeleteFunc(slices.Collect(maps.Keys(sheet)), func(key Key) bool { return key.Type() != OfPerson })
	for i, subject := range people {
		for _, target := range slices.Concat(people[:i], people[i+1:]) {
			for _, dimension := range h.Rubric.Keys() {
				keys = append(keys, OfScore.Key(subject.ID(), target.ID(), dimension))
			}
		}
	}
	return keys
}

type scoreType struct{ typeDefaults }

func (scoreType) brief(a Answer) string { return strconv.Itoa(*a.Score.Value) }
func (scoreType) value(a Answer) string { return Score{Value: a.Score.Value}.Answer().String() }

func (scoreType) each(c *Clip, visit visitor) {
	id := func(name string) string { return strconv.Itoa(slices.Index(c.CastNames(), name) + 1) }
	for _, pair := range c.Pairs {
		subject, target := id(pair.Subject), id(pair.Target)
		for _, dimension := range slices.Sorted(maps.Keys(pair.Scores)) {
			score := pair.Scores[dimension]
			visit(OfScore.Key(subject, target, dimension), score.Answer(), &score.Provenance)
		}
	}
}

func (scoreType) add(c *Clip, sheet Sheet, key Key, p Provenance) {
	subjectKey, targetKey, dimension := key.Pair()
	subject, target := strings.TrimSpace(sheet[subjectKey].Name), strings.TrimSpace(sheet[targetKey].Name)
	i := slices.IndexFunc(c.Pairs, func(p Pair) bool { return p.Subject == subject && p.Target == target })
	if i < 0 {
		i = len(c.Pairs)
		c.Pairs = append(c.Pairs, Pair{subject, target, map[string]*Score{}})
	}
	score := Score(*sheet[key].Score)
	score.Provenance = p
	c.Pairs[i].Scores[dimension] = &score
}

// content does not depend on the order of the cues, nor on the people's names.
func (scoreType) content(_ string, key Key, a Answer) []any {
	_, _, dimension := key.Pair()
	return []any{dimension, a.Score.Value, a.Score.At, a.Score.Cues, a.Score.Rationale}
}

func (scoreType) isValid(h Header, key Key, a Answer) bool {
	subject, target, dimension := key.Pair()
	return (a.Rejected || a.Score != nil) && subject != target && slices.Contains(h.Rubric.Keys(), dimension)
}

func (scoreType) check(h Header, c Clip, sheet Sheet, key Key) error {
	return (*Score)(sheet[key].Score).check(h.Rubric, c.Video.Length())
}

func (scoreType) needs(key Key, _ Answer) []Key {
	subject, target, _ := key.Pair()
	return []Key{subject, target}
}

func (scoreType) measure(key Key, a Answer) []Measurement {
	_, _, dimension := key.Pair()
	return []Measurement{{dimension, float64(*a.Score.Value)}}
}

func (scoreType) vote(_ Key, answers []Answer, voters int, median bool) (Answer, bool) {
	value := func(a Answer) int { return *a.Score.Value }
	winner, votes := commonest(answers, value)
	decided := 2*votes > voters
	if median {
		sorted := slices.SortedFunc(slices.Values(answers), func(a, b Answer) int { return value(a) - value(b) })
		winner = sorted[len(sorted)/2]
		decided = value(winner) == value(sorted[(len(sorted)-1)/2])
	}
	agreeing := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return value(a) != value(winner) })
	return bestSupported(agreeing), decided
}

// bestSupported takes, of scores of one value, the frame, cues and rationale that most of them have.
func bestSupported(scores []Answer) Answer {
	// Marking a frame is optional, so those who did are not outvoted by those who did not.
	unmarked := func(a Answer) bool { return a.Score.At == nil }
	if marked := slices.DeleteFunc(slices.Clone(scores), unmarked); len(marked) > 0 {
		scores = marked
	}
	best, _ := commonest(scores, Answer.String)
	return best
}

// WithEvidenceOf gives a score that has no frame or cues those of other answers of the same value.
// Any other answer stays as it is.
func (a Answer) WithEvidenceOf(agreeing []Answer) Answer {
	if a.Rejected || a.Score == nil || a.Score.At != nil || len(a.Score.Cues) > 0 || len(agreeing) == 0 {
		return a
	}
	score := *bestSupported(agreeing).Score
	score.Rationale = cmp.Or(a.Score.Rationale, score.Rationale)
	return Answer{Score: &score}
}

func encodePairs(_ context.Context, s *Set, _ *manifest.Build) (map[string][]byte, error) {
	var scored []pivots.Record
	for _, clip := range s.Clips {
		for _, p := range clip.Pairs {
			record := pivots.Record{Clip: clip.releaseClip(), Subject: p.Subject, Target: p.Target}
			record.Ratings = map[string]pivots.Rating{}
			for key, score := range p.Scores {
				record.Ratings[key] = pivots.Rating{
					Score: new(float64(*score.Value)), At: score.At, Cues: score.Cues,
					Rationale: score.Rationale, Provenance: score.Provenance.String(),
				}
			}
			scored = append(scored, record)
			isReverse := func(q Pair) bool { return q.Subject == p.Target && q.Target == p.Subject }
			if !slices.ContainsFunc(clip.Pairs, isReverse) { // the format wants both, and has null for no score
				scored = append(scored, pivots.Record{Clip: record.Clip, Subject: p.Target, Target: p.Subject})
			}
		}
	}
	rubric := *s.Rubric
	rubric.Name = s.Name
	return pivots.Encode(&rubric, scored)
}
