package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const protocolRecipe = `name: birds
authors_prompt: prompts.py
files:
  main: {path: rows.jsonl}
clip: {file: .v, subtitles: '"words/a.srt"', subtitle_offset: 100}
item: {id: .id, question: .q, answer: .a}
split: test
tasks:
  qa:
    when: .o
    item: {options: .o}
    show: {frames: 4, sampling: centres, audio: true, system: Watch closely.}
    prompts:
      between: '[interleaved_transcript, "\(.question)\n\(.listed)"]'
      sampled: '[sampled_transcript("Said:\n"; "\n"), "\(.question)\n\(.listed)"]'
      plain: '"\(.question)\n\(.listed)"'
    submission:
      csv: '["uid", "letter"], (.[] | [.id, .letter])'
  grounded:
    optional: true
    when: .s
    clip: {file: .v, until: 6}
    item: {type: choice_with_span, options: .o, spans: .s}
  open:
    optional: true
    when: .o | not
    judge:
      prompt: '"Compare \(.reply) with \(.answers[0])."'
      scale: [0, 5]
`

// protocolBuild builds 8 s of video at 10 frames a second, and gives the folder of all and that of the build.
func protocolBuild(t *testing.T) (dir, out string) {
	t.Helper()
	dir = releasetest.Write(t, map[string]string{
		"benchcut-recipe.yaml": protocolRecipe,
		"rows.jsonl": `{"id": 1, "v": "a.mp4", "q": "Which bird?", "o": ["kite", "crow", "wren"], "a": "crow", "s": [2, 4]}
{"id": 2, "v": "a.mp4", "q": "Which tree?", "o": ["oak", "ash", "elm"], "a": "oak", "s": [0, 1]}
{"id": 5, "v": "a.mp4", "q": "Which other bird?", "o": ["kite", "rook", "wren"]}
{"id": 3, "v": "a.mp4", "q": "Where?", "a": "garden"}
{"id": 4, "v": "a.mp4", "q": "When?", "a": "dusk"}`,
		"words/a.srt": "1\n00:01:40,500 --> 00:01:41,900\nearly words\n\n2\n00:01:42,000 --> 00:01:42,500\nunseen words\n\n" +
			"3\n00:01:44,000 --> 00:01:45,200\nlate words\n",
	})
	testenv.Video{Seconds: 8, Rate: "10"}.Make(t, filepath.Join(dir, "a.mp4"))
	out = filepath.Join(t.TempDir(), "out")
	runBenchcut(t, 0, "build", dir, "-o", out, "--offline")
	return dir, out
}

func replying(t *testing.T, reply func(text string) string) *modeltest.Endpoint {
	t.Helper()
	return modeltest.Serve(t, func(call modeltest.Call, w http.ResponseWriter) { modeltest.Reply(w, reply(call.Text)) })
}

func TestARecipeSaysWhatAModelIsShown(t *testing.T) {
	t.Parallel()
	dir, out := protocolBuild(t)
	mine := testenv.WriteFile(t, filepath.Join(dir, "mine.txt"), "\ufeffLook: {frames}{subtitles}\r\nQ {question}\r\n{options}\r\n")
	for _, c := range []struct {
		flags, system string
		frames        []int
		sound         bool
		text          string
	}{
		{"", "Watch closely.", []int{10, 30, 50, 70}, true, "Which bird?\nA. kite"},
		{"--sampling ends --no-audio --setting sampled", "Watch closely.", []int{0, 26, 52, 79}, false, "No subtitle is on screen"},
		{"--sampling inner --frames 3 --setting plain", "Watch closely.", []int{20, 40, 60}, true, "Which bird?"},
		{"--setting sampled", "Watch closely.", []int{10, 30, 50, 70}, true, "Said:\nearly words\nlate words\nWhich"},
		{"--setting sampled --no-video --no-audio", "Watch closely.", nil, false, "Said:\nearly words\nlate words\nWhich"},
		{"--setting sampled --prompt " + mine, "", []int{10, 30, 50, 70}, true, "early words\nlate words\nQ Which bird?\nA. kite"},
		{"--with-video --setting plain", "Watch closely.", nil, false, "Which bird?"},
		{"--no-video", "Watch closely.", nil, true, "early words\nlate words\nWhich"},
		{"--task grounded --frames 2", "", []int{20, 40}, false, "[2 s]"},
	} {
		model := replying(t, func(string) string { return "B" })
		runBenchcut(t, 0, append([]string{"eval", out, "--model", "m", "--base-url", model.URL, "--limit", "1",
			"-o", filepath.Join(t.TempDir(), "m.jsonl")}, strings.Fields(c.flags)...)...)
		got := model.Calls()[0]
		if got.System != c.system || !slices.Equal(got.Frames, c.frames) || (got.Sound != nil) != c.sound ||
			!strings.Contains(got.Text, c.text) || strings.Contains(got.Text, "unseen") {
			t.Errorf("%s: got %q, frames %v, %d bytes of sound and\n%s", c.flags, got.System, got.Frames, len(got.Sound), got.Text)
		}
	}

	var order []string
	for line := range strings.Lines(runBenchcut(t, 0, "eval", out, "--model", "m", "--base-url", "http://127.0.0.1:1", "--dry-run").stdout) {
		if _, rest, isFrame := strings.Cut(line, "the frame at "); isFrame {
			order = append(order, rest[:1])
		} else if strings.HasSuffix(line, " words\n") {
			order = append(order, strings.Fields(line)[0])
		}
	}
	if got := strings.Join(order, " "); got != "1 early 3 late 5 7" {
		t.Errorf("frames and subtitles come as %s", got)
	}

	bare := testenv.WriteFile(t, filepath.Join(dir, "bare.txt"), "{question}")
	for flags, cause := range map[string]string{
		"--task grounded --no-audio":       "shows no audio by default",
		"--no-timestamps":                  "shows no timestamps by default",
		"--fps 1 --sampling ends":          "needs --max-frames",
		"--setting plain --prompt " + bare: "it has no {options}",
		"--setting plain --prompt " + mine: "the prompt shows subtitles",
	} {
		refused := runBenchcut(t, 2, append([]string{"eval", out, "--model", "m", "--dry-run"}, strings.Fields(flags)...)...)
		testenv.Contains(t, refused.stderr, cause)
	}
}

func figuresOf(t *testing.T, args ...string) (scores map[string]any) {
	t.Helper()
	testenv.OK(t, json.Unmarshal([]byte(runBenchcut(t, 0, append([]string{"score", "--json"}, args...)...).stdout), &scores))
	return scores
}

func TestAGroundedAnswerFollowsItsShuffledOption(t *testing.T) {
	t.Parallel()
	_, out := protocolBuild(t)
	model := replying(t, func(text string) string {
		at := strings.Index(text, ". crow")
		if at < 0 {
			return "I cannot tell."
		}
		return text[at-1:at] + ", from 0:03 to 0:05"
	})
	file := filepath.Join(t.TempDir(), "m.jsonl")
	runBenchcut(t, 0, "eval", out, "--task", "grounded", "--circular", "--model", "m", "--base-url", model.URL, "-o", file)
	if got := figuresOf(t, file); got["acc_gqa"] != 50.0 || got["miou"] != 16.67 || got["split"] != "test" {
		t.Errorf("got %v", got)
	}
	testenv.Contains(t, runBenchcut(t, 0, "score", file).stdout,
		"split test", "the authors' prompt: prompts.py", "Over only the replies that were read: acc_gqa 100.00 (n 1)")
}

func TestARecipesJudgeGradesAndReads(t *testing.T) {
	t.Parallel()
	dir, out := protocolBuild(t)
	model := replying(t, func(text string) string {
		switch {
		case strings.Contains(text, "Where?"):
			return `a "yard"`
		case strings.Contains(text, "When?"):
			return ""
		case strings.Contains(text, "bird"):
			return "The black one that caws."
		}
		return "A"
	})
	judge := replying(t, func(text string) string {
		if text == `Compare "a \"yard\"" with garden.` {
			return "{'pred': 'yes', 'score': 4.8}"
		}
		return "###B###"
	})
	ask := func(task string) string {
		file := filepath.Join(dir, task+".predictions")
		runBenchcut(t, 0, "eval", out, "--task", task, "--model", "m", "--base-url", model.URL, "-o", file)
		return file
	}
	named := []string{"--judge", "j", "--judge-base-url", judge.URL}

	open := ask("open")
	if got := figuresOf(t, open); got["judge_accuracy"] != nil || got["exact_match"] != 0.0 {
		t.Errorf("with no judge, got %v", got)
	}
	testenv.Contains(t, runBenchcut(t, 0, "score", open).stderr, "no figure for judge_accuracy or judge_score")
	for _, flags := range [][]string{named, named, nil} {
		if got := figuresOf(t, append(flags, open)...); got["judge_accuracy"] != 50.0 || got["judge_score"] != 2.0 {
			t.Errorf("got %v", got)
		}
	}

	other := testenv.WriteFile(t, filepath.Join(dir, "other.predictions"), testenv.ReadFile(t, open))
	terse := replying(t, func(string) string { return "4" })
	if got := figuresOf(t, other, "--judge", "k", "--judge-base-url", terse.URL); got["judge_accuracy"] != nil || got["judge_score"] != 2.0 {
		t.Errorf("with scores and no verdict, got %v", got)
	}
	testenv.Contains(t, runBenchcut(t, 0, "score", open, other).stderr, "judge_score is not compared")

	qa := ask("qa")
	before := testenv.ReadFile(t, qa)
	for i, flags := range [][]string{nil, named, named, nil} {
		if got, want := figuresOf(t, append(flags, qa)...)["accuracy"], float64(50+50*min(i, 1)); got != want {
			t.Errorf("score %d gives %v, want %v", i, got, want)
		}
	}
	testenv.Contains(t, runBenchcut(t, 0, "score", qa).stdout, "The model j read the answer from 2", "the headline is 50.00")
	if calls := judge.Calls(); len(calls) != 3 || !strings.Contains(calls[1].Text, "The black one") || testenv.ReadFile(t, qa) != before {
		t.Errorf("the judge was asked %d times, or the replies were changed", len(calls))
	}

	submission := filepath.Join(dir, "sub.csv")
	testenv.Contains(t, runBenchcut(t, 0, "score", qa, "--submission", submission).stderr, "3 of 3")
	if got := testenv.ReadFile(t, submission); got != "uid,letter\n1,B\n2,A\n5,B\n" {
		t.Errorf("the submission is %q", got)
	}

	// A judge that can say nothing is not stood in for by an earlier one.
	silent := []string{"--judge", "s", "--judge-base-url", replying(t, func(string) string { return "###UNCLEAR###" }).URL}
	if read, graded := figuresOf(t, append(silent, qa)...), figuresOf(t, append(silent, open)...); read["accuracy"] != 50.0 ||
		graded["judge_accuracy"] != nil || graded["judged_by_j"] != 50.0 {
		t.Errorf("got %v and %v", read, graded)
	}
	testenv.Contains(t, runBenchcut(t, 2, "score", qa, "--submission", filepath.Join(dir, "sub.json")).stderr, "as .csv")
}

func TestAnEditedProtocolIsAskedAgain(t *testing.T) {
	t.Parallel()
	dir, out := protocolBuild(t)
	model := replying(t, func(string) string { return "B" })
	recipe, file, asked := protocolRecipe, filepath.Join(t.TempDir(), "m.jsonl"), 0
	for _, edit := range []struct {
		from, to string
		requests int
	}{
		{"", "", 3}, {"Watch closely.", "Look.", 3}, {"audio: true", "audio: false", 3}, {"centres", "ends", 3},
		{"prompts.py", "run.py", 0}, {"ends", "centres", 0},
	} {
		recipe = strings.Replace(recipe, edit.from, edit.to, 1)
		testenv.WriteFile(t, filepath.Join(dir, "benchcut-recipe.yaml"), recipe)
		runBenchcut(t, 0, "build", dir, "-o", out, "--offline")
		runBenchcut(t, 0, "eval", out, "--model", "m", "--base-url", model.URL, "-o", file)
		// Those with a limit only check that the server hears the sound.
		sent := slices.DeleteFunc(model.Calls(), func(call modeltest.Call) bool { return strings.Contains(call.Body, `"max_`) })
		if asked += edit.requests; len(sent) != asked {
			t.Fatalf("after %+v, %d requests were sent in all, want %d", edit, len(sent), asked)
		}
	}
}

func TestOnlyATasksClipsAreBuilt(t *testing.T) {
	t.Parallel()
	dir, _ := protocolBuild(t)
	built := func(out string) (names string) {
		entries, _ := os.ReadDir(filepath.Join(out, "videos"))
		for _, entry := range entries {
			names += entry.Name() + " "
		}
		return names
	}
	for flags, want := range map[string]string{"--task none": "a.mp4 ", "--task grounded": "a_0_6.mp4 ", "--limit 1": "a.mp4 a_0_6.mp4 "} {
		out := filepath.Join(t.TempDir(), "out")
		runBenchcut(t, 0, append([]string{"build", dir, "-o", out, "--offline"}, strings.Fields(flags)...)...)
		if got := built(out); got != want {
			t.Errorf("%s builds %s", flags, got)
		}
	}
	model := replying(t, func(string) string { return "B, 2 - 4" })
	runBenchcut(t, 0, "run", testenv.WriteFile(t, filepath.Join(dir, "study.yaml"),
		"release: .\nout: out\nbuild: {offline: true}\nmodels: [{model: m, base-url: '"+model.URL+"'}]\nruns: [{task: grounded, sampling: ends}]\n"))
	lock, err := manifest.ReadBuildLock(filepath.Join(dir, "out"))
	testenv.OK(t, err)
	if len(lock.Clips) != 1 || lock.Clips[0].ID != "a_0_6" || len(model.Calls()) != 2 {
		t.Errorf("the study builds %+v", lock.Clips)
	}
}

func TestAStudyOfAHiddenSplitEndsWell(t *testing.T) {
	t.Parallel()
	model := replying(t, func(string) string { return "B" })
	dir := releasetest.Write(t, map[string]string{
		"benchcut-recipe.yaml": "name: hidden\nfiles: {main: {path: [test.jsonl, val.jsonl]}}\nclip: {file: .v}\nsplit: test\n" +
			"item: {question: .q, options: .o}\n",
		"test.jsonl": `{"v": "a.mp4", "q": "Which?", "o": ["kite", "crow"]}`, "val.jsonl": "",
		"study.yaml": "release: .\nout: out\nbuild: {offline: true}\nmodels: [{model: m, base-url: '" + model.URL + "'}]\n",
	})
	testenv.Video{Seconds: 1}.Make(t, filepath.Join(dir, "a.mp4"))
	testenv.Contains(t, runBenchcut(t, 0, "run", filepath.Join(dir, "study.yaml")).stdout, "is withheld", "as a submission")
	testenv.Contains(t, runBenchcut(t, 2, "eval", filepath.Join(dir, "out"), "--model", "m", "--split", "val", "--dry-run").stderr, "only test")
	testenv.Contains(t, runBenchcut(t, 2, "build", dir, "-o", filepath.Join(dir, "out"), "--split", "val").stderr, "also has val.jsonl")
}

func TestAQuotedOptionIsNoRefusal(t *testing.T) {
	t.Parallel()
	dir := releasetest.Write(t, map[string]string{
		"benchcut-recipe.yaml": "name: mine\nfiles: {main: {path: q.jsonl}}\nclip: {file: .v}\nitem: {question: .q, options: .o, answer: .a}\n",
		"q.jsonl": `{"v": "a", "q": "Is it?", "o": ["yes", "not sure"], "a": "B"}
{"v": "a", "q": "Where?", "o": ["No, it is upstairs.", "Yes"], "a": "A"}
{"v": "a", "q": "Which?", "o": ["kite", "not a bird"], "a": "A"}`,
		"replies": `{"item_id": "q_1", "reply": "(B) not sure"}
{"item_id": "q_2", "reply": "A. No, it is upstairs."}
{"item_id": "q_3", "reply": "A. not sure"}`,
	})
	file := filepath.Join(dir, "m.predictions")
	runBenchcut(t, 0, "import", filepath.Join(dir, "replies"), "--release", dir, "--model", "m", "-o", file)
	for _, flags := range [][]string{{file}, {file, "--reparse"}} {
		if got := figuresOf(t, flags...); got["accuracy"] != 66.67 || got["unparsed"] != 1.0 {
			t.Errorf("%v: got %v", flags, got)
		}
	}
}

func TestRepliesAreReadAgainWhenTheirTypeIsCorrected(t *testing.T) {
	t.Parallel()
	const recipe = "name: mine\nfiles: {main: {path: q.jsonl}}\nclip: {file: .v}\nmetrics: {map: {score: average_precision}}\n" +
		"item: {question: .q, answer: .a, type: span}\n"
	dir := releasetest.Write(t, map[string]string{
		"benchcut-recipe.yaml": recipe, "q.jsonl": `{"v": "a", "q": "When?", "a": [[1, 3], [6, 8]]}`,
		"replies": `{"item_id": "q_1", "reply": "[[1, 3], [6, 8]]"}`,
	})
	file := filepath.Join(dir, "m.predictions")
	runBenchcut(t, 0, "import", filepath.Join(dir, "replies"), "--release", dir, "--model", "m", "-o", file)
	before := figuresOf(t, file)["map"]
	testenv.WriteFile(t, filepath.Join(dir, "benchcut-recipe.yaml"), strings.Replace(recipe, "span}", "spans}", 1))
	if after := figuresOf(t, file)["map"]; before != 50.0 || after != 100.0 {
		t.Errorf("mAP is %v and then %v", before, after)
	}
}

func TestEndsHasTheLastFrameAtAVariableRate(t *testing.T) {
	t.Parallel()
	dir := releasetest.Write(t, map[string]string{
		"benchcut-recipe.yaml": "name: mine\nfiles: {main: {path: q.jsonl}}\nclip: {file: .v}\nitem: {question: .q, answer: .a}\n",
		"q.jsonl":              `{"v": "a.mp4", "q": "What?", "a": "kite"}`,
	})
	even := testenv.Video{Seconds: 6, Rate: "10"}.Make(t, filepath.Join(t.TempDir(), "even.mp4"))
	testenv.FFmpeg(t, "-i", even, "-an", "-vf", `select='not(mod(n,10))+gte(n,50)'`, "-fps_mode", "vfr", filepath.Join(dir, "a.mp4"))
	out, model := filepath.Join(dir, "out"), replying(t, func(string) string { return "kite" })
	runBenchcut(t, 0, "build", dir, "-o", out, "--offline")
	runBenchcut(t, 0, "eval", out, "--model", "m", "--base-url", model.URL, "--frames", "2", "--sampling", "ends", "-o", filepath.Join(dir, "m.predictions"))
	if got := model.Calls()[0].Frames; !slices.Equal(got, []int{0, 59}) {
		t.Errorf("the frames are %v", got)
	}
}
