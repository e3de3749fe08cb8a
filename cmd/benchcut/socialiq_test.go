package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestSocialIQFromReleaseToScore(test *testing.T) {
	t := newTrial(test, releasetest.SocialIQ(test))
	t.upload(releasetest.Picnic, 63)
	t.upload(releasetest.Traffic, 2)
	t.youtube.Add(releasetest.Wedding, youtubetest.Private)

	t.want(0, `{"benchmark": "socialiq", "clips": 3, "items": 8, "errors": 0, "warnings": 4}`, "validate", t.release)
	t.want(0, `{"clips": 3, "items": 8, "tasks": [{"items": 1}, {"items": 5}, {"items": 2}]}`, "stats", t.release)
	t.want(exitFailed, `{"clips": [{"status": "ok"}, {"status": "ok"}, {"status": "private"}]}`, "resolve", t.release, "--resolver", "kkdai")

	t.want(0, `{"clips": 2, "statuses": {"ok": 2}}`, "build", t.release, "-o", t.out, "--split", "val", "--frames", "2")
	t.wantFrames("videos/"+releasetest.Picnic+".mp4", 18, 737) // 1.5 to 61.5 s
	t.wantFrames("videos/"+releasetest.Traffic+".mp4", 0, 23)  // it ends early, and is whole
	t.inspect(2, "Who is hungry?", "Who is lost?")

	requests := testenv.ReadFile(t, filepath.Join(t.pack("--format", "inspect", "--task", "val"), "gold.jsonl"))
	testenv.Contains(t, requests, releasetest.Picnic+"_q1_0~2")

	// The gold is A, B and C on the YouTube clip, and D and A in the car: 2 of 3 and 1 of 2 are right.
	replies := map[string]string{"bored": "A", "hungry": "C", "teasing": "Answer: C", "late?": "(D)", "lost?": "I cannot tell."}
	predictions, seen := t.eval(replies, "--task", "val")
	t.want(0, `{"accuracy": 60, "n_items": 5, "unparsed": 1, "per_split": {"val": 60}, "per_subset": {"youtubeclips": 66.67, "car": 50}}`, "score", predictions)
	bored := seen["bored"]
	if words := strings.Join(strings.Fields(bored.Text), " "); !slices.Equal(bored.Frames, []int{258, 498}) || // 20 and 40 s into the cut
		!strings.Contains(words, "video: w2 w3") || !strings.Contains(words, "w61 Question") {
		t.Errorf("the model saw %+v", bored)
	}
	for _, s := range seen {
		if strings.Contains(s.Text, "corr") || strings.Contains(s.Text, "matched") || strings.Count(s.Text, " option ") != 5 {
			t.Errorf("a request shows more than the four options: %s", s.Text)
		}
	}

	// The test split asks "Who is bored?" under the same qid, and must not get its label.
	predictions, _ = t.eval(map[string]string{"bored": "D", "shy": "B"}, "--task", "test")
	submission := filepath.Join(t.TempDir(), "qa_test.json")
	t.want(0, `{"accuracy": null, "n_items": 0, "answered_without_gold": 2}`, "score", predictions, "--submission", submission, "--build", t.out)
	testenv.Contains(t, testenv.ReadFile(t, submission), `bored? option 3","answer_idx":3}`, `shy? option 3","answer_idx":1}`)

	t.want(exitFailed, `{"statuses": {"ok": 2, "missing": 1}, "built": 0}`, "build", t.release, "-o", t.out, "--frames", "2", "--offline")
}
