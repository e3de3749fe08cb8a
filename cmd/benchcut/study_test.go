package main

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

// A lab is a folder with a release, a study and a model, in which a test makes edits.
type lab struct {
	*testing.T
	dir   string
	model *modeltest.Endpoint
}

const labRecipe = `name: kitchen
files:
  main: {path: questions.csv}
clip: {file: .video, split: .split}
item:
  id: .id
  question: .question
  options: 'if .a == "" then empty else [.a, .b, .c] end'
  answer: .answer
  groups: '{kind: .kind}'
`

// newLab has a question on each of three videos in turn, the last of which is the test split. Every
// answer is A, and so is the model's, but for "two" to an open question.
func newLab(t *testing.T, questions int) *lab {
	t.Parallel()
	l := &lab{T: t, dir: t.TempDir()}
	l.model = modeltest.Answering(t, func(m standin.Message) string {
		if strings.Contains(m.Text, "short phrase") {
			return "two"
		}
		return "A"
	})
	rows := "id,video,split,kind,question,a,b,c,answer\n"
	for i := range questions {
		rows += fmt.Sprintf("q%d,v%d.mp4,%s,k%d,Question %[1]d?,red,green,blue,A\n",
			i, i%3, []string{"val", "val", "test"}[i%3], min(i, 1))
	}
	l.write("release/questions.csv", rows)
	l.write("release/benchcut-recipe.yaml", labRecipe)
	for i := range 3 {
		l.film(i, 2+i)
	}
	l.study("{frames: 2, offline: true}", "{task: qa}", "m")
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }
func (l *lab) read(name string) string { return testenv.ReadFile(l, l.path(name)) }
func (l *lab) write(name, text string) { testenv.WriteFile(l, l.path(name), text) }

func (l *lab) film(n, seconds int) {
	video := testenv.Video{Seconds: float64(seconds), Rate: "5", Width: 160, Height: 90, Options: testenv.H264 + " -an"}
	made := video.Make(l, filepath.Join(l.TempDir(), "made.mp4"))
	l.write(fmt.Sprintf("release/v%d.mp4", n), testenv.ReadFile(l, made))
}

// edit replaces each text of a file by the one after it.
func (l *lab) edit(name string, pairs ...string) {
	l.Helper()
	was := l.read(name)
	now := strings.NewReplacer(pairs...).Replace(was)
	if now == was {
		l.Fatalf("%s has none of %q", name, pairs)
	}
	l.write(name, now)
}

func (l *lab) study(build, runs string, models ...string) {
	text := fmt.Sprintf("release: release\nout: out\nbuild: %s\nruns: [%s]\nmodels:\n", build, runs)
	for _, name := range models {
		text += fmt.Sprintf("  - {model: %s, base-url: %q, price: {input: 1000, output: 0}}\n", name, l.model.URL)
	}
	l.write("study.yaml", text)
}

// do runs a command in the lab, which must send so many requests. It gives all that was printed,
// with single spaces.
func (l *lab) do(code, requests int, line string) string {
	l.Helper()
	before, args := len(l.model.Calls()), []string{}
	for _, word := range strings.Fields(strings.ReplaceAll(line, "URL", l.model.URL)) {
		if matches, _ := filepath.Glob(l.path(word)); strings.Contains(word, "*") {
			args = append(args, matches...)
		} else {
			args = append(args, word)
		}
	}
	cmd := command(l.T, args...)
	cmd.Dir = l.dir
	out := finish(l.T, code, cmd)
	if sent := len(l.model.Calls()) - before; sent != requests {
		l.Fatalf("%s sent %d requests, want %d\n%s%s", line, sent, requests, out.stdout, out.stderr)
	}
	return strings.Join(strings.Fields(out.stdout+out.stderr), " ")
}

func (l *lab) lacks(text string, unwanted ...string) {
	l.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			l.Errorf("found %q in %s", part, text)
		}
	}
}

const (
	runStudy  = "run study.yaml"
	buildLab  = "build release -o out --frames 2 --offline"
	questions = "release/questions.csv"
)

func TestAStudyFollowsItsRelease(t *testing.T) {
	l := newLab(t, 6)
	testenv.Contains(t, l.do(0, 6, runStudy), "| m | 100.00 [")

	l.edit(questions, "Question 0?,red,green,blue,A", "Question 0?,red,green,blue,B", "Question 1?,red,green,blue,A", "Question 1?,red,green,blue,")
	testenv.Contains(t, l.do(0, 0, runStudy+" --dry-run"), "1 answer corrected; 1 answer taken out")
	testenv.Contains(t, l.do(0, 0, runStudy), "| m | 80.00 [", "5 of 5", "1 answer corrected; 1 answer taken out")
	l.lacks(l.do(0, 0, runStudy), "Changed")

	l.write("release/benchcut-recipe.yaml", labRecipe+"mean_over: kind\n")
	testenv.Contains(t, l.do(0, 0, runStudy), "mean_over_kind", "| m | 50.00 [", "the metrics changed")
	l.edit(questions, "k1,Question 2?", "k0,Question 2?")
	testenv.Contains(t, l.do(0, 0, runStudy), "| m | 75.00 [", "1 item in other groups")

	whole := l.read(questions)
	l.edit(questions, "q5,v2.mp4,test,k1,Question 5?,red,green,blue,A\n", "", "Question 4?", "Question four?")
	testenv.Contains(t, l.do(0, 1, runStudy), "4 of 4", "1 question changed; 1 question removed", "kept aside")
	l.write("old/questions.csv", whole)
	l.write("old/benchcut-recipe.yaml", labRecipe)
	testenv.Contains(t, l.do(0, 0, "score out/predictions/*.jsonl --release old"), "accuracy 5 80.00")
	l.write(questions, whole)
	testenv.Contains(t, l.do(0, 0, runStudy), "5 of 5", "2 requests answered by replies that were set aside")

	l.write(questions, whole+"q6,v0.mp4,val,k1,Question 6?,red,green,blue,A\n")
	l.study("{frames: 2, offline: true}", "{task: qa}", "m", "n")
	printed := l.do(0, 1+7, runStudy)
	testenv.Contains(t, printed, "| m | **75.00** [", "| n | **75.00** [")
	l.lacks(printed+l.read("out/report/report.md"), "wording-")
}

func TestARequestIsPaidForOnce(t *testing.T) {
	l := newLab(t, 6)
	l.study("{frames: 2, offline: true}", "{task: qa, split: val}", "m")
	l.do(0, 4, runStudy)
	l.study("{frames: 2, offline: true}", "{task: qa, frames: 2}", "m")
	testenv.Contains(t, l.do(0, 2, runStudy), "6 of 6", "4 requests answered by another run's replies")
	l.study("{frames: 2, offline: true}", "{task: qa, frames: [null, 2, 3]}", "m", "n")
	testenv.Contains(t, l.do(0, 0, runStudy+" --dry-run"), "total 6 runs 18 18 ")
	l.do(0, 6+6+6, runStudy)

	l.study("{frames: 2, offline: true, limit: 1}", "{task: qa}", "m")
	testenv.Contains(t, l.do(0, 0, runStudy), "2 of 6")
	l.study("{frames: 2, offline: true}", "{task: qa, limit: 3}", "m")
	testenv.Contains(t, l.do(0, 0, runStudy), "3 of 6")
}

func TestManyRequestsAreAskedAgainOnlyOnRequest(t *testing.T) {
	l := newLab(t, 101)
	const evaluate = "eval out --model m --base-url URL -o own.jsonl"
	l.do(0, 101, runStudy)
	l.do(0, 101, evaluate)
	before := l.read("own.jsonl")
	l.study("{frames: 1, offline: true}", "{task: qa}", "m")
	testenv.Contains(t, l.do(1, 0, runStudy), "101 requests that were answered have changed", "(because their wording or frames changed)",
		"101 images", "would cost about ", "--ask-again")
	if testenv.Contains(t, l.do(1, 0, evaluate), "--ask-again"); l.read("own.jsonl") != before {
		t.Error("the run that stopped changed its file")
	}
	l.do(0, 1, evaluate+" --limit 1") // which leaves 100
	l.do(0, 100, evaluate)
	l.do(0, 101, runStudy+" --ask-again")
	l.study("{frames: 2, offline: true}", "{task: qa}", "m")
	l.do(0, 0, runStudy)
}

func TestOnlyLikeRequestsAreCompared(t *testing.T) {
	l := newLab(t, 6)
	l.write("release/v1.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello.\n")
	const evaluate = "eval out --setting transcript --base-url URL "
	l.do(0, 0, buildLab)
	l.do(0, 6, evaluate+"--model a -o a.jsonl")
	l.film(0, 5)
	l.edit("release/v1.srt", "Hello", "Goodbye")
	l.do(0, 0, buildLab)
	l.do(0, 6, evaluate+"--model b -o b.jsonl")
	testenv.Contains(t, l.do(0, 0, "score a.jsonl b.jsonl --json"), `"n_common": 2, "n_unlike": 4,`, "of 4 items has changed in out")
	testenv.Contains(t, l.do(0, 0, "report a.jsonl b.jsonl"), "Not compared, since the question, video or transcript differed: 4 items for a and b.",
		"Asked with no transcript, since the build has none: 4 of 6 items.", "4 of 6 items for a")
	testenv.Contains(t, l.do(0, 4, evaluate+"--model a -o a.jsonl"), "2 because their transcript changed, 2 because their video changed")
	testenv.Contains(t, l.do(0, 0, "score a.jsonl b.jsonl --json"), `"n_common": 6, "n_unlike": 0,`)
}

func TestFilesFollowTheirBuildOrStandAlone(t *testing.T) {
	l := newLab(t, 4)
	l.do(0, 0, buildLab)
	l.do(0, 4, "eval out --base-url URL --model a -o a.jsonl")
	l.edit("a.jsonl", `{"item_id":"q0",`, `{"item_id":"q0","note":"checked",`)
	l.write("sent/a.jsonl", l.read("a.jsonl"))
	l.edit(questions, "Question 0?,red,green,blue,A", "Question 0?,red,green,blue,C", "Question 1?", "Question one?")
	testenv.Contains(t, l.do(0, 0, "score a.jsonl --release release"), "accuracy 3 66.67", "1 question changed.")
	l.do(0, 0, buildLab)
	testenv.Contains(t, l.do(0, 0, "score a.jsonl"), "accuracy 3 66.67", "1 answer corrected; 1 question changed")
	testenv.Contains(t, l.do(0, 0, "score sent/a.jsonl"), "accuracy 4 100.00")

	l.do(0, 4, "eval out --base-url URL --model b -o b.jsonl")
	testenv.Contains(t, l.do(1, 0, "report sent/a.jsonl b.jsonl"), "item q0 has a different answer", "--release")
	testenv.Contains(t, l.do(0, 0, "report sent/a.jsonl b.jsonl --release release"), "| a | **66.67** [", "| b | **75.00** [")
	l.do(0, 1, "eval out --base-url URL --model a -o a.jsonl")
	testenv.Contains(t, l.read("a.jsonl"), `"note":"checked"`)
}

func TestAuditGradesAsScoreDoes(t *testing.T) {
	l := newLab(t, 40)
	l.do(0, 0, buildLab)
	l.do(0, 120, "eval out --base-url URL --model m --no-video --circular -o circular.jsonl")
	testenv.Contains(t, l.do(0, 0, "score circular.jsonl"), "accuracy 40 0.00")
	testenv.Contains(t, l.do(0, 0, "audit release --predictions circular.jsonl"), "no-video (m, no-video, circular) 0.0 ")

	l.edit(questions, "red,green,blue,A", ",,,2")
	l.do(0, 0, buildLab)
	l.do(0, 40, "eval out --base-url URL --model m --no-video -o open.jsonl")
	testenv.Contains(t, l.do(0, 0, "score open.jsonl"), "exact_match 40 100.00")
	testenv.Contains(t, l.do(0, 0, "audit release --predictions open.jsonl"), "no-video (m, no-video) 100.0 ")

	l.edit(questions, ",,,2", ",,,a pair")
	l.do(0, 0, buildLab)
	testenv.Contains(t, l.do(0, 0, "audit release --predictions open.jsonl"), "no-video (m, no-video) 0.0 ")
	l.do(0, 40, "score open.jsonl --judge j --judge-base-url URL")
	testenv.Contains(t, l.do(0, 0, "audit release --predictions open.jsonl --json"), `"score": 100, "chance": 0,`, "judged by the model j")
}

func TestNothingIsPaidForThatCannotCount(t *testing.T) {
	l := newLab(t, 6)
	l.study("{frames: 2, offline: true}", "{task: qa, setting: [transcript, no_transcript]}", "m")
	printed := l.do(1, 6, runStudy)
	testenv.Contains(t, printed, "setting transcript, needs subtitles", "(no_transcript)")
	l.do(1, 0, "eval out --setting transcript --base-url URL --model m -o own.jsonl")
	l.do(1, 0, "pack out --setting transcript --format openai --model m -o pack")
	l.write("release/v1.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello.\n")
	l.study("{frames: 2, offline: true}", "{task: qa, setting: transcript}", "m")
	testenv.Contains(t, l.do(0, 6, runStudy), "Asked with no transcript, since the build has none: 4 of 6 items.")

	l.edit(questions, "Question 0?,red,green,blue,A", "Question 0?,red,green,blue,purple", "q1,", "q2,")
	l.do(1, 0, runStudy+" --max-requests 1")
	printed = l.do(0, 0, "score out/predictions/*.transcript.*.jsonl")
	testenv.Contains(t, printed, "Coverage: 4 of 6 items. Left out: 1 bad answer, 1 bad row.")
	l.lacks(printed+l.read("out/report/report.md"), "gold answer is withheld", "All 4 items", "All 6 items")

	l.edit("release/benchcut-recipe.yaml", ".answer", ".answr")
	l.study("{frames: 2, offline: true}", "{task: qa}", "other")
	testenv.Contains(t, l.do(1, 0, runStudy), "answr")
}

func TestOptionsThatNameOthersKeepTheirMeaning(t *testing.T) {
	l := newLab(t, 2)
	l.edit(questions, "Question 0?,red,green,blue,A", "Question 0?,red,green,Both A and B,C")
	l.do(0, 0, buildLab)
	l.do(0, 2+3, "eval out --base-url URL --model m --circular --shuffle 1 -o circular.jsonl")
	for _, call := range l.model.Calls() {
		if strings.Contains(call.Text, "Question 0?") {
			testenv.Contains(t, call.Text, "C. Both A and B\n")
		}
	}
	testenv.Contains(t, l.do(0, 0, "score circular.jsonl"), "Coverage: all 2 items")
}

func TestTheMethodsAreTrue(t *testing.T) {
	l := newLab(t, 6)
	l.study("{frames: 2, offline: true, split: val}", "{task: qa, split: val}", "m")
	l.do(0, 4, runStudy)
	ffmpeg, err := media.Find()
	if err != nil {
		t.Fatal(err)
	}
	version, err := ffmpeg.ShortVersion(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var scored struct {
		Gold string `json:"gold_digest"`
	}
	if err := json.Unmarshal([]byte(l.do(0, 0, "score --json out/predictions/*.jsonl")), &scored); err != nil || scored.Gold == "" {
		t.Fatalf("%+v, %v", scored, err)
	}
	lock := fmt.Sprintf("lock begins with %.8x.", sha256.Sum256([]byte(l.read("out/benchcut.lock"))))
	testenv.Contains(t, l.read("out/report/report.md"), lock, "None of the 2 clips was missing.", "with ffmpeg "+version+".",
		"on the split val against the gold whose digest is "+scored.Gold, "reported m as stand-in.", "All 4 items")

	l.do(0, 0, buildLab)
	l.write("few.jsonl", `{"task": "qa", "item_id": "q0"}`)
	later := l.do(0, 0, "report out/predictions/*.jsonl --subset few.jsonl")
	testenv.Contains(t, later, lock, "The build has changed since", "Only the subset few.jsonl (digest ", "lists 1 item")
	l.lacks(later, "None of the")
}

func TestAStudyOfTextAloneNeedsNoClip(t *testing.T) {
	l := newLab(t, 6)
	if err := os.Remove(l.path("release/v1.mp4")); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, l.do(1, 4, runStudy), "their items are left out")
	l.study("{frames: 2, offline: true}", "{task: qa, no-video: true}", "m")
	printed := l.do(0, 6, runStudy)
	testenv.Contains(t, printed, "6 of 6")
	l.lacks(printed+l.read("out/report/report.md"), "items are left out", "lacked")
}

func TestARefusalHoldsUntilItsRequestChanges(t *testing.T) {
	l := newLab(t, 3)
	l.model = modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if strings.Contains(c.Text, "Question 0?") {
			fmt.Fprint(w, `{"choices":[{"finish_reason":"content_filter"}]}`)
		} else {
			modeltest.Reply(w, "A")
		}
	})
	l.study("{frames: 2, offline: true}", "{task: qa}", "m")
	printed := l.do(1, 3, runStudy)
	testenv.Contains(t, printed, "sent again only with `ask-refused`")
	l.lacks(printed, "the same command asks them again")
	l.edit(questions, "Question 1?", "Question one?")
	testenv.Contains(t, l.do(0, 1, runStudy), "refused 1 request earlier")
	testenv.Contains(t, l.read("out/report/report.md"), "Left out: 1 refused")
	l.edit(questions, "Question 0?", "Question zero?")
	testenv.Contains(t, l.do(0, 1, runStudy), "3 of 3")
}

// The fixture is a finished study as commit 3d5224e left it, with that commit's report.
func TestAStoredStudyResumesWithNothingRedone(t *testing.T) {
	t.Parallel()
	l := &lab{T: t, dir: t.TempDir(), model: modeltest.Answering(t, always("A"))}
	if err := os.CopyFS(l.dir, os.DirFS("testdata/study-3d5224e")); err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(os.DirFS(l.dir), "out/predictions/*")
	stored := map[string]string{}
	for _, name := range append(names, "study.yaml") {
		stored[name] = strings.ReplaceAll(l.read(name), "http://127.0.0.1:18723/v1", l.model.URL)
		l.write(name, stored[name])
	}
	l.do(0, 0, runStudy)
	for name, text := range stored {
		if l.read(name) != text {
			t.Errorf("%s was changed", name)
		}
	}
	if got, want := scoresOf(t, l.read("out/report/report.csv")), scoresOf(t, l.read("report.csv")); !maps.Equal(got, want) {
		t.Errorf("the report has %v, want %v", got, want)
	}

	l.write("next/benchcut-recipe.yaml", l.read("release/benchcut-recipe.yaml"))
	l.write("next/questions.csv", l.read(questions))
	l.edit("next/questions.csv", "red,green,blue,A", "red,green,blue,B", "the door?", "the gate?")
	const plain = "score out/predictions/*qa.no_transcript.*.jsonl"
	testenv.Contains(t, l.do(0, 0, plain+" --release next"), "1 answer corrected; 1 question changed", "Scored 3 items")
	l.write(questions, l.read("next/questions.csv"))
	testenv.Contains(t, l.do(0, 1+1+3+1, runStudy), "1 answer corrected")
	testenv.Contains(t, l.do(0, 0, plain), "Scored 4 items", "1 refused")
}

// Such lines have no digest of their questions, and must still count towards the limit on asking again.
func TestStoredRepliesUnderOtherIDsAndWordingCountAsChanged(t *testing.T) {
	t.Parallel()
	l := &lab{T: t, dir: t.TempDir(), model: modeltest.Answering(t, always("A"))}
	testenv.OK(t, os.CopyFS(l.dir, os.DirFS("testdata/study-3d5224e")))
	l.write("study.yaml", "release: release\nout: out\nbuild: {frames: 2, offline: true}\n"+
		"models: [{model: m, base-url: 'http://127.0.0.1:18723/v1'}]\nruns: [{task: open}]\n")
	l.edit("release/benchcut-recipe.yaml", "id: .id", `id: '"new" + .id'`, "name: kitchen", "name: kitchen\nshow: {system: Look.}")
	got := l.do(0, 0, runStudy+" --dry-run")
	if testenv.Contains(t, got, "2 requests changed"); strings.Contains(got, "removed") {
		t.Errorf("got %s", got)
	}
}

// scoresOf gives each figure of a report's CSV, with its counts and without its interval.
func scoresOf(t *testing.T, text string) map[string]string {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string]string{}
	for _, row := range rows[1:] {
		scores[strings.Join(row[1:10], "|")] = fmt.Sprintf("%s on %s of %s", row[10], row[13], row[14])
	}
	return scores
}

func TestManyRequestsAreNoticedUnderOtherIDsAndRuns(t *testing.T) {
	l := newLab(t, 101)
	l.study("{frames: 2, offline: true}", "{task: qa, split: [val, test]}", "m")
	l.do(0, 101, runStudy)
	l.study("{frames: 1, offline: true}", "{task: qa}", "m")
	testenv.Contains(t, l.do(0, 0, runStudy+" --dry-run"), "The study would stop here: 101 requests")
	testenv.Contains(t, l.do(1, 0, runStudy), "(because their wording or frames changed)")
	l.do(0, 101, runStudy+" --ask-again")

	l.edit(questions, "\nq", "\nn")
	l.study("{frames: 3, offline: true}", "{task: qa}", "m")
	testenv.Contains(t, l.do(1, 0, runStudy), "(because their wording or frames changed)")
}

func TestAJudgeThatWasReplacedCountsNoMore(t *testing.T) {
	l := newLab(t, 3)
	l.edit(questions, "red,green,blue,A", ",,,a pair")
	judged := func(model string) {
		l.study("{frames: 2, offline: true}",
			fmt.Sprintf("{no-video: true, judge: %s, judge-base-url: %q}", model, l.model.URL), "m")
	}
	const audit = "audit release --predictions out/predictions/*.jsonl"
	for _, step := range []struct {
		judge, other string
		requests     int
	}{{"first", "second", 6}, {"second", "first", 3}, {"first", "second", 0}} {
		judged(step.judge)
		l.do(0, step.requests, runStudy)
		testenv.Contains(t, l.read("out/report/report.md"), "judged by a model ("+step.judge+")")
		l.lacks(l.read("out/report/report.md"), "model "+step.other)
		testenv.Contains(t, l.do(0, 0, audit), "judged by "+step.judge)
	}
}

func TestALineWithoutItsQuestionIsNotGradedAsAnother(t *testing.T) {
	l := newLab(t, 6)
	l.do(0, 0, buildLab)
	l.do(0, 6, "eval out --base-url URL --model a -o a.jsonl")
	l.write("sent/a.jsonl", regexp.MustCompile(`,"sources":\{[^}]*}`).ReplaceAllString(l.read("a.jsonl"), ""))
	l.edit(questions, "Question 1?,red,green,blue,A", "Another?,red,green,blue,B")
	testenv.Contains(t, l.do(0, 0, "score sent/a.jsonl --release release"), "accuracy 5 100.00", "1 question changed", "--build")

	if err := os.Rename(l.path("out"), l.path("moved")); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, l.do(0, 0, "score a.jsonl"), "which may be out of date: out, which it was written for, is no longer there")
}
