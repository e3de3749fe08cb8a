package pivots

import (
	"cmp"
	"math"
	"slices"
)

// wrongPerRight is how often a cue must be a distractor, for each time that it is right, to be right
// in the same share of its showings as any other.
const wrongPerRight = float64(wrongCues) / answerCues

// A cueBalance counts, by cue, over the candidates that are still to get their distractors.
type cueBalance struct {
	vocabulary []string
	quota      map[string]float64 // showings as a distractor
	room       map[string]float64 // candidates that do not name it
}

// balanceCues draws each cue as a distractor in proportion to how often it is right.
func balanceCues(candidates []*candidate, vocabulary []string) {
	b := cueBalance{vocabulary, map[string]float64{}, map[string]float64{}}
	// A random order spreads the last draws, which make up for earlier ones, over all clips.
	sortKeys := map[*candidate]uint64{}
	for _, c := range candidates {
		sortKeys[c] = c.random.Uint64()
	}
	slices.SortFunc(candidates, func(x, y *candidate) int { return cmp.Compare(sortKeys[x], sortKeys[y]) })
	for _, c := range candidates {
		b.count(c, 1)
	}
	for _, c := range candidates {
		b.preferRareCues(c)
	}
	b.skipCommonCues(candidates)
	for _, c := range usable(candidates) {
		b.drawDistractors(c)
	}
}

// count adds a candidate to the counts, or with a sign of -1 takes it out.
func (b *cueBalance) count(c *candidate, sign float64) {
	for _, cue := range c.right {
		b.quota[cue] += sign * wrongPerRight
	}
	for _, cue := range c.unnamed(b.vocabulary) {
		b.room[cue] += sign
	}
}

// excess is how many of a cue's showings as a distractor have no item to go in.
func (b *cueBalance) excess(cue string) float64 { return b.quota[cue] - b.room[cue] }

// preferRareCues spares a cue that is right too often, where the score names more than two.
func (b *cueBalance) preferRareCues(c *candidate) {
	if !slices.ContainsFunc(c.right, func(cue string) bool { return b.excess(cue) > 0 }) {
		return
	}
	b.count(c, -1)
	named := distinct(c.cues)
	slices.SortStableFunc(named, func(x, y string) int { return cmp.Compare(b.excess(x), b.excess(y)) })
	c.right = named[:answerCues]
	b.count(c, 1)
}

// skipCommonCues skips candidates while a cue has an excess that stands out from chance. No draw of
// distractors can hide a cue that is right in more than two items of five.
func (b *cueBalance) skipCommonCues(candidates []*candidate) {
	// byPair has the candidates by their two right cues, sorted.
	byPair := map[[2]string][]*candidate{}
	for _, c := range candidates {
		pair := [2]string(distinct(c.right))
		byPair[pair] = append(byPair[pair], c)
	}
	for left := len(candidates); left > 0; left-- {
		byExcess := slices.Clone(b.vocabulary)
		slices.SortStableFunc(byExcess, func(x, y string) int { return cmp.Compare(b.excess(y), b.excess(x)) })
		if b.excess(byExcess[0]) <= wrongPerRight+math.Sqrt(float64(left))/2 {
			return
		}
		for _, other := range byExcess[1:] {
			pair := [2]string(distinct([]string{byExcess[0], other}))
			if group := byPair[pair]; len(group) > 0 {
				group[0].skip, byPair[pair] = errCommonCue, group[1:]
				b.count(group[0], -1)
				break
			}
		}
	}
}

// drawDistractors draws each cue with about the chance that would meet its quota.
func (b *cueBalance) drawDistractors(c *candidate) {
	others, sortKeys := c.unnamed(b.vocabulary), map[string]float64{}
	for _, cue := range others {
		const certain = 1e-9
		chance := min(max(b.quota[cue]/b.room[cue], certain), 1-certain)
		sortKeys[cue] = chance / (1 - chance) / c.random.ExpFloat64()
		b.room[cue]--
	}
	slices.SortStableFunc(others, func(x, y string) int { return cmp.Compare(sortKeys[y], sortKeys[x]) })
	for _, cue := range others[:wrongCues] {
		b.quota[cue]--
	}
	c.options = slices.Concat(c.right, others[:wrongCues])
}
