package candidates

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
	"github.com/benchcut/benchcut/validate"
)

const task1, task2, task3 = "data/task1_scoring.jsonl", "data/task2_keyframe.jsonl", "data/task3_causal.jsonl"

// complete makes the release's own Task 2 and 3 files, and gives the summary.
func complete(t *testing.T, dir string, recipe pivots.CandidateOptions) string {
	t.Helper()
	var said strings.Builder
	if err := Write(&said, dir, Options{CandidateOptions: recipe, Dir: filepath.Join(dir, "data"), Force: true}); err != nil {
		t.Fatal(err)
	}
	return said.String()
}

func lines(t *testing.T, dir, name string) []string {
	t.Helper()
	return slices.Collect(strings.Lines(testenv.ReadFile(t, filepath.Join(dir, name))))
}

func rulesBroken(t *testing.T, dir string) (rules []string) {
	t.Helper()
	for _, f := range validate.Release(releasetest.Open(t, pivots.Adapter, dir, release.Options{})).Findings {
		rules = append(rules, f.Rule)
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

// record is a Task 1 record whose first ratings are given; the others have no evidence.
func record(clip string, length float64, ratings ...string) string {
	var scores []string
	for d, key := range "PIVOTS" {
		scores = append(scores,
			fmt.Sprintf(`"%c":{%s}`, key, append(ratings, slices.Repeat([]string{`"score":0`}, 6)...)[d]))
	}
	return fmt.Sprintf(`{"item_id":"%s__a__b","video":{"video_id":"%[1]s","source":"youtube","youtube_id":"-abcDEF1234","start_sec":0,"end_sec":%v},`+
		`"subject":"A","target":"B","scores":{%s}}`+"\n", clip, length, strings.Join(scores, ","))
}

func rated(at float64, cues string) string {
	list, _ := json.Marshal(strings.Split(cues, ""))
	return fmt.Sprintf(`"score":1,"timestamp_sec":%v,"cues":%s`, at, list)
}

func TestItemsAreValidAndTheirAnswersSpread(t *testing.T) {
	dir := releasetest.PivotsScores(t, 400, 1)
	complete(t, dir, pivots.CandidateOptions{})
	if rules := rulesBroken(t, dir); len(rules) > 0 {
		t.Errorf("the items break %v", rules)
	}
	right := map[string]int{}
	for item := range releasetest.Open(t, pivots.Adapter, dir, release.Options{}).Items() {
		for _, letter := range item.Gold {
			right[item.Task+letter]++
		}
	}
	for _, letter := range strings.Split("ABCDE", "") { // of 2,400 items, to four standard deviations
		if frame, cue := right["2"+letter], right["3"+letter]; frame < 400 || frame > 560 || cue < 864 || cue > 1056 {
			t.Errorf("%s is right %d and %d times, want about 480 and 960", letter, frame, cue)
		}
	}
	complete(t, dir, pivots.CandidateOptions{TimeOrder: true})
	if rules := rulesBroken(t, dir); !slices.Equal(rules, []string{"answer-position", "options-in-time-order"}) {
		t.Errorf("in time order, the items break %v", rules)
	}
}

func TestReplacedDistractors(t *testing.T) {
	var records string
	var lengths, evidence []float64
	for _, length := range []float64{5, 8.25, 12, 30, 3600} {
		for step := range 21 {
			lengths, evidence = append(lengths, length), append(evidence, length*float64(step)/20)
			records += record(fmt.Sprint("c", len(lengths)), length, rated(evidence[len(evidence)-1], ""))
		}
	}
	dir := releasetest.Write(t, map[string]string{task1: records})
	complete(t, dir, pivots.CandidateOptions{TimeOrder: true})
	items := lines(t, dir, task2)
	if len(items) != len(lengths) {
		t.Fatalf("%d items for %d scores", len(items), len(lengths))
	}
	for i, line := range items {
		var item struct {
			Options []float64 `json:"options_sec"`
			Answer  string
		}
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			t.Fatal(err)
		}
		ok := len(item.Options) == 5 && item.Options[item.Answer[0]-'A'] == evidence[i]
		for j, at := range item.Options {
			ok = ok && at >= 0 && (at < lengths[i] || at == evidence[i]) && (j == 0 || at-item.Options[j-1] > 1-1e-9)
		}
		for _, offset := range []float64{-10, -5, 5, 10} {
			want := evidence[i] + offset
			ok = ok && (want < 0 || want >= lengths[i] || slices.ContainsFunc(item.Options, func(at float64) bool { return at > want-1e-9 && at < want+1e-9 }))
		}
		if !ok {
			t.Errorf("evidence at %v of %v s gives %+v", evidence[i], lengths[i], item)
		}
	}
}

func TestAnItemDependsOnlyOnItsRecordAndTheSeed(t *testing.T) {
	dir := releasetest.PivotsScores(t, 12, 1)
	made := func(seed int64) []string {
		complete(t, dir, pivots.CandidateOptions{Seed: seed})
		return append(lines(t, dir, task2), lines(t, dir, task3)...)
	}
	all := made(7)
	if !slices.Equal(made(7), all) || slices.Equal(made(8), all) {
		t.Error("the seed does not decide the files")
	}
	some := lines(t, dir, task1)[3:8]
	slices.Reverse(some)
	testenv.WriteFile(t, filepath.Join(dir, task1), strings.Join(some, ""))
	fewer := made(7)
	if len(fewer) != 60 || slices.ContainsFunc(fewer, func(item string) bool { return !slices.Contains(all, item) }) {
		t.Errorf("other records changed the items: %s", fewer)
	}
}

// Authors publish a seed, so what it gives may not change between versions or machines.
func TestSeedsKeepTheirMeaning(t *testing.T) {
	dir := releasetest.Write(t, map[string]string{task1: record("c", 30, rated(22.3, "BEG"))})
	complete(t, dir, pivots.CandidateOptions{Seed: 7})
	testenv.Contains(t, lines(t, dir, task2)[0]+lines(t, dir, task3)[0],
		`"options_sec":[17.3,22.3,20.5,27.3,12.3],"answer":"B"`, `"options":["G","A","B","J","D"],"answer":["A","C"]`)
}

func TestSkippedScoresAreExplained(t *testing.T) {
	dir := releasetest.Write(t, map[string]string{
		task1: record("c", 30, rated(1, "AB"), rated(2, "A"), rated(3, "ABCDEFGH"),
			`"score":null,"timestamp_sec":4`) + record("short", 3, rated(1, "ABCDEFG")),
		task2: "an old file, which is not read",
	})
	want := `Kept the earlier task2_keyframe.jsonl as DIR/task2_keyframe.jsonl.bak, since it may have been edited.
DIR/task2_keyframe.jsonl: items for 3 of 12 scores
      7 skipped: no evidence time (first at data/task1_scoring.jsonl:1)
      1 skipped: the clip has no room for five frames 1 s apart (first at data/task1_scoring.jsonl:2)
      1 skipped: the score is null (first at data/task1_scoring.jsonl:1)
        always picking the middle time scores 0.0%, and chance 20.0%
DIR/task3_causal.jsonl: items for 2 of 12 scores
      7 skipped: no evidence time (first at data/task1_scoring.jsonl:1)
      1 skipped: fewer than three cues of the vocabulary are left as distractors (first at data/task1_scoring.jsonl:1)
      1 skipped: fewer than two cues (first at data/task1_scoring.jsonl:1)
      1 skipped: the score is null (first at data/task1_scoring.jsonl:1)
        always picking the commonest cues scores 40.0%, and chance 40.0%
`
	if got := strings.ReplaceAll(complete(t, dir, pivots.CandidateOptions{}), filepath.Join(dir, "data"), "DIR"); got != want {
		t.Errorf("said:\n%s", got)
	}
	if rules := rulesBroken(t, dir); !slices.Equal(rules, []string{"one-direction"}) {
		t.Errorf("the items break %v", rules)
	}
}

func TestWithheldIDStaysWithheld(t *testing.T) {
	dir := releasetest.Write(t, map[string]string{
		task1:             strings.Replace(record("c", 30, rated(1, "AB")), `"-abcDEF1234"`, "null", 1),
		"data/videos.csv": "video_id,youtube_id,start_sec,end_sec\nc,-abcDEF1234,0,30\n",
	})
	complete(t, dir, pivots.CandidateOptions{})
	testenv.Contains(t, lines(t, dir, task2)[0], `"youtube_id":null`)
}

func TestRefusalsWriteNothing(t *testing.T) {
	good := record("c", 30, rated(1, "AB"))
	for want, files := range map[string]map[string]string{
		"give `force` to replace it":                    {task1: good, task3: "mine"},
		"task1_scoring.jsonl:2: scores.P.timestamp_sec": {task1: good + record("d", 30, rated(31, "AB"))},
		"task1_scoring.jsonl:1: checked: missing": {task1: good,
			"data/schema/task3_causal.schema.json": `{"required":["checked"]}`},
		"has no Task 1 records; they belong in data/task1_": {task3: "mine"},
	} {
		dir := releasetest.Write(t, files)
		if err := Write(os.Stdout, dir,
			Options{Dir: filepath.Join(dir, "data")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		for _, name := range []string{task2, task3} {
			if data, _ := os.ReadFile(filepath.Join(dir, name)); string(data) != files[name] {
				t.Errorf("%s: %s was written", want, name)
			}
		}
	}
}

func TestEditedItemsAreReplacedOnlyByForce(t *testing.T) {
	dir := releasetest.Write(t, map[string]string{task1: record("c", 30, rated(1, "AB"))})
	write := func(seed int64, force bool) error {
		return Write(io.Discard, dir, Options{CandidateOptions: pivots.CandidateOptions{Seed: seed}, Dir: filepath.Join(dir, "data"), Force: force})
	}
	if err := write(3, false); err != nil {
		t.Fatal(err)
	}
	edited := testenv.WriteFile(t, filepath.Join(dir, task3), testenv.ReadFile(t, filepath.Join(dir, task3))+"\n")
	before := testenv.ReadFile(t, edited)
	if err := write(3, false); err == nil || testenv.ReadFile(t, edited) != before {
		t.Errorf("an edited file is replaced: %v", err)
	}
	if err := write(3, true); err != nil || testenv.ReadFile(t, edited) == before {
		t.Errorf("with force, the file is not replaced: %v", err)
	}
	if err := write(2, true); err != nil {
		t.Fatal(err)
	}
	if kept, _ := filepath.Glob(filepath.Join(dir, "data", "*.bak*")); len(kept) != 1 {
		t.Errorf("the copies are %v, want one of the edited file", kept)
	}
	if err := Write(io.Discard, dir, Options{Dir: "s3://bucket/data", Force: true}); err == nil {
		t.Error("an address is taken for a folder")
	}
}
