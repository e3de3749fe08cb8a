package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestR3FDTFromReleaseToScore(test *testing.T) {
	t := newTrial(test, releasetest.FDT(test))
	t.upload(releasetest.Heist, 4)
	t.upload(releasetest.Diner, 4)

	t.want(0, `{"benchmark": "r3", "clips": 2, "items": 4, "findings": []}`, "validate", t.release)
	t.want(0, `{"items": 4, "sources": [{"name": "youtube", "clips": 2, "total_sec": 3.5}]}`, "stats", t.release)
	t.want(0, `{"clips": [{"status": "ok"}, {"status": "ok"}]}`, "resolve", t.release)
	t.run(0, "build", t.release, "-o", t.out, "--frames", "2")
	t.wantFrames("videos/"+releasetest.Heist+".mp4", 0, 23) // without what follows the stated duration
	t.wantFrames("videos/"+releasetest.Diner+".mp4", 0, 17)
	t.inspect(2, "Why does she run?", "Why does he frown?")

	dir := t.pack("--format", "sharegpt", "--validation", "0.5")
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(dir, "dataset_info.json")), `"train.jsonl"`, `"validation.jsonl"`, `"sharegpt"`)
	heist, diner := testenv.ReadFile(t, filepath.Join(dir, "train.jsonl")), testenv.ReadFile(t, filepath.Join(dir, "validation.jsonl"))
	if strings.Contains(heist, "she tip") {
		heist, diner = diner, heist
	}
	testenv.Contains(t, heist, "she run", "he stay", `"content":"A"`, `"content":"C"`)
	testenv.Contains(t, diner, "she tip", "he frown", `"content":"E"`, `"content":"B"`)
	if strings.Contains(heist, releasetest.Diner) || strings.Contains(diner, releasetest.Heist) {
		t.Errorf("the splits share a video:\n%s%s", heist, diner)
	}

	// The gold is A, C, E and B. The first capital from A to E is not the answer.
	predictions, seen := t.eval(map[string]string{"she run": "A", "he stay": "Answer: C", "she tip": "Because of envy, E.", "he frown": "D"})
	t.want(0, `{"accuracy": 75, "n_items": 4, "unparsed": 0}`, "score", predictions)
	if s := seen["she run"]; !slices.Equal(s.Frames, []int{8, 15}) || !strings.Contains(s.Text, "w0 w1") || strings.Contains(s.Text, "w2") {
		t.Errorf("the model saw %+v", s)
	}
}

func TestR3DXFromReleaseToScore(test *testing.T) {
	t := newTrial(test, releasetest.DX(test))
	videos := releasetest.Write(t, map[string]string{"birthday.en.vtt": "WEBVTT\n\n00:00:00.250 --> 00:00:00.750\nYou forgot.\n"})
	testenv.Video{Seconds: 1, Rate: "12"}.Make(t, filepath.Join(videos, "birthday.mp4"))
	testenv.Video{Seconds: 2, Rate: "12"}.Make(t, filepath.Join(videos, "porch.mkv"))

	t.want(0, `{"clips": 2, "items": 10, "findings": [{"rule": "pickled-subtitles"}]}`, "validate", t.release)
	t.want(0, `{"clips": 2, "items": 10}`, "stats", t.release)
	t.run(0, "build", t.release, "-o", t.out, "--media", videos, "--frames", "1")
	t.wantFrames("videos/porch.mp4", 0, 23)
	t.inspect(2, "Question 10?", "You forgot.")
	t.pack("--format", "openai", "--model", "scripted")

	allBut := func(wrong int) map[string]string {
		replies := map[string]string{}
		for i := range 10 {
			replies[fmt.Sprintf("Question %d?", i+1)] = "ABCDE"[i%5 : i%5+1]
		}
		replies[fmt.Sprintf("Question %d?", wrong)] = "A"
		return replies
	}
	// Question 3 is in one of the three chains and one of the four subchains; question 2 is in two subchains.
	predictions, _ := t.eval(allBut(3))
	t.want(0, `{"accuracy": 90, "chain_consistency": 66.67, "subchain_consistency": 75,
		"per_type": {"EU": 100, "MSE": 75, "CW": 100, "CH/W": 100}}`, "score", predictions)
	predictions, _ = t.eval(allBut(2))
	t.want(0, `{"accuracy": 90, "chain_consistency": 66.67, "subchain_consistency": 50}`, "score", predictions)

	// Without question 10, the chain rain is neither consistent nor inconsistent.
	predictions, _ = t.eval(allBut(3), "--limit", "9")
	t.want(0, `{"figures": [{"n": 9, "value": 88.89},
		{"n": 2, "value": 50, "incomplete_groups": 1, "bounds": [33.33, 66.67]},
		{"n": 3, "value": 66.67, "incomplete_groups": 1, "bounds": [50, 75]}]}`, "score", predictions)

	for flags, want := range map[string]string{
		"--setting=subtitles":                   "[6] true",
		"--setting=no_subtitles":                "[6] false",
		"--setting=tom_subtitles --no-video":    "[] true",
		"--setting=tom_no_subtitles --no-video": "[] false",
	} {
		_, seen := t.eval(allBut(3), append(strings.Fields(flags), "--limit=1")...)
		s := seen["Question 1?"]
		if got := fmt.Sprint(s.Frames, " ", strings.Contains(s.Text, "You forgot.")); got != want {
			t.Errorf("with %s, the model saw %+v", flags, s)
		}
	}
}

func TestR3TableWithUnknownColumns(test *testing.T) {
	dir := releasetest.Write(test, map[string]string{
		"hard.csv": "uid,clip,ask,one,two,gt\n7,porch,Who knocks?,A friend,A stranger,2\n",
		"my.json":  `{"answer": "index1", "columns": {"id": "uid", "video": "clip", "question": "ask", "options": ["one", "two"], "answer": "gt"}}`,
	})
	t := newTrial(test, filepath.Join(dir, "hard.csv"))
	testenv.Contains(t, t.run(exitFailed, "validate", t.release, "--benchmark", "r3").stderr, `"uid", "clip", "ask"`, `{"columns": {"id": "?"`)

	testenv.Video{Seconds: 1, Rate: "12"}.Make(t, filepath.Join(dir, "porch.mp4"))
	testenv.WriteFile(t, filepath.Join(dir, "porch.srt"), "1\n00:00:00,000 --> 00:00:01,000\nWho is it?\n")
	t.run(0, "build", t.release, "-o", t.out, "--mapping", filepath.Join(dir, "my.json"), "--media", dir, "--frames", "1")
	predictions, _ := t.eval(map[string]string{"A. A friend\nB. A stranger": "B"}) // the build has kept the mapping
	t.want(0, `{"task": "hard", "accuracy": 100, "n_items": 1}`, "score", predictions)
}

// The fixture was built and evaluated by a version that read mappings without recipes. One of its
// four rows has a bad answer.
func TestABuildStoredWithAMappingResumesWithNothingRedone(test *testing.T) {
	t := newTrial(test, "")
	dir := filepath.Dir(t.out)
	if err := os.CopyFS(dir, os.DirFS("../../release/r3/testdata/build-with-mapping")); err != nil {
		t.Fatal(err)
	}
	t.inspect(2, "Why does she hide?", "A stranger")

	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	predictions := filepath.Join(dir, "predictions.jsonl")
	stored := regexp.MustCompile(`http://127[^"]*`).ReplaceAllString(testenv.ReadFile(t, predictions), model.URL)
	testenv.WriteFile(t, predictions, stored)
	t.run(0, "eval", t.out, "--model", "scripted", "--base-url", model.URL, "-o", predictions)
	if len(model.Calls()) > 0 || testenv.ReadFile(t, predictions) != stored {
		t.Errorf("%d requests were sent again, or the predictions changed", len(model.Calls()))
	}
	t.want(0, `{"task": "hard", "n_items": 3, "accuracy": 33.33, "chain_consistency": 0, "subchain_consistency": 50,
		"per_type": {"EU": 100, "MSE": 0, "CW": 0}, "gold_digest": "b86835a583c9a970"}`,
		"score", predictions, "--release", filepath.Join(t.out, "release"))
}
