package caption

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func tokenized(texts ...string) [][]string {
	captions := make([][]string, len(texts))
	for i, text := range texts {
		captions[i] = Tokenize(text)
	}
	return captions
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > 1e-12*want {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func corpusBLEU(candidates [][]string, references [][][]string) float64 {
	var sum Counts
	for i, candidate := range candidates {
		for j, count := range CountsOf(candidate, references[i]) {
			sum[j] += count
		}
	}
	return sum.BLEU4()
}

func TestCountsClipRepeatsAndTakeTheShorterOfTwoCloseLengths(t *testing.T) {
	references := tokenized("go go on up the hill", "we go up now")
	for range 2 {
		if got, want := CountsOf(Tokenize("go go go up now"), references), (Counts{5, 4, 5, 4, 3, 2, 4, 3, 1, 0}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		slices.Reverse(references)
	}
}

func TestBLEU4(t *testing.T) {
	for _, c := range []struct {
		counts Counts
		want   float64
	}{
		{Counts{8, 6, 8, 4, 2, 1, 4, 2, 1, 0.5}, 0.5},
		{Counts{8, 12, 8, 4, 2, 1, 4, 2, 1, 0.5}, 0.5 * math.Exp(-0.5)},
		{Counts{4, 4, 4, 3, 2, 1, 4, 3, 2, 0}, math.Pow(1e-15, 0.25)},
		{Counts{}, 0},
	} {
		if got := c.counts.BLEU4(); math.IsNaN(got) || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", c.counts, got, c.want)
		}
	}
}

func TestRougeLTakesPrecisionAndRecallFromDifferentReferences(t *testing.T) {
	candidate := Tokenize("a fox jumps high")
	near(t, "one reference", RougeL(candidate, tokenized("high a fox often jumps")), 2.44*0.75*0.6/(0.6+1.44*0.75))
	near(t, "two references", RougeL(candidate, tokenized("fox", "a red fox jumps very high")), 1)
}

func TestCIDErD(t *testing.T) {
	references := [][][]string{tokenized("a fox jumps high"), tokenized("a hen"), tokenized("a cow")}
	scores := CIDErD(tokenized("a fox jumps high", "hen hen", "a"), references)
	near(t, "a copy", scores[0], 10)
	near(t, "a repeated word", scores[1], 10*0.5/4)
	near(t, "a word of every clip", scores[2], 0)
	near(t, "a lone clip", CIDErD(references[0], references[:1])[0], 0)
}

func TestAMixedFractionIsOneWordOnlyToRougeL(t *testing.T) {
	candidate, references := Tokenize("1 1/2"), tokenized("1/2")
	near(t, "matched words", CountsOf(candidate, references)[matchedNgrams], 1)
	near(t, "ROUGE-L", RougeL(candidate, references), 0)
}

func TestNothingToCompareScoresZero(t *testing.T) {
	candidates, references := tokenized("", "a hen"), [][][]string{tokenized("a fox"), nil}
	for i, score := range CIDErD(candidates, references) {
		near(t, "CIDEr", score, 0)
		near(t, "ROUGE-L", RougeL(candidates[i], references[i]), 0)
	}
	near(t, "BLEU", CountsOf(nil, references[0]).BLEU4(), 0)
	near(t, "BLEU without references", CountsOf(Tokenize("a hen pecks corn"), nil).BLEU4(), 0)
	if scores := CIDErD(nil, nil); len(scores) != 0 {
		t.Errorf("no clips score %v", scores)
	}
}

// BenchmarkMetrics scores a set of the size of VATEX's validation split.
func BenchmarkMetrics(b *testing.B) {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.2, 1, 10000)
	var candidates [][]string
	var references [][][]string
	for range 3000 {
		captions := make([][]string, 11)
		for i := range 11 * 15 {
			captions[i%11] = append(captions[i%11], fmt.Sprint("w", words.Uint64()))
		}
		candidates, references = append(candidates, captions[0]), append(references, captions[1:])
	}
	b.Run("BLEU", func(b *testing.B) {
		for b.Loop() {
			corpusBLEU(candidates, references)
		}
	})
	b.Run("RougeL", func(b *testing.B) {
		for b.Loop() {
			for i, candidate := range candidates {
				RougeL(candidate, references[i])
			}
		}
	})
	b.Run("CIDErD", func(b *testing.B) {
		for b.Loop() {
			CIDErD(candidates, references)
		}
	})
}
