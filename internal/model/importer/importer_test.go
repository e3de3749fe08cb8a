package importer

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func unanswered(t *testing.T, path string) *release.Release {
	t.Helper()
	rel, err := benchmarks.Open(path, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rel
}

// quiz asks the same words of several videos, in its items 1 to 3.
func quiz(t *testing.T) *release.Release {
	return unanswered(t, releasetest.Write(t, map[string]string{"benchcut-recipe.yaml": `
name: quiz
files: {main: {path: rows.jsonl}}
clip: {file: .video + ".mp4", split: .split}
prompts: {plain: .question}
item: {id: .id, question: .q, options: .options // empty, answer: .a}
`, "rows.jsonl": `
{"id": 1, "video": "cat", "split": "val", "q": "Who runs?", "options": ["a boy", "a dog"], "a": 0}
{"id": 2, "video": "dog", "split": "val", "q": "Who runs?", "options": ["a boy", "a dog"], "a": 1}
{"id": 3, "video": "elk", "split": "val", "q": "Who runs?", "options": ["a boy", "a dog"], "a": 1}
{"id": 4, "video": "fox", "split": "test", "q": "Who sits?", "options": ["a man", "a cat"], "a": 1}
{"id": 5, "video": "fox", "split": "test", "q": "is it day", "a": "yes"}
`}))
}

// outcome words an import: each prediction as id=pred, and then all that was said.
func outcome(t *testing.T, opts Options, texts ...string) (preds, tokens string) {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for i, text := range texts {
		paths = append(paths, testenv.WriteFile(t, filepath.Join(dir, fmt.Sprint("in", i)), text))
	}
	opts.Model, opts.Out = "m", filepath.Join(dir, "out.jsonl")
	result, err := Files(t.Context(), paths, opts)
	if err != nil {
		return "error", err.Error()
	}
	file, err := prediction.Read(opts.Out, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, set := range file.Sets {
		for _, r := range set.Records {
			all = append(all, r.ItemID+"="+strings.Join(r.Pred, ""))
		}
	}
	var printed strings.Builder
	_ = result.Print(&printed)
	return strings.Join(all, " "), fmt.Sprint(&printed, result.Notes, result.Warnings)
}

type trial struct{ name, text, preds, tokens string }

func try(t *testing.T, opts Options, trials []trial) {
	t.Helper()
	for _, c := range trials {
		preds, tokens := outcome(t, opts, strings.Split(c.text, "\f")...)
		if preds != c.preds || !strings.Contains(tokens, c.tokens) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, preds, tokens, c.preds, c.tokens)
		}
	}
}

func TestOwnReplies(t *testing.T) {
	const one, two = `{"item_id": 1, "reply": "A"}` + "\n", `{"item_id": "2", "reply": "It is B."}` + "\n"
	opts := Options{Release: quiz(t)}
	try(t, opts, []trial{
		{"most of a split", two + one, "1=A 2=B", "split val: 2 items imported (0 unparsed), 0 failed, 1 unanswered"},
		{"little of a split", one, "1=A", "plain: 1 item imported (0 unparsed), 0 failed, 3 unanswered"},
		{"two tasks", one + `{"item_id": 5, "reply": "yes"}`, "1=A 5=yes", "task open"},
		{"saved on Windows", "\ufeff" + `{"Item ID": 1, "REPLY": "A"}` + "\r\n\r\n", "1=A", ""},
		{"an indented array", "[\n {\"item_id\": 1,\n \"reply\": \"A\"}\n]", "1=A", ""},
		{"a sheet", "My run\r\n\r\nReply;Item_ID\r\n\"so;\r\nAnswer: B\";1\r\n;\r\n;2\r\n", "1=B 2=", "(1 unparsed)"},
		{"a data frame's id", "item_id,reply\n1.0,A", "1=A", ""},
		{"a repeat", one + one, "1=A", ""},
		{"a retry", `{"item_id": 1, "reply": null}` + "\f" + one, "1=A", "0 failed"},
		{"an unknown id", one + `{"item_id": 9, "reply": "A"}`, "1=A", `1 reply whose id is not in the release: "9" (`},
		{"no known id", `{"item_id": 9, "reply": "A"}`, "error", "in0:1"},
		{"only failures", `{"item_id": 1, "reply": null}`, "error", "1 request failed"},
		{"two replies", one + two + `{"item_id": 1, "reply": "B"}`, "error", `in0:3: "1" has another reply at `},
		{"no reply", `{"item_id": 1, "output": "A"}`, "error", `in0:1: the line has no reply, only "item_id, output"`},
		{"other keys", `{"id": 1, "output": "A"}`, "error", `found the keys "id, output"`},
		{"other columns", "id,output\n1,A", "error", "the header lacks item_id, reply"},
		{"a list as the reply", `{"item_id": 1, "reply": ["A"]}`, "error", "expected text"},
		{"a torn line", one + `{"item_id": 2, "re`, "error", "in0:2"},
		{"another task", `{"item_id": 1, "task": "x", "reply": "A"}`, "error", `no task "x"`},
		{"nothing", "", "error", "holds no reply"},
	})
	opts.Split = new("")
	try(t, opts, []trial{{"all splits", one + two, "1=A 2=B", "plain: 2 items"}})
	opts.Split = new("test")
	try(t, opts, []trial{{"a split", one + `{"item_id": 4, "reply": "A"}`, "4=A", "1 reply to another split"}})
}

func TestBatch(t *testing.T) {
	result := func(id, finish, text string) string {
		return fmt.Sprintf(`{"custom_id": %q, "error": null, "response": {"status_code": 200, "body": {"choices": `+
			`[{"finish_reason": %q, "message": {"content": %q}}]}}}`+"\n", id, finish, text)
	}
	good := result("task-qa/plain/1", "stop", "B")
	try(t, Options{Release: quiz(t)}, []trial{
		{"a cut-off", good + result("task-qa/plain/2", "length", "<think>A or"), "1=B 2=", "(1 unparsed)"},
		{"errors", good + "\f" + `{"custom_id": "task-qa/plain/2", "response": null, "error": {"message": "expired"}}
{"custom_id": "task-qa/plain/4", "response": {"status_code": 500, "body": {}}}`, "1=B", "2 failed, 1 unanswered"},
		{"items' own ids", result("4", "stop", "B"), "4=B", ""},
		{"an unknown variation", good + result("task-qa/plain+odd/2", "stop", "B"), "1=B", "is not in the release"},
		{"its input", `{"custom_id": "task-qa/plain/1", "method": "POST", "body": {}}`, "error", "a batch's input"},
	})
}

func TestLMMsEvalsOwnTasks(t *testing.T) {
	const runs, sits = "Select the best.\nWho runs?\nA. a boy\nB. a dog\nAnswer:", "Who sits?\n(A) a man\n(B) a cat"
	sample := func(input, target, rest string) string {
		text, _ := json.Marshal(input)
		return fmt.Sprintf(`{"doc_id": 1, "target": %q, "filtered_resps": "B", "input": %s%s}`+"\n",
			target, text, rest)
	}
	try(t, Options{Release: quiz(t)}, []trial{
		{"by its words", sample(sits, "a cat", `, "exact_match": true`), "4=B", ""},
		{"by its target", sample(runs, "0", ""), "1=B", ""},
		{"by its id", sample(runs, "A", `, "score": {"question_id": "3"}`), "3=B", ""},
		{"by its submission", sample(runs, "None", `, "submission": {"2": 1}`), "2=B", ""},
		{"by its video", sample(runs, "1", `, "doc": {"video": "videos/elk.mp4", "qid": 2}`), "3=B", ""},
		{"an open question", sample("Is it day? Be brief.", "yes", `, "gpt": {"video_name": "fox"}`), "5=B", ""},
		{"an open question's words alone", sample("Is it day?", "yes", ""), "error", "cannot be matched to exactly one item"},
		{"twins", sample(runs, "B", ""), "error", "cannot be matched to exactly one item: doc_id 1 ("},
		{"another video", sample(sits, "B", `, "doc": {"video": "owl"}`), "error", "cannot be matched"},
		{"another target", sample(sits, "A", ""), "error", "target is not the release's answer"},
		{"reordered options", sample("Who sits?\nA. a cat\nB. a man", "A", `, "s": {"id": 4}`),
			"error", "in that order"},
		{"a longer last option", sample(sits+" and a dog", "B", `, "s": {"id": 4}`), "error", "in that order"},
		{"a further option", sample(sits+"\n(C) nobody", "B", `, "s": {"id": 4}`), "error", "in that order"},
		{"a filter", sample(sits, "B", `, "resps": [["Answer: A"]]`), "4=A", ""},
		{"a failure", sample(runs, "A", "") + strings.Replace(sample(sits, "1", ""), `"B"`,
			`"[LMMS_EVAL_REQUEST_FAILED after 5 retries] A"`, 1), "1=B", "1 failed"},
		{"likelihoods", `{"doc_id": 0, "filtered_resps": [["1.5", "False"], ["2", "False"]]}`, "error", "likelihoods"},
		{"one object", `{
  "args": {}, "model_configs": {},
  "logs": [{"doc_id": 0, "doc": {"id": "2"}, "target": 1, "resps": [["B"]], "filtered_resps": ["B"],
    "arguments": ["Who runs?\nA. a boy\nB. a dog", {"until": []}, 0, "quiz", "test"]}]
}`, "2=B", ""},
	})
}

func TestSubmissionOfARecipe(t *testing.T) {
	try(t, Options{Release: quiz(t)}, []trial{
		{"whole", "{\n \"1\": 1,\n \"2\": null,\n \"5\": \"no\",\n \"9\": 7\n}", "1=B 2= 5=no", `is not in the release: "9" (`},
		{"one line", `{"4": 0}`, "4=A", "split test"},
		{"out of range", "{\n \"1\": 0,\n \"2\": 2\n}", "error", "in0:3"},
		{"below 0", `{"1": -1}`, "error", "found -1, expected an option's position from 0 to 1"},
		{"a letter", `{"1": "A"}`, "error", "position from 0 to 1"},
		{"an id twice", "{\n \"1\": 0,\n \"1\": 1\n}", "error", "twice"},
	})
}

func TestSubmissionOfSocialIQ(t *testing.T) {
	opts := Options{Release: unanswered(t, releasetest.SocialIQ(t))}
	var written strings.Builder
	id := releasetest.Picnic + "_q1_0"
	answers := map[string][]string{id: {"D"}, id + "~2": {"B"}}
	if err := opts.Release.Benchmark.(release.Submitter).Submit(&written, "val", answers); err != nil {
		t.Fatal(err)
	}
	text := written.String()
	rows := strings.SplitAfter(text, "\n")
	const rest = " -picnic_001_q2_0= traffic_q02_q1_0= traffic_q02_q2_0="
	try(t, opts, []trial{
		{"whole", text, id + "=D " + id + "~2=B" + rest,
			"task val, setting transcript: 5 items imported (3 unparsed)"},
		{"the second of a qid alone", rows[1], id + "~2=B", ""},
		{"a question of two splits", rows[0], "error", "several tasks"},
		{"a changed question", strings.Replace(text, "bored? option 1", "x", 1), id + "~2=B" + rest, "has changed"},
		{"out of range", strings.Replace(text, `"answer_idx":1`, `"answer_idx":4`, 1), "error", "in0:2"},
		{"a data frame's position", strings.Replace(rows[1], `:1}`, `:1.0}`, 1), id + "~2=B", ""},
		{"no answers", strings.Replace(text, `"answer_idx"`, `"answer"`, 1), "error", "answer_idx"},
	})
}

// It fails when Conditions gains a field that a request's id holds and vary does not read.
func TestEveryVariationIsReadBack(t *testing.T) {
	var want prediction.Conditions
	fields := reflect.ValueOf(&want).Elem()
	for _, field := range reflect.VisibleFields(fields.Type()) {
		switch value := fields.FieldByIndex(field.Index); value.Kind() {
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Int:
			value.SetInt(16)
		case reflect.Float64:
			value.SetFloat(0.25)
		case reflect.String:
			value.SetString("ab")
		}
	}
	want.Shuffle, want.Split = new(uint64(7)), ""
	// A run stores these options outside its Conditions, or as a digest.
	want.Model, want.Task, want.NeedTranscript, want.RedactList, want.RequestOptions.Redact = "", "", false, "", false
	id := "task-qa/ab+" + strings.Join(want.Variations(), "+") + "/a/b+c/rotation-1"
	task, got, ok := parseRequestID(id, []release.Task{{Name: "qa", Settings: []string{"a", "ab"}}})
	if !ok || task != "qa" || !reflect.DeepEqual(got, want) {
		t.Errorf("%s is read as %+v", id, got)
	}
}

func TestASignOrADecimalMakesAnotherOption(t *testing.T) {
	if got := fmt.Sprint(words("A. -1\nB.2.5 Well-lit.")); got != "[a -1 b 2.5 well lit]" {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(words("A. .5\nB.5\nC. -.5\nD. 5%.")); got != "[a .5 b 5 c -.5 d 5%]" {
		t.Errorf("got %s", got)
	}
}
