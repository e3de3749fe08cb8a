package recipe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

const typed = `name: mine
files:
  main: {path: "*.jsonl"}
clip:
  file: .v
item:
  id: .id
  question: .q
  type: .type
  options: .o // empty
  answer: .a
  spans: .s
`

func TestGoldOfEachType(t *testing.T) {
	for _, c := range []struct{ fields, gold, fault string }{
		{`"type": "choices", "o": ["x", "y", "z"], "a": "C, A"`, "A C", ""},
		{`"type": "choices", "o": ["x", "y", "z"], "a": ["z", "y"]`, "B C", ""},
		{`"type": "choices", "o": ["x", "y", "z"], "a": [0, 7]`, "", "bad answer"},
		{`"type": "yes_no", "a": true`, "yes", ""},
		{`"type": "yes_no", "a": false`, "no", ""},
		{`"type": "yes_no", "a": "No."`, "no", ""},
		{`"type": "yes_no", "a": "perhaps"`, "", "expected yes or no"},
		{`"type": "number", "a": "2.50"`, "2.5", ""},
		{`"type": "number", "a": 0`, "0", ""},
		{`"type": "number", "a": "NaN"`, "", "expected a number"},
		{`"type": "caption", "a": ["up", "up"]`, "up up", ""},
		{`"type": "span", "a": [24.3, 82.73000000000002]`, "24.3-82.73000000000002", ""},
		{`"type": "spans", "a": [["0:05", "1:02.3"], [9, 7]]`, "5-62.3 9-7", ""},
		{`"type": "span", "a": [1, null]`, "", "expected [start, end]"},
		{`"type": "span", "a": []`, "", "at least one span"},
		{`"type": "span", "a": "1 to 2"`, "", "expected [start, end]"},
		{`"type": "choice_with_span", "o": ["x", "y"], "a": "y", "s": [[1, 2], [4, 5]]`, "B 1-2 4-5", ""},
		{`"type": "choice_with_span", "o": ["x", "y"], "a": "y"`, "", "gives no span"},
		{`"type": "choice", "a": "y"`, "", "has no options"},
		{`"type": "essay", "a": "y"`, "", "one of caption, choice"},
	} {
		rel := mustRead(t, typed, files{"a.jsonl": `{"id": 1, "v": "v", "q": "Q", ` + c.fields + "}\n"})
		var gold []string
		for item := range rel.Items() {
			gold = item.Gold
		}
		found := fmt.Sprint(rel.Findings)
		if strings.Join(gold, " ") != c.gold || !strings.Contains(found, c.fault) || c.fault == "" && rel.Findings != nil {
			t.Errorf("%s: the gold is %q, with %s", c.fields, gold, found)
		}
	}
}

func TestTasksShareRecordsAndKeys(t *testing.T) {
	rel := mustRead(t, `name: mine
files:
  main: {path: a.jsonl}
clip: {file: .v, start: .from, end: .to, split: .part}
item: {id: .id, question: .q}
split: val
show: {frames: 16, sampling: centres}
tasks:
  where:
    optional: true
    clip: {file: .v, until: 60}
    item: {type: span, answer: '[.from, .to]'}
  which:
    when: .q | contains("Option")
    show: {audio: true}
    item: {options: in_question, answer: .a}
`, files{"a.jsonl": `{"id": 1, "v": "v", "from": 2, "to": 5, "part": "val", "q": "Pick.\nOption 1: up\nOption 2: down", "a": "Option 2: down"}
{"id": 2, "v": "v", "from": 6, "to": 7, "part": "train", "q": "It falls."}`})
	want(t, rel, "v_0_60 v 0-60 val+train", "v_2_5 v 2-5 val", "v_6_7 v 6-7 train",
		"where 1 on v_0_60: Pick.\nOption 1: up\nOption 2: down  = 2-5 split:val", "where 2 on v_0_60: It falls.  = 6-7 split:train",
		"which 1 on v_2_5: Pick. up/down = B split:val")
	if whole := rel.Clips[0]; !whole.OnlyAsked || !whole.EndIsLimit || rel.Clips[1].OnlyAsked {
		t.Errorf("got %+v", rel.Clips)
	}
	where, which := rel.Tasks()[0], rel.Tasks()[1]
	if where.Inputs != (release.Inputs{Frames: 16, Sampling: release.Centres, Timestamps: true}) || where.Split != "val" ||
		which.Inputs != (release.Inputs{Audio: true}) || !where.Optional || which.Optional {
		t.Errorf("got %+v", rel.Tasks())
	}
	prompts, err := rel.Prompts("which", "no_transcript", slices.Collect(rel.Items())[2:])
	if text := fmt.Sprint(prompts); err != nil || !strings.Contains(text, "Pick.\nOption 1: up\nOption 2: down\n\nReply with the label") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestTheEarlierOfEndAndUntilCounts(t *testing.T) {
	rel := mustRead(t, "name: mine\nfiles: {main: {path: a.jsonl}}\nclip: {file: .v, end: 10, until: .t}\n",
		files{"a.jsonl": `{"v": "v", "t": 4}` + "\n" + `{"v": "w", "t": 40}`})
	if want(t, rel, "v_0_4 v 0-4", "w_0_10 w 0-10"); !rel.Clips[0].EndIsLimit || rel.Clips[1].EndIsLimit {
		t.Errorf("got %+v", rel.Clips)
	}
}

func TestOptionsInTheQuestion(t *testing.T) {
	const recipe = "name: mine\nfiles: {main: {path: a.jsonl}}\nclip: {file: .v}\nitem: {question: .q, options: in_question, answer: .a}\n"
	for _, answer := range []string{`"Caption B: down"`, `"Caption B"`, `"down"`, `"B"`, "1"} {
		rel := mustRead(t, recipe, files{"a.jsonl": `{"v": "v", "q": "A. Lee falls.\r\nCaption A: up\r\n\r\nCaption B: down ", "a": ` + answer + "}"})
		want(t, rel, "v v whole", "qa a_1 on v: A. Lee falls. up/down = B")
	}
	rel := mustRead(t, recipe, files{"a.jsonl": `{"v": "v", "q": "Which?\nA. up\nC. down", "a": "A"}`})
	if found := fmt.Sprint(rel.Findings); !strings.Contains(found, "whose last lines are its options") || len(rel.Unread) != 1 {
		t.Errorf("got %s", found)
	}
}

func TestAMetricThatWouldMisleadIsRefused(t *testing.T) {
	for keys, cause := range map[string]string{
		"metrics: {m: {score: iou}}":                                                 "r.yaml:10: metrics.m: iou does not score the answers",
		"metrics: {m: {at_least: 0.5}}":                                              "such as `score: iou`",
		"judge: {prompt: '\"\\(.reply) \\(.answer)\"'}":                              "reads .answer, which it is not given",
		"tasks: {a: {item: {type: yesno}}}":                                          "no answer type yesno; choose one of",
		"metrics: {m: {at_least: 50}}":                                               "expected numbers from 0 to 1",
		"metrics: {m: {mean_over: [kind, level]}}":                                   `has the key "kind"`,
		"metrics: {m: {with_choice: true}}":                                          "needs the type choice_with_span",
		"metrics: {m: {score: judge}}":                                               "needs a judge",
		"metrics: {m: {score: median}}":                                              "metrics.m.score",
		"metrics: {task: }":                                                          "task",
		"judge: {prompt: '\"Is it right?\"'}":                                        `has \(.reply) in it`,
		"show: {frames: 0}":                                                          "show.frames",
		"show: {frames: 8, fps: 1}":                                                  "fps",
		"submission: {xml: .}":                                                       "xml",
		"tasks: {a: {item: {answer: .a}}, b: {clip: {}}}":                            "it names no video",
		"metrics: {m: {score: judge_score}}\njudge: {prompt: .reply, scale: [5, 0]}": "lowest score first",
	} {
		_, err := read(t, questions+keys+"\n", files{"a.jsonl": `{"v": "v", "q": "Q", "a": "kite"}`})
		wantError(t, err, cause)
	}
}

func TestAMisspeltProtocolIsNamed(t *testing.T) {
	rows := files{"a.jsonl": `{"v": "v", "q": "Q", "o": ["x", "y"], "a": "x", "part": "val", "s": [9, 2]}
{"v": "w", "q": "R", "o": ["x", "y"], "a": "y", "part": "test", "s": [8, 1]}`}
	for keys, cause := range map[string]string{
		`prompts: {p: '"\(.question) \(.choices)"'}`:                                           "reads .choices, which it is not given",
		`prompts: {p: '{questoin} | tojson'}`:                                                  "reads .questoin",
		`prompts: {p: '. as {questoin: $q} | "\($q)"'}`:                                        "reads .questoin",
		`prompts: {p: '"\(.question) \(.groups.skil)"'}`:                                       "no .groups.skil",
		"tasks: {a: {item: {type: text}, judge: {prompt: '{q: .question, reply} | tojson'}}}":  "",
		`prompts: {p: '"{question}"'}`:                                                         "sends {question} as it is",
		`prompts: {p: '.options | map({n: .}) | "\(.[0].n)"'}`:                                 "",
		`prompts: {p: '"\(.question) \(.hint // "")"'}`:                                        "",
		"tasks: {a: {}, b: {when: .knd == 1}}":                                                 "a.jsonl: tasks.b.when (r.yaml:10): task b has no item",
		"split: tst\ntasks: {a: {clip: {file: .v, split: .part}}}":                             `no item of task a is in the split "tst"`,
		"tasks: {a: {item: {type: span, answer: .s}}}":                                         "2 of its 2 gold spans",
		"tasks: {a: {item: {type: span, answer: '.s | reverse'}}}":                             "",
		"tasks: {a: {clip: {file: .v, end: 0.5}, item: {type: span, answer: '.s | reverse'}}}": "2 of its 2 gold spans",
	} {
		found := mustRead(t, questions+keys+"\n", rows).Check()
		if !strings.Contains(fmt.Sprint(found), cause) || cause == "" && found != nil {
			t.Errorf("%s: got %v", keys, found)
		}
	}

	rel := mustRead(t, questions+"submission: {csv: '.[] | [.id, .lettr]'}\n", rows)
	_, err := rel.Benchmark.(release.ShapedSubmitter).Submission("s.csv", "qa", map[string][]string{"a_1": {"A"}})
	wantError(t, err, "reads .lettr")

	_, err = read(t, questions+"mean_over: part\ntasks: {a: {item: {groups: 'if .v == \"v\" then error(\"broken\") else {} end'}}}\n", rows)
	wantError(t, err, `has the key "part"`, "a.jsonl:1", "broken")

	want(t, mustRead(t, questions+"split: test\ntasks: {a: {when: .v == \"v\", split: val}, b: {when: .v == \"w\"}}\n", rows),
		"v v whole val", "w w whole test", "a a_1 on v: Q x/y = A split:val", "b a_2 on w: R x/y = B split:test")
}

func TestFileHasItsFolder(t *testing.T) {
	recipe := func(format, glob string) string {
		return fmt.Sprintf("name: mine\n%sfiles:\n  main: {path: %q}\nclip: {file: .v, caption: '\"\\($file) \\($number)\"'}\n", format, glob)
	}
	data := files{"x/a.jsonl": `{"v": "one"}`, "y/a.jsonl": "\n" + `{"v": "two"}`}
	want(t, mustRead(t, recipe("format: 2\n", "x/*.jsonl"), data), "one one whole x/a.jsonl 1")
	want(t, mustRead(t, recipe("", "x/*.jsonl"), data), "one one whole a.jsonl 1")

	// In format 1, only names that would be the same get their folders, and not in an earlier release's build.
	rel := mustRead(t, recipe("", "*/a.jsonl"), data)
	want(t, rel, "one one whole x/a.jsonl 1", "two two whole y/a.jsonl 1")
	want(t, reopen(t, rel.Files), describe(rel)...)
	rel.Files[len(rel.Files)-1].Text = `{"main":["x/a.jsonl","y/a.jsonl"]}`
	want(t, reopen(t, rel.Files), "one one whole a.jsonl 1", "two two whole a.jsonl 1")
}

func reopen(t *testing.T, listed []release.File) *release.Release {
	t.Helper()
	rel, err := benchmarks.Open(copyOf(t, listed), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rel
}
