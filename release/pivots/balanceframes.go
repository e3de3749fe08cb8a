package pivots

import (
	"cmp"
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
