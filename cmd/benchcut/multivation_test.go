package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestMultivationFromReleaseToScore(test *testing.T) {
	t := newTrial(test, releasetest.Multivation(test, releasetest.Stories()))
	t.want(0, `{"benchmark": "multivation", "clips": 3, "items": 20, "findings": []}`, "validate", t.release)
	t.want(0, `{"clips": 3, "items": 20, "tasks": [{"items": 5}, {"items": 5}, {"items": 5}, {"items": 5}]}`, "stats", t.release)

	//	point  Maslow's gold  F1 of the reply  Reiss's gold  F1
	//	7_1    AC             1                AI            1
	//	7_2    B              1                I             1
	//	12_1   D              2/3              P             1
	//	12_2   EFG            1/2              AB            1
	//	30_1   H              1                C             0
	maslow := map[string]string{"7_1": "A, C", "7_2": "B", "12_1": "D and E", "12_2": "E", "30_1": "H"}
	reiss := map[string]string{"7_1": "I think the answer is A and I.", "7_2": "I", "12_1": "A hard one. The answer is P.", "12_2": "B, A", "30_1": "D"}

	datasets := t.TempDir()
	releasetest.SSID(t, datasets)
	releasetest.MovieBench(t, datasets)
	build := []string{"build", t.release, "-o", t.out, "--media", datasets}
	testenv.Contains(t, t.run(exitFailed, build...).stdout, "missing: 12", "daniel3303/StoryReasoning")
	predictions, _ := t.eval(maslow, "--task", "maslow_practical")
	t.want(0, `{"exact_match": 100, "coverage": {"items": 5, "scored": 3, "left_out": {"missing": 2}}}`, "score", predictions)

	releasetest.StoryReasoning(t, datasets)
	t.want(0, `{"statuses": {"ok": 3}, "built": 1}`, build...)
	t.inspect(3, "Why does Ines act at 12_2?")
	t.pack("--format", "parquet")

	for _, setting := range []string{"multimodal", "text_only", "image_only"} {
		_, seen := t.eval(reiss, "--task", "reiss_definition", "--setting", setting)
		for point, want := range releasetest.Shows {
			// The story's text is all that stands between these two, and no word of it stands elsewhere.
			before, story, _ := strings.Cut(seen[point].Text, "The story so far:\n")
			story, after, _ := strings.Cut(story, "\n\nCharacter: Ines")
			switch setting {
			case "text_only":
				want.Images = nil
			case "image_only":
				want.Text = ""
			}
			leaks := slices.ContainsFunc([]string{"Kite", "buoy", "tram"}, func(word string) bool { return strings.Contains(before+after, word) })
			if story != want.Text || !slices.Equal(seen[point].Frames, want.Images) || leaks {
				t.Errorf("%s, %s: the model saw %+v, want %+v", point, setting, seen[point], want)
			}
		}
	}

	all := []string{"score"}
	for _, form := range []string{"definition", "practical"} {
		needs, _ := t.eval(maslow, "--task", "maslow_"+form)
		t.want(0, `{"exact_match": 60, "f1": 83.33, "story_consistency": 66.67, "false_positives": 1, "false_negatives": 2,
			"per_length": {"short": 100, "medium": 100, "long": 0}}`, "score", needs)
		desires, _ := t.eval(reiss, "--task", "reiss_"+form)
		t.want(0, `{"exact_match": 80, "f1": 80, "story_consistency": 66.67, "false_positives": 1, "false_negatives": 1,
			"per_length": {"short": 100, "medium": 0, "long": 100}}`, "score", desires)
		all = append(all, needs, desires)
	}
	// Story 7 alone is right in all four tasks.
	t.want(0, `{"across_tasks": [{"key": "story_consistency", "n": 3, "value": 33.33}]}`, all...)
	testenv.Contains(t, t.run(0, all...).stderr, "across tasks is valid only if both served the same model")
}
