//go:build realdata

package caption

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// replay reads each JSON value of a file that records a run of the official scorer.
func replay[T any](t *testing.T, folder, name string) []T {
	t.Helper()
	path := testenv.Folder(t, "BENCHCUT_SHARED", "data", "replays", folder, name)
	var values []T
	for decoder := json.NewDecoder(strings.NewReader(testenv.ReadFile(t, path))); decoder.More(); {
		var value T
		testenv.OK(t, decoder.Decode(&value))
		values = append(values, value)
	}
	if len(values) == 0 {
		t.Fatalf("%s is empty", path)
	}
	return values
}

// captionsByClip tokenizes a file in the layout of the VALUE benchmark.
func captionsByClip(t *testing.T, folder, name string) map[int][][]string {
	t.Helper()
	type row struct {
		ID    int `json:"clip_id"`
		Descs []struct{ Desc string }
	}
	captions := map[int][][]string{}
	for _, clip := range replay[row](t, folder, name) {
		for _, caption := range clip.Descs {
			captions[clip.ID] = append(captions[clip.ID], Tokenize(caption.Desc))
		}
	}
	return captions
}

func sameTokens(t *testing.T, tokens []string, want string) {
	t.Helper()
	if got := strings.Join(tokens, " "); got != want {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestRealCaptionsSplitAsRecorded(t *testing.T) {
	for _, c := range replay[struct{ Text, PTB string }](t, "caption-tokenizer", "cases.jsonl") {
		sameTokens(t, Tokenize(c.Text), c.PTB)
	}
}

func TestRealExcerptsScoreAsRecorded(t *testing.T) {
	type clip struct {
		ID         int      `json:"clip_id"`
		Candidate  string   `json:"ptb_prediction"`
		References []string `json:"ptb_references"`
		Rouge      float64  `json:"ROUGE_L"`
		CIDEr      float64
	}
	type expected struct {
		Excerpt struct{ Figures map[string]float64 }
	}
	for folder, prefix := range map[string]string{"vatex": "vatex_en_c_val", "youcook2": "yc2c_val"} {
		t.Run(folder, func(t *testing.T) {
			predicted := captionsByClip(t, folder, prefix+"_predictions.jsonl")
			gold := captionsByClip(t, folder, prefix+"_release.jsonl")
			clips := replay[clip](t, folder, "per_clip.jsonl")
			var candidates [][]string
			var references [][][]string
			for _, c := range clips {
				sameTokens(t, predicted[c.ID][0], c.Candidate)
				for i, want := range c.References {
					sameTokens(t, gold[c.ID][i], want)
				}
				candidates, references = append(candidates, predicted[c.ID][0]), append(references, gold[c.ID])
			}

			var rougeSum, ciderSum float64
			for i, cider := range CIDErD(candidates, references) {
				rouge := RougeL(candidates[i], references[i])
				near(t, fmt.Sprint("ROUGE-L of clip ", clips[i].ID), rouge, clips[i].Rouge)
				near(t, fmt.Sprint("CIDEr of clip ", clips[i].ID), cider, clips[i].CIDEr)
				rougeSum, ciderSum = rougeSum+rouge, ciderSum+cider
			}
			figures := replay[expected](t, folder, "expected.json")[0].Excerpt.Figures
			near(t, "BLEU-4", corpusBLEU(candidates, references), figures["Bleu_4"])
			near(t, "ROUGE-L", rougeSum/float64(len(clips)), figures["ROUGE_L"])
			near(t, "CIDEr", ciderSum/float64(len(clips)), figures["CIDEr"])
		})
	}
}
