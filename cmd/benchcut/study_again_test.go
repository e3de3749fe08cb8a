package main

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestAServerThatMovedGetsItsOwnReplies(t *testing.T) {
	l := newLab(t, 3)
	wrong := modeltest.Answering(t, func(standin.Message) string { return "B" })
	moved := modeltest.Answering(t, func(standin.Message) string { return "B" })
	study := func(models ...string) {
		text := "release: release\nout: out\nbuild: {frames: 2, offline: true}\nmodels:\n"
		for _, model := range models {
			text += "  - {model: m, base-url: " + model + "}\n"
		}
		l.write("study.yaml", text)
	}
	first, second := fmt.Sprintf("%q", l.model.URL), fmt.Sprintf("%q, endpoint-moved: true", moved.URL)
	study(first, fmt.Sprintf("%q", wrong.URL))
	l.do(0, 3, runStudy)

	study(second)
	testenv.Contains(t, l.do(1, 0, runStudy), "which server has moved", l.model.URL, wrong.URL)
	for _, order := range [][]string{{first, second}, {second, first}} {
		study(order...)
		testenv.Contains(t, l.do(0, 0, runStudy), "100.00", "**0.00** [", "6 answered earlier")
	}
	if n := len(moved.Calls()); n > 0 {
		t.Errorf("the server that moved was asked %d times", n)
	}
}

func TestASubsetFollowsItsQuestions(t *testing.T) {
	l := newLab(t, 4)
	l.edit("release/benchcut-recipe.yaml", "  id: .id\n", "")
	l.edit(questions, "Question 2?,red,green,blue,A", "Question 2?,red,green,blue,B")
	l.do(0, 4, runStudy)
	l.do(0, 0, "audit release --subset all.jsonl")
	l.write("one.jsonl", regexp.MustCompile(`(?m)^.*_2".*\n`).FindString(l.read("all.jsonl")))
	const score = "score out/predictions/*.jsonl --subset one.jsonl"
	testenv.Contains(t, l.do(0, 0, score), "accuracy 1 100.00")
	l.edit(questions, "q0,v0.mp4,val,k0,Question 0?,red,green,blue,A\n", "")
	l.do(0, 0, runStudy)
	testenv.Contains(t, l.do(0, 0, score), "accuracy 1 100.00")
}

func TestManyVerdictsAreAskedAgainOnlyOnRequest(t *testing.T) {
	l := newLab(t, 101)
	l.edit(questions, "red,green,blue,A", ",,,a pair")
	l.study("{frames: 2, offline: true}", fmt.Sprintf("{no-video: true, judge: j, judge-base-url: %q}", l.model.URL), "m")
	testenv.Contains(t, l.do(0, 0, runStudy+" --dry-run"), "Judges are not counted")
	testenv.Contains(t, l.do(0, 202, runStudy), "101 requests sent to judges")
	l.edit(questions, "a pair", "a couple")
	testenv.Contains(t, l.do(1, 0, runStudy), "101 verdicts are out of date", "--ask-again")
	l.do(0, 101, runStudy+" --ask-again")
}

func TestOptionsThatAnEarlierReleaseMovedAreNotScored(t *testing.T) {
	l := newLab(t, 2)
	l.edit(questions, "Question 0?,red,green,blue,A", "Question 0?,red,green,Both A and B,C")
	l.write("replies.jsonl", `{"custom_id": "task-qa/no_transcript+shuffle-1/q0", "reply": "A"}
{"custom_id": "task-qa/no_transcript+shuffle-1/q1", "reply": "A"}`)
	testenv.Contains(t, l.do(0, 0, "import replies.jsonl --release release --model m -o imported.jsonl"),
		"1 item imported", "left out 1 reply to reordered options")

	l.do(0, 0, buildLab)
	l.do(0, 2+3, "eval out --base-url URL --model m --circular -o circular.jsonl")
	l.write("circular.jsonl", regexp.MustCompile(`,"sources":\{[^}]*}`).ReplaceAllString(l.read("circular.jsonl"), ""))
	testenv.Contains(t, l.do(0, 0, "score circular.jsonl"), "Coverage: 1 of 2 items", "1 question changed")
}

func TestTheMethodsTellSplitsAndModelsApart(t *testing.T) {
	l := newLab(t, 6)
	l.study("{frames: 2, offline: true, split: val}", "{task: qa}", "m")
	l.do(0, 4, runStudy)
	testenv.Contains(t, l.read("out/report/report.md"), "All 4 items of task qa in val could be asked")

	const evaluate = "eval out --base-url URL "
	l.do(0, 4, evaluate+"--model a --seed 1 -o a.jsonl")
	l.do(0, 0, buildLab)
	l.do(0, 6, evaluate+"--model b --seed 2 -o b.jsonl")
	testenv.Contains(t, l.do(0, 0, "report a.jsonl b.jsonl"), "The seeds were 1 for a; 2 for b.",
		"other splits for a.", "All 6 items of task qa could be asked for b.")

	l.write("sent/a.jsonl", l.read("a.jsonl"))
	testenv.Contains(t, l.do(0, 0, "report sent/a.jsonl"), "graded by the gold in their own lines", "--release")
}

func TestVerdictsThatWereAgreedToStopNoOtherModel(t *testing.T) {
	l := newLab(t, 101)
	l.edit(questions, "red,green,blue,A", ",,,a pair")
	run := fmt.Sprintf("{no-video: true, judge: j, judge-base-url: %q}", l.model.URL)
	l.study("{frames: 2, offline: true}", run, "m")
	l.do(0, 202, runStudy)
	l.edit(questions, "a pair", "a couple")
	l.study("{frames: 2, offline: true}", run, "m, ask-again: true", "new")
	l.do(0, 101+202, runStudy)
}
