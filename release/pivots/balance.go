package pivots

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"
)

// balancedMark ends the provenance of an item that is not made by the paper's rules.
const balancedMark = "balanced distractors"

// A ranked is a candidate whose evidence frame is to get a rank in time among its options, from 0.
type ranked struct {
	*candidate
	gap         time.Duration // between any two options
	first, last int           // the ranks that its clip has room for
	// expectedRank orders candidates by the rank that they would have among random moments, so that late
	// evidence tends to come last and the options of no item cluster at one end.
	expectedRank float64
}

// balanceFrames gives each rank to as many candidates, give or take one, and skips those left over.
func balanceFrames(candidates []*candidate) {
	var all []*ranked
	for _, c := range candidates {
		if r := newRanked(c); r.first <= r.last {
			c.skip = errEdge // until it has a rank
			all = append(all, r)
		} else {
			c.skip = errShortClip
		}
	}
	// Taking first the candidates with the lowest last rank fills the ranks wherever any order does.
	slices.SortStableFunc(all, func(a, b *ranked) int {
		return cmp.Or(a.last-b.last, cmp.Compare(a.expectedRank, b.expectedRank))
	})
	quota := sort.Search(len(all)/optionCount, func(n int) bool {
		_, left := fillRanks(all, n+1)
		return len(all)-len(left) < (n+1)*optionCount
	})
	ranks, left := fillRanks(all, quota)
	extra, _ := fillRanks(left, 1)
	for rank := range optionCount {
		for _, r := range slices.Concat(ranks[rank], extra[rank]) {
			r.place(rank)
		}
	}
}

func newRanked(c *candidate) *ranked {
	r := &ranked{candidate: c, gap: max(minGap, (c.length() / 15).Truncate(replacementStep))}
	const distractors = optionCount - 1
	r.first, r.last = distractors-int(min(r.after()/r.gap, distractors)), int(min(c.at/r.gap, distractors))
	r.expectedRank = c.random.Float64()
	for range distractors {
		if time.Duration(c.random.Int64N(int64(c.length()))) < c.at {
			r.expectedRank++
		}
	}
	return r
}

// after is the time from the evidence to the clip's last millisecond.
func (r *ranked) after() time.Duration { return max(0, r.length()-time.Millisecond-r.at) }

// fillRanks gives each rank up to quota of the candidates that have room for it, in their order.
func fillRanks(all []*ranked, quota int) (ranks [optionCount][]*ranked, left []*ranked) {
next:
	for _, r := range all {
		for rank := r.first; rank <= r.last; rank++ {
			if len(ranks[rank]) < quota {
				ranks[rank] = append(ranks[rank], r)
				continue next
			}
		}
		left = append(left, r)
	}
	return ranks, left
}

// place draws rank distractors before the evidence, and the others after it.
func (r *ranked) place(rank int) {
	r.skip, r.times = nil, []time.Duration{r.at}
	for _, distance := range r.distances(rank, r.at) {
		r.times = append(r.times, r.at-distance)
	}
	for _, distance := range r.distances(optionCount-1-rank, r.after()) {
		r.times = append(r.times, r.at+distance)
	}
	slices.Sort(r.times)
}

// distances draws n of them within room, at least a gap from zero and from each other. They are
// whole steps, so that the digits of a time do not tell the evidence from its distractors.
func (r *ranked) distances(n int, room time.Duration) []time.Duration {
	steps := int64((room - time.Duration(n)*r.gap) / replacementStep)
	drawn := make([]time.Duration, n)
	for i := range drawn {
		drawn[i] = time.Duration(r.random.Int64N(steps+1)) * replacementStep
	}
	slices.Sort(drawn)
	for i := range drawn {
		drawn[i] += time.Duration(i+1) * r.gap
	}
	return drawn
}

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
