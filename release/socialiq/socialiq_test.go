package socialiq

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func open(t *testing.T, path string) *release.Release {
	t.Helper()
	return releasetest.Open(t, Adapter, path, release.Options{})
}

func TestEveryRowIsAnItemAndNoLabelCrosses(t *testing.T) {
	want := []string{
		"train wedding-003_q1_0 [C] movieclips",
		"val -picnic_001_q1_0 [A] youtubeclips",
		"val -picnic_001_q1_0~2 [B] youtubeclips",
		"val -picnic_001_q2_0 [C] youtubeclips",
		"val traffic_q02_q1_0 [D] car",
		"val traffic_q02_q2_0 [A] car",
		"test -picnic_001_q1_0 [] youtubeclips",
		"test -picnic_001_q3_0 [] youtubeclips",
	}
	repository := releasetest.SocialIQ(t)
	for _, below := range []string{"", "siq2", "siq2/qa", "siq2/qa/qa_val.json"} {
		var got []string
		for item := range open(t, filepath.Join(repository, below)).Items() {
			got = append(got, fmt.Sprint(item.Task, " ", item.ID, " ", item.Gold, " ", item.Groups[1].Name))
		}
		if !slices.Equal(got, want) {
			t.Errorf("from %q: got %q", below, got)
		}
	}
}

func TestAClipIsTheCutAndBelongsToEachSplitThatAsksOfIt(t *testing.T) {
	repository := releasetest.SocialIQ(t)
	rel := open(t, repository)
	clip := rel.Clips[0]
	if len(rel.Clips) != 3 || clip.YouTubeID != releasetest.Picnic || !slices.Equal(clip.Splits, []string{"val", "test"}) ||
		clip.Start != 0 || clip.End != time.Minute || !clip.EndIsLimit || !clip.FromExcerpt || rel.ExcerptsDir != filepath.Join(repository, "siq2") {
		t.Errorf("got %+v, with cuts in %s", rel.Clips, rel.ExcerptsDir)
	}
}

func TestFlawsAreWarnings(t *testing.T) {
	releasetest.WantFindings(t, open(t, releasetest.SocialIQ(t)),
		"warning no-trim qa/qa_train.json:1: vid_name",
		`warning repeated-qid qa/qa_val.json:2: qid: "-picnic_001_q1_0" also names a different question, on line 1`,
		"warning split-overlap qa/qa_test.json:1: qid: this test question is also asked at qa/qa_val.json:1")
}

func TestANullTrimIsNoTrim(t *testing.T) {
	releasetest.WantFindings(t, open(t, releasetest.Write(t, map[string]string{
		"trims.json":     `{"` + releasetest.Picnic + `": null}`,
		"qa/qa_val.json": releasetest.Lines(t, releasetest.SocialIQRow(releasetest.Picnic, "_q1", "Who?", 1)),
	})), "warning no-trim qa/qa_val.json:1")
}

func TestASplitSavedAsAnArrayOrLeftEmpty(t *testing.T) {
	rows := []releasetest.Object{releasetest.SocialIQRow(releasetest.Picnic, "_q1", "Who?", 1), releasetest.SocialIQRow(releasetest.Picnic, "_q2", "Why?", 2)}
	rel := open(t, releasetest.Write(t, map[string]string{"qa/qa_val.json": releasetest.JSON(t, rows), "qa/qa_test.json": ""}))
	releasetest.WantFindings(t, rel, "warning no-trim trims.json", "error bad-value qa/qa_test.json: the file has no records")
	if items := slices.Collect(rel.Items()); len(items) != 2 || items[1].Question != "Why?" || items[1].Gold[0] != "C" {
		t.Errorf("got %+v", items)
	}
}

func TestBadRows(t *testing.T) {
	row := func(n int, key string, value any) releasetest.Object {
		r := releasetest.SocialIQRow(releasetest.Picnic, fmt.Sprint("_q", n), "Who?", 1)
		if r[key] = value; value == nil {
			delete(r, key)
		}
		return r
	}
	rel := open(t, releasetest.Write(t, map[string]string{
		"trims.json": `{"` + releasetest.Picnic + `": 0}`,
		"qa/qa_val.json": "\ufeff" + releasetest.Lines(t,
			row(1, "answer_idx", 4), row(1, "ts", "0.00-116.17"), row(3, "a2", nil), row(4, "ans_corr", "Nobody"),
			row(5, "answer_idx", nil), row(6, "idx_types", []string{"corr", "matched", "matched", "rewrite"})) + "\r\n{\"qid\": ",
	}))
	releasetest.WantFindings(t, rel,
		"error schema qa/qa_val.json:1: answer_idx: found 4",
		"warning past-the-cut qa/qa_val.json:2: ts",
		"error schema qa/qa_val.json:3: a2: missing",
		`error answer-mismatch qa/qa_val.json:4: ans_corr: found "Nobody"`,
		"error no-answer qa/qa_val.json:5",
		"error answer-mismatch qa/qa_val.json:6: idx_types",
		"error syntax qa/qa_val.json:8")
	if got := fmt.Sprint(rel.Unread); got != "[{val val qa/qa_val.json:1} {val val qa/qa_val.json:3} {val val qa/qa_val.json:8}]" {
		t.Errorf("unread: %s", got)
	}
	if first := slices.Collect(rel.Items())[0]; first.ID != releasetest.Picnic+"_q1~2" {
		t.Errorf("mending line 1 would rename %s", first.ID)
	}
}

func TestPromptsDoNotDependOnTheAnswer(t *testing.T) {
	prompt := func(answer int, setting string) string {
		row := releasetest.SocialIQRow(releasetest.Picnic, "_q1", "Who?", answer)
		rel := open(t, releasetest.Write(t, map[string]string{"qa/qa_val.json": releasetest.Lines(t, row)}))
		prompts, err := rel.Prompts("val", setting, slices.Collect(rel.Items()))
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(prompts[0].Parts)
	}
	for _, setting := range []string{withTranscript, withoutTranscript} {
		if a, b := prompt(0, setting), prompt(3, setting); a != b {
			t.Errorf("%s\ndiffers from\n%s", a, b)
		}
		testenv.Contains(t, prompt(0, setting), "Question: Who?\nA. Who? option 0\n")
	}
}

func TestSubmission(t *testing.T) {
	var got strings.Builder
	submitter := open(t, releasetest.SocialIQ(t)).Benchmark.(release.Submitter)
	if err := submitter.Submit(&got, "test", map[string][]string{"-picnic_001_q3_0": {"A"}}); err != nil {
		t.Fatal(err)
	}
	const row = `{"qid":"-picnic_001_%s","q":"%[2]s","vid_name":"-picnic_001","ts":"0.00-60.019000",` +
		`"a0":"%[2]s option 0","a1":"%[2]s option 1","a2":"%[2]s option 2","a3":"%[2]s option 3","answer_idx":%s}` + "\n"
	if want := fmt.Sprintf(row, "q1_0", "Who is bored?", "null") + fmt.Sprintf(row, "q3_0", "Who is shy?", "0"); got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestAnswersThatCountFromOneOrAreMisspelt(t *testing.T) {
	for _, key := range []string{"answer_idx", "answer_index"} {
		var rows []releasetest.Object
		for i := range 4 {
			row := releasetest.SocialIQRow(releasetest.Picnic, fmt.Sprint("_q", i), "Who?", i)
			delete(row, "answer_idx")
			row[key] = i + 1
			rows = append(rows, row)
		}
		rel := open(t, releasetest.Write(t, map[string]string{"qa/qa_val.json": releasetest.Lines(t, rows...)}))
		if first := slices.Collect(rel.Items())[0]; rel.CheckAnswers() == nil || !first.BadGold || first.Gold != nil {
			t.Errorf("%s gives %+v and %v", key, first, rel.Findings)
		}
	}
}
