package label

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"
)

// A placer orders the options of question after question so that every position is right as often
// as any other, give or take one. It counts how often each has been.
type placer []int

// order gives a new order of options: their old places, by their new ones. The seed breaks ties.
func (p placer) order(seed string, right []bool) []int {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	positions := random.Perm(len(right))
	slices.SortStableFunc(positions, func(a, b int) int { return p[a] - p[b] })
	var rightOnes, wrongOnes []int
	for _, option := range random.Perm(len(right)) {
		if right[option] {
			rightOnes = append(rightOnes, option)
		} else {
			wrongOnes = append(wrongOnes, option)
		}
	}
	order := make([]int, len(right))
	for i, option := range slices.Concat(rightOnes, wrongOnes) {
		if order[positions[i]] = option; right[option] {
			p[positions[i]]++
		}
	}
	return order
}

// PlaceAnswers orders the options of all questions so that the right ones are spread evenly over the
// positions. The result does not depend on the order that they had, nor on later clips.
func (s *Set) PlaceAnswers() {
	p := make(placer, OptionCount)
	for i := range s.Clips {
		clip := &s.Clips[i]
		clip.Questions = slices.Clone(clip.Questions)
		for n := range clip.Questions {
			clip.Questions[n].place(p, clip.ID)
		}
	}
}

// Shuffled is the question with its options in an order that only the clip and their texts decide.
func (q Question) Shuffled(clipID string) Question {
	q.place(make(placer, OptionCount), clipID)
	return q
}

func (q *Question) place(p placer, clipID string) {
	answer := q.Options[q.Answer]
	sorted := slices.Clone(q.Options)
	slices.SortFunc(sorted, func(a, b Option) int { return strings.Compare(a.Text, b.Text) })
	right := make([]bool, len(sorted))
	right[slices.Index(sorted, answer)] = true
	q.Options = nil
	for _, option := range p.order(clipID+"\n"+q.Text, right) {
		q.Options = append(q.Options, sorted[option])
	}
	q.Answer = slices.Index(q.Options, answer)
}
