package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// These tests take built-in recipes from their authors' downloads to a score.

// newDownload writes a download's files, and 9 s of video at each of some paths. Its 8 stills are at 1 s to 8 s.
func newDownload(t *testing.T, files map[string]string, videos ...string) trial {
	t.Helper()
	download := newTrial(t, releasetest.Write(t, files))
	for _, name := range videos {
		testenv.Video{Seconds: 9, Rate: "12"}.Make(t, filepath.Join(download.release, name))
	}
	return download
}

// askEach is trial.eval for prompts that are long enough for eval to probe the model, by sending one again with less.
// It gives the first request of each key.
func askEach(t trial, replies map[string]string, flags ...string) (string, map[string]standin.Message) {
	t.Helper()
	keyOf := func(m standin.Message) string {
		for key := range replies {
			if strings.Contains(m.Text, key) {
				return key
			}
		}
		return ""
	}
	model := modeltest.Answering(t, func(m standin.Message) string { return replies[keyOf(m)] })
	predictions := filepath.Join(t.TempDir(), "predictions.jsonl")
	t.run(0, append([]string{"eval", t.out, "--model", "scripted", "--base-url", model.URL, "-o", predictions}, flags...)...)
	seen := map[string]standin.Message{}
	for _, call := range slices.Backward(model.Calls()) {
		seen[keyOf(call.Message)] = call.Message
	}
	for key := range replies {
		if len(seen[key].Frames) == 0 {
			t.Errorf("%q was not asked with frames", key)
		}
	}
	return predictions, seen
}

func wantNoneOf(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q is in %q", part, text)
		}
	}
}

func TestVideoMMEsDownload(t *testing.T) {
	type row struct {
		VideoID     string   `parquet:"video_id"`
		Duration    string   `parquet:"duration"`
		Domain      string   `parquet:"domain"`
		SubCategory string   `parquet:"sub_category"`
		YouTubeID   string   `parquet:"videoID"`
		QuestionID  string   `parquet:"question_id"`
		Question    string   `parquet:"question"`
		Options     []string `parquet:"options,list"`
		Answer      string   `parquet:"answer"`
	}
	const tooLong = "azZZZbSwLQght"
	d := newDownload(t, map[string]string{
		"subtitle/" + tooLong + ".srt": "1\n00:00:01,500 --> 00:00:02,500\nat a still\n\n2\n00:00:04,200 --> 00:00:04,800\nbetween two\n",
	}, "data/-abcDEF1234.mp4", "data/"+tooLong+".mp4")
	options := []string{"A. Red.", "B. Blue."}
	releasetest.Parquet(t, filepath.Join(d.release, "videomme", "test-00000-of-00001.parquet"), []row{
		{"001", "short", "D", "S", "-abcDEF1234", "001-1", "Which hat?", options, "A"},
		{"490", "medium", "D", "S", tooLong, "490-1", "Which car?", options, "B"},
	})
	d.run(0, "build", filepath.Join(d.release, "videomme"), "-o", d.out, "--offline", "--media", d.release)
	replies := map[string]string{"Which hat?": "A", "Which car?": "B"}
	predictions, seen := askEach(d, replies)
	wantNoneOf(t, seen["Which car?"].Text, "at a still")
	testenv.Contains(t, d.run(0, "score", predictions).stdout, "split test", "Coverage: all 2 items")
	_, seen = askEach(d, replies, "--setting", "subtitles")
	testenv.Contains(t, seen["Which car?"].Text, "at a still")
	wantNoneOf(t, seen["Which car?"].Text, "between two")
	_, seen = askEach(d, replies, "--setting", "all_subtitles")
	testenv.Contains(t, seen["Which car?"].Text, "at a still\nbetween two")

	// Without its file, the video is asked of YouTube by the first 11 characters.
	testenv.OK(t, os.RemoveAll(filepath.Join(d.release, "data")))
	d.upload("-abcDEF1234", 2)
	d.upload(tooLong[:11], 2)
	d.out = filepath.Join(t.TempDir(), "out")
	d.run(0, "build", d.release, "-o", d.out)
	d.wantFrames("videos/"+tooLong+".mp4", 0, 23)
}

func TestLongVideoBenchsDownload(t *testing.T) {
	d := newDownload(t, map[string]string{
		"lvb_val.json": `[{"id": "a_0", "video_path": "a.mp4", "subtitle_path": "a_en.json", "starting_timestamp_for_subtitles": 600,
			"question": "Which hat?", "candidates": ["Red", "Blue"], "correct_choice": 1, "question_category": "TOS", "duration_group": 15},
			{"id": "b_0", "video_path": "b.mp4", "subtitle_path": "b_en.json", "starting_timestamp_for_subtitles": 0,
			"question": "Which car?", "candidates": ["Red", "Blue"], "correct_choice": 0, "question_category": "TOS", "duration_group": 15}]`,
		"subtitles/a_en.json": `[{"start": "00:00:01.500", "end": "00:00:02.500", "line": "another passage"},
			{"start": "00:10:01.500", "end": "00:10:02.700", "line": "at a still"},
			{"start": "00:10:04.200", "end": "00:10:04.800", "line": "between two"}]`,
		"subtitles/b_en.json": `[{"timestamp": [6.5, null], "text": " to the end"}]`,
	}, "videos/a.mp4", "videos/b.mp4")
	d.run(0, "build", d.release, "-o", d.out, "--offline", "--media", d.release)
	replies := map[string]string{"Which hat?": "B", "Which car?": "B"}
	predictions, seen := askEach(d, replies)
	testenv.Contains(t, seen["Which hat?"].Text, "at a still")
	wantNoneOf(t, seen["Which hat?"].Text, "another passage", "between two")
	testenv.Contains(t, seen["Which car?"].Text, "to the end")
	d.want(0, `{"setting": "subtitles", "split": "val", "accuracy": 50}`, "score", predictions)

	// The line's middle is at 2.1 s, after the second of the eight stills.
	packed, _ := filepath.Glob(filepath.Join(d.pack("--format", "openai", "--model", "m"), "batch*.jsonl"))
	if len(packed) != 1 {
		t.Fatalf("the pack has the requests %q", packed)
	}
	requests := testenv.ReadFile(t, packed[0])
	if before, _, _ := strings.Cut(requests, "at a still"); strings.Count(before, "data:image/") != 2 {
		t.Errorf("%d stills come before the line", strings.Count(before, "data:image/"))
	}
	_, seen = askEach(d, replies, "--setting", "no_subtitles")
	wantNoneOf(t, seen["Which hat?"].Text, "at a still")
}

func TestMLVUsDownload(t *testing.T) {
	row := func(question, task string) string {
		return `[{"video": "a.mp4", "duration": 9, "question": "` + question + `", "candidates": ["Red", "Blue"], "answer": "Red",
			"question_type": "` + task + `"}]`
	}
	d := newDownload(t, map[string]string{
		"MLVU/json/1_plotQA.json": row("Which hat?", "plotQA"), "MLVU/json/3_ego.json": row("Which car?", "ego"),
		"MLVU/json/9_summary.json": `[{"video": "a.mp4", "duration": 9, "question": "Sum up.", "answer": "Red", "question_type": "summary"}]`,
	}, "MLVU/video/1_plotQA/a.mp4")
	testenv.Video{Seconds: 3, Rate: "12"}.Make(t, filepath.Join(d.release, "MLVU/video/3_ego/a.mp4"))
	d.run(0, "build", d.release, "-o", d.out, "--offline", "--media", d.release)
	predictions, seen := askEach(d, map[string]string{"Which hat?": "A", "Which car?": "B"})
	if hat, car := seen["Which hat?"], seen["Which car?"]; slices.Max(hat.Frames) != 96 || slices.Max(car.Frames) != 32 || hat.System == "" {
		t.Errorf("the frames are %v and %v, and the system message %q", hat.Frames, car.Frames, hat.System)
	}
	testenv.Contains(t, testenv.ReadFile(t, predictions), `"1_plotQA_1"`, `"3_ego_1"`)
	d.want(0, `{"split": "dev", "mean_over_task": 50}`, "score", predictions, "--release", filepath.Join(d.release, "MLVU", "json"))
}

func TestDailyOmnisDownloadIsAskedWithItsSound(t *testing.T) {
	d := newDownload(t, map[string]string{
		"qa.json": `[{"Question": "Which bell?", "Choice": ["A. Low", "B. High"], "Answer": "B", "video_id": "-abcDEF1234",
			"Type": "T", "video_duration": "30s"}]`,
	}, "Videos/-abcDEF1234/-abcDEF1234_video.mp4")
	d.run(0, "build", d.release, "-o", d.out, "--offline")
	replies := map[string]string{"Which bell?": "B"}
	predictions, seen := askEach(d, replies)
	if m := seen["Which bell?"]; len(m.Sound) == 0 || len(m.Frames) != 8 {
		t.Errorf("%d bytes of sound and %d frames were sent", len(m.Sound), len(m.Frames))
	}
	d.want(0, `{"accuracy": 100}`, "score", predictions)
	if _, seen = askEach(d, replies, "--no-audio"); len(seen["Which bell?"].Sound) > 0 {
		t.Error("sound was sent with --no-audio")
	}
}

func TestClipsThatEndWithTheirUploadAreBuilt(t *testing.T) {
	for name, c := range map[string]struct{ text, clip string }{
		"highlight_val_release.jsonl": {
			`{"qid": 1, "query": "x", "duration": 6, "vid": "-abcDEF1234_3.0_153.0", "relevant_windows": [[0, 4]]}`, "-abcDEF1234_3.0_153.0",
		},
		"val.csv":      {"audiocap_id,youtube_id,start_time,caption\n1,-abcDEF1234,3,x\n", "-abcDEF1234_3_13"},
		"vggsound.csv": {"-abcDEF1234,3,bell,test\n", "-abcDEF1234_000003"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDownload(t, map[string]string{name: c.text}, "uploads/-abcDEF1234.mp4")
			d.run(0, "build", d.release, "-o", d.out, "--offline", "--media", d.release)
			d.wantFrames("videos/"+c.clip+".mp4", 36, 107)
		})
	}
}
