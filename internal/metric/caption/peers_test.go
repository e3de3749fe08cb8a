//go:build peers

package caption

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// generatedCaption varies a sentence, so that a clip's captions share n-grams, with awkward words and marks.
func generatedCaption(random *rand.Rand, sentence []string) string {
	awkward := strings.Fields(`it's don't she’ll can’t cannot gonna o'clock kids' '90s y'all Mr. etc. e.g. U.S. No. B.
		The A 7 250 3.5 1,000 1/2 10:30 4x4 2nd $5 €9 50% 90° ½ m² well-lit 1.5-inch and/or R&B café 你好 😀 → #tag
		@name <b> &amp; :) example.com https://example.org/a clip.mp4 4.jpg`)
	marks := strings.Fields(`. , . , ; : ! ? !! ... … - -- — ( ) [ ] " ' “ ” ‘ ’ * ** _ / & # ` + "`")
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	var text strings.Builder
	for _, word := range sentence[random.IntN(3):] {
		if random.IntN(4) == 0 {
			word = pick(awkward)
		}
		text.WriteString(word)
		if random.IntN(4) == 0 {
			text.WriteString(pick([]string{"", "", " "}) + pick(marks))
		}
		text.WriteString(pick([]string{" ", " ", " ", " ", " ", " ", "\n", ""}))
	}
	return text.String()
}

// generatedClips gives each clip a candidate and then its references.
func generatedClips() [][]string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("a the man girl dog stirs throws paints ball soup fence in with slowly red two and then")
	var clips [][]string
	for range 1000 {
		sentence := make([]string, 2+random.IntN(20))
		for i := range sentence {
			sentence[i] = words[random.IntN(len(words))]
		}
		clip := make([]string, 2+random.IntN(5))
		for i := range clip {
			clip[i] = generatedCaption(random, sentence)
		}
		clips = append(clips, clip)
	}
	return clips
}

func TestTokensAndScoresEqualPycocoevalcaps(t *testing.T) {
	clips := append(generatedClips(), []string{"", "a dog"}, []string{"a dog", ""}, []string{"1 1/2 cups", "1/2 cups"})
	for _, c := range tokenizerCases {
		clips = append(clips, []string{c.text, c.text})
	}
	for word := range strings.FieldsSeq(strings.Join([]string{titles, closingAbbreviations, states, numberLabels}, " ")) {
		clips = append(clips, []string{word + ". 5", strings.ToLower(word) + ". and " + word + ".x"})
	}
	input, err := json.Marshal(clips)
	testenv.OK(t, err)
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.json"), string(input))

	testenv.Tool(t, "java")
	printed := testenv.Run(t, testenv.Installed(t, "pycocoevalcap", "python"), "testdata/score.py", path)
	var want struct {
		BLEU  float64
		Clips []struct {
			Tokens             []string
			BLEU, Rouge, CIDEr float64
		}
	}
	testenv.OK(t, json.Unmarshal(printed, &want))

	var candidates [][]string
	var references [][][]string
	for i, clip := range clips {
		captions := tokenized(clip...)
		for j, tokens := range captions {
			if got := strings.Join(tokens, " "); got != want.Clips[i].Tokens[j] {
				t.Errorf("%q:\n got %q\nwant %q", clip[j], got, want.Clips[i].Tokens[j])
			}
		}
		candidates, references = append(candidates, captions[0]), append(references, captions[1:])
	}
	if t.Failed() {
		return // One wrong token changes every CIDEr.
	}
	near(t, "the corpus's BLEU", corpusBLEU(candidates, references), want.BLEU)
	for i, cider := range CIDErD(candidates, references) {
		near(t, fmt.Sprintf("BLEU of %q", clips[i]), CountsOf(candidates[i], references[i]).BLEU4(), want.Clips[i].BLEU)
		near(t, fmt.Sprintf("ROUGE-L of %q", clips[i]), RougeL(candidates[i], references[i]), want.Clips[i].Rouge)
		near(t, fmt.Sprintf("CIDEr of %q", clips[i]), cider, want.Clips[i].CIDEr)
	}
}
