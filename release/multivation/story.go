package multivation

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// A storyRecord is described by schemas/multivation.schema.json.
type storyRecord struct {
	ID      int           `json:"global_id"`
	Dataset string        `json:"dataset"`
	Frames  []frameRecord `json:"story_text"`
}

type frameRecord struct {
	Order int    `json:"image_order"`
	Path  string `json:"image_path"`
	Text  string `json:"text"`
}

type pointRecord struct {
	Character  string   `json:"character"`
	Paths      []string `json:"image_paths"`
	Context    *string  `json:"story_context"`
	Provenance string   `json:"provenance,omitempty"`

	Stem             string   `json:"question_stem"`
	MaslowOptions    []string `json:"maslow_options"`
	MaslowAnswer     []string `json:"maslow_answer"`
	ReissOptions     []string `json:"reiss_options"`
	ReissAnswer      []string `json:"reiss_answer"`
	MaslowStd        string   `json:"maslow_std_question"`
	MaslowStdOptions []string `json:"maslow_std_options"`
	MaslowStdAnswer  []string `json:"maslow_std_answer"`
	ReissStd         string   `json:"reiss_std_question"`
	ReissStdOptions  []string `json:"reiss_std_options"`
	ReissStdAnswer   []string `json:"reiss_std_answer"`
}

// questions are in the order of tasks.
func (p *pointRecord) questions() [len(tasks)]question {
	return [...]question{
		{p.MaslowStd, p.MaslowStdOptions, p.MaslowStdAnswer},
		{p.Stem, p.MaslowOptions, p.MaslowAnswer},
		{p.ReissStd, p.ReissStdOptions, p.ReissStdAnswer},
		{p.Stem, p.ReissOptions, p.ReissAnswer},
	}
}

const ruleDangling = "dangling-reference"

func (r *reader) addStory(record records.Record, written *storyRecord) {
	s := &story{id: strconv.Itoa(written.ID), dataset: strings.ToLower(written.Dataset)}
	if r.byID[s.id] != nil {
		r.report(record.Pos.Errorf("repeated-id", "global_id", "an earlier story also has the id %s", s.id))
		return
	}
	if s.dataset != ssid && s.dataset != storyReasoning && r.own == nil {
		s.dataset = movieBench
	}
	slices.SortStableFunc(written.Frames, func(a, b frameRecord) int { return cmp.Compare(a.Order, b.Order) })
	switch s.mapping = r.mappings[s.dataset][s.id]; {
	case s.mapping != nil:
		s.images, written.Frames = s.mapping.images(), nil
	case len(written.Frames) > 0:
		for _, frame := range written.Frames {
			s.images = append(s.images, baseName(frame.Path))
		}
	case s.dataset != ssid && s.dataset != storyReasoning:
		r.report(record.Pos.Errorf(records.RuleBadValue, "story_text",
			"missing; only stories of %s and %s are restored, and this one's dataset is %s",
			ssid, storyReasoning, records.Quote(written.Dataset)))
		return
	default:
		r.report(record.Pos.Errorf(ruleDangling, "global_id", "%s has no readable entry for story %s",
			mappingName(s.dataset), s.id))
		return
	}
	for point := range pointsOf(record) {
		r.addPoint(s, point, written.Frames)
	}
	if len(s.points) == 0 && !s.incomplete {
		if r.own == nil {
			r.report(record.Pos.Errorf(records.RuleBadValue, "questions",
				"found none; stories that are still to be drafted need a %s beside them", ownName))
			return
		}
		for _, frame := range written.Frames {
			s.texts = append(s.texts, frame.Text)
		}
	}
	slices.SortFunc(s.points, func(a, b *point) int {
		return cmp.Or(len(a.images)-len(b.images), len(a.id)-len(b.id), strings.Compare(a.id, b.id))
	})
	r.stories, r.byID[s.id] = append(r.stories, s), s
	r.release.Clips = append(r.release.Clips, release.Clip{ID: s.id, Source: s.dataset, Pos: record.Pos})
}

// pointsOf yields a story's behaviour points, as far as its record can be walked.
func pointsOf(story records.Record) iter.Seq[records.Record] {
	return func(yield func(records.Record) bool) {
		for member, err := range story.Elements() {
			if err != nil || member.Key != "questions" {
				continue
			}
			for point, err := range member.Elements() {
				if err != nil || !yield(point) {
					return
				}
			}
		}
	}
}

func (r *reader) addPoint(s *story, record records.Record, frames []frameRecord) {
	reject := func(finding release.Finding) {
		r.report(finding)
		s.incomplete = true
	}
	var written pointRecord
	if err := record.Decode(&written); err != nil {
		reject(records.Finding(err))
		r.countUnreadPoint(record.Pos)
		return
	}
	p := &point{
		id: record.Key, character: strings.TrimSpace(written.Character), provenance: written.Provenance,
		context: written.Context, pos: record.Pos,
	}
	if finding := r.locateImages(s, p, written.Paths); finding != nil {
		reject(*finding)
		r.countUnreadPoint(record.Pos)
		return
	}
	for i, q := range written.questions() {
		if finding := q.normalize(p, tasks[i].field); finding != nil {
			reject(*finding)
			r.countUnread(i, record.Pos)
		} else {
			p.questions[i] = &q
		}
	}
	r.findings = append(r.findings, p.checkOrder(frames)...)
	s.points, r.points[p.id] = append(s.points, p), p
}

func (p *point) field(name string) string { return "questions." + p.id + "." + name }

func (p *point) errorf(rule, field, format string, args ...any) *release.Finding {
	return new(p.pos.Errorf(rule, p.field(field), format, args...))
}

// locateImages finds a point's images in its story, and checks that its text can be restored.
func (r *reader) locateImages(s *story, p *point, paths []string) *release.Finding {
	if first := r.points[p.id]; first != nil {
		return new(p.pos.Errorf("repeated-id", "questions", "%s is also the id on line %d", p.id, first.pos.Line))
	}
	for _, path := range paths {
		place := slices.Index(s.images, baseName(path))
		if place < 0 {
			return p.errorf(ruleDangling, "image_paths", "%s is not among the story's images, %s",
				records.Quote(path), records.Quote(strings.Join(s.images, ", ")))
		}
		p.images = append(p.images, place)
	}
	slices.Sort(p.images)
	switch {
	case p.context != nil:
		return nil
	case s.mapping == nil:
		return p.errorf(records.RuleBadValue, "story_context", "missing, and the story has no mapping to restore it by")
	}
	format, found := s.mapping.Formats[p.id]
	if !found {
		return p.errorf(ruleDangling, "story_context", "missing, and %s has no question_context_format for it",
			s.mapping.pos)
	}
	if slices.ContainsFunc(format.Positions, func(n int) bool { return n >= len(p.images) }) {
		return p.errorf(ruleDangling, "image_paths", "found %d, but the mapping at %s takes text from a later image",
			len(p.images), s.mapping.pos)
	}
	return nil
}

// normalize takes the letters off the options and sorts the answer.
func (q *question) normalize(p *point, field string) *release.Finding {
	options, lettered := choice.Unletter(q.options)
	if !lettered || len(options) < 2 || len(options) > choice.MaxOptions {
		return p.errorf(records.RuleBadValue, field+"_options",
			`found %s, expected 2 to %d options that start with "A:", "B:" and so on`,
			records.Quote(strings.Join(q.options, " | ")), choice.MaxOptions)
	}
	if len(q.gold) == 0 {
		return p.errorf(records.RuleBadValue, field+"_answer", "found no letter, expected at least one")
	}
	for i, letter := range q.gold {
		if q.gold[i] = strings.ToUpper(strings.TrimSpace(letter)); choice.Index(q.gold[i], len(options)) < 0 {
			return p.errorf(records.RuleBadValue, field+"_answer", "found %s, expected a letter from A to %s",
				records.Quote(letter), release.Letter(len(options)-1))
		}
	}
	slices.Sort(q.gold)
	q.text, q.options, q.gold = strings.TrimSpace(q.text), options, slices.Compact(q.gold)
	return nil
}

// checkOrder warns of a point that does not show the story from its start up to one moment.
func (p *point) checkOrder(frames []frameRecord) (findings []release.Finding) {
	for n, place := range p.images {
		if place != n {
			findings = append(findings, p.pos.Warnf("story-gap", p.field("image_paths"),
				"its image %d is the story's image %d: one is left out or repeated", n+1, place+1))
			break
		}
	}
	if p.context == nil || frames == nil {
		return findings
	}
	const minLength = 30 // bytes; a shorter text may appear anywhere by chance
	shown := slices.Max(p.images) + 1
	for n, later := range frames[shown:] {
		isRepeat := func(earlier frameRecord) bool { return strings.Contains(earlier.Text, later.Text) }
		if len(later.Text) >= minLength && strings.Contains(*p.context, later.Text) &&
			!slices.ContainsFunc(frames[:shown], isRepeat) {
			return append(findings, p.pos.Warnf("story-ahead", p.field("story_context"),
				"it has the text of image %d, which comes after the behaviour", shown+n+1))
		}
	}
	return findings
}
