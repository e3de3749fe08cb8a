package score

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// A choice is an answer as a set: a bit for each letter, or for each point of a scale.
type choice uint64

// offScale stands for a value that no gold answer has.
const offScale choice = 1 << 63

func choiceOf(form release.Answer, values []string) choice {
	var c choice
	for _, value := range values {
		switch n, err := strconv.Atoi(value); {
		case form.Kind == release.Letters && err != nil:
			c |= 1 << (value[0] - 'A')
		case form.Kind == release.Rating && err == nil && form.Min <= n && n <= form.Max:
			c |= 1 << (n - form.Min)
		default:
			c |= offScale
		}
	}
	return c
}

func (c choice) size() int { return bits.OnesCount64(uint64(c)) }

func (c choice) text(form release.Answer) string {
	var values []string
	for ; c != 0; c &= c - 1 {
		if bit := bits.TrailingZeros64(uint64(c)); form.Kind == release.Rating {
			values = append(values, strconv.Itoa(form.Min+bit))
		} else {
			values = append(values, release.Letter(bit))
		}
	}
	return strings.Join(values, ",")
}

// credit is what an answer earns. An unparsed one is the empty set, and earns nothing.
func credit(kind release.Credit, answer, gold choice) float64 {
	shared := float64((answer & gold).size())
	switch {
	case kind == release.Overlap:
		return shared / float64(gold.size())
	case kind == release.F1:
		return 2 * shared / float64(answer.size()+gold.size())
	case answer == gold:
		return 1
	}
	return 0
}
