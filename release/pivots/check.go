package pivots

import (
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A checker gathers the findings of the benchmark's own rules.
type checker struct {
	*benchmark
	findings []release.Finding
}

func (c *checker) add(found ...release.Finding) { c.findings = append(c.findings, found...) }

// Check checks the records against the schemas and against each other.
func (b *benchmark) Check() []release.Finding {
	if b.badRubric {
		return nil
	}
	c := checker{b, slices.Clone(b.warnings)}
	for task, name := range taskFiles {
		if file := b.dataFile(name); file.Exists() {
			c.add(b.schemas[task].CheckLines(file)...)
		}
	}
	if len(b.Tasks()) == 0 && b.unread == [taskCount]int{} {
		c.add(release.Position{File: b.data + taskFiles[scoring]}.Errorf("empty", "", "the release has no records"))
	}
	for _, p := range b.pairs {
		c.checkPair(p)
	}
	for _, k := range b.keyFrames {
		c.checkKeyFrame(k)
	}
	for _, item := range b.causals {
		c.checkCausal(item)
	}
	c.checkPrompts()
	c.checkDefinition()
	c.checkDistribution()
	c.checkAgreement()
	return c.findings
}

// checkHeading gives the key of a record, whose id should end in suffix.
func (c *checker) checkHeading(h *heading, suffix string) pairKey {
	key := h.key()
	if key.subject == key.target {
		c.add(h.pos.Errorf("self-pair", "target", "found %s, who is also the subject; expected another person",
			records.Quote(h.target)))
	}
	// Tools spell the slug of a name such as "Man's Wife" or "Zoë" in several ways, so only the
	// ends of an id are checked; those are what predictions are read by.
	if !strings.HasPrefix(h.id, h.clip.ID+"__") || !strings.HasSuffix(h.id, suffix) {
		want := h.clip.ID + "__" + key.subject + "__" + key.target + suffix
		c.add(h.pos.Warnf("id-form", "item_id", "found %s, expected %s", records.Quote(h.id), records.Quote(want)))
	}
	return key
}

func (c *checker) checkPair(p *pair) {
	key := c.checkHeading(&p.heading, "")
	if first := c.byPair[key]; first != p {
		c.add(p.pos.Errorf("repeated-pair", "subject",
			"the record on line %d also scores %s towards %s in this clip; keep one",
			first.pos.Line, records.Quote(p.subject), records.Quote(p.target)))
	} else if c.byPair[key.reverse()] == nil && c.unread[scoring] == 0 {
		c.add(p.pos.Warnf("one-direction", "target",
			"%s is scored towards %s, but no record scores the other direction",
			records.Quote(p.subject), records.Quote(p.target)))
	}
	for d := range p.ratings {
		r := &p.ratings[d]
		if len(r.cues) == 0 {
			continue
		}
		field := "scores." + c.rubric.key(d) + ".cues"
		c.add(c.unknownCues(p.pos, field, r.cues)...)
		if len(distinct(r.cues)) < len(r.cues) {
			c.add(p.pos.Errorf("repeated-cue", field, "found %s, expected each cue once", list(r.cues)))
		}
	}
}

func (b *benchmark) unknownCues(pos release.Position, field string, cues []string) (found []release.Finding) {
	for _, cue := range cues {
		if _, known := b.rubric.Cues[cue]; !known {
			found = append(found,
				pos.Errorf("unknown-cue", field, "found %s, expected a cue of the vocabulary: %s",
					records.Quote(cue), list(b.rubric.CueKeys())))
		}
	}
	return found
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func list(texts []string) string {
	if len(texts) == 0 {
		return "none"
	}
	return strings.Trim(records.Quote(strings.Join(texts, ", ")), `"`)
}

// checkQuestion checks a Task 2 or 3 item against its Task 1 record, and gives that record and
// its rating, if there is one.
func (c *checker) checkQuestion(q *question, suffix string) (*pair, *rating) {
	p := c.byPair[c.checkHeading(&q.heading, "__"+c.rubric.key(q.dimension)+suffix)]
	if p == nil {
		hint := ""
		if c.unread[scoring] > 0 {
			hint = ", unless it is on a line that could not be read"
		}
		if len(c.pairs) > 0 {
			c.add(q.pos.Errorf("no-task1-record", "subject", "no Task 1 record scores %s towards %s in clip %s%s",
				records.Quote(q.subject), records.Quote(q.target), records.Quote(q.clip.ID), hint))
		}
		return nil, nil
	}
	r := &p.ratings[q.dimension]
	if q.score != nil && (!r.scored || r.score != *q.score) {
		want := "null"
		if r.scored {
			want = c.rubric.signed(r.score)
		}
		c.add(q.pos.Errorf("score-mismatch", "score", "found %s, but %s has %s for %s",
			c.rubric.signed(*q.score), p.pos, want, c.rubric.key(q.dimension)))
	}
	return p, r
}

// sameMoment reports whether two times name one still, whose name is its millisecond.
func sameMoment(a, b time.Duration) bool {
	return a.Round(time.Millisecond) == b.Round(time.Millisecond)
}

func hasMoment(times []time.Duration, at time.Duration) bool {
	return slices.ContainsFunc(times, func(t time.Duration) bool { return sameMoment(t, at) })
}

func (r *rating) evidence() string {
	if !r.timed {
		return "no evidence time"
	}
	return "the evidence at " + release.Seconds(r.at).String() + " s"
}

func (c *checker) checkKeyFrame(k *choice) {
	p, r := c.checkQuestion(&k.question, "")
	if c.add(k.checkAnswer()...); k.evidence == nil {
		return
	}
	switch evidence := k.evidence[0]; {
	case r == nil || r.timed && sameMoment(evidence, r.at):
		c.checkDistractors(k, evidence)
	case r.timed && hasMoment(k.times, r.at):
		right := slices.IndexFunc(k.times, func(t time.Duration) bool { return sameMoment(t, r.at) })
		c.add(k.pos.Errorf("wrong-answer", "answer", "found %s, which is %s s, but %s has %s; expected %s",
			k.answer[0], release.Seconds(evidence), p.pos, r.evidence(), release.Letter(right)))
	default:
		c.add(k.pos.Errorf("evidence-mismatch", "options_sec", "the answer is at %s s, but %s has %s for %s",
			release.Seconds(evidence), p.pos, r.evidence(), c.rubric.key(k.dimension)))
	}
}

// checkDistractors warns of distractors that are not those which Candidates would make.
func (c *checker) checkDistractors(k *choice, evidence time.Duration) {
	length := k.clip.End - k.clip.Start
	byRule := []time.Duration{evidence}
	balanced := strings.HasSuffix(k.provenance, balancedMark)
	var lacking []string
	for _, offset := range distractorOffsets {
		at := evidence + offset
		byRule = append(byRule, at)
		if at >= 0 && at < length && !balanced && !hasMoment(k.times, at) {
			lacking = append(lacking, release.Seconds(at).String())
		}
	}
	if len(lacking) > 0 {
		c.add(k.pos.Warnf("off-recipe", "options_sec",
			"the evidence is at %s s, so expected distractors 5 and 10 s either side; found none at %s s",
			release.Seconds(evidence), strings.Join(lacking, ", ")))
		return
	}
	for _, at := range k.times {
		tooNear := func(other time.Duration) bool { return !sameMoment(at, other) && (at-other).Abs() < minGap }
		if i := slices.IndexFunc(k.times, tooNear); i >= 0 && !hasMoment(byRule, at) {
			c.add(k.pos.Warnf("off-recipe", "options_sec",
				"found %s s beside %s s; expected a replaced distractor at least 1 s from the other options",
				release.Seconds(at), release.Seconds(k.times[i])))
			return
		}
	}
}

func (c *checker) checkCausal(item *choice) {
	p, r := c.checkQuestion(&item.question, cuesSuffix)
	if c.add(item.checkAnswer()...); r == nil {
		return
	}
	if !r.timed || !sameMoment(item.evidence[0], r.at) {
		c.add(item.pos.Errorf("evidence-mismatch", "frame_sec", "found %s, but %s has %s for %s",
			release.Seconds(item.evidence[0]), p.pos, r.evidence(), c.rubric.key(item.dimension)))
	}
	chosen, unnamed := item.rightCues(), func(cue string) bool { return !slices.Contains(r.cues, cue) }
	if slices.ContainsFunc(chosen, unnamed) {
		hint := ""
		if !slices.ContainsFunc(item.answer, unnamed) {
			hint = "; an answer holds positions in options, not cue letters"
		}
		c.add(item.pos.Errorf("wrong-answer", "answer", "positions %s are the cues %s, but the cues at %s are %s%s",
			list(item.answer), list(chosen), p.pos, list(r.cues), hint))
		return
	}
	alsoRight := slices.DeleteFunc(slices.Clone(item.cues), func(cue string) bool {
		return unnamed(cue) || slices.Contains(chosen, cue)
	})
	if len(alsoRight) > 0 && len(chosen) == answerCues {
		c.add(item.pos.Warnf("distractor-is-cue", "options", "%s counts as wrong here, but is among the cues at %s",
			list(alsoRight), p.pos))
	}
}

// checkAnswer checks that the answer's letters name different options.
func (c *choice) checkAnswer() []release.Finding {
	options := len(c.times) + len(c.cues)
	for n, letter := range c.answer {
		if i := optionIndex(letter); i < 0 || i >= options {
			return []release.Finding{c.pos.Errorf("answer-not-an-option", "answer",
				"found %s, expected the position of an option, A to %s",
				records.Quote(letter), release.Letter(options-1))}
		}
		if slices.Contains(c.answer[:n], letter) {
			return []release.Finding{c.pos.Errorf("repeated-answer", "answer",
				"found %s twice, expected different letters", letter)}
		}
	}
	return nil
}
