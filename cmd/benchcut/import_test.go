package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func importAs(t *testing.T, model, rel string, args ...string) (predictions string) {
	t.Helper()
	predictions = filepath.Join(t.TempDir(), model+".jsonl")
	runBenchcut(t, 0, append([]string{"import", "--release", rel, "--model", model, "-o", predictions}, args...)...)
	return predictions
}

func onlyRun(t *testing.T, path string) *prediction.Set {
	t.Helper()
	file, err := prediction.Read(path, nil)
	if err != nil || len(file.Sets) != 1 {
		t.Fatalf("%s: %v in %+v", path, err, file)
	}
	return file.Sets[0]
}

func reportRows(t *testing.T, files ...string) (rows []map[string]string) {
	t.Helper()
	text := runBenchcut(t, 0, append([]string{"report", "--format", "csv"}, files...)...).stdout
	table, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, name := range table[0] {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// variedReplies are right, wrong and unreadable, and depend on the order of the options.
func variedReplies(m standin.Message) string {
	lot := crc32.ChecksumIEEE(fmt.Append(nil, m.Text, m.Frames))
	switch {
	case strings.Contains(m.Text, "###["):
		return fmt.Sprintf("###[1,0,%d,-1,1,2]###", lot%2)
	case lot%17 == 0:
		return "I cannot tell."
	case len(m.Frames) == 13 && lot%11 > 0:
		return pickEvidence(m)
	case len(m.Frames) == 13:
		return "The answer is E."
	}
	return fmt.Sprintf("They get on,\n\"I think\".\n###%d###", lot%2)
}

// replyForms writes a run's replies in each form that can hold them, as arguments of import.
func replyForms(t *testing.T, run *prediction.Set, goldFile string) map[string][]string {
	t.Helper()
	type object = releasetest.Object
	var batch, custom, log, own []object
	var table strings.Builder
	cells := csv.NewWriter(&table)
	_ = cells.Write([]string{"item_id", "reply"})
	for i, r := range slices.Backward(run.Records) {
		own = append(own, object{"item_id": r.ItemID, "task": r.Run.Task.Name, "reply": r.Raw})
		_ = cells.Write([]string{r.ItemID, r.Raw})
		if r.Slot > 0 {
			continue
		}
		response := object{"status_code": 200, "body": json.RawMessage(standin.Completion(r.Raw))}
		batch = append(batch, object{"custom_id": r.RequestID, "response": response, "error": nil})
		custom = append(custom, object{"custom_id": r.RequestID, "reply": r.Raw})
		log = append(log, object{"doc_id": i, "target": "?", "filtered_resps": r.Raw, "input": "",
			"accuracy": object{"metric": "accuracy", "id": r.RequestID, "reply": r.Raw}})
	}
	cells.Flush()
	write := func(text string) string { return testenv.WriteFile(t, filepath.Join(t.TempDir(), "replies"), text) }
	forms := map[string][]string{
		"batch":  {write(releasetest.Lines(t, batch[:1]...)), write(releasetest.Lines(t, batch[1:]...)), write("")},
		"packed": {write(releasetest.Lines(t, batch...)), "--gold", goldFile},
		"custom": {write(releasetest.Lines(t, custom...))},
		"lmms":   {write(releasetest.Lines(t, log...))},
	}
	if setting := run.Run.Setting; run.Run.Variations() == nil {
		forms["lines"] = []string{write(releasetest.Lines(t, own...)), "--setting", setting}
		forms["array"] = []string{write(releasetest.JSON(t, own)), "--setting", setting}
		forms["table"] = []string{write(table.String()), "--setting", setting, "--task", run.Run.Task.Name}
	} else if !run.Run.Circular {
		forms["lines"] = []string{write(releasetest.Lines(t, own...)), "--gold", goldFile}
	}
	return forms
}

func TestImportedRepliesScoreAsEvalsDo(t *testing.T) {
	t.Parallel()
	out, endpoint := modeltest.Build(t, 160, 90), modeltest.Answering(t, variedReplies)
	rel := filepath.Join(out, manifest.ReleaseDir)
	for _, flags := range []string{
		"--task 2", "--task 2 --shuffle 3", "--task 2 --circular --shuffle 1", "--task 1 --setting joint",
		"--task 1 --no-transcript --fps 0.1 --max-frames 2 --max-side 64 --detail low --timestamps",
	} {
		t.Run(flags, func(t *testing.T) {
			asked := filepath.Join(t.TempDir(), "eval.jsonl")
			runBenchcut(t, 0, append([]string{"eval", out, "--model", "eval", "--base-url", endpoint.URL, "-o", asked},
				strings.Fields(flags)...)...)
			pack := packInto(t, out, append(strings.Fields(flags), "--format", "openai", "--model", "other")...)
			want, files := onlyRun(t, asked), []string{asked}
			wantScore := scoreOf(t, asked)
			if wantScore.Accuracy+wantScore.Avg == 0 {
				t.Fatal("a score of 0 would not tell a broken import")
			}
			for form, args := range replyForms(t, want, filepath.Join(pack, "gold.jsonl")) {
				file := importAs(t, form, rel, args...)
				files = append(files, file)
				got, score := onlyRun(t, file), scoreOf(t, file)
				packed := slices.Contains(args, "--gold")
				if !packed { // only a pack knows which clips could not be asked
					score.Coverage = wantScore.Coverage
				}
				if !reflect.DeepEqual(score, wantScore) ||
					!reflect.DeepEqual(got.Run.Conditions, want.Run.Conditions) {
					t.Errorf("%s: got %+v of %s, want %+v of %s", form, score, got.Run, wantScore, want.Run)
				}
				if !got.Run.Imported || got.Run.Model != form || (got.Run.Wording == want.Run.Wording) != packed {
					t.Errorf("%s: the run is %s", form, got.Run.Identity())
				}
				if first := got.Records[0]; form == "batch" &&
					(first.ServedBy != "stand-in" || first.Usage.Prompt == 0) {
					t.Errorf("the batch's receipt is %+v", first.ReplyMetadata)
				}
			}
			pairs := map[string]bool{}
			for _, row := range reportRows(t, files...) {
				if row["kind"] == "difference" {
					if pairs[row["model"]+" "+row["versus"]] = true; row["value"] != "0.00" || row["unlike"] != "0" {
						t.Errorf("the runs differ: %v", row)
					}
				}
			}
			if n := len(files); len(pairs) != n*(n-1)/2 {
				t.Errorf("%d runs are not in one table: %v", n, pairs)
			}
			runBenchcut(t, 0, append([]string{"audit", rel, "--predictions"}, files...)...)
		})
	}
}

// splitRelease has the questions v0 to v3 in the split val, and t0 to t3 in test. The answer of each
// is its number.
func splitRelease(t *testing.T) string {
	t.Helper()
	var rows []releasetest.Object
	for _, split := range []string{"val", "test"} {
		for i := range 4 {
			id := fmt.Sprint(split[:1], i)
			rows = append(rows, releasetest.Object{
				"id": id, "split": split, "q": "What is " + id + "?", "options": []string{"w", "x", "y", "z"}, "a": i,
			})
		}
	}
	text := releasetest.Lines(t, rows...)
	return releasetest.Write(t, map[string]string{"rows.jsonl": text, "benchcut-recipe.yaml": `
name: mine
files: {main: {path: rows.jsonl}}
clip: {file: .id + ".mp4", split: .split}
item: {id: .id, question: .q, options: .options, answer: .a}
`})
}

func TestImportMakesALeaderboardOfAHiddenSplit(t *testing.T) {
	t.Parallel()
	private, dir := splitRelease(t), t.TempDir()
	rel, err := benchmarks.Open(private, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := rel.Benchmark.(release.GoldWithholder).WithoutGold(rel.Files, []string{"test"})
	if err != nil {
		t.Fatal(err)
	}
	public := t.TempDir()
	for _, file := range files {
		testenv.WriteFile(t, filepath.Join(public, file.Name), file.Text)
	}
	var board []string
	teams := map[string]string{"a": "t0,A\nt1,B\nt2,C\nt3,No idea", "b": "t0,B\nt1,B\nt2,B\nt3,B"}
	for team, replies := range teams {
		own := importAs(t, "mine", public,
			testenv.WriteFile(t, filepath.Join(dir, "r.csv"), "item_id,reply\n"+replies))
		submission, entry := filepath.Join(dir, team+".json"), filepath.Join(dir, team+".jsonl")
		runBenchcut(t, 0, "score", own, "--submission", submission)
		said := runBenchcut(t, 0, "import", submission, "--release", private, "--model", team, "-o", entry)
		testenv.Contains(t, said.stderr, "Assumed the split test")
		testenv.Contains(t, said.stdout, "split test: 4 items imported", "0 failed, 0 unanswered")
		board = append(board, entry)
	}
	wantBoard := func(a, b string) {
		t.Helper()
		got := map[string]string{}
		for _, row := range reportRows(t, board...) {
			if row["split"] == "test" && row["kind"] != "difference" {
				got[row["model"]] = row["value"]
			}
		}
		if got["a"] != a || got["b"] != b {
			t.Errorf("the board is %v, want %s and %s", got, a, b)
		}
	}
	wantBoard("75.00", "25.00")
	if said := runBenchcut(t, 0, "score", "--reparse", board[0], board[1]); said.stderr != "" {
		t.Errorf("score warns of whole runs: %s", said.stderr)
	}

	rows := filepath.Join(private, "rows.jsonl")
	testenv.WriteFile(t, rows, strings.Replace(testenv.ReadFile(t, rows), `"a":0,"id":"t0"`, `"a":1,"id":"t0"`, 1))
	wantBoard("50.00", "50.00")
	testenv.Contains(t, runBenchcut(t, 0, "score", board[0]).stderr, "1 answer corrected")
}

func TestImportWithAPackOfAnOlderRelease(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	rel := filepath.Join(out, manifest.ReleaseDir)
	goldFile := filepath.Join(packInto(t, out, "--format", "openai", "--model", "m"), "gold.jsonl")
	var replies []releasetest.Object
	for _, line := range decodeEach[map[string]any](t, testenv.ReadFile(t, goldFile), true) {
		replies = append(replies, releasetest.Object{"custom_id": line["custom_id"], "reply": "###A###"})
	}
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "replies.jsonl"), releasetest.Lines(t, replies...))

	questions := filepath.Join(rel, "data", "task2_keyframe.jsonl")
	rows := decodeEach[releasetest.Object](t, testenv.ReadFile(t, questions), true)
	slices.Reverse(rows[0]["options_sec"].([]any))
	testenv.WriteFile(t, questions, releasetest.Lines(t, rows...))

	predictions := filepath.Join(t.TempDir(), "m.jsonl")
	said := runBenchcut(t, 0, "import", file, "--gold", goldFile, "--release", rel, "--model", "m", "-o", predictions)
	testenv.Contains(t, said.stdout, "task 1, setting separate: 24 items",
		"task 2, setting separate: 5 items", "task 3")
	testenv.Contains(t, said.stderr, "left out 1 reply to questions that the release has changed", "replies.jsonl:25")
	testenv.Contains(t, runBenchcut(t, 0, "score", predictions, "--json").stdout, `"question_changed": 1`)

	byItem := testenv.WriteFile(t, file,
		releasetest.Lines(t, releasetest.Object{"item_id": rows[0]["item_id"], "reply": "A"}))
	said = runBenchcut(t, exitUsage, "import", byItem, "--release", rel, "--model", "m", "-o", predictions)
	testenv.Contains(t, said.stderr, "several tasks; choose one with --task")
}

func TestImportReplacesOnlyItsOwnFile(t *testing.T) {
	t.Parallel()
	rel, dir := splitRelease(t), t.TempDir()
	replies, out := filepath.Join(dir, "replies.jsonl"), filepath.Join(dir, "m.jsonl")
	run := func(code int, from, model, to string) printout {
		t.Helper()
		return runBenchcut(t, code, "import", from, "--release", rel, "--model", model, "-o", to)
	}
	testenv.WriteFile(t, replies, `{"item_id":"v0","reply":"A"}`+"\n"+`{"item_id":"v1","reply":null}`)
	testenv.Contains(t, run(0, replies, "m", out).stdout, "1 item imported (0 unparsed), 1 failed, 6 unanswered")
	if s := scoreOf(t, out); s.Accuracy != 100 || onlyRun(t, out).FailedBy["other"] != 1 {
		t.Errorf("the failed request was scored or lost: %+v, %v", s, onlyRun(t, out).FailedBy)
	}
	before := testenv.ReadFile(t, out)
	asked := testenv.WriteFile(t, filepath.Join(dir, "eval.jsonl"), strings.ReplaceAll(before, `"imported":true,`, ""))
	testenv.Contains(t, run(exitUsage, replies, "n", out).stderr, `the model "m"`)
	testenv.Contains(t, run(exitUsage, replies, "m", asked).stderr, "were not imported")
	testenv.Contains(t, run(exitUsage, replies, "m", replies).stderr, "would replace the input")
	testenv.Contains(t, run(exitUsage, replies, "m", filepath.Join(rel, "rows.jsonl")).stderr, "something other")
	testenv.Contains(t, run(exitFailed, asked, "m", out).stderr, "`benchcut score` with --release")
	if testenv.ReadFile(t, out) != before {
		t.Error("a refused import changed the file")
	}

	testenv.WriteFile(t, replies, `{"item_id":"v1","reply":""}`)
	testenv.Contains(t, run(0, replies, "m", out).stdout, "(1 unparsed), 0 failed", "Replaced")
	if _, err := os.Stat(prediction.FailuresPath(out)); err == nil {
		t.Error("the failures of the replaced file are still there")
	}
}
