package pivots

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/benchcut/benchcut/release"
)

const cuesSuffix = "__cues"

func (b *benchmark) recordCounts() [taskCount]int {
	return [...]int{len(b.pairs), len(b.keyFrames), len(b.causals)}
}

// Tasks lists those that the release has records of.
func (b *benchmark) Tasks() (have []release.Task) {
	for i, count := range b.recordCounts() {
		if count > 0 {
			have = append(have, tasks(b.rubric.Scale)[i])
		}
	}
	return have
}

// Items yields an item for each dimension of a Task 1 record, and one for any other.
func (b *benchmark) Items() iter.Seq[release.Item] {
	return func(yield func(release.Item) bool) {
		for _, p := range b.pairs {
			for d := range p.ratings {
				if p.ratings[d].present && !yield(b.ratingItem(p, d)) {
					return
				}
			}
		}
		for _, c := range slices.Concat(b.keyFrames, b.causals) {
			if !yield(b.choiceItem(c)) {
				return
			}
		}
	}
}

func (b *benchmark) item(task int, q question, wording template) release.Item {
	groups := append(make([]release.Group, 0, 2), release.Group{By: byDimension, Name: b.rubric.key(q.dimension)})
	if q.clip.Source != "" {
		groups = append(groups, release.Group{By: bySource, Name: q.clip.Source})
	}
	item := release.Item{ID: q.id, Task: strconv.Itoa(task + 1), ClipID: q.clip.ID, Groups: groups, Pos: q.pos}
	if !b.unworded {
		item.Question = b.fillQuestion(wording, q)
	}
	return item
}

func (b *benchmark) ratingItem(p *pair, d int) release.Item {
	r := &p.ratings[d]
	q := question{heading: p.heading, dimension: d}
	item := b.item(scoring, q, b.questions[askScore])
	item.ID += "__" + b.rubric.key(d)
	if r.scored {
		item.Gold, q.score = []string{strconv.Itoa(int(r.score))}, &r.score
	}
	item.BadGold = r.bad
	if r.timed {
		item.Evidence = []time.Duration{r.at}
	}
	// A record's provenance is about the scores that it has. Nobody confirmed one that was rejected.
	if q.provenance = ""; r.scored || r.bad {
		q.provenance = p.provenanceOf(b.rubric.key(d))
	}
	item.Notes = b.notes(q, r.cues, r.rationale)
	return item
}

func (b *benchmark) choiceItem(c *choice) release.Item {
	q, support := c.question, noSupport
	if p := b.byPair[q.key()]; p != nil {
		q.provenance = cmp.Or(q.provenance, p.provenanceOf(b.rubric.key(q.dimension)))
		support = p.ratings[q.dimension].support
	}
	var item release.Item
	if c.times != nil {
		item = b.item(keyFrame, q, b.questions[askFrame])
		item.Notes = b.notes(q, support.cues, support.rationale)
	} else {
		item = b.item(causal, q, b.questions[askCues])
		item.Notes = b.notes(q, nil, c.rationale)
	}
	item.Options = make([]release.Option, len(c.times)+len(c.cues))
	for i, at := range c.times {
		item.Options[i] = release.Option{IsStill: true, At: at}
	}
	for i, cue := range c.cues {
		item.Options[i].Text = b.rubric.Cues[cue]
	}
	if item.BadGold = c.checkAnswer() != nil; !item.BadGold {
		item.Gold = slices.Sorted(slices.Values(c.answer))
	}
	item.Evidence = slices.Clone(c.evidence)
	return item
}

func (b *benchmark) notes(q question, cues []string, rationale string) []release.Note {
	if b.unworded {
		return nil
	}
	notes := make([]release.Note, 0, 3)
	add := func(label, text string) {
		if text != "" {
			notes = append(notes, release.Note{Label: label, Text: text})
		}
	}
	if q.score != nil {
		add("Score", b.rubric.describe(q.dimension, *q.score))
	}
	names := make([]string, len(cues))
	for i, cue := range cues {
		names[i] = cmp.Or(b.rubric.Cues[cue], cue)
	}
	add("Cues", strings.Join(names, ", "))
	add("Rationale", rationale)
	add(release.ProvenanceNote, q.provenance)
	return notes
}

// Slug is a person's name as it is written in an item's id.
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, "_")
}

// FieldName gives the place of a neutral field in the record at pos.
func (b *benchmark) FieldName(neutral string, pos release.Position, groups []release.Group) string {
	task := slices.Index(taskFiles[:], strings.TrimPrefix(pos.File, b.data))
	switch {
	case task < 0 || neutral == "item_id" || neutral == "answer":
		return neutral
	case neutral != "options" && neutral != "evidence":
		return "video." + neutral
	case task == keyFrame:
		return "options_sec"
	case task == causal && neutral == "evidence":
		return "frame_sec"
	case task == scoring && len(groups) > 0:
		return "scores." + groups[0].Name + ".timestamp_sec"
	}
	return neutral
}

// recognize reads an id from the right, since a video_id may have "__" in it.
func recognize(itemID, dimension string, gold []string) (release.Task, release.Item, bool) {
	rubric := DefaultRubric() // the toolkit knows no other
	id, isCausal := strings.CutSuffix(itemID, cuesSuffix)
	parts := strings.Split(id, "__")
	if rubric.index(dimension) >= 0 && parts[len(parts)-1] != dimension {
		parts = append(parts, dimension) // a record's id, with the dimension beside it
	}
	if len(parts) < 4 || rubric.index(parts[len(parts)-1]) < 0 {
		return release.Task{}, release.Item{}, false
	}
	task := scoring
	if isCausal {
		task = causal
	} else if len(gold) > 0 && optionIndex(gold[0]) >= 0 {
		task = keyFrame
	}
	item := release.Item{
		ID: itemID, Task: tasks(rubric.Scale)[task].Name, ClipID: strings.Join(parts[:len(parts)-3], "__"), Gold: gold,
		Groups: []release.Group{{By: byDimension, Name: parts[len(parts)-1]}},
	}
	if task != scoring {
		item.Options = make([]release.Option, optionCount)
	}
	return tasks(rubric.Scale)[task], item, true
}
