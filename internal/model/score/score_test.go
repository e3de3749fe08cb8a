package score

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func write(t *testing.T, text string) string {
	t.Helper()
	return testenv.WriteFile(t, filepath.Join(t.TempDir(), "predictions.jsonl"), text)
}

func scored(t *testing.T, opts Options, texts ...string) *Result {
	t.Helper()
	var paths []string
	for _, text := range texts {
		paths = append(paths, write(t, text))
	}
	result, err := Files(t.Context(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func jsonOf(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantFigure(t *testing.T, f Figure, value, chance, constant float64, answer string) {
	t.Helper()
	if f.Value.Round(2) != value || f.Chance.Round(2) != chance || f.BestConstant.Round(2) != constant || f.ConstantAnswer != answer {
		t.Errorf("got %s, want %v beside chance %v and %v for %s", jsonOf(t, f), value, chance, constant, answer)
	}
}

const toolkitRatings = `{"item_id":"a__x__y__P","dimension":"P","pred":1,"gold":1,"raw":"###1###"}
{"item_id":"a__y__x__P","dimension":"P","pred":2,"gold":-2,"raw":"###−2###"}
{"item_id":"b__x__y__P","dimension":"P","pred":null,"gold":1,"raw":"No."}
{"item_id":"b__x__y__V","dimension":"V","pred":0,"gold":0,"raw":"###0###"}
{"item_id":"b__y__x__V","dimension":"V","pred":0,"gold":null,"raw":"###0###"}
`

func TestRatingsOfTheToolkit(t *testing.T) {
	// P has 1 of 3 and V 1 of 1, so the mean of the two is 66.67, where that of the items is 50.
	result := scored(t, Options{}, toolkitRatings)
	testenv.Contains(t, jsonOf(t, result), `{"avg":66.67,"per_dimension":{"P":33.33,"V":100},`, `"n_items":4,"unparsed":1,`, `"coverage":null`)
	wantFigure(t, result.Reports[0].Figures[0], 66.67, 20, 83.33, "P=1 V=0")

	// That toolkit drops a Unicode minus.
	testenv.Contains(t, strings.Join(result.Warnings, ""), "parses 1 of the raw replies differently")
	testenv.Contains(t, jsonOf(t, scored(t, Options{Reparse: true}, toolkitRatings)), `{"avg":83.33,`)
}

func TestTwoLettersOfTheToolkit(t *testing.T) {
	result := scored(t, Options{}, `{"item_id":"a__x__y__P__cues","pred":["D","B"],"answer":["B","D"]}
{"item_id":"a__x__y__V__cues","pred":["A","A","B","D"],"answer":["B","D"]}
{"item_id":"b__x__y__P__cues","pred":["C"],"answer":["B","C"]}
{"item_id":"b__x__y__V__cues","pred":null,"answer":["A","E"]}`)
	// 1 + 0.5 + 0.5 + 0 of 4. B and D are 5 of the 8 gold letters, and both letters of two items.
	wantFigure(t, result.Reports[0].Figures[0], 50, 40, 62.5, "B,D")
	wantFigure(t, result.Reports[0].Figures[1], 25, 10, 50, "B,D")
	testenv.Contains(t, jsonOf(t, result), `{"accuracy":50,"full_credit_rate":25,`)
}

// setsRun has answers of any number of three letters, in stories of two questions.
func setsRun(task string, items int) *prediction.Run {
	return &prediction.Run{
		Benchmark: "invented", Model: "m",
		Task: prediction.Task{Name: task, Answer: release.Answer{Kind: release.Letters, Min: 1}, Metrics: []release.Metric{
			{Key: "exact", Credit: release.Exact, Pool: release.Mean},
			{Key: "f1", Credit: release.F1, Pool: release.Mean},
			{Key: "consistency", Credit: release.Exact, Pool: release.Consistency, By: "story"},
		}},
		Coverage: &prediction.Coverage{Items: items, Groups: map[string]int{"story": items / 2}},
	}
}

// lines takes items as "story gold reply", such as "s1 AB A,B".
func lines(run *prediction.Run, items ...string) string {
	var text []byte
	for i, item := range items {
		f := strings.Fields(item)
		rec := prediction.Record{ItemID: fmt.Sprint("q", i), Gold: strings.Split(f[1], ""), Run: run, Item: prediction.Item{
			Clip: f[0], Options: 3, Slots: 1, Groups: []metric.Group{{Group: release.Group{By: "story", Name: f[0]}, Size: 2}},
		}}
		rec.Answer(chat.Reply{Text: f[2]})
		text = rec.Append(text)
	}
	return string(text)
}

func TestSetsOfLettersAndConsistency(t *testing.T) {
	// Of four stories, s3 lacks a question and s4 was not run.
	result := scored(t, Options{}, lines(setsRun("t", 8), "s1 A A", "s1 AB A,B", "s2 A A,B", "s2 BC none", "s3 A A"))
	r := result.Reports[0]
	// There are 7 answers to guess from. One of them is exact. For a gold of one letter their F1
	// sums to 1 + 2/3 + 2/3 + 1/2 = 17/6, and for two to 2/3 + 2/3 + 1 + 1/2 + 1/2 + 4/5 = 62/15.
	wantFigure(t, r.Figures[0], 60, 14.29, 60, "A")
	wantFigure(t, r.Figures[1], 73.33, 47.9, 73.33, "A") // 1 + 1 + 2/3 + 0 + 1; always A gets 1 + 2/3 + 1 + 0 + 1
	wantFigure(t, r.Figures[2], 50, 2.04, 0, "A")
	testenv.Contains(t, jsonOf(t, r), `"unparsed":1,`, `"false_positives":1,"false_negatives":2,`, `"left_out":{"unanswered":3}`, `"finished":false`)
	testenv.Contains(t, jsonOf(t, r.Figures[0]), `"bounds":[37.5,75]`)
	testenv.Contains(t, jsonOf(t, r.Figures[2]), `"n":2`, `"bounds":[25,75],"incomplete_groups":2`)

	var table strings.Builder
	if err := result.Print(&table); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, table.String(), "Coverage: 5 of 8 items. Left out: 3 unanswered.", "exact would be 37.50 if those left out were all wrong, and 75.00 if they were all right.", "leaves out 2 incomplete groups")
}

func TestConsistencyAcrossTasks(t *testing.T) {
	// Only s1 is right in both. The second task lacks s3.
	result := scored(t, Options{},
		lines(setsRun("one", 6), "s1 A A", "s1 B B", "s2 A A", "s2 B B", "s3 A A", "s3 B B"),
		lines(setsRun("two", 6), "s1 C C", "s1 C C", "s2 C C", "s2 C A"))
	testenv.Contains(t, jsonOf(t, result.AcrossTasks), `"tasks":["one","two"]`, `"n":2,"value":50,`, `"incomplete_groups":1`)
}

// keyFrames has that many items on each clip, which are all right or all wrong.
func keyFrames(clips, each int, right func(clip int) bool) string {
	var text strings.Builder
	for i := range clips * each {
		pred := "B"
		if right(i / each) {
			pred = "A"
		}
		fmt.Fprintf(&text, `{"item_id":"c%03d__x%d__y__P","pred":%q,"answer":"A"}`+"\n", i/each, i, pred)
	}
	return text.String()
}

func near(got *stat.Interval, low, high float64) bool {
	return math.Abs(float64(got[0])-low) <= 1 && math.Abs(float64(got[1])-high) <= 1
}

func TestIntervalIsOverClips(t *testing.T) {
	// The middle 95% of 100 tosses of a coin is 40 to 60. Over the 1,000 items it would be 47 to 53.
	text := keyFrames(100, 10, func(clip int) bool { return clip%2 == 0 })
	want := scored(t, Options{}, text).Reports[0].Figures[0]
	if !near(want.Interval, 40, 60) {
		t.Errorf("the interval is %v", *want.Interval)
	}
	shuffled := slices.Collect(strings.Lines(text))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	if got := scored(t, Options{}, strings.Join(shuffled, "")).Reports[0].Figures[0]; jsonOf(t, got) != jsonOf(t, want) {
		t.Errorf("in another order of lines, got %s", jsonOf(t, got))
	}
	if f := scored(t, Options{}, keyFrames(1, 10, func(int) bool { return true })).Reports[0].Figures[0]; f.Interval != nil {
		t.Errorf("one clip gives the interval %v", *f.Interval)
	}
}

func TestPairedDifference(t *testing.T) {
	// The second run mends 10 of the 100 common clips and spoils none. The middle 95% of that
	// binomial is 5 to 16; unpaired, the interval would reach below 0.
	first := keyFrames(120, 1, func(clip int) bool { return clip < 50 })
	second := keyFrames(100, 1, func(clip int) bool { return clip < 60 })
	result := scored(t, Options{}, first, second, first)
	c := result.Comparisons[0]
	if d := c.Differences[0]; c.Items != 100 || d.First != 50 || d.Second != 60 || d.Value.Round(2) != 10 || !near(d.Interval, 5, 16) {
		t.Errorf("got %s", jsonOf(t, c))
	}
	testenv.Contains(t, jsonOf(t, result.Comparisons[1]), `"difference":0,"interval":[-3.03,3.03],"p":1`) // 1 - 0.025^(1/120)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := jsonOf(t, scored(t, Options{}, toolkitRatings).Reports[0].Figures)
	for name, text := range map[string]string{
		"Windows":         "\ufeff" + strings.ReplaceAll(toolkitRatings, "\n", "\r\n\r\n"),
		"through pandas":  strings.NewReplacer(`:1,`, `:1.0,`, `:-2,`, `:-2.0,`).Replace(toolkitRatings),
		"numbers as text": strings.NewReplacer(`"pred":1,`, `"pred":"+1",`, `:-2,`, `:"-2",`).Replace(toolkitRatings),
	} {
		if got := jsonOf(t, scored(t, Options{}, text).Reports[0].Figures); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	own := lines(setsRun("t", 2), "s1 A A", "s1 B B")
	for _, c := range []struct{ text, want string }{
		{"", "has no replies: the file is empty"},
		{`{"item_id":"a__x__y__P","dimension":"P","pred":0,"gold":null}`, "holds no prediction that has a gold answer"},
		{toolkitRatings + toolkitRatings, ":6: item \"a__x__y__P\" is on line 1 too"},
		{toolkitRatings + `{"item_id":"c__x`, ":6"},
		{own[:40] + "\n" + own, ":1"},
		{`{"item_id":"a__x__y__P","pred":1}`, "neither gold nor answer"},
		{`{"item_id":"a__x__y__P","gold":1}`, "has no pred"},
		{`{"item_id":"a__x__y__P","pred":1.5,"gold":1}`, ":1: pred is 1.5"},
		{`{"item_id":"a__x__y__P","pred":"None","answer":"E"}`, ":1: pred is \"None\""},
		{`{"item_id":"a__x__y__P","pred":1,"gold":7}`, "the gold answer 7"},
		{`{"item_id":"17","pred":"A","answer":"A"}`, "neither benchcut nor"},
		{strings.ReplaceAll(own, `"format":1`, `"format":2`), "use a newer one"},
		{strings.ReplaceAll(own, `"slot":0`, `"slot":4`), "damaged"},
	} {
		if _, err := Files(t.Context(), []string{write(t, c.text)}, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s: got %v, want %q", c.text, err, c.want)
		}
	}
}

// People keep predictions for years, and they cost money to make again.
func TestFormatOneStaysReadable(t *testing.T) {
	result, err := Files(t.Context(), []string{"testdata/format1.jsonl"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, jsonOf(t, result), `{"accuracy":83.33,`, `"per_source":{"youtube":83.33}`, `"left_out":{"withheld":1}`, `"bounds":[71.43,85.71]`)
}

func TestAFolderAndARunThatFailedAreExplained(t *testing.T) {
	path := write(t, "")
	testenv.OK(t, prediction.WriteFailures(path, []prediction.Failure{{RequestID: "q0"}}))
	_, err := Files(t.Context(), []string{path}, Options{})
	testenv.Contains(t, fmt.Sprint(err), "has no replies; "+path+".failures says why")
	_, err = Files(t.Context(), []string{filepath.Dir(path)}, Options{})
	testenv.Contains(t, fmt.Sprint(err), "is a folder; give the predictions files in it", "*.jsonl")
}

func TestAReleaseInTheWorkingFolderIsNamedByItsFiles(t *testing.T) {
	files := []release.File{{Name: "qa.csv", Path: "qa.csv"}, {Name: "in-memory.yaml"}}
	for root, want := range map[string]string{".": "qa.csv", "out/release": "out/release"} {
		if got := whereIs(&release.Release{Root: root, Files: files}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
