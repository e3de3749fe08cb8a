package score

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/judge"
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

func TestOpenAnswers(t *testing.T) {
	for _, c := range []struct {
		said      string
		gold      []string
		exact, f1 float64
	}{
		{"The Acoustic guitar.", []string{"acoustic_guitar"}, 1, 1},
		{"Two", []string{"three", "2"}, 1, 1},
		{"a red car", []string{"blue car"}, 0, 0.5},
		{"very very", []string{"very good"}, 0, 0.5},
		{"2", []string{"-2"}, 0, 0},
		{"3 5", []string{"3.5"}, 0, 0},
		{"1,000", []string{"1000"}, 1, 1},
		{"the", []string{"a"}, 0, 0},
		{"don’t", []string{"Don't"}, 1, 1},
		{"红色", []string{"红车"}, 0, 0.5},
		{"", []string{"?"}, 0, 0},
	} {
		a := openAnswerOf(&prediction.Record{Pred: []string{c.said}, Gold: c.gold})
		if exact, f1 := a.credit(release.Exact, a.said), a.credit(release.F1, a.said); exact != c.exact || f1 != c.f1 {
			t.Errorf("%+v: got %v and %v", c, exact, f1)
		}
	}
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
	asked, err := judge.New("big", chat.Environment{BaseURL: endpoint.URL})
	if err != nil {
		t.Fatal(err)
	}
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
	testenv.Contains(t, strings.Join(result.Warnings, ""), "no verdict on 1 answer")
	testenv.Contains(t, jsonOf(t, scoreFile(Options{})), want...)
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
	subset, err := ReadSubset(list)
	if err != nil {
		t.Fatal(err)
	}
	result := scored(t, Options{Subset: subset}, lines(setsRun("t", 8), "s1 A A", "s1 B B", "s2 A B", "s2 B B"))
	testenv.Contains(t, jsonOf(t, result), `{"exact":50,`, `"bounds":[33.33,66.67]`, `"coverage":{"items":3,"scored":2,`)

	_, err = ReadSubset(write(t, `{"id":"q0"}`))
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
	testenv.Contains(t, strings.Join(result.Warnings, ""), "not like for like")
}

// Two models are equally good, though each finds whole clips easy or hard.
func TestTestKeepsItsLevel(t *testing.T) {
	const trials, clips, each = 1000, 40, 6
	random := rand.New(rand.NewPCG(3, 3))
	draw := func(edge float64) Outcomes {
		s := outcomeStratum{}
		for clip := range clips {
			ease := random.Float64() + edge
			for range each {
				o := outcome{unit: uint64(len(s.outcomes)), clip: clip}
				if random.Float64() < ease {
					o.value = 1
				}
				s.outcomes = append(s.outcomes, o)
			}
		}
		return Outcomes{[]outcomeStratum{s}, clips}
	}
	var falseAlarms, found int
	for range trials {
		if draw(0).Minus(draw(0)).Test().P < 0.05 {
			falseAlarms++
		}
		if draw(0.4).Minus(draw(0)).Test().P < 0.05 {
			found++
		}
	}
	if falseAlarms < 30 || falseAlarms > 70 || found < 950 {
		t.Errorf("of %d trials, %d gave a false alarm and %d found a real difference", trials, falseAlarms, found)
	}
}

func TestBothWaysToResampleAgree(t *testing.T) {
	clips := [][]tally{{{0, 1, 2}, {1, 0, 1}}, {{1, 3, 3}}, {{0, 0.5, 4}}, {{0, 2, 2}, {1, 1, 5}}}
	shared, own := meansOfSharedDraws(clips, 2, 7), meansOfOwnDraws(clips, 2, 7)
	for i := range own {
		if percent(shared[i]) != percent(own[i]) {
			t.Fatalf("resample %d has the means %v and %v", i, shared[i], own[i])
		}
	}
}
