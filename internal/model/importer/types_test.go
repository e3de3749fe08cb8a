package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestRepliesAndSubmissionsOfEveryType(t *testing.T) {
	rel := unanswered(t, releasetest.EveryType(t))
	for _, c := range []struct {
		task, reply string
		answer      []string
	}{
		{"pick", "It is B.", []string{"B"}}, {"several", "C, A", []string{"A", "C"}}, {"labelled", "Option 2", []string{"B"}},
		{"yes_no", "No, it does not.", []string{"no"}}, {"number", "About 2.5 m", []string{"2.5"}},
		{"judged", "bees", []string{"bees"}}, {"caption", "A bee flies.", []string{"A bee flies."}},
		{"span", "from 0:01 to 0:03", []string{"1-3"}}, {"spans", "[[3, 4, 0.5], [0, 1, 0.25]]", []string{"3-4@0.5", "0-1@0.25"}},
		{"grounded", "B, 1.2 - 2.2", []string{"B", "1.2-2.2"}}, {"grounded", "B", []string{"B"}},
		{"grounded_all", "B, [[1, 2], [3, 4]]", []string{"B", "1-2", "3-4"}}, {"mixed", "7", []string{"7"}},
	} {
		submission, err := rel.Benchmark.(release.ShapedSubmitter).Submission("a.json", c.task, map[string][]string{"q1": c.answer, "q2": nil})
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{
			fmt.Sprintf(`{"item_id": "q1", "reply": %q}`, c.reply),
			fmt.Sprintf(`{"custom_id": "task-%s/no_transcript+frame-sampling-ends+no-audio+prompt-12ab34cd/q1", "reply": %q}`, c.task, c.reply),
			string(submission),
		} {
			set := imported(t, Options{Release: rel, Task: c.task}, text)
			if got := set.Records[0]; !slices.Equal(got.Pred, c.answer) || len(metric.SpansOf(got.Pred)) > 0 && !got.Form().Valid(got.Pred) {
				t.Errorf("%s: %s is read as %q", c.task, text, got.Pred)
			}
			if run := set.Run; run.Split != "val" || run.Inputs != (release.Inputs{}) || run.WordedBy != "" {
				t.Errorf("%s: %s gives the run %+v", c.task, text, run)
			}
		}
	}
}

func imported(t *testing.T, opts Options, text string) *prediction.Set {
	t.Helper()
	dir := t.TempDir()
	opts.Model, opts.Out = "m", filepath.Join(dir, "out.jsonl")
	if _, err := Files(t.Context(), []string{testenv.WriteFile(t, filepath.Join(dir, "in"), text)}, opts); err != nil {
		t.Fatal(err)
	}
	file, err := prediction.Read(opts.Out, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Sets[0]
}

func TestTasksThatShareIdsAndHaveADefaultSplit(t *testing.T) {
	opts := Options{Release: unanswered(t, releasetest.EveryType(t))}
	reply := func(id string) string { return fmt.Sprintf(`{"item_id": %q, "reply": "B"}`+"\n", id) }
	try(t, opts, []trial{
		{"no task", reply("q0"), "q0=B", "Assumed task pick, the usual one"},
		{"a little of the default split", reply("q0"), "q0=B", "split val: 1 item imported (0 unparsed), 0 failed, 5 unanswered"},
		{"another split", reply("q6") + reply("q7"), "q6=B q7=B", "split test: 2 items"},
		{"both splits", reply("q0") + reply("q7"), "q0=B q7=B", "no_transcript: 2 items"},
		{"variations", `{"custom_id": "task-span/no_transcript+no-audio+no-timestamps/q8", "reply": "1 - 2"}`, "q8=1-2", "no-audio, no-timestamps: 1 item"},
		{"a submission of positions", `{"q6": 1, "q7": 0}`, "q6=B q7=A", "task pick"},
		{"one with a bad position", `{"q6": 1, "q7": 0, "q8": 9}`, "error", "found 9, expected an option's position"},
		{"one whose type tells its task", `{"q6": {"choice": "B", "spans": [[1, 2], [3, 4]]}}`, "q6=B1-23-4", "task grounded_all"},
		{"one that fits two optional tasks", `{"q6": [1.5, 2]}`, "error", "choose one with"},
	})
	for task, value := range map[string]string{
		"number": "[1, 2]", "span": "[[1, 2], [3, 4]]", "grounded": `{"choice": "F"}`, "several": "[0, 0]", "yes_no": `"maybe"`, "spans": "3",
	} {
		opts.Task = task
		try(t, opts, []trial{{task, `{"q6": ` + value + `}`, "error", "in0:1"}})
	}
}

func TestLMMsEvalsOwnTasksOfOtherTypes(t *testing.T) {
	rel := unanswered(t, releasetest.Write(t, map[string]string{"benchcut-recipe.yaml": `
name: kitchen
files: {main: {path: rows.jsonl}}
clip: {file: .video + ".mp4"}
item: {id: .id, question: .said}
tasks:
  grounding: {item: {type: span, answer: .span}}
  caption: {item: {type: caption, question: '"Describe it."', answer: .said}}
  matching:
    item: {type: choice, question: '"Which fits?\nCaption A: \(.said)\nCaption B: nothing"', options: in_question, answer: 0}
`, "rows.jsonl": `
{"id": "a", "video": "one", "said": "a door opens", "span": [24.3, 30.4]}
{"id": "b", "video": "one", "said": "a door opens slowly", "span": [1, 5]}
{"id": "c", "video": "two", "said": "a pot boils", "span": [1, 5]}
`}))
	sample := func(input, target, reply, rest string) string {
		return fmt.Sprintf(`{"doc_id": 0, "input": %q, "target": %s, "filtered_resps": %q, %s}`, input, target, reply, rest)
	}
	const slowly, inOne = "Find it. The sentence is: 'a door opens slowly'", `"submission": {"one.mp4>>>a door>>>[1, 5]": "x"}`
	try(t, Options{Release: rel, Task: "grounding"}, []trial{
		{"by its video and span", sample(slowly, `"[1.0, 5.0]"`, "2 - 4", inOne), "b=2-4", ""},
		{"a span of low precision", sample(slowly, `[24.296875, 30.40625]`, "2 - 4", inOne), "a=2-4", ""},
		{"neither span", sample(slowly, `"[9, 12]"`, "2 - 4", inOne), "error", "target is not the release's answer"},
	})
	try(t, Options{Release: rel, Task: "caption"}, []trial{
		{"by its video", sample("Give a caption.", `""`, "Soup.", `"cider": {"video_id": "two"}`), "c=Soup.", ""},
		{"and its target", sample("Give a caption.", `"a door opens"`, "A door.", `"cider": {"video_id": "one"}`), "a=A door.", ""},
		{"with no video", sample("Give a caption.", `"a pot boils"`, "Soup.", `"cider": 1`), "error", ""},
	})
	try(t, Options{Release: rel}, []trial{
		{"labels", sample("Which fits?\nCaption A: a pot boils\nCaption B: nothing\nAnswer.", `"Caption A: a pot boils"`, "Caption B", `"n": 1`), "c=B", "task matching"},
		{"another task's sample is no caption", sample("Is it hot?", `"yes"`, "yes", `"score": {"video_id": "two"}`), "error", "match no item"},
	})
}
