package label

import (
	"crypto/sha256"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/optionorder"
)

// A balancer orders the options of question after question so that every position is right as often
// as any other, give or take one. It counts how often each has been.
type balancer []int

// order gives a new order of options: their old indexes, by their new ones. Each stays within its
// class, as optionorder has them. The seed breaks ties.
func (p balancer) order(seed string, right []bool, classes [][]int) []int {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	shuffled := func(class []int) (places []int) {
		for _, i := range random.Perm(len(class)) {
			places = append(places, class[i])
		}
		return places
	}
	order := make([]int, len(right))
	for _, class := range classes {
		positions := shuffled(class)
		slices.SortStableFunc(positions, func(a, b int) int { return p[a] - p[b] })
		options := shuffled(class)
		rightOnes := slices.DeleteFunc(slices.Clone(options), func(option int) bool { return !right[option] })
		wrongOnes := slices.DeleteFunc(options, func(option int) bool { return right[option] })
		for i, option := range slices.Concat(rightOnes, wrongOnes) {
			if order[positions[i]] = option; right[option] {
				p[positions[i]]++
			}
		}
	}
	return order
}

// BalanceAnswers orders the options of all questions so that the right ones are spread evenly over the
// positions. The clips that have a line in verbatim are only counted. The result does not depend on
// later clips, nor on the options' earlier order unless one refers to others.
func (s *Set) BalanceAnswers(verbatim map[string]json.RawMessage) {
	p := make(balancer, OptionCount)
	for _, clip := range s.Clips {
		for _, q := range clip.Questions {
			if verbatim[clip.ID] != nil {
				p[q.Answer]++
			}
		}
	}
	for i := range s.Clips {
		if clip := &s.Clips[i]; verbatim[clip.ID] == nil {
			clip.Questions = slices.Clone(clip.Questions)
			for n := range clip.Questions {
				clip.Questions[n].place(p, clip.ID)
			}
		}
	}
}

// Shuffled is the question with its options in an order that only the clip and their texts decide.
func (q Question) Shuffled(clipID string) Question {
	q.place(make(balancer, OptionCount), clipID)
	return q
}

func (q *Question) place(p balancer, clipID string) {
	answer := q.Options[q.Answer]
	texts := q.OptionTexts()
	classes, sorted := optionorder.Classes(texts), slices.Clone(q.Options)
	for _, class := range classes {
		byText := func(a, b int) int { return strings.Compare(texts[a], texts[b]) }
		for i, option := range slices.SortedFunc(slices.Values(class), byText) {
			sorted[class[i]] = q.Options[option]
		}
	}
	right := make([]bool, len(sorted))
	right[slices.Index(sorted, answer)] = true
	q.Options = nil
	for _, option := range p.order(clipID+"\n"+q.Text, right, classes) {
		q.Options = append(q.Options, sorted[option])
	}
	q.Answer = slices.Index(q.Options, answer)
}
