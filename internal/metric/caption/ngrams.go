package caption

import (
	"iter"
	"slices"
	"strings"
)

// orders is the length of the longest n-gram that BLEU and CIDEr count.
const orders = 4

// An ngramIndex numbers n-grams from 0, in the order in which it meets them.
type ngramIndex struct {
	words  map[string]int32
	longer map[[2]int32]int32 // by the n-gram without its last word, and that word
}

func newNgramIndex() ngramIndex {
	return ngramIndex{map[string]int32{}, map[[2]int32]int32{}}
}

func (x ngramIndex) size() int { return len(x.words) + len(x.longer) }

// ngrams lists the numbers of a caption's words, of its pairs of words and so on, sorted and with repeats.
type ngrams [orders][]int32

func (x ngramIndex) add(tokens []string) ngrams {
	words := make([]int32, 0, len(tokens))
	for _, token := range tokens {
		// pycocoevalcap's BLEU and CIDEr split "1 1/2" at its no-break space. Its ROUGE-L does not.
		for word := range strings.FieldsSeq(token) {
			words = append(words, number(x.words, word, x.size()))
		}
	}
	grams := ngrams{words}
	for n := 1; n < min(orders, len(words)); n++ {
		grams[n] = make([]int32, len(words)-n)
		for i := range grams[n] {
			grams[n][i] = number(x.longer, [2]int32{grams[n-1][i], words[i+n]}, x.size())
		}
	}
	for _, ids := range grams {
		slices.Sort(ids)
	}
	return grams
}

func number[K comparable](numbers map[K]int32, key K, next int) int32 {
	id, known := numbers[key]
	if !known {
		id = int32(next)
		numbers[key] = id
	}
	return id
}

// counted yields each of the sorted ids once, with its count.
func counted(ids []int32) iter.Seq2[int32, int] {
	return func(yield func(int32, int) bool) {
		start := 0
		for i, id := range ids {
			if i+1 < len(ids) && ids[i+1] == id {
				continue
			}
			if !yield(id, i+1-start) {
				return
			}
			start = i + 1
		}
	}
}
