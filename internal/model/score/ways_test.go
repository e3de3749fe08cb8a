package score

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func runOfForm(form release.Answer, items int, credits ...release.Credit) *prediction.Run {
	run := &prediction.Run{Benchmark: "invented", Model: "m", Coverage: &prediction.Coverage{Items: items}}
	run.Task = prediction.Task{Name: "qa", Answer: form}
	for _, kind := range credits {
		run.Task.Metrics = append(run.Task.Metrics, release.Metric{Key: string(kind), Credit: kind, Pool: release.Mean})
	}
	return run
}

var oneLetter = release.Answer{Kind: release.Letters, Min: 1, Max: 1}

func line(run *prediction.Run, id string, item prediction.Item, said string, gold ...string) string {
	item.Clip, item.Slots = id, 1
	rec := prediction.Record{ItemID: id, Gold: gold, Run: run, Item: item}
	rec.Answer(chat.Reply{Text: said})
	return string(rec.Append(nil))
}

func TestTwoToTwentySixOptions(t *testing.T) {
	run := runOfForm(oneLetter, 2, release.Exact)
	text := line(run, "a", prediction.Item{Options: 2}, "A", "B") + line(run, "b", prediction.Item{Options: 26}, "Z", "Z")
	wantFigure(t, scored(t, Options{}, text).Reports[0].Figures[0], 50, 26.92, 50, "B") // (1/2 + 1/26) / 2
}

func openLines(said ...string) (text string) {
	run := runOfForm(release.Answer{Kind: release.Open}, len(said), release.Exact, release.F1)
	for i, answer := range said {
		text += line(run, fmt.Sprint("q", i), prediction.Item{Question: fmt.Sprint("Question ", i)}, answer, "sofa")
	}
	return text
}

func TestJudge(t *testing.T) {
	endpoint := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		_, answer, _ := strings.Cut(c.Text, `"answer_to_grade":`)
		switch answer {
		case `"couch"}`, `"sofa"}`:
			modeltest.Reply(w, "The same thing. ###A###")
		case `"thing"}`:
			modeltest.Reply(w, "I cannot tell.")
		default:
			modeltest.Reply(w, "###B###")
		}
	})
	asked := config.JudgeOptions{Model: "big", BaseURL: endpoint.URL}
	path := write(t, openLines("sofa", "couch", "bed", "", "thing"))
	scoreFile := func(opts Options) *Result {
		result, err := Files(t.Context(), []string{path}, opts)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	// The empty answer is wrong unasked, and the unreadable verdict is left out.
	want := []string{`{"exact":20,"f1":20,"judged_by_big":50,`, `"judge_models":["big"]`, `"chance":null,"best_constant":100,"constant_answer":"sofa"`}
	result := scoreFile(Options{Judge: asked})
	testenv.Contains(t, jsonOf(t, result), want...)
	testenv.Contains(t, strings.Join(result.Warnings, ""), "on 1 answer cannot be read", ": q4.", "I cannot tell.")
	testenv.Contains(t, jsonOf(t, scoreFile(Options{})), want...)
	testenv.Contains(t, jsonOf(t, scoreFile(Options{Judge: asked})), want...) // which pays for nothing again
	testenv.Contains(t, endpoint.Calls()[0].Text, `"question":"Question `, `"accepted_answers":["sofa"]`)

	// A verdict holds only for the answer that it was given on.
	testenv.WriteFile(t, path, openLines("sofa", "chair", "bed", "", "couch"))
	testenv.Contains(t, jsonOf(t, scoreFile(Options{Judge: asked})), `"judged_by_big":40,`)
	if n := len(endpoint.Calls()); n != 4+2 {
		t.Errorf("the judge was asked %d times", n)
	}
}

func TestCircular(t *testing.T) {
	run := runOfForm(oneLetter, 4, release.Exact)
	run.Circular = true
	var text string
	// In rotation r the gold is letter r. The third item always gets A, and the last lacks a rotation.
	for i, replies := range []string{"ABC", "ABB", "AAA", "AB"} {
		for r, said := range replies {
			text += line(run, fmt.Sprint("q", i), prediction.Item{Options: 3, Rotation: r}, string(said), release.Letter(r))
		}
	}
	result := scored(t, Options{Circular: true}, text)
	wantFigure(t, result.Reports[0].Figures[0], 33.33, 3.7, 0, "A")
	testenv.Contains(t, jsonOf(t, result), `"n_items":3`, `"first_rotation":100`, `"left_out":{"rotation_missing":1}`)

	_, err := Files(t.Context(), []string{"testdata/format1.jsonl"}, Options{Circular: true})
	testenv.Contains(t, fmt.Sprint(err), "needs every rotation")
}

func TestSubset(t *testing.T) {
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "subset.jsonl"), `{"task":"t","item_id":"q0"}
{"task":"t","item_id":"q2"}
{"task":"t","item_id":"q9"}
{"task":"other","item_id":"q1"}`)
	result := scored(t, Options{Subset: list}, lines(setsRun("t", 8), "s1 A A", "s1 B B", "s2 A B", "s2 B B"))
	testenv.Contains(t, jsonOf(t, result), `{"exact":50,`, `"bounds":[33.33,66.67]`, `"coverage":{"items":3,"scored":2,`)

	_, err := ReadSubset(write(t, `{"id":"q0"}`))
	testenv.Contains(t, fmt.Sprint(err), ":1: a line of a subset looks like")
}

func TestUnlikeRunsAreNamed(t *testing.T) {
	var texts []string
	for _, stills := range []int{8, 16} {
		run := setsRun("t", 2)
		run.Stills, run.Wording = stills, "abcd"
		texts = append(texts, lines(run, "s1 A A", "s1 B B"))
	}
	result := scored(t, Options{}, texts[0]+texts[1])
	testenv.Contains(t, jsonOf(t, result.Comparisons), `"unlike":[["8 context stills"],["16 context stills"]]`)
	testenv.Contains(t, strings.Join(result.Warnings, ""), "not comparable")
}

func TestAJudgeThatCannotBeReadIsNamed(t *testing.T) {
	for said, want := range map[string]string{"Correct": `"judged_by_big":100,`, "Hmm.": `{"exact":0,"f1":0,"n_items"`} {
		endpoint := modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) { modeltest.Reply(w, said) })
		asked := config.JudgeOptions{Model: "big", BaseURL: endpoint.URL}
		path := write(t, openLines("couch", "settee"))
		for range 2 {
			result, err := Files(t.Context(), []string{path}, Options{Judge: asked})
			if err != nil {
				t.Fatal(err)
			}
			testenv.Contains(t, jsonOf(t, result), want)
			if warned := strings.Contains(fmt.Sprint(result.Warnings), "so it has no score: q0, q1."); warned != (said == "Hmm.") {
				t.Errorf("%s: the warnings are %q", said, result.Warnings)
			}
		}
		if n := len(endpoint.Calls()); n != 2 {
			t.Errorf("%s: the judge was asked %d times", said, n)
		}
	}
}
