//go:build realdata

package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/validate"
)

// A choiceReplay is one folder of replays, and the task that its replies answer.
type choiceReplay struct {
	*testing.T
	dir, recipe, task string
}

func openChoiceReplay(t *testing.T, folder, recipe, task string) choiceReplay {
	t.Helper()
	return choiceReplay{t, testenv.Folder(t, "BENCHCUT_SHARED", "data", "replays", folder), recipe, task}
}

func (c choiceReplay) decode(name string, into any) {
	c.Helper()
	if err := json.Unmarshal([]byte(testenv.ReadFile(c.T, filepath.Join(c.dir, name))), into); err != nil {
		c.Fatalf("%s: %v", name, err)
	}
}

func (c choiceReplay) decodeLines(name string, into any) {
	c.Helper()
	lines := strings.TrimSpace(testenv.ReadFile(c.T, filepath.Join(c.dir, name)))
	if err := json.Unmarshal([]byte("["+strings.ReplaceAll(lines, "\n", ",")+"]"), into); err != nil {
		c.Fatalf("%s: %v", name, err)
	}
}

func (c choiceReplay) score(replies map[string]string) report {
	c.Helper()
	return c.scoreWith(replies, config.JudgeOptions{})
}

func (c choiceReplay) scoreWith(replies map[string]string, judge config.JudgeOptions) report {
	c.Helper()
	r := scored(c.T, imported(c.T, c.dir, c.recipe, c.task, replies), benchcut.ScoreOptions{Judge: judge})
	if r.Items != len(replies) || r.Split == "" {
		c.Errorf("%d of %d replies are scored, in the split %q", r.Items, len(replies), r.Split)
	}
	return r
}

// wantOwnReading holds the figure that our own reading of the raw replies gives.
func (c choiceReplay) wantOwnReading(replies map[string]string, key string, value float64, unparsed int) {
	c.Helper()
	r := c.score(replies)
	if got := *r.Figures.find(c.T, key).Value; math.Abs(got-value) > 0.005+1e-9 || r.Unparsed != unparsed {
		c.Errorf("the raw replies give %s %v with %d unparsed, want %v with %d", key, got, r.Unparsed, value, unparsed)
	}
}

func TestMVBench(t *testing.T) {
	c := openChoiceReplay(t, "mvbench", "mvbench", "qa")
	var expected struct {
		Order    json.RawMessage `json:"task_order"`
		Excerpt  map[string]float64
		PerReply string `json:"per_reply"`
	}
	var results struct {
		List []struct{ Pred, GT string } `json:"res_list"`
	}
	c.decode("expected.json", &expected)
	c.decode("test.json", &results)
	tasks := regexp.MustCompile(`"([^"]+)":\s*"(\w+)\.json"`).FindAllStringSubmatch(string(expected.Order), -1)
	perTask := len(results.List) / len(tasks)

	raw, taken := map[string]string{}, map[string]string{}
	for i, result := range results.List {
		id := fmt.Sprintf("%s_%d", tasks[i/perTask][2], i%perTask+1)
		raw[id], taken[id] = result.Pred, result.Pred
		// The official rule looks only at the first word, and finds an empty one in every gold.
		switch first, _, _ := strings.Cut(result.Pred, " "); first {
		case "", "(":
			taken[id] = result.GT
		case "The":
			taken[id] = ""
		}
	}
	r := c.score(taken)
	r.Figures.want(t, "accuracy", expected.Excerpt["Avg"])
	for _, task := range tasks {
		r.in(t, "task", task[2]).want(t, "accuracy", expected.Excerpt[task[1]])
	}

	// We count the 14 replies with no letter as wrong, and read "The answer is (C)".
	right := 0
	for i, result := range results.List {
		if sentence, found := strings.CutPrefix(result.Pred, "The answer is "); found && sentence[:3] == result.GT[:3] ||
			len(strings.Trim(result.Pred, "(")) > 0 && expected.PerReply[i] == '1' {
			right++
		}
	}
	c.wantOwnReading(raw, "accuracy", 100*float64(right)/float64(len(raw)), 14)
}

// tempCompassFigures are printed to one decimal.
type tempCompassFigures struct {
	ByAspect     map[string]float64 `json:"by_aspect"`
	ByFineAspect map[string]float64 `json:"by_fine_aspect"`
	Questions    float64
	Right        float64 `json:"rating_sum"`
}

func (official tempCompassFigures) hold(t *testing.T, r report) {
	t.Helper()
	r.Figures.want(t, "accuracy", 100*official.Right/official.Questions)
	for by, groups := range map[string]map[string]float64{"aspect": official.ByAspect, "fine_aspect": official.ByFineAspect} {
		for name, value := range groups {
			all := r.Figures
			if name != "avg" {
				all = r.in(t, by, name)
			}
			if got := *all.find(t, "accuracy").Value; math.Abs(got-value) > 0.05+1e-9 {
				t.Errorf("%s %s is %v, and the official figure %v", by, name, got, value)
			}
		}
	}
}

// A tempCompassResult is the official scorer's record of one reply.
type tempCompassResult struct {
	Gold        string `json:"gt-answer"`
	Reply       string `json:"video-llm-prediction"`
	Matched     bool   `json:"match_success"`
	JudgePicked string `json:"chatgpt-answer"`
	Rating      int
}

type tempCompassReplay struct {
	choiceReplay
	results          map[string]tempCompassResult // by item id
	byRules, byJudge tempCompassFigures
}

func openTempCompass(t *testing.T, task string) tempCompassReplay {
	t.Helper()
	c := openChoiceReplay(t, "tempcompass-"+strings.ReplaceAll(task, "_", "-"), "tempcompass", task)
	var expected struct {
		Model   string
		Excerpt map[string]tempCompassFigures
	}
	c.decode("expected.json", &expected)
	var nested map[string]map[string][]tempCompassResult
	c.decode(filepath.Join("auto_eval_results", expected.Model, task+".json"), &nested)
	results := map[string]tempCompassResult{}
	for video, aspects := range nested {
		for aspect, list := range aspects {
			for place, result := range list {
				results[fmt.Sprintf("%s_%s_%d", video, aspect, place)] = result
			}
		}
	}
	return tempCompassReplay{c, results, expected.Excerpt["rules_only"], expected.Excerpt["with_recorded_judge"]}
}

// recordedJudge answers by a mark in the reply that it is shown, since equal replies have different recorded verdicts.
type recordedJudge map[string]string

// mark has no digit or capital, so that nothing reads it as an answer.
func (j recordedJudge) mark(says string) string {
	mark := "mark" + strings.Repeat("z", len(j)+1) + "q"
	j[mark] = says
	return mark
}

func (j recordedJudge) serve(t *testing.T) (*modeltest.Endpoint, config.JudgeOptions) {
	t.Helper()
	marks := regexp.MustCompile(`markz+q`)
	endpoint := modeltest.Serve(t, func(call modeltest.Call, w http.ResponseWriter) {
		modeltest.Reply(w, j[marks.FindString(call.Body)])
	})
	return endpoint, config.JudgeOptions{Model: "recorded", BaseURL: endpoint.URL}
}

func TestTempCompassChoices(t *testing.T) {
	// Of the five captions that the official rules do not match, we read three, and two of those are right.
	for task, own := range map[string]struct {
		right, unparsed int
	}{"multi-choice": {62, 0}, "yes_no": {151, 8}, "caption_matching": {61, 2}} {
		t.Run(task, func(t *testing.T) {
			c, judge := openTempCompass(t, task), recordedJudge{}
			raw, byRules, byJudge := map[string]string{}, map[string]string{}, map[string]string{}
			for id, result := range c.results {
				raw[id], byRules[id], byJudge[id] = result.Reply, result.Reply, result.Reply
				if result.Matched || result.Reply == "" {
					continue
				}
				// The authors' judge said only whether it was right. Ours is asked what it says.
				reading := "UNCLEAR"
				if result.Rating == 1 {
					label, _, _ := strings.Cut(result.Gold, ":")
					reading = strings.NewReplacer("Option 1", "A", "Option 2", "B", "Caption ", "", "Sentence ", "").Replace(label)
				}
				byRules[id], byJudge[id] = "", judge.mark("###"+reading+"###")
			}
			c.byRules.hold(t, c.score(byRules))
			endpoint, options := judge.serve(t)
			c.byJudge.hold(t, c.scoreWith(byJudge, options))
			if len(endpoint.Calls()) != len(judge) {
				t.Errorf("the judge was asked %d times about %d replies", len(endpoint.Calls()), len(judge))
			}
			c.wantOwnReading(raw, "accuracy", 100*float64(own.right)/float64(len(raw)), own.unparsed)
		})
	}
}

func TestTempCompassCaptioning(t *testing.T) {
	c, judge := openTempCompass(t, "captioning"), recordedJudge{}
	var choices map[string]map[string][]struct{ Question string }
	c.decode("questions/multi-choice.json", &choices)
	replies, questions := map[string]string{}, map[string]string{}
	for video, aspects := range choices {
		for aspect, asked := range aspects {
			for id, result := range c.results {
				if strings.HasPrefix(id, video+"_"+aspect+"_") {
					mark := judge.mark(result.JudgePicked)
					replies[id], questions[mark] = mark+" "+result.Reply, asked[0].Question
				}
			}
		}
	}
	endpoint, options := judge.serve(t)
	c.byJudge.hold(t, c.scoreWith(replies, options))
	for mark, question := range questions {
		encoded, _ := json.Marshal(question)
		if !slices.ContainsFunc(endpoint.Calls(), func(call modeltest.Call) bool {
			return strings.Contains(call.Body, mark) && strings.Contains(call.Body, strings.Trim(string(encoded), `"`))
		}) {
			t.Errorf("the judge was not asked %q about its caption", question)
		}
	}
}

func TestVSIBench(t *testing.T) {
	c := openChoiceReplay(t, "vsi-bench", "vsi-bench", "qa")
	var expected struct{ Excerpt map[string]float64 }
	var predictions []struct {
		ID         json.Number
		Prediction string
	}
	c.decode("expected.json", &expected)
	c.decodeLines("predictions.jsonl", &predictions)
	// The official rule takes the first word, if that is a bare number or letter.
	bare := regexp.MustCompile(`^([\d.]+|[A-Da-d])$`)
	raw, taken := map[string]string{}, map[string]string{}
	for _, p := range predictions {
		first, _, _ := strings.Cut(p.Prediction, " ")
		raw[p.ID.String()], taken[p.ID.String()] = p.Prediction, strings.ToUpper(bare.FindString(strings.TrimRight(first, ".")))
	}
	r := c.score(taken)
	for key, value := range expected.Excerpt {
		if task := regexp.MustCompile(`_(MRA.*|accuracy)$`).ReplaceAllString(key, ""); key == "overall" {
			r.Figures.want(t, "overall", value)
		} else {
			r.in(t, "task", task).want(t, "overall", value)
		}
	}
	// We also read "two", "4m", "(A)" and "The answer is A". This is the official formula on those readings.
	c.wantOwnReading(raw, "overall", 44.7408, 1)
}

func TestCGBench(t *testing.T) {
	c := openChoiceReplay(t, "cg-bench", "cg-bench", "qa")
	var expected struct {
		Excerpt map[string]json.RawMessage
		Credit  map[string][]*float64 `json:"credit_in_file_order"`
	}
	var predictions []struct {
		QID    json.Number
		Choice string `json:"long_acc"`
		Spans  string `json:"miou"`
	}
	var gold []struct {
		Letter string `json:"right_answer"`
	}
	c.decode("expected.json", &expected)
	c.decode("cgbench_mini.json", &gold)
	c.decodeLines("predictions.jsonl", &predictions)

	letters, numbers := regexp.MustCompile(`\b[A-H]\b`), regexp.MustCompile(`\d+\.?\d*`)
	taken := map[string]map[string]string{"qa": {}, "grounding": {}, "grounded": {}}
	rawChoices, rawSpans := map[string]string{}, map[string]string{}
	for i, p := range predictions {
		id, choice, spans := p.QID.String(), p.Choice, p.Spans
		rawChoices[id], rawSpans[id] = choice, spans
		// The official rule takes the gold from among several letters, and counts a reply with no number as read.
		if all := letters.FindAllString(choice, -1); len(all) > 1 {
			choice = all[max(0, slices.Index(all, gold[i].Letter))]
		}
		if expected.Credit["miou"][i] == nil {
			spans = ""
		} else if !numbers.MatchString(spans) {
			spans = "[[100000, 100001]]"
		}
		taken["qa"][id], taken["grounding"][id], taken["grounded"][id] = choice, spans, ""
		var pairs []string
		for pair := range slices.Chunk(numbers.FindAllString(spans, -1), 2) {
			pairs = append(pairs, "["+strings.Join(pair, ", ")+"]")
		}
		if letter := letters.FindString(choice); letter != "" && pairs != nil {
			taken["grounded"][id] = letter + ", [" + strings.Join(pairs, ", ") + "]"
		}
	}
	for name, ours := range map[string]struct{ task, key string }{
		"long_acc": {"qa", "accuracy"}, "miou": {"grounding", "miou"}, "rec@iou": {"grounding", "rec_iou"},
		"acc@iou": {"grounded", "acc_iou"},
	} {
		var official struct {
			Counted int
			Value   float64
		}
		if err := json.Unmarshal(expected.Excerpt[name], &official); err != nil {
			t.Fatal(err)
		}
		c.task = ours.task
		got := c.score(taken[c.task]).Figures.find(t, ours.key).OverRead
		if got == nil || got.N != official.Counted || math.Abs(got.Value-100*official.Value) > 0.005+1e-9 {
			t.Errorf("%s over the replies that were read is %+v, and the official figure %+v", name, got, official)
		}
	}
	// Our headline counts an unread reply as wrong, and "Either A or C" is one.
	c.task = "qa"
	c.wantOwnReading(rawChoices, "accuracy", 50, 9)
	c.task = "grounding"
	c.wantOwnReading(rawSpans, "miou", 31.6752, 11)
}

func TestOVOBench(t *testing.T) {
	c := openChoiceReplay(t, "ovo-bench", "ovo-bench", "qa")
	var expected struct{ Excerpt map[string]float64 }
	c.decode("expected.json", &expected)
	names, _ := filepath.Glob(filepath.Join(c.dir, "results", "Gemini", "*.json"))
	replies := map[string]string{}
	for _, name := range names {
		var modes map[string][]struct {
			ID       json.Number
			Response string
			Queries  []struct{ Response string } `json:"test_info"`
		}
		c.decode(filepath.Join("results", "Gemini", filepath.Base(name)), &modes)
		for _, row := range slices.Concat(slices.Collect(maps.Values(modes))...) {
			if row.Queries == nil {
				replies[row.ID.String()] = row.Response
			}
			for place, query := range row.Queries {
				replies[fmt.Sprintf("%s_%d", row.ID, place)] = query.Response
			}
		}
	}
	r := c.score(replies)
	for name, value := range expected.Excerpt {
		switch mode, isMean := strings.CutSuffix(name, " Avg"); {
		case mode == "Total":
			r.Figures.want(t, "overall", value)
		case isMean:
			r.in(t, "mode", strings.ToLower(mode)).want(t, "overall", value)
		default:
			r.in(t, "task", name).want(t, "overall", value)
		}
	}
}

func TestExcerptsOfChoiceBenchmarksGiveTheCountsOfTheirIndex(t *testing.T) {
	dir := testenv.Folder(t, "BENCHCUT_SHARED", "data", "benchmarks")
	var index []struct {
		Name, File string
		Questions  int
	}
	choiceReplay{T: t, dir: dir}.decode("index.json", &index)
	totals := map[string]int{
		"mvbench": 0, "tvbench": 0, "tempcompass": 0, "vsi-bench": 0, "lvbench": 0, "video-mmmu": 0, "mmvu": 0,
		"tomato": 0, "cg-bench": 0, "ovo-bench": 0, "intentqa": 0,
	}
	check := func(below, name string, questions int) {
		rel, err := benchcut.Open(t.Context(), filepath.Join(dir, below), release.Options{})
		if err != nil {
			t.Errorf("%s: %v", below, err)
			return
		}
		items := 0
		for item := range rel.Items() {
			if slices.ContainsFunc(rel.Tasks(), func(task release.Task) bool { return task.Name == item.Task && !task.Optional }) &&
				len(item.Gold) > 0 {
				items++
			}
		}
		recipe := cmp.Or(map[string]string{"video-mmmu": "videommmu"}[name], name)
		if errs := validate.Release(rel).Errors; rel.Kind != recipe || items != questions || questions == 0 || errs > 0 {
			t.Errorf("%s is %s with %d items and %d errors, want %s with %d items", below, rel.Kind, items, errs, recipe, questions)
		}
	}
	for _, entry := range index {
		if _, isOurs := totals[entry.Name]; isOurs && entry.Questions > 0 {
			totals[entry.Name] += entry.Questions
			check(entry.File, entry.Name, entry.Questions)
		}
	}
	for name, total := range totals {
		check(name, name, total)
	}
}
